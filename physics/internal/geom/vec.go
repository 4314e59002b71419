// Package geom is the vector algebra of the physics engines. Its types are
// structs, which Go keeps in registers, where dmath's arrays stay in memory.
package geom

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A Vec is a point or a direction.
type Vec struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// V returns a Vec.
func V(x, y, z float64) Vec { return Vec{x, y, z} }

// VecOf converts from dmath.
func VecOf(v dmath.Vec3) Vec { return Vec{v[0], v[1], v[2]} }

// Array converts to dmath.
func (a Vec) Array() dmath.Vec3 { return dmath.Vec3{a.X, a.Y, a.Z} }

// Store is Array in place.
func (a Vec) Store(to *dmath.Vec3) { to[0], to[1], to[2] = a.X, a.Y, a.Z }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns −a.
func (a Vec) Neg() Vec { return Vec{-a.X, -a.Y, -a.Z} }

// Scale returns s·a.
func (a Vec) Scale(s float64) Vec { return Vec{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)} }

// AddScaled returns a + s·b.
func (a Vec) AddScaled(b Vec, s float64) Vec {
	return Vec{a.X + float64(b.X*s), a.Y + float64(b.Y*s), a.Z + float64(b.Z*s)}
}

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross returns a × b.
func (a Vec) Cross(b Vec) Vec {
	return Vec{float64(a.Y*b.Z) - float64(a.Z*b.Y), float64(a.Z*b.X) - float64(a.X*b.Z), float64(a.X*b.Y) - float64(a.Y*b.X)}
}

// Len returns the length.
func (a Vec) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Abs drops the sign of each component.
func (a Vec) Abs() Vec { return Vec{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Unit returns a at length 1, or fallback if it has no direction.
func (a Vec) Unit(fallback Vec) Vec {
	if n := a.Len(); n > 1e-100 && n < 1e100 {
		return a.Scale(float64(1 / n))
	}
	return fallback
}

// Limit returns a, no longer than most. What is not finite becomes zero.
func (a Vec) Limit(most float64) Vec {
	if float64(a.X*a.X)+float64(a.Y*a.Y)+float64(a.Z*a.Z) <= float64(most*most) {
		return a
	}
	return a.shorten(most)
}

func (a Vec) shorten(most float64) Vec {
	if biggest := max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)); biggest <= math.MaxFloat64 {
		return a.Scale(float64(1 / biggest)).Unit(Vec{}).Scale(most)
	}
	return Vec{}
}
