package figures

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Frame is a position and a rotation.
type Frame struct {
	Pos dmath.Vec3
	Rot dmath.Quat
}

func (f *Frame) compose(pos dmath.Vec3, rot dmath.Quat) Frame {
	px, py, pz := f.point(&pos)
	x, y, z, w := product(&f.Rot, rot[0], rot[1], rot[2], rot[3])
	return Frame{dmath.Vec3{px, py, pz}, dmath.Quat{x, y, z, w}.Unit()}
}

func (f *Frame) transform() kernel.Transform {
	return kernel.Transform{Pos: f.Pos, Rot: kernel.Some(f.Rot)}
}

// far reports whether t is far enough from f to be worth a write.
func (f *Frame) far(t *kernel.Transform) bool {
	const tolerance = 0.005
	for i := range f.Pos {
		if dmath.Abs(t.Pos[i]-f.Pos[i]) > tolerance {
			return true
		}
	}
	for i, component := range t.Rotation() {
		if dmath.Abs(component-f.Rot[i]) > tolerance {
			return true
		}
	}
	return false
}

func mul(a, b float64) float64     { return float64(a * b) }
func mul3(a, b, c float64) float64 { return mul(mul(a, b), c) }
func div(a, b float64) float64     { return float64(a / b) }

// degrees rounds otherwise than [dmath.Radians].
func degrees(n float64) float64 { return mul(n, div(dmath.Pi, 180)) }

func roundVec(v dmath.Vec3) dmath.Vec3 {
	return dmath.Vec3{dmath.Fround(v[0]), dmath.Fround(v[1]), dmath.Fround(v[2])}
}

func roundQuat(q dmath.Quat) dmath.Quat {
	return dmath.Quat{dmath.Fround(q[0]), dmath.Fround(q[1]), dmath.Fround(q[2]), dmath.Fround(q[3])}
}

// normalised leaves zero as it is.
func normalised(v dmath.Vec3) dmath.Vec3 {
	if n := v.Norm(); n != 0 {
		return v.Div(n)
	}
	return dmath.Vec3{}
}

// The functions below are those of dmath on plain numbers, which stay in registers
// where arrays do not. They are most of the cost of a pose.

// setUnit sets q to a rotation, at length 1 and rounded to float32.
func setUnit(q *dmath.Quat, x, y, z, w float64) {
	n := dmath.Sqrt(mul(x, x) + mul(y, y) + mul(z, z) + mul(w, w))
	if n == 0 {
		*q = dmath.Identity()
		return
	}
	q[0], q[1], q[2], q[3] = single(div(x, n)), single(div(y, n)), single(div(z, n)), single(div(w, n))
}

// single is [dmath.Fround] of a number that cannot overflow.
func single(x float64) float64 { return float64(float32(x)) }

// product returns q ⊗ (x, y, z, w).
func product(q *dmath.Quat, x, y, z, w float64) (_, _, _, _ float64) {
	a, b, c, d := q[0], q[1], q[2], q[3]
	return mul(d, x) + mul(a, w) + mul(b, z) - mul(c, y), mul(d, y) - mul(a, z) + mul(b, w) + mul(c, x),
		mul(d, z) + mul(a, y) - mul(b, x) + mul(c, w), mul(d, w) - mul(a, x) - mul(b, y) - mul(c, z)
}

// point takes v from the frame's space to its parent's.
func (f *Frame) point(v *dmath.Vec3) (_, _, _ float64) {
	a, b, c, d := f.Rot[0], f.Rot[1], f.Rot[2], f.Rot[3]
	x, y, z := mul(mul(b, v[2])-mul(c, v[1]), 2), mul(mul(c, v[0])-mul(a, v[2]), 2), mul(mul(a, v[1])-mul(b, v[0]), 2)
	return f.Pos[0] + (v[0] + mul(d, x) + mul(b, z) - mul(c, y)),
		f.Pos[1] + (v[1] + mul(d, y) + mul(c, x) - mul(a, z)),
		f.Pos[2] + (v[2] + mul(d, z) + mul(a, y) - mul(b, x))
}

// setChild sets f to the parent's compose of offset and rot, rounded to float32.
func (f *Frame) setChild(parent *Frame, offset *dmath.Vec3, rot *dmath.Quat) {
	x, y, z := parent.point(offset)
	if dmath.Abs(x)+dmath.Abs(y)+dmath.Abs(z) < 1e38 {
		f.Pos[0], f.Pos[1], f.Pos[2] = single(x), single(y), single(z)
	} else {
		f.Pos = roundVec(dmath.Vec3{x, y, z})
	}
	x, y, z, w := product(&parent.Rot, rot[0], rot[1], rot[2], rot[3])
	setUnit(&f.Rot, x, y, z, w)
}
