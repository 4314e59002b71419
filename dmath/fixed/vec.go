package fixed

import "math/bits"

// Vec2 is a point or direction in a plane.
type Vec2[T Number] [2]T

// Add returns a + b.
func (a Vec2[T]) Add(b Vec2[T]) Vec2[T] { return Vec2[T]{a[0] + b[0], a[1] + b[1]} }

// Sub returns a − b.
func (a Vec2[T]) Sub(b Vec2[T]) Vec2[T] { return Vec2[T]{a[0] - b[0], a[1] - b[1]} }

// Scale multiplies each component by s.
func (a Vec2[T]) Scale(s T) Vec2[T] { return Vec2[T]{mul(a[0], s), mul(a[1], s)} }

// Dot returns the dot product. Each product rounds by itself.
func (a Vec2[T]) Dot(b Vec2[T]) T { return mul(a[0], b[0]) + mul(a[1], b[1]) }

// Cross returns the signed area of the parallelogram that a and b span.
func (a Vec2[T]) Cross(b Vec2[T]) T { return mul(a[0], b[1]) - mul(a[1], b[0]) }

// Norm returns the length of a. The squares cannot overflow.
func (a Vec2[T]) Norm() T { return Vec3[T]{a[0], a[1]}.Norm() }

// Unit returns a with length 1, or zero if a is zero.
func (a Vec2[T]) Unit() Vec2[T] {
	u := Vec3[T]{a[0], a[1]}.Unit()
	return Vec2[T]{u[0], u[1]}
}

// Vec3 is a point or direction in space: x, y, z.
type Vec3[T Number] [3]T

// Add returns a + b.
func (a Vec3[T]) Add(b Vec3[T]) Vec3[T] { return Vec3[T]{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a − b.
func (a Vec3[T]) Sub(b Vec3[T]) Vec3[T] { return Vec3[T]{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale multiplies each component by s.
func (a Vec3[T]) Scale(s T) Vec3[T] { return Vec3[T]{mul(a[0], s), mul(a[1], s), mul(a[2], s)} }

// Dot returns the dot product. Each product rounds by itself.
func (a Vec3[T]) Dot(b Vec3[T]) T { return mul(a[0], b[0]) + mul(a[1], b[1]) + mul(a[2], b[2]) }

// Cross returns a × b.
func (a Vec3[T]) Cross(b Vec3[T]) Vec3[T] {
	return Vec3[T]{
		mul(a[1], b[2]) - mul(a[2], b[1]),
		mul(a[2], b[0]) - mul(a[0], b[2]),
		mul(a[0], b[1]) - mul(a[1], b[0]),
	}
}

// Norm returns the length of a. The squares cannot overflow.
func (a Vec3[T]) Norm() T {
	steps := square(magnitude(a[0])).plus(square(magnitude(a[1]))).plus(square(magnitude(a[2]))).root()
	if is16[T]() {
		return T(min(steps, uint64(Max16)))
	}
	return T(min(steps, uint64(Max32)))
}

// Unit returns a with length 1, or zero if a is zero.
func (a Vec3[T]) Unit() Vec3[T] {
	// At 48 bits, the length neither saturates nor loses much to rounding.
	shift := bits.Len64(magnitude(a[0])|magnitude(a[1])|magnitude(a[2])) - 48
	var scaled Vec3[Q32]
	for i, x := range a {
		scaled[i] = Q32(x) >> max(shift, 0) << max(-shift, 0)
	}
	length := scaled.Norm()
	for i, x := range scaled {
		a[i] = fromFine[T](int64(x.Div(length)) << 29)
	}
	return a
}

// A Box is a rectangle along the axes, edges included.
type Box struct {
	Min Vec2[Q16] `json:"min"`
	Max Vec2[Q16] `json:"max"`
}

// Overlaps reports whether two boxes share a point.
func (a Box) Overlaps(b Box) bool {
	return a.Min[0] <= b.Max[0] && a.Min[1] <= b.Max[1] && b.Min[0] <= a.Max[0] && b.Min[1] <= a.Max[1]
}
