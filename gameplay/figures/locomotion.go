package figures

import (
	"fmt"
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

// locomotion turns each figure's motion into its state.
type locomotion struct {
	*cast
	query         *kernel.Rows1[kernel.Transform]
	positions     *positions
	rigidVelocity bool // "velocity" is that of package rigid, and not a game's own
}

func newLocomotion(c *cast, p *positions) *locomotion {
	return &locomotion{
		cast: c, positions: p, query: kernel.Query1(c.world, kernel.Transforms.Read(), kernel.With(Figures)),
		rigidVelocity: slices.ContainsFunc(c.world.Plugins(), func(p kernel.Plugin) bool {
			return slices.Contains(p.Components, kernel.Component(rigid.Velocities))
		}),
	}
}

func (l *locomotion) needed() bool { return Figures.Count(l.world)+len(l.positions.list) > 0 }

func (l *locomotion) run(*kernel.Tick) error {
	terrain, _ := kernel.Lookup[*physics.Terrain](l.world)
	for row := range l.query.All() {
		remembered := l.positions.visit(row.ID)
		a, err := l.find(row.ID)
		if a != nil {
			err = l.update(row.ID, a, row.A, remembered, terrain)
		}
		if err != nil {
			return err
		}
	}
	l.positions.endPass()
	return nil
}

func groundAt(terrain *physics.Terrain, x, z float64) float64 {
	if terrain == nil {
		return 0
	}
	return terrain.HeightAt(x, z)
}

// motion is what a figure is seen to do.
type motion struct {
	velocity          dmath.Vec3
	grounded, mounted bool
}

func (l *locomotion) observe(id kernel.ID, a *actor, pos dmath.Vec3, remembered *position, terrain *physics.Terrain) motion {
	w := l.world
	if Riders.Has(w, id) {
		return motion{grounded: true, mounted: true}
	}
	m := motion{grounded: pos[1] <= groundAt(terrain, pos[0], pos[2])+0.05}
	if a.speedSource != "none" && (a.speedSource != "auto" || !l.readBody(id, &m)) {
		m.velocity = l.positions.move(id, remembered, pos).Div(w.Dt())
	}
	return m
}

// readBody reports whether some component tells the entity's velocity.
func (l *locomotion) readBody(id kernel.ID, m *motion) bool {
	w := l.world
	character := physics.Characters.View(w, id)
	if character != nil {
		m.grounded = character.Grounded
	}
	if body := physics.KinematicBodies.View(w, id); body != nil {
		m.velocity = body.Vel
		return true
	}
	if character != nil {
		intent, _ := physics.MoveIntents.Get(w, id)
		n := max(1, intent.Dir.Norm())
		m.velocity = dmath.Vec3{mul(div(intent.Dir[0], n), character.Speed), character.VY, mul(div(intent.Dir[1], n), character.Speed)}
		return true
	}
	if body := physics.PlatformBodies.View(w, id); body != nil {
		vel, _ := body.Vel.Get()
		m.velocity, m.grounded = dmath.Vec3{vel[0], vel[1], 0}, body.Grounded.Or(true)
		return true
	}
	if !l.rigidVelocity {
		var linear dmath.Vec3
		known := readNumbers(w.Get(id, "velocity").Get("linear"), linear[:])
		m.velocity = linear
		return known
	}
	velocity := rigid.Velocities.View(w, id)
	if velocity != nil {
		m.velocity = velocity.Linear
	}
	return velocity != nil
}

// froude returns the number by which animals of all sizes change gait.
func (s *Skeleton) froude(speed float64) float64 {
	return div(mul(speed, speed), mul(9.81, s.LegLength))
}

// chooseMode makes each threshold easier to stay beyond than to cross, so that modes do not flicker.
func chooseMode(s *Skeleton, m *motion, speed float64, old *State, asked kernel.Opt[Mode]) (Mode, kernel.Opt[Gait]) {
	var none, oldGait kernel.Opt[Gait]
	wasMoving := old.Mode.moving()
	if wasMoving {
		oldGait = old.Gait
	}
	mode, forced := asked.Get()
	size, froude, rise := div(s.Height, 1.75), s.froude(speed), m.velocity[1]
	switch was := oldGait.Or(Walking); {
	case forced && mode.moving():
		return mode, oldGait
	case forced:
		return mode, none
	case m.mounted:
		return Sit, none
	case !m.grounded && (rise > 0.5 || old.Mode == Jump && rise >= -0.5):
		return Jump, none
	case !m.grounded:
		return Fall, none
	case wasMoving && speed < mul(0.1, size), !wasMoving && speed <= mul(0.15, size):
		return Idle, none
	case !s.Quadruped && (froude > 0.5 || old.Mode == Run && froude >= 0.4):
		return Run, none
	case !s.Quadruped:
		return Walk, none
	case froude > mul(2, 1.12), was == Galloping && froude >= mul(2, 0.88):
		return Run, kernel.Some(Galloping)
	case froude > mul(0.4, 1.12), was != Walking && froude >= mul(0.4, 0.88):
		return Run, kernel.Some(Trotting)
	}
	return Walk, kernel.Some(Walking)
}

func (l *locomotion) update(id kernel.ID, a *actor, t *kernel.Transform, remembered *position, terrain *physics.Terrain) error {
	w, tick := l.world, float64(l.world.Tick())
	if !t.Rot.Present() {
		return fmt.Errorf("the transform of the figure %q has no rot", a.name)
	}
	m := l.observe(id, a, t.Pos, remembered, terrain)
	speed := dmath.Hypot(m.velocity[0], 0, m.velocity[2])
	var asked kernel.Opt[Mode]
	var looking bool
	if intent := Intents.View(w, id); intent != nil {
		asked, looking = intent.Mode, intent.LookAt.Present()
	}
	old, had := States.Get(w, id) // idle, if there is none
	next := State{PhaseAt: old.PhaseAt, PhaseAtTick: old.PhaseAtTick, ModeAtTick: old.ModeAtTick, PrevMode: old.PrevMode}
	next.Mode, next.Gait = chooseMode(a.skeleton, &m, speed, &old, asked)
	if next.Mode.moving() {
		next.Speed = old.Speed
		if next.Mode != old.Mode || dmath.Abs(speed-old.Speed) > 0.06 {
			next.Speed = mul(dmath.Round(div(speed, 0.05)), 0.05)
		}
		next.StrideRate = a.strideRateAt(next.Speed)
	}
	if next.Mode.moving() && speed > 0.1 {
		yaw, off := a.heading.of(t.Rotation(), m.velocity[0], m.velocity[2])
		next.Travel = travel(off, old.Travel)
		if !a.manual && dmath.Abs(off) > 1e-4 {
			turned, most := *t, mul(a.turnRate, w.Dt())
			turned.Rot = kernel.Some(dmath.Yaw(yaw + dmath.Clamp(off, -most, most)))
			if err := kernel.Transforms.Set(w, id, turned); err != nil {
				return err
			}
		}
	}
	if !had || next.StrideRate != old.StrideRate {
		next.PhaseAt, next.PhaseAtTick = old.phase(tick, float64(w.TickRate())), tick
	}
	if !had {
		next.ModeAtTick = tick
	} else if next.Mode != old.Mode {
		next.ModeAtTick, next.PrevMode = tick, kernel.Some(old.Mode)
	}
	if looking {
		next.LookAtTick = kernel.Some(old.LookAtTick.Or(tick))
	}
	if had && next == old {
		return nil
	}
	return States.Set(w, id, next)
}

func (a *actor) strideRateAt(speed float64) float64 {
	if speed == 0 {
		return 0
	}
	if speed != a.speed {
		stride := dmath.Clamp(mul(2.3, dmath.Pow(a.skeleton.froude(speed), 0.3)), 0.4, 4)
		a.speed, a.strideRate = speed, div(speed, mul(stride, a.skeleton.LegLength))
	}
	return a.strideRate
}

// A heading keeps the last answer, since most figures go straight most of the time.
type heading struct {
	from     [6]uint64 // bits, since the sign of a zero can turn an angle round
	yaw, off float64
}

// of returns the yaw of a rotation, and the angle from that to a velocity, which is not zero.
func (h *heading) of(q dmath.Quat, x, z float64) (yaw, off float64) {
	bits := math.Float64bits
	if from := [...]uint64{bits(q[0]), bits(q[1]), bits(q[2]), bits(q[3]), bits(x), bits(z)}; from != h.from {
		h.from, h.yaw = from, q.Yaw()
		h.off = dmath.WrapAngle(dmath.Atan2(x, z) - h.yaw)
	}
	return h.yaw, h.off
}

// travel rounds an angle to a 32nd of a turn, unless the old one is near enough.
func travel(angle float64, old kernel.Opt[float64]) kernel.Opt[float64] {
	step := div(dmath.Tau, 32)
	if was, had := old.Get(); had && dmath.Abs(dmath.WrapAngle(angle-was)) <= mul(0.6, step) {
		return old
	}
	if rounded := mul(dmath.Round(div(angle, step)), step); rounded != 0 {
		return kernel.Some(rounded)
	}
	return kernel.Opt[float64]{}
}
