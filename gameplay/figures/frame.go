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
	return Frame{f.Pos.Add(f.Rot.Rotate(pos)), f.Rot.Mul(rot).Unit()}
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
