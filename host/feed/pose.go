package feed

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A Pose is where to draw an entity. It has the layout of molen_pose in the C library.
type Pose struct {
	Position [3]float32
	Rotation [4]float32 // x, y, z, w
	Scale    [3]float32
	Flags    Flags
}

// Flags say more about a [Pose].
type Flags uint32

// The flags.
const (
	Placed      Flags = 1 << iota // the entity has a transform; otherwise its pose is the identity
	Teleported                    // its transform says that it is not where it was by moving
	Unconfirmed                   // it was spawned in a tick that a rollback may yet undo
)

var identity = Pose{Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}}

// notePoses reads the transforms. Unless the world has stepped, nothing that moved is interpolated.
func (f *Feed) notePoses(stepped bool) {
	next := 0
	note := func(pose *Pose) {
		e := &f.all[f.live[next]]
		next++
		switch {
		case e.current.Flags&pose.Flags&Placed == 0 || pose.Flags&Teleported != 0:
			e.previous = *pose
		case stepped:
			e.previous = e.current
		case e.current != *pose:
			e.previous = *pose
		}
		e.current = *pose
	}
	for row := range f.transforms.All() {
		for f.ids[next] != row.ID {
			note(&identity)
		}
		t, pose := row.A, identity
		pose.Position, pose.Flags = narrow(t.Pos), Placed
		if t.Rot.Present() {
			q := t.Rotation()
			pose.Rotation = [4]float32{float32(q[0]), float32(q[1]), float32(q[2]), float32(q[3])}
		}
		if t.Scale.Present() {
			pose.Scale = narrow(t.Scale.Or(dmath.Vec3{}))
		}
		if t.Teleport.Or(false) {
			pose.Flags |= Teleported
		}
		note(&pose)
	}
	for next < len(f.live) {
		note(&identity)
	}
}

func narrow(v dmath.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

// between sets p to the pose that is a fraction t of the way from a to b.
func (p *Pose) between(a, b *Pose, t float32) {
	*p = *b
	if t == 1 {
		return
	}
	for i := range 3 {
		p.Position[i] = a.Position[i] + (b.Position[i]-a.Position[i])*t
	}
	if a.Scale != b.Scale {
		for i := range 3 {
			p.Scale[i] = a.Scale[i] + (b.Scale[i]-a.Scale[i])*t
		}
	}
	if a.Rotation != b.Rotation {
		p.Rotation = blend(a.Rotation, b.Rotation, t)
	}
}

// blend turns from a towards b the short way. Within a tick that is as good as a slerp.
func blend(a, b [4]float32, t float32) (q [4]float32) {
	towards := t
	if a[0]*b[0]+a[1]*b[1]+a[2]*b[2]+a[3]*b[3] < 0 {
		towards = -t
	}
	var square float32
	for i := range q {
		q[i] = a[i]*(1-t) + b[i]*towards
		square += q[i] * q[i]
	}
	if square == 0 { // neither is a rotation
		return b
	}
	for i, scale := 0, float32(1/math.Sqrt(float64(square))); i < len(q); i++ {
		q[i] *= scale
	}
	return q
}

func wideQuat(q [4]float32) dmath.Quat {
	return dmath.Quat{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])}
}

// turned returns the rotation q followed by the rotation by.
func turned(q, by [4]float32) [4]float32 {
	r := wideQuat(by).Mul(wideQuat(q))
	return [4]float32{float32(r[0]), float32(r[1]), float32(r[2]), float32(r[3])}
}

// A correction is how far from its true pose an entity is drawn, after a rollback.
type correction struct {
	before   Pose // the true pose at roster.correctedTick, until that is reached again
	active   bool
	position [3]float32
	rotation [4]float32
}

// beginCorrections is called as a rollback starts.
func (f *Feed) beginCorrections() {
	if f.correcting || f.options.Ease < 0 {
		return
	}
	f.correcting, f.correctedTick = true, f.tick
	for _, index := range f.live {
		e := &f.all[index]
		if e.correction == nil {
			e.correction = &correction{}
		}
		e.correction.before = e.current
	}
}

// noteCorrections adds to each entity's offset how far the rollback has moved it.
func (f *Feed) noteCorrections() {
	f.correcting = false
	for _, index := range f.live {
		e := &f.all[index]
		c, now := e.correction, &e.current
		if c == nil || c.before.Flags&now.Flags&Placed == 0 || e.frame != f.frames || c.before == *now {
			continue
		}
		if !c.active {
			c.active, c.position, c.rotation = true, [3]float32{}, identity.Rotation
		}
		for i := range 3 {
			c.position[i] += c.before.Position[i] - now.Position[i]
		}
		undo := [4]float32{-now.Rotation[0], -now.Rotation[1], -now.Rotation[2], now.Rotation[3]}
		c.rotation = turned(turned(undo, c.before.Rotation), c.rotation)
	}
	for i := range f.all {
		if c := f.all[i].correction; c != nil {
			c.before.Flags = 0
		}
	}
}

// apply fades the offset to the share of it that is left, and adds it to p.
func (c *correction) apply(p *Pose, left float32) {
	const negligible = 1e-4
	c.rotation, c.active = blend(identity.Rotation, c.rotation, left), false
	for i := range 3 {
		c.position[i] *= left
		c.active = c.active || max(c.position[i], -c.position[i], c.rotation[i], -c.rotation[i]) > negligible
	}
	if c.active = c.active && p.Flags&(Placed|Teleported) == Placed; c.active {
		for i := range 3 {
			p.Position[i] += c.position[i]
		}
		p.Rotation = turned(p.Rotation, c.rotation)
	}
}
