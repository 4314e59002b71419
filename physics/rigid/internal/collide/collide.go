package collide

import "github.com/molen-sim/molen/physics/internal/geom"

// MaxManifolds is the most that a hollow shape makes with another.
const MaxManifolds = 4

// A Point is a place of contact. Its separation is (OnB − OnA)·Normal.
type Point struct {
	OnA, OnB geom.Vec // on each surface, both in A's frame
	ID       uint32   // the same while the same features meet; below 1<<24 between convex shapes
}

// A Manifold is the points of contact that share a normal.
type Manifold struct {
	Normal geom.Vec // unit, from A toward B, in A's frame
	Count  int
	Points [4]Point
}

// A Hint is the axis that last parted a pair. Zero is none, and any value is safe.
type Hint uint32

// Scratch is one thread's working space. The zero value is ready, and no result
// depends on what it held.
type Scratch struct {
	flat   flat
	axes   axesScratch
	clip   clipScratch
	hollow hollowScratch
	turn   geom.Vec // zero outside [Scratch.CollideTurning]

	// Work grows with the faces and the parts of meshes that are tested, by about one
	// for each test of a box. The caller may set it.
	Work int64
}

// What a triangle adds to [Scratch.Work]: to look at it, and to test a shape against it.
const (
	workPerTriangle = 2
	workPerContact  = 32
)

// Vertices returns how many vertices a convex shape has, and 0 for a hollow one.
// A cylinder counts as the hull that is as much work.
func (s *Shape) Vertices() int {
	if s.Hollow() {
		return 0
	}
	if s.kind == kindCylinder {
		return maxVerts / 2
	}
	return len(s.hull.verts)
}

// Collide finds where two shapes are within margin of each other, and returns
// the number of manifolds: at most one unless a shape is hollow.
func (sc *Scratch) Collide(a, b *Shape, bInA *geom.Frame, margin float64, hint *Hint, out *[MaxManifolds]Manifold) int {
	if a.Hollow() || b.Hollow() {
		sc.hollow.bumps = *hint >= Bumps
		return sc.collideHollow(a, b, bInA, margin, out)
	}
	if sc.collideConvex(a, b, bInA, margin, hint, &out[0]) {
		return 1
	}
	return 0
}

// CollideTurning is Collide for a step in which B will turn against A by a rotation
// vector, given in A's frame.
//
// The lowest point of a rim that is almost level races round it. A contact that stayed
// where that point began would lag, and feed a wobble until the cylinder fell over.
// So it goes where the point will be later in the step.
func (sc *Scratch) CollideTurning(a, b *Shape, bInA *geom.Frame, turn geom.Vec, margin float64, hint *Hint, out *[MaxManifolds]Manifold) int {
	sc.turn = turn.Scale(lead).Limit(maxLead)
	if b.Hollow() { // a mesh always takes the place of A
		sc.swapTurn(bInA)
	}
	n := sc.Collide(a, b, bInA, margin, hint, out)
	sc.turn = geom.Vec{}
	return n
}

// swapTurn makes sc.turn that of A against B, in B's frame, and returns what it was.
func (sc *Scratch) swapTurn(bInA *geom.Frame) (was geom.Vec) {
	was, sc.turn = sc.turn, bInA.Rot.Undo(sc.turn).Neg()
	return was
}

// collideConvex is Collide for two convex shapes, of which one may be a triangle
// from sc.flat.set. It reports whether m has any points.
func (sc *Scratch) collideConvex(a, b *Shape, bInA *geom.Frame, margin float64, hint *Hint, m *Manifold) bool {
	switch {
	case b.kind == kindCylinder:
		return sc.collideCylinder(a, b, bInA, margin, m)
	case a.kind == kindCylinder || a.kind < b.kind && a.Round():
		aInB := inverse(bInA)
		if a.kind == kindCylinder {
			sc.swapTurn(bInA)
		}
		found := sc.collideConvex(b, a, &aInB, margin, hint, m)
		if found {
			m.flip(bInA)
		}
		return found
	case a.Round():
		return collideRounds(a, b, bInA, margin, m)
	case b.Round():
		return sc.collideRound(a, b, bInA, margin, m)
	}
	return sc.collideHulls(a, b, bInA, margin, hint, m)
}

// single makes a manifold of one point.
func (m *Manifold) single(normal, onA geom.Vec, gap float64, id uint32) {
	p := &m.Points[0]
	m.Normal, m.Count, p.OnA, p.OnB, p.ID = normal, 1, onA, onA.AddScaled(normal, gap), id
}

// inverse returns the outer frame as seen from f.
func inverse(f *geom.Frame) geom.Frame {
	r := &f.Rot
	return geom.Frame{Pos: r.Undo(f.Pos).Neg(), Rot: geom.Mat{X: geom.V(r.X.X, r.Y.X, r.Z.X), Y: geom.V(r.X.Y, r.Y.Y, r.Z.Y), Z: geom.V(r.X.Z, r.Y.Z, r.Z.Z)}}
}

// flip turns a manifold of B against A, in B's frame, into one of A against B.
func (m *Manifold) flip(bInA *geom.Frame) {
	m.Normal = bInA.Rot.Apply(m.Normal).Neg()
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		p.OnA, p.OnB = bInA.Apply(p.OnB), bInA.Apply(p.OnA)
	}
}
