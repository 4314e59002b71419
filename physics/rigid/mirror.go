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
	minWatched   = 1024 // past this many writes, and one for each body, all bodies are read again
	maxOffset    = 1e6
)

// An engine keeps a space's picture in step with a world's components.
type engine struct {
	world *kernel.World
	space *space.Space
	name  func(kernel.ID) string

	roster *kernel.Journal // of what says which bodies, colliders and joints there are
	poses  *kernel.Journal // of where bodies are, and how they move
	unread unread

	affected affected
	shapes   shapeCache
	defined  map[kernel.ID]definedCollider
	charges  rosterCharges
}

// unread is what has been taken from the journals, and is not yet in the picture.
type unread struct{ roster, poses kernel.Changes }

func (u *unread) copyFrom(from *unread) {
	roster, poses := append(u.roster.IDs[:0], from.roster.IDs...), append(u.poses.IDs[:0], from.poses.IDs...)
	*u = *from
	u.roster.IDs, u.poses.IDs = roster, poses
}

type definedCollider struct {
	revision, digest uint64
	scale            float64
	def              space.ColliderDef
}

func newEngine(w *kernel.World, s *space.Space) *engine {
	e := &engine{
		world: w, space: s, name: w.Name,
		roster:  w.NewJournal(Bodies, Colliders, Joints, gameplay.Parents, gameplay.LocalTransforms),
		poses:   w.NewJournal(kernel.Transforms, Motions, Velocities),
		defined: map[kernel.ID]definedCollider{},
	}
	s.JustDestroyed = w.DestroyedInStep
	e.roster.FollowPresence(kernel.Transforms)
	e.charges.follow(w)
	return e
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

func (e *engine) takeChanges() {
	e.roster.Take(&e.unread.roster)
	e.poses.Take(&e.unread.poses)
}

// refresh brings the picture up to date, at the cost of what has changed.
func (e *engine) refresh() (err error) {
	e.takeChanges()
	u := &e.unread
	whole := u.roster.Lost
	u.roster.Lost = true // until this is done, in case it fails or panics
	if !whole {
		if u.roster.Reranked {
			e.space.Rerank(e.world.Rank)
		}
		e.placeChanged()
		// Which error that meets first depends on when it last ran, so it may not name one.
		whole = e.listChanged(u.roster.IDs) != nil
	}
	if whole {
		err = e.listAll()
	}
	u.roster, u.poses = kernel.Changes{IDs: u.roster.IDs[:0], Lost: err != nil}, kernel.Changes{IDs: u.poses.IDs[:0]}
	e.poses.SetLimit(minWatched + e.space.Slots())
	if len(e.defined) > minWatched+2*Colliders.Count(e.world) { // of entities that restores took away
		clear(e.defined)
	}
	return err
}

// placeChanged reads the poses and motions that may have changed. A body that cannot
// simply be moved is left to be listed again.
func (e *engine) placeChanged() {
	u := &e.unread
	if u.poses.Lost {
		for i := range e.space.Slots() {
			if id, def := e.space.At(i); def != nil && !e.place(i) {
				u.roster.IDs = append(u.roster.IDs, id)
			}
		}
		return
	}
	for _, id := range u.poses.IDs {
		if i, isBody := e.space.Find(id); isBody && !e.place(i) {
			u.roster.IDs = append(u.roster.IDs, id)
		}
	}
}

var errTooFar = fmt.Errorf("a body must be within %g of the origin along each axis", space.MaxCoordinate)

// place reports false if the body has lost its transform, has another scale, or is too far away.
func (e *engine) place(i int) bool {
	id, def := e.space.At(i)
	t := kernel.Transforms.View(e.world, id)
	if t == nil || t.Scale.Or(unscaled) != (dmath.Vec3{def.Scale, def.Scale, def.Scale}) {
		return false
	}
	pos := geom.VecOf(t.Pos)
	if at := pos.Abs(); !(max(at.X, at.Y, at.Z) <= space.MaxCoordinate) {
		return false
	}
	var motion space.Motion
	if def.Kind != space.Fixed {
		motion = motionOf(e.world, id).inSpace()
	}
	e.space.Place(i, geom.Pose{Pos: pos, Rot: geom.QuatOf(t.Rotation())}, motion, t.Teleport.Or(false))
	return true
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

func (e *engine) entity(id kernel.ID) space.Entity {
	return space.Entity{ID: id, Rank: e.world.Rank(id), Name: e.name}
}

func (e *engine) hasBody(id kernel.ID) bool {
	return Bodies.Has(e.world, id) && kernel.Transforms.Has(e.world, id)
}

// owner returns the nearest of an entity and its ancestors that has a rigidbody,
// and the entity's place on it. With none, the entity is a fixed body of its own.
func (e *engine) owner(id kernel.ID) (kernel.ID, kernel.Transform) {
	w, local := e.world, kernel.Transform{}
	for at, depth := id, 0; depth < maxAncestors && w.Exists(at); depth++ {
		if e.hasBody(at) {
			return at, local
		}
		parent := gameplay.Parents.View(w, at)
		if parent == nil {
			break
		}
		if step := gameplay.LocalTransforms.View(w, at); step != nil {
			local = step.Compose(local)
		}
		at = parent.ID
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
			CCD: body.CCD.Or(false), LockRot: body.LockRot.Or(false), Gyroscopic: body.Gyroscopic.Or(false), GravityScale: body.GravityScale.Or(1),
			LinearDamping: dmath.Clamp(body.LinearDamping.Or(0), 0, 1e9), AngularDamping: dmath.Clamp(body.AngularDamping.Or(0), 0, 1e9),
		}
		def.Kind = [...]space.Kind{Fixed: space.Fixed, KinematicPosition: space.Kinematic, Dynamic: space.Dynamic}[body.Kind]
	} else if owner, _ := e.owner(id); owner != id {
		return nil
	}
	if def.Scale, err = scaleOf(t); err == nil {
		e.space.PutBody(e.entity(id), def)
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
	known := e.defined[id]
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
	e.space.PutCollider(e.entity(id), owner, &known.def, known.digest)
	return nil
}
