package stage

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Looks keeps the parts of each entity from one tick to the next, for a renderer that is told
// only what has changed, and that has the poses from elsewhere. A drawer may read anything, so
// changes are found by asking again and comparing. The caller numbers the entities from 1, and
// the scenery is 0.
type Looks struct {
	stage          *Stage
	looks          map[uint64]*look // of those with something to draw
	order, earlier []uint64         // their numbers at the last update, and at the one before
	changed        []uint64
	parts          []part // scratch
	updates        int

	meshes, meshesBefore map[string]bool // the keys in use at those two updates

	bounds, boundsBefore Bounds
	bounded, sideView    bool
}

type look struct {
	parts   []part
	updated int

	at      kernel.Transform // for which bounds holds
	bounds  Bounds
	bounded bool // some part is within reach
}

// NewLooks takes a scene's camera block, as [New] does.
func NewLooks(camera value.Value) *Looks {
	return &Looks{stage: New(camera), looks: map[uint64]*look{}, meshes: map[string]bool{}, meshesBefore: map[string]bool{}}
}

// Update looks at a world of so many entities, and returns how many looks have changed. Stepped
// says that the world has come there by moving on, so that a camera may ease towards it.
func (l *Looks) Update(w *kernel.World, stepped bool, count int, entity func(i int) (uint64, kernel.ID)) int {
	l.updates++
	l.order, l.earlier, l.changed = l.earlier[:0], l.order, l.changed[:0]
	l.meshes, l.meshesBefore = l.meshesBefore, l.meshes
	clear(l.meshes)
	l.boundsBefore, l.bounded, l.sideView = l.bounds, false, false

	drawers := drawing.Of(w)
	l.parts = l.stage.appendTiles(l.parts[:0], w)
	for _, d := range drawers {
		l.parts = l.stage.appendScenery(l.parts, d)
	}
	l.note(0, kernel.Transform{})
	for i := range count {
		number, id := entity(i)
		if at, ok := kernel.Transforms.Get(w, id); ok {
			l.parts = l.stage.appendParts(l.parts[:0], w, drawers, id, &l.sideView)
			l.note(number, at)
		}
	}
	for _, number := range l.earlier {
		if l.looks[number].updated != l.updates {
			delete(l.looks, number)
			l.changed = append(l.changed, number)
		}
	}
	l.stage.meshes.sweep()
	if !l.bounded {
		l.bounds = boundsOf(nil)
	}
	if !stepped || l.updates == 1 {
		l.boundsBefore = l.bounds
	}
	return len(l.changed)
}

// note takes l.parts for an entity's.
func (l *Looks) note(number uint64, at kernel.Transform) {
	parts := slices.DeleteFunc(l.parts, func(p part) bool { return !p.drawable() })
	if len(parts) == 0 {
		return
	}
	for i := range parts {
		p := &parts[i]
		p.Size = dmath.Vec3{dmath.Abs(p.Size[0]), dmath.Abs(p.Size[1]), dmath.Abs(p.Size[2])}
		if p.Mesh != nil {
			l.meshes[p.Mesh.Key] = true
		}
	}
	known := l.looks[number]
	if known == nil {
		known = &look{}
		l.looks[number] = known
	}
	changed := !slices.Equal(known.parts, parts)
	if changed {
		known.parts, l.changed = append(known.parts[:0], parts...), append(l.changed, number)
	}
	if changed || known.at != at {
		known.measure(at)
	}
	if known.bounded {
		l.bounds, l.bounded = known.bounds.joined(l.bounds, l.bounded), true
	}
	known.updated, l.order = l.updates, append(l.order, number)
}

func (k *look) measure(at kernel.Transform) {
	k.at, k.bounded = at, false
	if at.Rot.Present() {
		at.Rot = kernel.Some(unit(at.Rotation()))
	}
	for i := range k.parts {
		p := k.parts[i].posed(at)
		if !p.drawable() {
			continue
		}
		half := p.Size.Scale(0.5)
		own := Bounds{p.Pos.Sub(half), p.Pos.Add(half)}
		if p.Mesh != nil || p.Rot != dmath.Identity() {
			own = boundsOf([]Prop{p})
		}
		k.bounds, k.bounded = own.joined(k.bounds, k.bounded), true
	}
}

// joined returns the box around b and, if that counts, another.
func (b Bounds) joined(other Bounds, counts bool) Bounds {
	if counts {
		b.grow(other.Min)
		b.grow(other.Max)
	}
	return b
}

func (l *Looks) partsOf(number uint64) []part {
	if known := l.looks[number]; known != nil {
		return known.parts
	}
	return nil
}

// Followed returns the id of the entity that the camera follows, or "".
func (l *Looks) Followed() string { return l.stage.camera.Get("entity").Text() }

// View returns the camera and the bounds, a fraction of the way between the last two updates.
// At is where the followed entity is drawn, if it was found.
func (l *Looks) View(fraction float64, at kernel.Transform, found bool) (Camera, Bounds) {
	between := func(from, to dmath.Vec3) dmath.Vec3 { return to.Add(from.Sub(to).Scale(1 - fraction)) }
	set := Set{Bounds: Bounds{between(l.boundsBefore.Min, l.bounds.Min), between(l.boundsBefore.Max, l.bounds.Max)}, sideView: l.sideView}
	return aim(l.stage.camera, at, found, &set), set.Bounds
}
