package rigid

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

const (
	maxAncestors = 64   // between a collider and its body
	maxWatched   = 1024 // past this many writes, all bodies are read again
	maxOffset    = 1e6
)

// An engine keeps a space's picture in step with a world's components.
type engine struct {
	world *kernel.World
	space *space.Space
	name  func(kernel.ID) string

	placedOnes, colliding, joined interface {
		AppendIDs([]kernel.ID) []kernel.ID
		Count() int
	}
	roster                          rosterStamp
	placed                          bool // every pose and motion was read since the last restore
	transforms, motions, velocities *kernel.Watch

	shapes         shapeCache
	defined, spare map[kernel.ID]definedCollider
	ids            []kernel.ID
	charges        rosterCharges
}

// A rosterStamp is the same only while no body, collider or joint has changed.
type rosterStamp struct {
	valid                     bool
	revisions                 [4]uint64
	bodies, colliders, joints int
	attached                  bool   // some collider is on an ancestor's body, or may come to be
	locals                    uint64 // the revision of localTransform
}

type definedCollider struct {
	revision, digest uint64
	scale            float64
	def              space.ColliderDef
}

func newEngine(w *kernel.World, s *space.Space) *engine {
	transforms := kernel.Transforms.Read()
	return &engine{
		world: w, space: s, name: w.Name,
		placedOnes: kernel.Query1(w, transforms, kernel.With(Bodies)),
		colliding:  kernel.Query1(w, transforms, kernel.With(Colliders)),
		joined:     kernel.Query1(w, Joints.Read()),
		transforms: kernel.Transforms.Watch(w), motions: Motions.Watch(w), velocities: Velocities.Watch(w),
		defined: map[kernel.ID]definedCollider{}, spare: map[kernel.ID]definedCollider{},
	}
}

// engineOf returns a world's engine, up to date. That changes no state.
func engineOf(w *kernel.World) (*engine, error) {
	e, ok := kernel.Lookup[*engine](w)
	if !ok {
		return nil, errors.New(`this world has no rigid bodies: set physics.engine to "rigid"`)
	}
	err := e.refresh()
	return e, cmp.Or(e.chargeRefresh(err != nil), err)
}

// stamp has no revision of 0, which means "unknown", unless a pointer is out.
func (e *engine) stamp() (s rosterStamp) {
	w := e.world
	s.bodies, s.colliders, s.joints = e.placedOnes.Count(), e.colliding.Count(), e.joined.Count()
	s.valid, s.attached = true, e.roster.attached
	revision := func(revision uint64, count int) uint64 {
		s.valid = s.valid && (revision != 0 || count == 0)
		return revision
	}
	s.revisions = [4]uint64{
		revision(Bodies.Revision(w), s.bodies), revision(Colliders.Revision(w), s.colliders),
		revision(Joints.Revision(w), s.joints), revision(gameplay.Parents.Revision(w), gameplay.Parents.Count(w)),
	}
	if s.attached {
		s.locals = revision(gameplay.LocalTransforms.Revision(w), gameplay.LocalTransforms.Count(w))
	}
	return s
}

func (e *engine) refresh() error {
	if now := e.stamp(); now.valid && now == e.roster {
		if ok, err := e.placeChanged(); ok || err != nil {
			return err
		}
	}
	e.roster, e.placed = rosterStamp{}, false
	if err := e.list(); err != nil {
		return err
	}
	if _, err := e.placeChanged(); err != nil {
		return err
	}
	e.space.EndRoster()
	e.roster = e.stamp()
	return nil
}

// placeChanged reads the poses and motions that may have changed. It reports false
// if the roster has to be made again.
func (e *engine) placeChanged() (ok bool, err error) {
	e.ids = e.ids[:0]
	complete := e.placed
	for _, watch := range [...]*kernel.Watch{e.transforms, e.motions, e.velocities} {
		var whole bool
		e.ids, whole = watch.AppendChanged(e.ids, maxWatched)
		complete = complete && whole
	}
	e.placed, ok = false, true
	if complete {
		for _, id := range e.ids {
			if i, isBody := e.space.Find(id); isBody && ok && err == nil {
				ok, err = e.place(i)
			}
		}
	} else {
		for i := 0; i < e.space.Count() && ok && err == nil; i++ {
			ok, err = e.place(i)
		}
	}
	e.placed = ok && err == nil
	return ok, err
}

func (e *engine) place(i int) (ok bool, err error) {
	id, def := e.space.At(i)
	t := kernel.Transforms.View(e.world, id)
	if t == nil || t.Scale.Or(unscaled) != (dmath.Vec3{def.Scale, def.Scale, def.Scale}) {
		return false, nil
	}
	pos := geom.VecOf(t.Pos)
	if at := pos.Abs(); !(max(at.X, at.Y, at.Z) <= space.MaxCoordinate) {
		return false, e.blame(id, fmt.Errorf("a body must be within %g of the origin along each axis", space.MaxCoordinate))
	}
	var motion space.Motion
	if def.Kind != space.Fixed {
		motion = motionOf(e.world, id).inSpace()
	}
	e.space.Place(i, geom.Pose{Pos: pos, Rot: geom.QuatOf(t.Rotation())}, motion, t.Teleport.Or(false))
	return true, nil
}

func (e *engine) blame(id kernel.ID, err error) error {
	return fmt.Errorf("entity %q: %w", e.world.Name(id), err)
}

var unscaled = dmath.Vec3{1, 1, 1}

func scaleOf(t *kernel.Transform) (float64, error) {
	s := t.Scale.Or(unscaled)
	if !(s[0] > 0) || s[1] != s[0] || s[2] != s[0] {
		return 0, fmt.Errorf("a body or a collider needs a scale of three equal numbers above 0, not %v", s)
	}
	return s[0], nil
}

// list tells the space of every body, collider and joint.
func (e *engine) list() error {
	e.space.BeginRoster()
	e.charges.scales = 0
	for id := range e.world.Entities() {
		if err := e.listBody(id); err != nil {
			return e.blame(id, err)
		}
	}
	clear(e.spare)
	e.defined, e.spare = e.spare, e.defined
	e.ids = e.colliding.AppendIDs(e.ids[:0])
	for _, id := range e.ids {
		if err := e.listCollider(id); err != nil {
			return e.blame(id, err)
		}
	}
	e.ids = e.joined.AppendIDs(e.ids[:0])
	for _, id := range e.ids {
		if err := e.listJoint(id); err != nil {
			return e.blame(id, err)
		}
	}
	return nil
}

// owner returns the nearest of an entity and its ancestors that has a rigidbody,
// and the entity's place on it. With none, the entity is a fixed body of its own.
func (e *engine) owner(id kernel.ID) (kernel.ID, kernel.Transform) {
	w, local := e.world, kernel.Transform{}
	for at, depth := id, 0; depth < maxAncestors && w.Exists(at); depth++ {
		if Bodies.Has(w, at) && kernel.Transforms.Has(w, at) {
			return at, local
		}
		parent := gameplay.Parents.View(w, at)
		if parent == nil {
			break
		}
		if step := gameplay.LocalTransforms.View(w, at); step != nil {
			local = step.Compose(local)
		}
		at, e.roster.attached = parent.ID, true
	}
	return id, kernel.Transform{}
}

func (e *engine) listBody(id kernel.ID) (err error) {
	w := e.world
	body, t := Bodies.View(w, id), kernel.Transforms.View(w, id)
	if t == nil || body == nil && !Colliders.Has(w, id) {
		return nil
	}
	var def space.BodyDef
	if body != nil {
		def = space.BodyDef{
			CCD: body.CCD.Or(false), LockRot: body.LockRot.Or(false), GravityScale: body.GravityScale.Or(1),
			LinearDamping: dmath.Clamp(body.LinearDamping.Or(0), 0, 1e9), AngularDamping: dmath.Clamp(body.AngularDamping.Or(0), 0, 1e9),
		}
		def.Kind = [...]space.Kind{Fixed: space.Fixed, KinematicPosition: space.Kinematic, Dynamic: space.Dynamic}[body.Kind]
	} else if owner, _ := e.owner(id); owner != id {
		return nil
	}
	if def.Scale, err = scaleOf(t); err == nil {
		e.charges.noteScale(def.Scale)
		e.space.PutBody(id, e.name, def)
	}
	return err
}

func (e *engine) listCollider(id kernel.ID) error {
	owner, local := e.owner(id)
	i, _ := e.space.Find(owner)
	_, body := e.space.At(i)
	scale, err := scaleOf(&local)
	if err != nil {
		return err
	}
	scale = float64(scale * body.Scale)
	known := e.spare[id]
	if revision, _ := e.world.Revision(id, Colliders.Name()); revision == 0 || known.revision != revision || known.scale != scale {
		known.revision, known.scale = revision, scale
		if known.def, known.digest, err = e.shapes.define(e.world, Colliders.View(e.world, id), scale); err != nil {
			return err
		}
	}
	e.defined[id] = known
	if owner != id {
		on := geom.Pose{Pos: geom.VecOf(local.Pos).Scale(body.Scale), Rot: geom.QuatOf(local.Rotation())}
		known.def.Local = on.Then(&known.def.Local)
	}
	if !(known.def.Local.Pos.Len() <= maxOffset) {
		return fmt.Errorf("a collider must be within %g of its body", maxOffset)
	}
	e.space.PutCollider(id, owner, e.name, &known.def, known.digest)
	return nil
}
