package platformer

import (
	"errors"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/sensing"
)

// What a platformBody acts as where it is silent.
const (
	defaultSpeed        = 7
	defaultAcceleration = 45
	defaultGravity      = 28
	defaultJumpSpeed    = 11
	defaultCoyoteTicks  = 3
	defaultBufferTicks  = 4
)

func setup(w *kernel.World) error {
	if _, err := engines.CollidersOf(w); err != nil {
		return err
	}
	sensors, err := sensing.New(w, "$platformSensors")
	if err != nil {
		return err
	}
	drawing.Add(w, drawer(w))
	s := &system{
		sensors: sensors,
		level: level{
			solids: solids{query: kernel.Query2(w, kernel.Transforms.Read(), physics.PlatformSolids.Read())},
			amend:  amenders{kernel.Transforms.Amender(w), physics.PlatformSolids.Amender(w), physics.PlatformBodies.Amender(w)},
		},
		bodies: kernel.Query2(w, kernel.Transforms.Read(), physics.PlatformBodies.Read()),
		riders: kernel.Query2(w, kernel.Transforms.Write(), physics.PlatformBodies.Read()),
	}
	kernel.Provide(w, newQueryCache(w))
	return errors.Join(
		w.AddSystemAt(kernel.PhaseCommands, 0, "platforms-start", s.notePlatforms),
		w.AddSystemAt(kernel.PhasePhysics, 0, "platformer", s.step),
		// After the hierarchy, which moves the platforms that have a parent.
		w.AddSystemAt(kernel.PhaseLate, 1, "platforms-end", s.carryLate),
	)
}

type system struct {
	level
	bodies, riders *kernel.Rows2[kernel.Transform, physics.PlatformBody]
	sensors        *sensing.Tracker
}

func (s *system) step(t *kernel.Tick) error {
	if err := s.load(t.World, t.Dt); err != nil {
		return err
	}
	for row := range s.bodies.All() {
		if err := s.move(t, row.ID, &row.A.Pos, row.B); err != nil {
			return err
		}
	}
	return s.sensors.Report()
}

func (s *system) move(t *kernel.Tick, id kernel.ID, pos *dmath.Vec3, body *physics.PlatformBody) error {
	w := t.World
	if err := check(w, id, body); err != nil {
		return err
	}
	intent, _ := physics.PlatformIntents.Get(w, id)
	vx := run(body, intent.Move, t.Dt)
	vy, grace, buffered := jump(body, &intent, t.Dt)

	b := box{id, pos[0], pos[1], body.HalfExtents[0], body.HalfExtents[1]}
	s.path = append(s.path[:0], b.centre())
	var crush, wall, floor contact
	var height float64 // between the two moves
	dx, dy := float64(vx*t.Dt), float64(vy*t.Dt)
	switch {
	case s.onlyBoxes:
		wall, floor = s.moveAmongBoxes(&b, dx, dy, body.Grounded.Or(false) && vy <= 0)
		height = pos[1]
	case !dmath.IsFinite(dx) || !dmath.IsFinite(dy):
		return engines.Overflow(w, id, "position")
	default:
		crush = s.ride(&b, isRising(body))
		s.free(&b)
		wall = s.walk(&b, dx, vy <= 0, false)
		height = b.y
		floor = s.fall(&b, dy, false)
	}
	if s.interruption != nil {
		return s.interruption
	}
	if !dmath.IsFinite(b.x) || !dmath.IsFinite(b.y) {
		return engines.Overflow(w, id, "position")
	}

	vel, grounded := dmath.Vec2{vx, vy}, floor.hit && vy <= 0
	if wall.hit {
		vel[0] = 0
	}
	if floor.hit {
		vel[1] = 0
	}
	if bounce := body.Bounce.Or(0); bounce > 0 {
		if wall.hit {
			vel[0] = float64(-vx * bounce)
		}
		if floor.hit {
			if off, ok := rebound(body, dmath.Vec2{vel[0], vy}, b.y-height, floor.normal(floor.face), t.Dt); ok {
				vel, grounded = off, false
			}
		}
	}
	if !dmath.IsFinite(vel[0]) || !dmath.IsFinite(vel[1]) {
		return engines.Overflow(w, id, "velocity")
	}
	// These are patches, so they cancel removals that a listener has queued.
	pos = &s.amend.transforms.Amend(id).Pos
	pos[0], pos[1] = b.x, b.y
	body = s.amend.bodies.Amend(id)
	body.Vel, body.Grounded = kernel.Some(vel), kernel.Some(grounded)
	body.Grace, body.Buffered = kernel.Some(grace), kernel.Some(buffered)
	if intent.Jump.Or(false) {
		physics.PlatformIntents.Edit(w, id).Jump = kernel.Some(false)
		physics.PlatformIntents.Keep(w, id)
	}
	s.sense(&b)

	if err := s.announce(w, Crushes, id, &crush); err != nil {
		return err
	}
	if err := s.announce(w, physics.Collisions, id, &wall); err != nil {
		return err
	}
	return s.announce(w, physics.Collisions, id, &floor)
}

// announce emits a body's contact, if it had one.
func (l *level) announce(w *kernel.World, event *kernel.EventOf[physics.Collision], body kernel.ID, c *contact) error {
	if !c.hit {
		return nil
	}
	return event.Emit(w, physics.Collision{A: body, B: c.id, Normal: c.normal(c.face), Cell: l.tiles.address(&c.piece)})
}

// moveAmongBoxes is the move in a level of fixed boxes, with Molen JS's roundings.
func (l *level) moveAmongBoxes(b *box, dx, dy float64, onGround bool) (wall, floor contact) {
	wallFace, floorFace, from := rightFace, topFace, b.x
	if dx > 0 {
		wallFace = leftFace
	}
	if dy > 0 {
		floorFace = bottomFace
	}
	wall = l.contactWith(l.moveX(b, dx), wallFace)
	l.path = append(l.path, b.centre())
	running := onGround && !wall.hit && dmath.Abs(b.x-from) > footing
	floor = l.contactWith(l.moveY(b, dy, running), floorFace)
	l.path = append(l.path, b.centre())
	return wall, floor
}

func isRising(body *physics.PlatformBody) bool { return body.Vel.Or(dmath.Vec2{})[1] > 0 }

func against(velocity float64) float64 {
	if velocity > 0 {
		return -1
	}
	return 1
}

func check(w *kernel.World, id kernel.ID, body *physics.PlatformBody) error {
	switch {
	case min(body.HalfExtents[0], body.HalfExtents[1]) <= 0:
		return engines.NotPositive(w, id, "platformBody.halfExtents", body.HalfExtents)
	case body.Speed.Or(defaultSpeed) <= 0:
		return engines.NotPositive(w, id, "platformBody.speed", body.Speed.Or(0))
	case body.Acceleration.Or(defaultAcceleration) <= 0:
		return engines.NotPositive(w, id, "platformBody.acceleration", body.Acceleration.Or(0))
	case body.Gravity.Or(defaultGravity) <= 0:
		return engines.NotPositive(w, id, "platformBody.gravity", body.Gravity.Or(0))
	case body.JumpSpeed.Or(defaultJumpSpeed) <= 0:
		return engines.NotPositive(w, id, "platformBody.jumpSpeed", body.JumpSpeed.Or(0))
	}
	return nil
}

// run returns the horizontal velocity.
func run(body *physics.PlatformBody, move, dt float64) float64 {
	goal := float64(dmath.Clamp(move, -1, 1) * body.Speed.Or(defaultSpeed))
	return dmath.Approach(body.Vel.Or(dmath.Vec2{})[0], goal, float64(body.Acceleration.Or(defaultAcceleration)*dt))
}

// jump returns the vertical velocity, and the counters that forgive a late and
// an early press.
func jump(body *physics.PlatformBody, intent *physics.PlatformIntent, dt float64) (vy, grace, buffered float64) {
	grounded, jumpSpeed := body.Grounded.Or(false), body.JumpSpeed.Or(defaultJumpSpeed)
	vy = body.Vel.Or(dmath.Vec2{})[1]
	grace, buffered = max(body.Grace.Or(0)-1, 0), max(body.Buffered.Or(0)-1, 0)
	if grounded {
		grace = body.CoyoteTicks.Or(defaultCoyoteTicks)
	}
	if intent.Jump.Or(false) {
		buffered = body.BufferTicks.Or(defaultBufferTicks) + 1
	}
	if buffered > 0 && (grounded || grace > 0) {
		vy, grace, buffered = jumpSpeed, 0, 0
	}
	if !intent.JumpHeld.Or(true) {
		vy = min(vy, float64(jumpSpeed*0.5))
	}
	return vy - float64(body.Gravity.Or(defaultGravity)*dt), grace, buffered
}
