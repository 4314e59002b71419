package geom

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A Quat is a rotation.
type Quat struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
	W float64 `json:"w"`
}

// NoTurn returns the identity.
func NoTurn() Quat { return Quat{W: 1} }

// QuatOf converts from dmath. One of length 1 keeps its bits, and any other is
// brought to that length.
func QuatOf(q dmath.Quat) Quat {
	r := Quat{q[0], q[1], q[2], q[3]}
	if math.Abs(r.Dot(r)-1) < 1e-12 {
		return r
	}
	return r.Unit()
}

// Array converts to dmath.
func (q Quat) Array() dmath.Quat { return dmath.Quat{q.X, q.Y, q.Z, q.W} }

// Vec returns the vector part.
func (q Quat) Vec() Vec { return Vec{q.X, q.Y, q.Z} }

// Conj returns the opposite rotation.
func (q Quat) Conj() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Dot returns the dot product.
func (q Quat) Dot(r Quat) float64 { return q.Vec().Dot(r.Vec()) + float64(q.W*r.W) }

// Unit returns q at length 1, or the identity if it has no direction.
func (q Quat) Unit() Quat {
	n := math.Sqrt(q.Dot(q))
	if !(n > 1e-100 && n < 1e100) {
		return NoTurn()
	}
	s := float64(1 / n)
	return Quat{float64(q.X * s), float64(q.Y * s), float64(q.Z * s), float64(q.W * s)}
}

// Mul returns the rotation r, and then q.
func (q Quat) Mul(r Quat) Quat {
	v := q.Vec().Cross(r.Vec()).AddScaled(r.Vec(), q.W).AddScaled(q.Vec(), r.W)
	return Quat{v.X, v.Y, v.Z, float64(q.W*r.W) - q.Vec().Dot(r.Vec())}
}

// Rotate turns v.
func (q Quat) Rotate(v Vec) Vec {
	u := q.Vec()
	return v.AddScaled(u.Cross(u.Cross(v).AddScaled(v, q.W)), 2)
}

// Blend returns the rotation a fraction of the short way from q to r.
func (q Quat) Blend(r Quat, t float64) Quat {
	s := 1 - t
	if q.Dot(r) < 0 {
		t = -t
	}
	v := q.Vec().Scale(s).AddScaled(r.Vec(), t)
	return Quat{v.X, v.Y, v.Z, float64(q.W*s) + float64(r.W*t)}.Unit()
}

// Mat returns the rotation as a matrix.
func (q Quat) Mat() (m Mat) {
	m.SetRotation(q)
	return m
}

// SetRotation is [Quat.Mat] in place. The setters are for hot loops: Go copies a large
// struct in wider pieces than it has just stored, which stalls the processor.
func (m *Mat) SetRotation(q Quat) {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	m.X, m.Y, m.Z = Vec{1 - yy - zz, xy + wz, xz - wy}, Vec{xy - wz, 1 - xx - zz, yz + wx}, Vec{xz + wy, yz - wx, 1 - xx - yy}
}

// A Mat is a matrix, by its columns.
type Mat struct{ X, Y, Z Vec }

// Diagonal returns the matrix that scales by d.
func Diagonal(d Vec) Mat { return Mat{Vec{X: d.X}, Vec{Y: d.Y}, Vec{Z: d.Z}} }

// Apply returns m·v.
func (m *Mat) Apply(v Vec) Vec {
	return Vec{
		float64(m.X.X*v.X) + float64(m.Y.X*v.Y) + float64(m.Z.X*v.Z),
		float64(m.X.Y*v.X) + float64(m.Y.Y*v.Y) + float64(m.Z.Y*v.Z),
		float64(m.X.Z*v.X) + float64(m.Y.Z*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Undo returns mᵀ·v, which for a rotation is the inverse of Apply.
func (m *Mat) Undo(v Vec) Vec { return Vec{m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)} }

// Plus returns m + s·n.
func (m *Mat) Plus(n *Mat, s float64) Mat {
	return Mat{m.X.AddScaled(n.X, s), m.Y.AddScaled(n.Y, s), m.Z.AddScaled(n.Z, s)}
}

// SetTurned makes m a symmetric tensor as seen from outside a frame: r·t·rᵀ.
func (m *Mat) SetTurned(t, r *Mat) {
	x, y, z := Vec{r.X.X, r.Y.X, r.Z.X}, Vec{r.X.Y, r.Y.Y, r.Z.Y}, Vec{r.X.Z, r.Y.Z, r.Z.Z}
	tx, ty, tz := t.Apply(x), t.Apply(y), t.Apply(z)
	xy, xz, yz := y.Dot(tx), z.Dot(tx), z.Dot(ty)
	m.X, m.Y, m.Z = Vec{x.Dot(tx), xy, xz}, Vec{xy, y.Dot(ty), yz}, Vec{xz, yz, z.Dot(tz)}
}

// Inverse returns the inverse of a symmetric matrix, or zero if it has none.
func (m *Mat) Inverse() Mat {
	x := m.Y.Cross(m.Z)
	det := m.X.Dot(x)
	if !(math.Abs(det) > 1e-200) {
		return Mat{}
	}
	s := float64(1 / det)
	return Mat{x.Scale(s), m.Z.Cross(m.X).Scale(s), m.X.Cross(m.Y).Scale(s)}
}
