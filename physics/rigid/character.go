package rigid

import (
	"slices"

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

var walkerComponents = []kernel.Component{Walkers, Crushes}

// A Walker tunes a character: a [KinematicPosition] body that has a convex [Collider],
// best a capsule, and a [physics.Character]. The plugin adds one where it needs it.
type Walker struct {
	MaxSlope   kernel.Opt[float64]   `json:"maxSlope" molen:"min=0"`   // the steepest ground, in radians up to 1.5; 0.8 if absent
	StepHeight kernel.Opt[float64]   `json:"stepHeight" molen:"min=0"` // the highest ledge that it walks onto; 0.3
	Snap       kernel.Opt[float64]   `json:"snap" molen:"min=0"`       // the deepest drop over which it stays grounded; 0.3
	PushForce  kernel.Opt[float64]   `json:"pushForce" molen:"min=0"`  // the most that it puts on a dynamic body; 500
	Platform   kernel.Opt[kernel.ID] `json:"platform"`                 // the movable body that it stands on; the system keeps this
}

const (
	// maxMoverSpeed is the speed past which a body has been put somewhere else, and has
	// not swept through what lies between.
	maxMoverSpeed = 100
	// maxStartSpeed is that speed for fixed ground that was at rest.
	maxStartSpeed = 25
	// fallStep is the tick whose arc every fall follows, or jumps would be higher at
	// higher tick rates.
	fallStep = 1.0 / 60
)

// walkers moves the characters, in creation order. First each rides what the game has
// moved, then each walks, and then each follows what moves later in the tick.
type walkers struct {
	rows         *kernel.Rows1[physics.Character]
	newTransform *kernel.Amender[kernel.Transform]
	newCharacter *kernel.Amender[physics.Character]
	stride       stride

	// Within a tick.
	ids      []kernel.ID
	movers   []space.Mover // none is a character
	starts   []start       // one for each of ids
	riders   []rider
	carried  []rider // those that went ahead with nothing in the way
	meetings []meeting
}

// A start is where a character was when the tick began, and where its ride took it.
type start struct {
	pose     geom.Pose // of the body
	placed   bool      // something has moved it since the last step
	platform kernel.ID // that it rode, or zero
	at       geom.Vec  // of the shape, if it rode
}

// A meeting is a collider that a character walked into or stands on.
type meeting struct {
	walker kernel.ID
	touch  space.Touch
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

func isCharacter(w *kernel.World, id kernel.ID) bool {
	return physics.Characters.Has(w, id) && walks(w, id)
}

func (k *walkers) list(w *kernel.World) {
	k.ids = slices.DeleteFunc(k.rows.AppendIDs(k.ids[:0]), func(id kernel.ID) bool { return !walks(w, id) })
}

func (k *walkers) run(e *engine, dt float64) error {
	k.list(e.world)
	k.starts, k.riders, k.carried, k.meetings = k.starts[:0], k.riders[:0], k.carried[:0], k.meetings[:0]
	if len(k.ids) == 0 {
		return nil
	}
	k.movers = e.space.AppendMovers(k.movers[:0], float64(maxMoverSpeed*dt))
	k.movers = slices.DeleteFunc(k.movers, func(m space.Mover) bool { return isCharacter(e.world, m.ID) || k.trails(e, &m) })
	for _, id := range k.ids {
		from, err := k.board(e, id, dt)
		if err != nil {
			return e.blame(id, err)
		}
		k.starts = append(k.starts, from)
	}
	for i, id := range k.ids {
		if err := k.walk(e, id, &k.starts[i], dt); err != nil {
			return e.blame(id, err)
		}
	}
	return k.goAhead(e, dt)
}

// announce tells the space what the characters met and ride, just before its step.
func (k *walkers) announce(e *engine) {
	for _, m := range k.meetings {
		e.space.Meet(m.walker, m.touch)
	}
	for _, id := range k.ids {
		e.space.Hold(id)
	}
	for _, r := range k.carried {
		e.space.Carry(r.id, r.platform)
	}
}

func (k *walkers) walk(e *engine, id kernel.ID, from *start, dt float64) error {
	w, s := e.world, &k.stride
	c, _ := physics.Characters.Get(w, id)
	intent, _ := physics.MoveIntents.Get(w, id)
	tuning, _ := Walkers.Get(w, id)
	if err := s.begin(e, id, &from.pose, dt); err != nil {
		return err
	}
	vy := c.VY
	if intent.Jump && c.Grounded {
		vy = c.JumpSpeed
	}
	vy = dmath.Clamp(vy-float64(c.Gravity*dt), -solver.MaxSpeed, solver.MaxSpeed)
	velocity := geom.V(intent.Dir[0], 0, intent.Dir[1]).Limit(1).Scale(dmath.Clamp(c.Speed, -solver.MaxSpeed, solver.MaxSpeed))
	level, rise := velocity.Scale(dt), riseOf(vy, c.Gravity, dt)
	if c.Grounded && rise <= 0 {
		s.heading = level
	}

	origin, old := s.at.Pos, tuning.Platform.Or(kernel.ID{})
	if isCharacter(w, old) && c.Grounded {
		s.ride(old)
	} else if !from.platform.IsZero() {
		s.at.Pos = from.at
	}
	if !from.placed {
		s.giveWay(k.movers, origin, from.platform)
	}
	s.pushOut()
	free := s.at.Pos
	end := s.travel(s.clearOfPinch(level), rise, c.Grounded)
	s.passSensors(free)
	if end.stopped {
		vy = 0
	}
	if c.VY != vy || c.Grounded != end.grounded {
		now := k.newCharacter.Amend(id)
		now.VY, now.Grounded = vy, end.grounded
	}
	for _, t := range s.met {
		k.meetings = append(k.meetings, meeting{id, t})
	}
	var drift geom.Vec
	if end.grounded {
		drift = k.noteRider(e, id, end.ground)
	} else if c.Grounded && s.races(old) { // it has just left
		drift = k.noteRider(e, id, old)
	}
	k.place(e, id, from.pose, s.at.Pos.Sub(s.offset))

	if platform := k.platformOf(e, end.ground); tuning.Platform != platform {
		tuning.Platform = platform
		if err := Walkers.Set(w, id, tuning); err != nil {
			return err
		}
	}
	if err := s.reportCrush(id); err != nil {
		return err
	}
	bumps := slices.DeleteFunc(s.bumps, func(b bump) bool { return b.body == end.ground && drift != geom.Vec{} })
	return e.shove(bumps, velocity.Add(drift), float64(tuning.PushForce.Or(500)*dt))
}

// riseOf returns how far up a character goes in a tick at whose end its velocity is vy.
func riseOf(vy, gravity, dt float64) float64 {
	if dt != fallStep && dmath.Abs(vy) < solver.MaxSpeed {
		vy = dmath.Clamp(vy+float64(gravity*float64((dt-fallStep)/2)), -solver.MaxSpeed, solver.MaxSpeed)
	}
	return float64(vy * dt)
}

// place moves a character's body from a pose that its transform still has.
func (k *walkers) place(e *engine, id kernel.ID, pose geom.Pose, to geom.Vec) {
	if to.Sub(pose.Pos).Len() >= negligible {
		pose.Pos = confined(to)
		pose.Pos.Store(&k.newTransform.Amend(id).Pos)
	}
	e.show(id, pose)
}

func confined(pos geom.Vec) geom.Vec {
	confine := func(x float64) float64 { return dmath.Clamp(x, -space.MaxCoordinate, space.MaxCoordinate) }
	return geom.V(confine(pos.X), confine(pos.Y), confine(pos.Z))
}

// show tells the space where a character is, so that the next one finds it there.
func (e *engine) show(id kernel.ID, pose geom.Pose) {
	i, _ := e.space.Find(id)
	e.space.Place(i, pose, motionOf(e.world, id).inSpace(), kernel.Transforms.View(e.world, id).Teleport.Or(false))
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
