package dmath

// Radians converts from degrees.
func Radians(degrees float64) float64 { return float64(float64(degrees/180) * Pi) }

// Degrees converts from radians.
func Degrees(radians float64) float64 { return float64(float64(radians/Pi) * 180) }

// LerpAngle returns the angle t of the way from a to b, by the shorter way
// round. It does not wrap the result.
func LerpAngle(a, b, t float64) float64 { return a + float64(WrapAngle(b-a)*t) }

// AxisAngle is the inverse of the function [AxisAngle], with an angle in 0…Pi.
// The axis of no rotation is +Y.
func (q Quat) AxisAngle() (axis Vec3, angle float64) {
	v := Vec3{q[0], q[1], q[2]}
	sin := v.Norm()
	if sin == 0 {
		return Vec3{0, 1, 0}, 0
	}
	if q[3] < 0 {
		v = v.Scale(-1)
	}
	// Acos of q[3] would lose small angles.
	return v.Div(sin), float64(2 * Atan2(sin, Abs(q[3])))
}

// AngleTo returns the angle, in 0…Pi, of the smallest turn from q to r.
func (q Quat) AngleTo(r Quat) float64 {
	_, angle := q.Conj().Mul(r).AxisAngle()
	return angle
}

// Approach turns q toward goal by at most step radians, by the shorter arc.
func (q Quat) Approach(goal Quat, step float64) Quat {
	axis, angle := q.Conj().Mul(goal).AxisAngle()
	if angle <= step {
		return goal
	}
	return q.Mul(AxisAngle(axis, step)).Unit()
}

// Euler is the inverse of the function [Euler], with a pitch in −Pi/2…Pi/2.
// Facing straight up or down, where yaw and roll are one, the roll is 0.
func (q Quat) Euler() (pitch, yaw, roll float64) {
	x, y, z := q.Rotate(Vec3{1, 0, 0}), q.Rotate(Vec3{0, 1, 0}), q.Rotate(Vec3{0, 0, 1})
	level := Hypot(z[0], 0, z[2])
	pitch = Atan2(-z[1], level)
	if level < 1e-8 {
		return pitch, Atan2(-x[2], x[0]), 0
	}
	return pitch, Atan2(z[0], z[2]), Atan2(x[1], y[1])
}
