package figures

import (
	"errors"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/grouping"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// A Mounting says that an actor has taken a seat.
type Mounting struct {
	Actor   kernel.ID `json:"actor"`
	Vehicle kernel.ID `json:"vehicle"`
	Seat    string    `json:"seat"`
}

// An Unmounting says that an actor has left its seat.
type Unmounting struct {
	Actor   kernel.ID `json:"actor"`
	Vehicle kernel.ID `json:"vehicle"`
}

// The events "vehicle-mounted" and "vehicle-unmounted".
var (
	Mountings   = kernel.DefineEvent[Mounting]("vehicle-mounted")
	Unmountings = kernel.DefineEvent[Unmounting]("vehicle-unmounted")
)

const (
	restingSpeed  = 0.7 // the most at which one can get on or off
	scansPerStep  = 4   // of seats
	stepsPerMount = 8
)

var errNotInstalled = errors.New("this world has no figures or seats")

func newSeatIndex(w *kernel.World) *grouping.Index[Rider] {
	return grouping.New(w, Riders, func(id kernel.ID) (Rider, bool) { return Riders.Get(w, id) })
}

// Mount puts an actor in a seat. It returns false, and changes nothing, if the seat is
// missing, taken or out of reach, the mount is under way, or either is riding already.
func Mount(w *kernel.World, actor, mount kernel.ID, seat string) (bool, error) {
	c, installed := kernel.Lookup[*cast](w)
	if !installed {
		return false, errNotInstalled
	}
	own, t, mountable := kernel.Transforms.View(w, actor), kernel.Transforms.View(w, mount), Mountables.View(w, mount)
	if actor == mount || Riders.Has(w, actor) || Riders.Has(w, mount) || own == nil || t == nil || mountable == nil || underWay(w, mount) {
		return false, nil
	}
	err := w.Charge(stepsPerMount + int64(len(mountable.Seats)/scansPerStep))
	chosen := mountable.seat(seat)
	if chosen == nil || err != nil {
		return false, err
	}
	at, err := onMount(w, mount, t, chosen.Position)
	if err != nil || own.Pos.Sub(at.Pos).Norm() > mountable.Reach {
		return false, err
	}
	place := Rider{mount, seat}
	if len(c.seated.Find(place)) > 0 {
		return false, nil
	}
	if err = errors.Join(halt(w, actor), Riders.Set(w, actor, place), moveTo(w, actor, at), park(w, mount)); err != nil {
		return false, err
	}
	return true, Mountings.Emit(w, Mounting{actor, mount, seat})
}

// ExitRules say where a rider may get off. The zero value allows any exit on the world's ground.
type ExitRules struct {
	// GroundHeight replaces the terrain's height. False rules the exit out.
	GroundHeight func(x, z float64) (height float64, ok bool, err error)
	// CanExit may veto the point at which the actor would stand.
	CanExit func(pos dmath.Vec3, actor, mount kernel.ID) (bool, error)
}

// Unmount puts an actor down at the first of its mount's exits that is level with the
// ground. It returns false, and changes nothing, if there is none or the mount is under way.
func Unmount(w *kernel.World, actor kernel.ID, rules ExitRules) (bool, error) {
	if _, installed := kernel.Lookup[*cast](w); !installed {
		return false, errNotInstalled
	}
	rider, riding := Riders.Get(w, actor)
	if !riding || underWay(w, rider.Vehicle) {
		return false, nil
	}
	mount := rider.Vehicle
	pos, found, err := rules.exit(w, actor, mount)
	if !found || err != nil {
		return false, err
	}
	Riders.Remove(w, actor)
	err = errors.Join(halt(w, actor), kernel.Transforms.Patch(w, actor, func(t *kernel.Transform) { t.Pos = pos }), park(w, mount))
	if err == nil && w.Has(mount, "aircraftInput") {
		err = w.SetUnchecked(mount, "aircraftInput", value.Merge(w.Get(mount, "aircraftInput"), parkedAircraft))
	}
	if err != nil {
		return false, err
	}
	return true, Unmountings.Emit(w, Unmounting{actor, mount})
}

func (r ExitRules) exit(w *kernel.World, actor, mount kernel.ID) (pos dmath.Vec3, found bool, err error) {
	t, placed := kernel.Transforms.Get(w, mount)
	mountable, _ := Mountables.Get(w, mount)
	if err = w.Charge(int64(len(mountable.Exits))); err != nil || !placed {
		return pos, false, err
	}
	var carrier *Carrier
	if r.GroundHeight == nil {
		carrier = carrierOf(w, mount)
		terrain, _ := kernel.Lookup[*physics.Terrain](w)
		r.GroundHeight = func(x, z float64) (float64, bool, error) { return groundAt(terrain, x, z), true, nil }
	}
	for _, exit := range mountable.Exits {
		at, err := onMount(w, mount, &t, exit)
		if err != nil {
			return pos, false, err
		}
		ground, ok, err := r.GroundHeight(at.Pos[0], at.Pos[2])
		ok = ok && err == nil && dmath.Abs(ground-t.Pos[1]) <= 0.6
		if carrier != nil {
			ground, ok, err = carrier.Footing(actor, mount, at.Pos)
		}
		pos = dmath.Vec3{at.Pos[0], ground + 0.02, at.Pos[2]}
		if ok && r.CanExit != nil {
			ok, err = r.CanExit(pos, actor, mount)
		}
		if ok || err != nil {
			return pos, ok, err
		}
	}
	return pos, false, nil
}

func underWay(w *kernel.World, mount kernel.ID) bool {
	if c := carrierOf(w, mount); c != nil {
		return c.UnderWay(mount)
	}
	if speed := w.Get(mount, "vehicleState").Get("speed"); speed.Kind() == value.KindNumber && dmath.Abs(speed.Float()) > restingSpeed {
		return true
	}
	aircraft := w.Get(mount, "aircraftState")
	if !aircraft.Defined() {
		return false
	}
	stopped := func(engine value.Value) bool {
		return engine.Get("rpm").Kind() == value.KindNumber && engine.Get("rpm").Float() < 0.12
	}
	var velocity dmath.Vec3
	resting := aircraft.Get("grounded").Bool() && readNumbers(aircraft.Get("velocity"), velocity[:]) && velocity.Norm() <= restingSpeed && stopped(aircraft)
	engines := aircraft.Get("engines")
	for i := 0; i < engines.Len() && engines.Kind() != value.KindString; i++ {
		resting = resting && stopped(engines.At(i))
	}
	return !resting
}

func halt(w *kernel.World, actor kernel.ID) (err error) {
	if physics.KinematicBodies.Has(w, actor) {
		err = physics.KinematicBodies.Patch(w, actor, func(b *physics.KinematicBody) { b.Vel = dmath.Vec3{} })
	}
	if err == nil && physics.Characters.Has(w, actor) {
		err = physics.Characters.Patch(w, actor, func(c *physics.Character) { c.VY, c.Grounded = 0, true })
	}
	return err
}

var (
	parkedVehicle  = value.MustParse(`{"throttle":0,"steering":0,"brake":true}`)
	parkedAircraft = value.MustParse(`{"power":0,"pitch":0,"roll":0,"yaw":0,"engine":false,"brake":true}`)
)

// park writes the input even on an animal, since Molen JS hashes it there.
func park(w *kernel.World, mount kernel.ID) error {
	if c := carrierOf(w, mount); c != nil {
		return c.Park(mount)
	}
	return w.SetUnchecked(mount, "vehicleInput", parkedVehicle)
}
