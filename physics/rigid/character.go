package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// Walkers is the component "rigidWalker".
var Walkers = kernel.Define[Walker]("rigidWalker")

var walkerComponents = []kernel.Component{Walkers}

// A Walker tunes a character: a [KinematicPosition] body that has a convex [Collider],
// best a capsule, and a [physics.Character]. The plugin adds one where it needs it.
type Walker struct {
	MaxSlope   kernel.Opt[float64]   `json:"maxSlope" molen:"min=0"`   // the steepest ground, in radians up to 1.5; 0.8 if absent
	StepHeight kernel.Opt[float64]   `json:"stepHeight" molen:"min=0"` // the highest ledge that it walks onto; 0.3
	Snap       kernel.Opt[float64]   `json:"snap" molen:"min=0"`       // the deepest drop over which it stays grounded; 0.3
	PushForce  kernel.Opt[float64]   `json:"pushForce" molen:"min=0"`  // the most that it puts on a dynamic body; 500
	Platform   kernel.Opt[kernel.ID] `json:"platform"`                 // the movable body that it stands on; the system keeps this
}

// walkers moves the characters, one after another in creation order.
type walkers struct {
	rows         *kernel.Rows1[physics.Character]
	newTransform *kernel.Amender[kernel.Transform]
	newCharacter *kernel.Amender[physics.Character]
	ids          []kernel.ID
	stride       stride
}

func newWalkers(w *kernel.World) *walkers {
	kernel.Provide(w, engines.Walks(func(id kernel.ID) bool { return walks(w, id) }))
	return &walkers{
		rows:         kernel.Query1(w, physics.Characters.Read(), kernel.With(kernel.Transforms), kernel.With(Bodies), kernel.With(Colliders)),
		newTransform: kernel.Transforms.Amender(w), newCharacter: physics.Characters.Amender(w),
	}
}

func walks(w *kernel.World, id kernel.ID) bool {
	body := Bodies.View(w, id)
	return body != nil && body.Kind == KinematicPosition && Colliders.Has(w, id)
}

func (k *walkers) run(e *engine, dt float64) error {
	k.ids = k.rows.AppendIDs(k.ids[:0])
	for _, id := range k.ids {
		if !walks(e.world, id) {
			continue
		}
		if err := k.walk(e, id, dt); err != nil {
			return e.blame(id, err)
		}
	}
	return nil
}

func (k *walkers) walk(e *engine, id kernel.ID, dt float64) error {
	w, s := e.world, &k.stride
	c, _ := physics.Characters.Get(w, id)
	intent, _ := physics.MoveIntents.Get(w, id)
	tuning, _ := Walkers.Get(w, id)
	if err := s.begin(e, id, &tuning); err != nil {
		return err
	}
	vy := c.VY
	if intent.Jump && c.Grounded {
		vy = c.JumpSpeed
	}
	vy = dmath.Clamp(vy-float64(c.Gravity*dt), -solver.MaxSpeed, solver.MaxSpeed)
	velocity := geom.V(intent.Dir[0], 0, intent.Dir[1]).Limit(1).Scale(dmath.Clamp(c.Speed, -solver.MaxSpeed, solver.MaxSpeed))

	if platform, ok := tuning.Platform.Get(); ok && c.Grounded {
		s.ride(platform, dt)
	}
	s.pushOut()
	ground, grounded, stopped := s.travel(velocity.Scale(dt), float64(vy*dt), c.Grounded)
	if stopped {
		vy = 0
	}
	if c.VY != vy || c.Grounded != grounded {
		now := k.newCharacter.Amend(id)
		now.VY, now.Grounded = vy, grounded
	}
	k.place(e, id, s.at.Pos.Sub(s.offset))

	var platform kernel.Opt[kernel.ID]
	if body, _ := e.space.Body(ground); grounded && body.Kind != space.Fixed {
		platform = kernel.Some(ground)
	}
	if tuning.Platform != platform {
		tuning.Platform = platform
		if err := Walkers.Set(w, id, tuning); err != nil {
			return err
		}
	}
	return e.shove(s.bumps, velocity, float64(tuning.PushForce.Or(500)*dt))
}

// place also tells the space, so that the next character finds this one where it is.
func (k *walkers) place(e *engine, id kernel.ID, pos geom.Vec) {
	body, _ := e.space.Body(id)
	if pos.Sub(body.Pose.Pos).Len() < negligible {
		return
	}
	t := k.newTransform.Amend(id)
	for axis, x := range pos.Array() {
		t.Pos[axis] = dmath.Clamp(x, -space.MaxCoordinate, space.MaxCoordinate)
	}
	i, _ := e.space.Find(id)
	e.space.Place(i, geom.Pose{Pos: geom.VecOf(t.Pos), Rot: body.Pose.Rot}, motionOf(e.world, id).inSpace(), t.Teleport.Or(false))
}

// shove brings the dynamic bodies that a character walked into toward its own speed.
// The solver cannot: to it a character is infinitely heavy, and would crush them.
func (e *engine) shove(bumps []bump, velocity geom.Vec, mostImpulse float64) error {
	for _, b := range bumps {
		body, _ := e.space.Body(b.body)
		if body.Kind != space.Dynamic {
			continue
		}
		closing := geom.VecOf(motionOf(e.world, b.body).Linear).Sub(velocity).Dot(b.normal)
		impulse := min(float64(closing*body.Mass), mostImpulse)
		if impulse <= 0 {
			continue
		}
		if err := e.strike(b.body, &body, b.normal.Scale(-impulse), geom.Vec{}); err != nil {
			return err
		}
		mostImpulse -= impulse
	}
	return nil
}
