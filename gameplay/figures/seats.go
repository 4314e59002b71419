package figures

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// seat returns nil if the mount has none of that name. M may be nil.
func (m *Mountable) seat(name string) *Seat {
	for i := 0; m != nil && i < len(m.Seats); i++ {
		if m.Seats[i].ID == name {
			return &m.Seats[i]
		}
	}
	return nil
}

// onMount takes a point from a mount's space to the world's. Unlike a transform, it
// ignores scale and adds the position first.
func onMount(w *kernel.World, mount kernel.ID, t *kernel.Transform, p dmath.Vec3) (Frame, error) {
	q, turned := t.Rot.Get()
	if !turned {
		return Frame{}, fmt.Errorf("the transform of the mount %q has no rot", w.Name(mount))
	}
	c, at := dmath.Vec3{q[0], q[1], q[2]}.Cross(p).Scale(2), t.Pos.Add(p)
	for i := range at {
		j, k := (i+1)%3, (i+2)%3
		at[i] = at[i] + mul(q[3], c[i]) + mul(q[j], c[k]) - mul(q[k], c[j])
	}
	return Frame{at, q}, nil
}

// moveTo patches a rider's transform.
func moveTo(w *kernel.World, rider kernel.ID, to Frame) error {
	t, placed := kernel.Transforms.Get(w, rider)
	if !placed {
		return fmt.Errorf("the rider %q has no transform", w.Name(rider))
	}
	t.Pos, t.Rot = to.Pos, kernel.Some(to.Rot)
	return kernel.Transforms.Set(w, rider, t)
}

func (c *cast) hasRiders() bool { return Riders.Count(c.world) > 0 }

// carryRiders puts each rider in its seat, and frees those whose seat is gone.
func (c *cast) carryRiders(*kernel.Tick) error {
	w := c.world
	for row := range c.riders.All() {
		mount := row.A.Vehicle
		t, seat := kernel.Transforms.View(w, mount), Mountables.View(w, mount).seat(row.A.Seat)
		if t == nil || seat == nil {
			Riders.Remove(w, row.ID)
			continue
		}
		at, err := onMount(w, mount, t, seat.Position)
		if err == nil {
			err = moveTo(w, row.ID, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// swayRiders moves the riders of figures on to the socket that is named like their seat.
func (c *cast) swayRiders(*kernel.Tick) error {
	for row := range c.riders.All() {
		at, err := c.worldSocket(row.A.Vehicle, row.A.Seat)
		if t, found := at.Get(); found {
			to := Frame{t.Pos, t.Rotation()}
			if own := kernel.Transforms.View(c.world, row.ID); own == nil || to.far(own) {
				err = moveTo(c.world, row.ID, to)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// worldSocket fixes a figure's pose, and returns where a socket is in the world.
func (c *cast) worldSocket(id kernel.ID, name string) (at kernel.Opt[kernel.Transform], err error) {
	a, err := c.find(id)
	if a == nil {
		return at, err
	}
	socket, found := c.socket(id, a, name)
	if t := kernel.Transforms.View(c.world, id); t != nil && found {
		at = kernel.Some(t.Compose(socket.transform()))
	}
	return at, nil
}
