package dmath

// Vec2 is a point or direction in a plane.
type Vec2 [2]float64

// Add returns a + b.
func (a Vec2) Add(b Vec2) Vec2 { return Vec2{a[0] + b[0], a[1] + b[1]} }

// Sub returns a − b.
func (a Vec2) Sub(b Vec2) Vec2 { return Vec2{a[0] - b[0], a[1] - b[1]} }

// Scale multiplies each component by s.
func (a Vec2) Scale(s float64) Vec2 { return Vec2{float64(a[0] * s), float64(a[1] * s)} }

// Mul multiplies component by component.
func (a Vec2) Mul(b Vec2) Vec2 { return Vec2{float64(a[0] * b[0]), float64(a[1] * b[1])} }

// Dot returns the dot product.
func (a Vec2) Dot(b Vec2) float64 { return float64(a[0]*b[0]) + float64(a[1]*b[1]) }

// Cross returns the signed area of the parallelogram that a and b span.
func (a Vec2) Cross(b Vec2) float64 { return float64(a[0]*b[1]) - float64(a[1]*b[0]) }

// Norm returns the length of a.
func (a Vec2) Norm() float64 { return Sqrt(a.Dot(a)) }

// Vec3 is a point or direction in space: x, y, z.
type Vec3 [3]float64

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale multiplies each component by s.
func (a Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(a[0] * s), float64(a[1] * s), float64(a[2] * s)}
}

// Div divides each component by s, which rounds differently from Scale(1/s).
func (a Vec3) Div(s float64) Vec3 {
	return Vec3{float64(a[0] / s), float64(a[1] / s), float64(a[2] / s)}
}

// Mul multiplies component by component.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float64(a[0] * b[0]), float64(a[1] * b[1]), float64(a[2] * b[2])}
}

// Dot returns the dot product, summed in the order x, y, z.
func (a Vec3) Dot(b Vec3) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Cross returns a × b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// Norm returns the length of a.
func (a Vec3) Norm() float64 { return Sqrt(a.Dot(a)) }
