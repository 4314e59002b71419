package feed

import (
	"math"
	"unsafe"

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
	Teleported                    // it jumped to this place, as its transform says
	Unconfirmed                   // it was spawned in a tick that a rollback may yet undo
)

var identity = Pose{Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1}}

// notePoses reads the transforms. Unless the world has stepped, nothing that moved is interpolated.
func (f *Feed) notePoses(stepped bool) {
	if stepped {
		f.previous, f.current = f.current, f.previous
	}
	rows := f.scratch.rows[:]
	for start := 0; start < len(f.live); start += len(rows) {
		live := f.live[start:min(start+len(rows), len(f.live))]
		f.transforms.Rows(f.ids[start:start+len(live)], rows)
		for i, index := range live {
			t, pose := (*plainTransform)(rows[i]), &f.current[index]
			if stepped {
				pose.set(t)
				continue
			}
			before := *pose
			pose.set(t)
			if *pose != before {
				f.previous[index] = *pose
			}
		}
	}
}

// A plainTransform has the layout of kernel.Transform. Reading that through its Opt methods copies
// each array twice on the stack, which took half of the time of a frame.
type plainTransform struct {
	pos      [3]float64
	rot      [4]float64
	hasRot   bool
	scale    [3]float64
	hasScale bool
	_        [0]float64
	teleport bool // false when absent
	_        bool
}

// set takes nil for no transform. Like between, it writes each number in place, since Go would
// build an array on the stack and then stall in copying it.
func (p *Pose) set(t *plainTransform) {
	if t == nil {
		*p = identity
		return
	}
	p.Position[0], p.Position[1], p.Position[2] = float32(t.pos[0]), float32(t.pos[1]), float32(t.pos[2])
	if t.hasRot {
		p.Rotation[0], p.Rotation[1], p.Rotation[2], p.Rotation[3] = float32(t.rot[0]), float32(t.rot[1]), float32(t.rot[2]), float32(t.rot[3])
	} else {
		p.Rotation = identity.Rotation
	}
	if t.hasScale {
		p.Scale[0], p.Scale[1], p.Scale[2] = float32(t.scale[0]), float32(t.scale[1]), float32(t.scale[2])
	} else {
		p.Scale = identity.Scale
	}
	p.Flags = Placed
	if t.teleport {
		p.Flags |= Teleported
	}
}

// between sets p to the pose that is a fraction t of the way from a to b, if it moved from there.
func (p *Pose) between(a, b *Pose, t float32) {
	*p = *b
	if t == 1 || a.Flags&b.Flags&Placed == 0 || b.Flags&Teleported != 0 {
		return
	}
	p.Position[0] = a.Position[0] + (b.Position[0]-a.Position[0])*t
	p.Position[1] = a.Position[1] + (b.Position[1]-a.Position[1])*t
	p.Position[2] = a.Position[2] + (b.Position[2]-a.Position[2])*t
	if a.Scale[0] != b.Scale[0] || a.Scale[1] != b.Scale[1] || a.Scale[2] != b.Scale[2] {
		for i := range 3 {
			p.Scale[i] = a.Scale[i] + (b.Scale[i]-a.Scale[i])*t
		}
	}
	if a.Rotation[0] != b.Rotation[0] || a.Rotation[1] != b.Rotation[1] || a.Rotation[2] != b.Rotation[2] || a.Rotation[3] != b.Rotation[3] {
		p.Rotation = blend(a.Rotation, b.Rotation, t)
	}
}

// poseBits has the layout of a Pose. Integers are compared several at a time, and floats are not.
type poseBits struct {
	_             [3]float32
	rotation      [4]uint32
	scaleAndFlags [4]uint32
}

// slide is between for the entities at the start of a list that need no more than their position
// blended, as most do. It returns how many those are. With no call in it, its loop stays in registers.
func slide(poses []Pose, indices []int32, previous, current []Pose, t float32) int {
	poses, previous = poses[:len(indices)], previous[:len(current)]
	for i, index := range indices {
		p, a, b := &poses[i], &previous[index], &current[index]
		from, to := (*poseBits)(unsafe.Pointer(a)), (*poseBits)(unsafe.Pointer(b))
		if t == 1 || b.Flags != Placed {
			*p = *b
			continue
		}
		if from.rotation != to.rotation || from.scaleAndFlags != to.scaleAndFlags {
			return i
		}
		into := (*poseBits)(unsafe.Pointer(p))
		into.rotation = to.rotation
		into.scaleAndFlags = to.scaleAndFlags
		p.Position[0] = a.Position[0] + (b.Position[0]-a.Position[0])*t
		p.Position[1] = a.Position[1] + (b.Position[1]-a.Position[1])*t
		p.Position[2] = a.Position[2] + (b.Position[2]-a.Position[2])*t
	}
	return len(indices)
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
		e.correction.before = f.current[index]
	}
}

// noteCorrections adds to each entity's offset how far the rollback has moved it.
func (f *Feed) noteCorrections() {
	f.correcting = false
	for _, index := range f.live {
		e := &f.all[index]
		c, now := e.correction, &f.current[index]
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
