package dmath

// Quat is a rotation, as a quaternion: x, y, z, w. The zero value is not a
// rotation; start from [Identity].
type Quat [4]float64

// Identity returns the rotation that turns nothing.
func Identity() Quat { return Quat{0, 0, 0, 1} }

// Mul returns q ⊗ r: the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float64(q[3]*r[0]) + float64(q[0]*r[3]) + float64(q[1]*r[2]) - float64(q[2]*r[1]),
		float64(q[3]*r[1]) - float64(q[0]*r[2]) + float64(q[1]*r[3]) + float64(q[2]*r[0]),
		float64(q[3]*r[2]) + float64(q[0]*r[1]) - float64(q[1]*r[0]) + float64(q[2]*r[3]),
		float64(q[3]*r[3]) - float64(q[0]*r[0]) - float64(q[1]*r[1]) - float64(q[2]*r[2]),
	}
}

// Conj returns the conjugate, which undoes q if q has length 1.
func (q Quat) Conj() Quat { return Quat{-q[0], -q[1], -q[2], q[3]} }

// Unit divides q by its length, or returns the identity if that is 0.
func (q Quat) Unit() Quat {
	n := Sqrt(q.dot(q))
	if n == 0 {
		return Identity()
	}
	return Quat{float64(q[0] / n), float64(q[1] / n), float64(q[2] / n), float64(q[3] / n)}
}

// Rotate turns v by q. It does not normalise q first.
func (q Quat) Rotate(v Vec3) Vec3 {
	c := Vec3{q[0], q[1], q[2]}.Cross(v).Scale(2)
	return Vec3{
		v[0] + float64(q[3]*c[0]) + float64(q[1]*c[2]) - float64(q[2]*c[1]),
		v[1] + float64(q[3]*c[1]) + float64(q[2]*c[0]) - float64(q[0]*c[2]),
		v[2] + float64(q[3]*c[2]) + float64(q[0]*c[1]) - float64(q[1]*c[0]),
	}
}

func (q Quat) dot(r Quat) float64 {
	return float64(q[0]*r[0]) + float64(q[1]*r[1]) + float64(q[2]*r[2]) + float64(q[3]*r[3])
}
