package dmath

// AxisAngle returns the rotation by angle about axis, which must have length 1.
func AxisAngle(axis Vec3, angle float64) Quat {
	half := float64(angle / 2)
	v := axis.Scale(Sin(half))
	return Quat{v[0], v[1], v[2], Cos(half)}
}

// Yaw returns the rotation by angle about +Y, which turns +Z toward +X.
func Yaw(angle float64) Quat {
	half := float64(angle / 2)
	return Quat{0, Sin(half), 0, Cos(half)}
}

// Euler returns the rotation that rolls about Z, then pitches about X, then
// yaws about Y.
func Euler(pitch, yaw, roll float64) Quat {
	return Yaw(yaw).Mul(AxisAngle(Vec3{1, 0, 0}, pitch)).Mul(AxisAngle(Vec3{0, 0, 1}, roll))
}

// Yaw returns the heading of q: the angle about +Y from +Z to where q turns +Z.
func (q Quat) Yaw() float64 {
	f := q.Rotate(Vec3{0, 0, 1})
	return Atan2(f[0], f[2])
}

// Slerp returns the rotation t of the way from q to r, by the shorter arc and
// at constant speed. It clamps t to 0…1.
func (q Quat) Slerp(r Quat, t float64) Quat {
	t = Clamp(t, 0, 1)
	d := q.dot(r)
	if d < 0 {
		d, r = -d, Quat{-r[0], -r[1], -r[2], -r[3]}
	}
	a, b := 1-t, t
	if d <= 0.9995 { // any closer, and the sine is too small to divide by
		angle := Acos(d)
		sin := Sin(angle)
		a, b = float64(Sin(float64(a*angle))/sin), float64(Sin(float64(b*angle))/sin)
	}
	for i := range q {
		q[i] = float64(a*q[i]) + float64(b*r[i])
	}
	return q.Unit()
}

// Arc returns the smallest rotation that turns the direction of from into that
// of to, or the identity if either has length 0.
func Arc(from, to Vec3) Quat {
	a, okA := direction(from)
	b, okB := direction(to)
	if !okA || !okB {
		return Identity()
	}
	d := a.Dot(b)
	if d < -0.999999 { // opposite: half a turn about any perpendicular will do
		if Abs(a[0]) < 1e-6 && Abs(a[1]) < 1e-6 {
			return Quat{0, -a[2], a[1], 0}.Unit()
		}
		return Quat{-a[1], a[0], 0, 0}.Unit()
	}
	c := a.Cross(b)
	return Quat{c[0], c[1], c[2], 1 + d}.Unit()
}

// LookAlong returns the rotation that turns +Z to forward, and +Y as near as it
// can to up, which is usually Vec3{0, 1, 0}. It returns the identity if either
// has length 0 or they are parallel.
func LookAlong(forward, up Vec3) Quat {
	z, ok := direction(forward)
	if !ok {
		return Identity()
	}
	x, ok := direction(up.Cross(z))
	if !ok {
		return Identity()
	}
	return fromAxes(x, z.Cross(x), z)
}

// direction returns v with length 1, or false if its length is 0.
func direction(v Vec3) (Vec3, bool) {
	n := v.Norm()
	return v.Div(n), n != 0
}

// fromAxes returns the rotation that takes the world's axes to x, y and z. It
// finds a large component first, since the others are divided by that one.
func fromAxes(x, y, z Vec3) Quat {
	d := Vec3{y[2] - z[1], z[0] - x[2], x[1] - y[0]}
	xy, xz, yz := x[1]+y[0], x[2]+z[0], y[2]+z[1]
	var (
		q      Quat
		large  int
		square float64
	)
	switch trace := x[0] + y[1] + z[2]; {
	case trace > 0:
		q, large, square = Quat{d[0], d[1], d[2], 0}, 3, trace+1
	case x[0] > y[1] && x[0] > z[2]:
		q, large, square = Quat{0, xy, xz, d[0]}, 0, 1+x[0]-y[1]-z[2]
	case y[1] > z[2]:
		q, large, square = Quat{xy, 0, yz, d[1]}, 1, 1+y[1]-x[0]-z[2]
	default:
		q, large, square = Quat{xz, yz, 0, d[2]}, 2, 1+z[2]-x[0]-y[1]
	}
	s := float64(2 * Sqrt(square))
	for i := range q {
		q[i] = float64(q[i] / s)
	}
	q[large] = float64(0.25 * s)
	return q.Unit()
}
