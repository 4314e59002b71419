package figures

import (
	"math/bits"

	"github.com/molen-sim/molen/dmath"
)

// A stance is a rotation for each joint that is wanted, and a shift of the root.
// All its numbers are rounded to float32.
type stance struct {
	wanted jointSet
	shift  dmath.Vec3
	rot    [jointsOfAny]dmath.Quat
}

const axisX, axisY, axisZ = 0, 1, 2

func (s *stance) bend(joint, axis int, angle float64) {
	if angle == 0 || !s.wanted.has(joint) {
		return
	}
	var v dmath.Vec3
	half := div(angle, 2)
	v[axis] = dmath.Sin(half)
	x, y, z, w := product(&s.rot[joint], v[0], v[1], v[2], dmath.Cos(half))
	setUnit(&s.rot[joint], x, y, z, w)
}

// take makes s the stance of a mode.
func (s *stance) take(mode Mode, p *pose, wanted jointSet) {
	s.wanted, s.shift = wanted, dmath.Vec3{}
	for rest := uint32(wanted); rest != 0; rest &= rest - 1 {
		q := &s.rot[bits.TrailingZeros32(rest)]
		q[0], q[1], q[2], q[3] = 0, 0, 0, 1
	}
	switch quadruped := p.skeleton.Quadruped; {
	case mode == Idle:
		s.idle(p)
	case mode.moving() && quadruped:
		s.animalStride(mode, p)
	case mode.moving():
		s.stride(mode, p)
	case quadruped:
		s.animalFixed(mode, p.skeleton)
	default:
		s.fixed(mode)
	}
	s.shift = roundVec(s.shift)
}

// noise returns the kth number of a seed, from 0 up to 1.
func noise(seed, k uint32) float64 {
	x := seed ^ (k+1)*0x9E3779B1
	x = (x ^ x>>16) * 0x85EBCA6B
	x = (x ^ x>>13) * 0xC2B2AE35
	return div(float64(x^x>>16), 1<<32)
}

func (s *stance) idle(p *pose) {
	t, sway := p.seconds, mul(noise(p.seed, 2), dmath.Tau)
	breath := dmath.Sin(mul3(dmath.Tau, 0.25, t) + mul(noise(p.seed, 1), dmath.Tau))
	s.bend(chest, axisX, mul(degrees(1.5), breath))
	s.shift[1] = mul3(0.004, p.skeleton.Height, breath)
	s.bend(hips, axisZ, mul(degrees(0.8), dmath.Sin(mul3(dmath.Tau, 0.09, t)+sway)))

	period := dmath.Floor(div(t, 3))
	glance := func(j float64) float64 { return mul(degrees(24), noise(p.seed, 100+dmath.Uint32(j))-0.5) }
	s.bend(head, axisY, dmath.Lerp(glance(period-1), glance(period), dmath.Smoothstep(div(t-mul(period, 3), 0.4))))
	for i := 0; i < 3 && s.wanted.has(firstTail+i); i++ {
		s.bend(firstTail+i, axisY, mul(degrees(6), dmath.Sin(mul3(dmath.Tau, 0.3, t)+sway-mul(0.5, float64(i)))))
	}
}

// swingAt is the phase at which a foot leaves the ground.
const swingAt = 0.55

func lift(phase float64) float64 {
	sin := dmath.Sin(div(mul(dmath.Pi, phase-swingAt), 0.45))
	return mul(sin, sin)
}

func cosTurns(phase float64) float64 { return dmath.Cos(mul(dmath.Tau, phase)) }
func sinTurns(phase float64) float64 { return dmath.Sin(mul(dmath.Tau, phase)) }

// A strideStyle is how far a biped's stride bends it.
type strideStyle struct{ hip, plantedKnee, liftedKnee, lean, bob, arm float64 }

var (
	walkStyle = strideStyle{degrees(22), degrees(12), degrees(55), 0, 0.02, 0.55}
	runStyle  = strideStyle{degrees(38), degrees(25), degrees(95), degrees(8), 0.045, 0.8}
)

func (s *stance) stride(mode Mode, p *pose) {
	style := &walkStyle
	if mode == Run {
		style = &runStyle
	}
	phases := [...]float64{p.phase, dmath.Frac(p.phase + 0.5)}
	for side := range sides {
		if leg := firstLeg + side*jointsPerLimb; s.wanted.has(leg) {
			s.step(leg, phases[side], style)
		}
		if upperArm := firstArm + side*jointsPerLimb + 1; s.wanted.has(upperArm) {
			cos, elbow := cosTurns(phases[1-side]), degrees(90)
			if mode == Walk {
				elbow = degrees(12) + div(mul(degrees(18), 1+cos), 2)
			}
			s.bend(upperArm, axisX, mul3(-style.arm, style.hip, cos))
			s.bend(upperArm+1, axisX, -elbow)
		}
	}
	sin, leg := sinTurns(p.phase), p.skeleton.LegLength
	twist, roll := mul(degrees(4), sin), mul(degrees(3), sin)
	counter := mul(-0.7, twist)
	s.bend(hips, axisY, twist)
	s.bend(hips, axisZ, roll)
	s.bend(spine, axisX, style.lean)
	s.bend(chest, axisY, counter)
	s.bend(chest, axisZ, -roll)
	s.bend(head, axisY, -(twist + counter))
	s.bend(head, axisX, -style.lean)
	s.shift = dmath.Vec3{mul3(0.015, leg, sin), mul3(-style.bob, leg, dmath.Cos(mul3(2, dmath.Tau, p.phase))), 0}
}

func (s *stance) step(leg int, phase float64, style *strideStyle) {
	hip := mul(style.hip, cosTurns(phase))
	var knee, toe float64
	if phase < swingAt {
		knee = div(mul(style.plantedKnee, 1-dmath.Cos(div(mul(dmath.Tau, phase), swingAt))), 2)
	} else {
		knee = mul(style.liftedKnee, lift(phase))
	}
	pushAt := 0.4 // a variable, so that the difference below is of rounded numbers
	if pushAt <= phase && phase <= swingAt {
		toe = mul(degrees(15), dmath.Sin(div(mul(dmath.Pi, phase-pushAt), swingAt-pushAt)))
	}
	s.bend(leg, axisX, -hip)
	s.bend(leg+1, axisX, knee)
	s.bend(leg+2, axisX, mul(0.85, hip-knee)+toe)
}

var gaitStyles = [...]struct {
	hip, knee float64
	leads     [len(animalLegs)]float64
}{
	Walking:   {degrees(18), degrees(35), [...]float64{0.25, 0.75, 0, 0.5}},
	Trotting:  {degrees(25), degrees(45), [...]float64{0, 0.5, 0.5, 0}},
	Galloping: {degrees(35), degrees(60), [...]float64{0.5, 0.6, 0, 0.1}},
}

func (s *stance) animalStride(mode Mode, p *pose) {
	gait := p.gait.Or(Walking)
	if mode == Run {
		gait = p.gait.Or(Trotting)
	}
	style := &gaitStyles[gait]
	for i, lead := range style.leads {
		leg := firstAnimalLeg + i*jointsPerLimb
		if !s.wanted.has(leg) {
			continue
		}
		phase := dmath.Frac(p.phase + lead)
		hip, knee := mul(style.hip, cosTurns(phase)), 0.0
		if phase >= swingAt {
			knee = mul(style.knee, lift(phase))
		}
		s.bend(leg, axisX, -hip)
		s.bend(leg+1, axisX, knee)
		s.bend(leg+2, axisX, mul(0.5, hip-knee))
	}
	bob := dmath.Cos(mul3(2, dmath.Tau, p.phase))
	s.bend(head, axisX, mul(degrees(3), bob))
	for i := 0; i < 3 && s.wanted.has(firstTail+i); i++ {
		s.bend(firstTail+i, axisY, mul(degrees(10), dmath.Sin(mul(dmath.Tau, p.phase)-mul(0.6, float64(i)))))
	}
	if gait != Galloping {
		s.shift[1] = mul3(-0.01, p.skeleton.Height, bob)
		return
	}
	sin := sinTurns(p.phase)
	s.bend(spine, axisX, mul(degrees(8), sin))
	s.bend(chest, axisX, mul(degrees(-4), sin))
	s.shift[1] = max(mul3(0.05, p.skeleton.Height, sin), 0)
}

// flex bends a joint and its child about X, by so many degrees.
func (s *stance) flex(joint int, upper, lower float64) {
	s.bend(joint, axisX, degrees(upper))
	s.bend(joint+1, axisX, degrees(lower))
}

func (s *stance) fixed(mode Mode) {
	for side := range sides {
		leg, upperArm := firstLeg+side*jointsPerLimb, firstArm+side*jointsPerLimb+1
		switch mode {
		case Jump:
			s.flex(leg, -40, 50)
			s.flex(upperArm, -35, -20)
		case Fall:
			s.flex(leg, 0, 20)
			s.bend(upperArm, axisZ, mul(signs[side], degrees(60)))
		case Sit:
			s.flex(leg, -85, 85)
			s.flex(upperArm, -20, -30)
		}
	}
	if mode == Sit {
		s.bend(spine, axisX, degrees(-5))
	}
}

func (s *stance) animalFixed(mode Mode, skeleton *Skeleton) {
	for side := range sides {
		front := firstAnimalLeg + side*jointsPerLimb
		hind := front + 2*jointsPerLimb
		switch mode {
		case Jump:
			s.flex(front, -35, 0)
			s.flex(hind, 25, 0)
		case Fall:
			s.flex(front, 0, 25)
			s.flex(hind, 0, 25)
		case Sit:
			s.flex(front, -80, 0)
			s.flex(hind, -70, 120)
			s.shift[1] = mul(-0.55, skeleton.LegLength)
		}
	}
}
