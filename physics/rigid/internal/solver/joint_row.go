package solver

import "math"

const (
	jointMend      = 0.5  // the share of its error that a joint mends in a sub-step
	jointMendSpeed = 20   // and the fastest that it does so, in units or radians a second
	servoRate      = 15   // a servo's speed, for each unit that it has to go
	arrived        = 1e-4 // a motor this near its position has stopped
	speedSlop      = 1e-7 // by which a row may be too fast, so that rounding does not change its mode
	maxImpulse     = 1e40
)

// A mode is what a row holds at present.
type mode uint8

const (
	// These have a known impulse, and are not in the matrix.
	idle    mode = iota // none
	pushing             // its motor's most
	pulling             // and the opposite
	// These have a known speed, and their impulse is solved for.
	locked
	atLower
	atUpper
	driving
	steadying // it resists speed as a damper does; see steadyRow
)

// A row is one way to move. Its limits and its motor share it, since as rows of their
// own they would contradict each other whenever the motor met a limit.
type row struct {
	mode            mode
	limited         bool
	below, above    float64 // the room to each limit; negative if it is past
	lowest, highest float64 // the speeds that the limits allow in this pass
	motor           *Motor  // or nil
	position        float64
	// While it drives, speed + soft·impulse = target, and the impulse is within ±most.
	target, soft, most float64
}

func (r *row) solved() bool { return r.mode >= locked }

// A pace is how fast a mechanism mends its errors.
type pace struct {
	rate    float64 // of sub-steps
	fastest float64
}

func (p pace) mendSpeed(excess float64) float64 {
	speed := float64(float64(-jointMend*p.rate) * excess)
	if math.Abs(speed) > p.fastest {
		return math.Copysign(p.fastest, speed)
	}
	return speed
}

// leastSpeed lets a row use up the room to a limit, and no more.
func (p pace) leastSpeed(room float64, mend bool) float64 {
	switch {
	case room > 0:
		return float64(-room * p.rate)
	case mend:
		return p.mendSpeed(room)
	}
	return 0
}

// aim sets the row's speeds for a pass. A motor keeps its target for the whole sub-step.
func (r *row) aim(p pace, mend bool) {
	if r.limited {
		r.lowest, r.highest = p.leastSpeed(r.below, mend), -p.leastSpeed(r.above, mend)
	}
	if r.motor == nil || !mend {
		return
	}
	switch m := r.motor; m.Kind {
	case ServoMotor:
		r.target = min(max(float64(min(servoRate, float64(jointMend*p.rate))*(m.Position-r.position)), -m.Speed), m.Speed)
	case SpringMotor:
		force := float64(m.Stiffness*(m.Position-r.position)) + float64(m.Damping*m.Speed)
		r.target = float64(float64(force/p.rate) * r.soft)
	default:
		r.target = m.Speed
	}
}

// drive gives the row a motor.
func (r *row) drive(m *Motor, h float64) {
	if m.Kind != NoMotor {
		r.motor, r.most = m, min(float64(m.MaxForce*h), maxImpulse)
	}
}

// resume takes up the mode in which the last step left the row, and returns its impulse.
func (r *row) resume(motor, lower, upper float64) float64 {
	switch {
	case r.limited && lower != 0:
		r.mode = atLower
		return lower
	case r.limited && upper != 0:
		r.mode = atUpper
		return -upper
	case r.motor == nil:
		r.mode = idle
		return 0
	case motor >= r.most:
		r.mode = pushing
	case motor <= -r.most:
		r.mode = pulling
	default:
		r.mode = driving
	}
	return motor
}

// store is the reverse of resume.
func (r *row) store(to *JointImpulses, impulse float64) {
	switch r.mode {
	case atLower:
		to.Lower = impulse
	case atUpper:
		to.Upper = -impulse
	case pushing, pulling, driving:
		to.Motor = impulse
	}
}

// knownImpulse is that of a row that is not solved for.
func (r *row) knownImpulse() float64 {
	switch r.mode {
	case pushing:
		return r.most
	case pulling:
		return -r.most
	}
	return 0
}

// softness is the speed that the row yields to a unit impulse, by design.
func (r *row) softness() float64 {
	if r.mode == driving || r.mode == steadying {
		return r.soft
	}
	return 0
}

// goal returns the speed that a solved row should have.
func (r *row) goal(impulse, lockedSpeed float64) float64 {
	switch r.mode {
	case atLower:
		return r.lowest
	case atUpper:
		return r.highest
	case driving, steadying:
		return r.target - float64(r.soft*impulse)
	}
	return lockedSpeed
}

// motorImpulse returns what the motor would give at a speed. A stiff one that is at its
// target can give anything, and then the answer is tie.
func (r *row) motorImpulse(speed, tie float64) float64 {
	switch lack := r.target - speed; {
	case r.motor == nil:
		return 0
	case r.soft > 0:
		return min(max(float64(lack/r.soft), -r.most), r.most)
	case lack != 0:
		return math.Copysign(r.most, lack)
	}
	return tie
}

// review returns the mode that suits a solution. Unless it may grip, a row only lets go.
func (r *row) review(speed, impulse float64, mayGrip bool) mode {
	switch {
	case r.mode == locked || r.mode == steadying:
	case r.mode == atLower && impulse < r.motorImpulse(r.lowest, -r.most),
		r.mode == atUpper && impulse > r.motorImpulse(r.highest, r.most):
		if r.motor != nil {
			return driving
		}
		return idle
	case r.mode == driving && impulse > r.most:
		return pushing
	case r.mode == driving && impulse < -r.most:
		return pulling
	case !mayGrip || r.mode == atLower || r.mode == atUpper:
	case r.mode == pushing && speed > r.target-float64(r.soft*r.most)+speedSlop,
		r.mode == pulling && speed < r.target+float64(r.soft*r.most)-speedSlop:
		return driving
	case r.limited && speed < r.lowest-speedSlop:
		return atLower
	case r.limited && speed > r.highest+speedSlop:
		return atUpper
	}
	return r.mode
}

// running reports whether the row's motor has further to go, however slowly.
func (r *row) running(speed float64) bool {
	switch {
	case r.motor == nil, r.mode == atLower && r.target <= 0, r.mode == atUpper && r.target >= 0:
		return false
	case r.motor.Kind == ServoMotor:
		return math.Abs(r.motor.Position-r.position) > arrived
	case r.motor.Kind == SpringMotor: // a load may hold it off its position for good
		return math.Abs(speed) > servoRate*arrived || r.motor.Stiffness == 0 && r.motor.Speed != 0
	}
	return r.target != 0
}
