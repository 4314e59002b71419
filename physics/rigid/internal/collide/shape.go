// Package collide holds the shapes of the rigid-body engine, and finds where
// they touch.
//
// A convex shape is the hull of some points, grown by a radius: one point for a
// ball, two for a capsule, and no radius for the rest. A cylinder is two points
// grown by a disc. Collide (collide.go) picks a method by the pair: cylinder.go if
// either is one, round.go if either is round, otherwise separating axes (axes.go)
// and then clipping (clip.go).
package collide

import (
	"fmt"
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// slop is the overlap that nobody sees.
	slop = 0.005

	minSize, maxSize = 1e-3, 1e6
)

type kind uint8

// In the order of their number of features, which Collide relies on.
const (
	kindBall kind = iota
	kindCapsule
	kindCuboid
	kindHull // also a lone triangle
	kindCylinder
	kindHollow
)

// A Shape never changes, so any number of colliders and threads may share one.
type Shape struct {
	kind   kind
	radius float64   // around the hull; 0 unless round
	disc   float64   // the radius of a cylinder
	half   geom.Vec  // of a cuboid; Y alone of a capsule or a cylinder
	hull   hull      // only verts if curved
	mesh   *meshData // nil unless hollow

	volume      float64
	center      geom.Vec
	inertia     geom.Mat
	reach, core float64
}

func checkSize(what string, size float64) error {
	if !(size >= minSize && size <= maxSize) {
		return fmt.Errorf("%s is %v, expected %v to %.0f", what, size, minSize, maxSize)
	}
	return nil
}

// NewBall returns a ball about the origin.
func NewBall(radius float64) (*Shape, error) {
	if err := checkSize("a ball's radius", radius); err != nil {
		return nil, err
	}
	s := &Shape{kind: kindBall, radius: radius, hull: hull{verts: []geom.Vec{{}}}}
	s.weighRound()
	return s, nil
}

// NewCapsule returns all that is within radius of the Y axis between
// ±halfHeight. With a halfHeight of 0 it is a ball.
func NewCapsule(halfHeight, radius float64) (*Shape, error) {
	if err := checkSize("a capsule's radius", radius); err != nil {
		return nil, err
	}
	if halfHeight == 0 {
		return NewBall(radius)
	}
	if err := checkSize("a capsule's half height", halfHeight); err != nil {
		return nil, err
	}
	s := &Shape{kind: kindCapsule, radius: radius, half: geom.Vec{Y: halfHeight}}
	s.hull.verts = []geom.Vec{{Y: -halfHeight}, {Y: halfHeight}}
	s.weighRound()
	return s, nil
}

// NewCuboid returns the box between ±half.
func NewCuboid(half geom.Vec) (*Shape, error) {
	for i, size := range half.Array() {
		if err := checkSize("a cuboid's half extent in "+"xyz"[i:i+1], size); err != nil {
			return nil, err
		}
	}
	s := &Shape{kind: kindCuboid, half: half, hull: cuboidHull(half)}
	s.weighCuboid()
	return s, nil
}

// Round reports whether the shape is a ball or a capsule.
func (s *Shape) Round() bool { return s.kind <= kindCapsule }

// Curved reports whether the shape can roll: it is round, or a cylinder.
func (s *Shape) Curved() bool { return s.Round() || s.kind == kindCylinder }

// Rimmed reports whether the shape is a cylinder, whose contacts need [Scratch.CollideTurning].
func (s *Shape) Rimmed() bool { return s.kind == kindCylinder }

// Hollow reports whether the shape is a mesh or a terrain.
func (s *Shape) Hollow() bool { return s.kind == kindHollow }

// Mass returns the volume, its center, and the inertia about that at density 1.
func (s *Shape) Mass() (volume float64, center geom.Vec, inertia geom.Mat) {
	return s.volume, s.center, s.inertia
}

// Reach returns the distance from the shape's origin to its furthest point.
func (s *Shape) Reach() float64 { return s.reach }

// Core returns the radius of a ball about the center of mass that is inside the shape.
func (s *Shape) Core() float64 { return s.core }

// Bounds returns a box that holds the shape when it is at f.
func (s *Shape) Bounds(f *geom.Frame) (box geom.Box) {
	box.Min, box.Max = s.Corners(f)
	return box
}

// Corners is [Shape.Bounds] in registers.
func (s *Shape) Corners(f *geom.Frame) (low, high geom.Vec) {
	switch s.kind {
	case kindHollow:
		return s.hollowCorners(f)
	case kindCylinder:
		x, z := f.Rot.X, f.Rot.Z
		rim := geom.V(geom.V(x.X, 0, z.X).Len(), geom.V(x.Y, 0, z.Y).Len(), geom.V(x.Z, 0, z.Z).Len())
		e := rim.Scale(s.disc).AddScaled(f.Rot.Y.Abs(), s.half.Y)
		return f.Pos.Sub(e), f.Pos.Add(e)
	case kindHull:
		lo := f.Rot.Apply(s.hull.verts[0])
		hi := lo
		for _, v := range s.hull.verts[1:] {
			v = f.Rot.Apply(v)
			lo, hi = geom.V(min(lo.X, v.X), min(lo.Y, v.Y), min(lo.Z, v.Z)), geom.V(max(hi.X, v.X), max(hi.Y, v.Y), max(hi.Z, v.Z))
		}
		return f.Pos.Add(lo), f.Pos.Add(hi)
	default:
		e := geom.V(s.radius, s.radius, s.radius).AddScaled(f.Rot.X.Abs(), s.half.X).AddScaled(f.Rot.Y.Abs(), s.half.Y).AddScaled(f.Rot.Z.Abs(), s.half.Z)
		return f.Pos.Sub(e), f.Pos.Add(e)
	}
}

// support returns the first of the points that is furthest along dir, and how far.
func support(points []geom.Vec, dir geom.Vec) (index int, along float64) {
	along = -math.MaxFloat64
	for i, p := range points {
		d := p.Dot(dir)
		index += (i - index) & -bit(d > along)
		along = max(along, d)
	}
	return index, points[index].Dot(dir)
}

// bit lets a loop do without a branch that the processor could not predict.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
