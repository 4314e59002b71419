package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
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
	level := &solids{query: kernel.Query2(w, kernel.Transforms.Read(), physics.PlatformSolids.Read())}
	bodies := kernel.Query2(w, kernel.Transforms.Write(), physics.PlatformBodies.Write())
	return w.AddSystemAt(kernel.PhasePhysics, 0, "platformer", func(t *kernel.Tick) error {
		if err := level.list(w); err != nil {
			return err
		}
		for row := range bodies.All() {
			if err := move(t, level, row.ID, &row.A.Pos, row.B); err != nil {
				return err
			}
		}
		return nil
	})
}

func move(t *kernel.Tick, level *solids, id kernel.ID, pos *dmath.Vec3, body *physics.PlatformBody) error {
	w := t.World
	if err := check(w, id, body); err != nil {
		return err
	}
	intent, _ := physics.PlatformIntents.Get(w, id)
	vx := run(body, intent.Move, t.Dt)
	vy, grace, buffered := jump(body, &intent, t.Dt)

	b := box{id, pos[0], pos[1], body.HalfExtents[0], body.HalfExtents[1]}
	wall := level.moveX(&b, float64(vx*t.Dt))
	running := body.Grounded.Or(false) && vy <= 0 && wall == planar.None && dmath.Abs(b.x-pos[0]) > footing
	floor := level.moveY(&b, float64(vy*t.Dt), running)
	if !dmath.IsFinite(b.x) || !dmath.IsFinite(b.y) {
		return engines.Overflow(w, id, "position")
	}

	vel := dmath.Vec2{vx, vy}
	if wall != planar.None {
		vel[0] = 0
	}
	if floor != planar.None {
		vel[1] = 0
	}
	// These are patches, so they cancel removals that a listener has queued.
	pos[0], pos[1] = b.x, b.y
	kernel.Transforms.Keep(w, id)
	body.Vel, body.Grounded = kernel.Some(vel), kernel.Some(floor != planar.None && vy <= 0)
	body.Grace, body.Buffered = kernel.Some(grace), kernel.Some(buffered)
	physics.PlatformBodies.Keep(w, id)
	if intent.Jump.Or(false) {
		physics.PlatformIntents.Edit(w, id).Jump = kernel.Some(false)
		physics.PlatformIntents.Keep(w, id)
	}

	if err := level.announce(w, id, wall, dmath.Vec3{against(vx), 0, 0}); err != nil {
		return err
	}
	return level.announce(w, id, floor, dmath.Vec3{0, against(vy), 0})
}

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
