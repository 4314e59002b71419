package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// inset is how much a cylinder is shrunk to find the way out of a shallow overlap.
	inset = 0.02
	// lift is the gap that is opened between two shapes so that it has a direction.
	lift = 1e-3
	// maxLifts bounds the rounds of [settleAxis].
	maxLifts = 6
	// steep is the cosine beyond which a cylinder shows a plane its cap, not its side.
	steep = 0.7
	// A rim's contacts look ahead by this part of a step's turn, up to so many radians.
	// A half would keep a wobble going for long, and more lets it die away.
	lead, maxLead = 0.75, 0.2
)

// NewCylinder returns the cylinder about the Y axis between ±halfHeight.
func NewCylinder(halfHeight, radius float64) (*Shape, error) {
	if err := checkSize("a cylinder's half height", halfHeight); err != nil {
		return nil, err
	}
	if err := checkSize("a cylinder's radius", radius); err != nil {
		return nil, err
	}
	s := &Shape{kind: kindCylinder, disc: radius, half: geom.Vec{Y: halfHeight}}
	s.hull.verts = []geom.Vec{{Y: -halfHeight}, {Y: halfHeight}}
	s.weighCylinder()
	return s, nil
}

// outward returns the step from a cylinder's axis to the line of its side that is
// furthest along dir. It is zero for a direction along the axis, and for any other shape.
func (s *Shape) outward(f *geom.Frame, dir geom.Vec) geom.Vec {
	return f.Rot.Apply(radial(f.Rot.Undo(dir), s.disc))
}

// radial returns the part of v that is across the Y axis, at a length.
func radial(v geom.Vec, length float64) geom.Vec {
	return geom.V(v.X, 0, v.Z).Unit(geom.Vec{}).Scale(length)
}

// axisAlong measures how far b is beyond a along a normal.
func axisAlong(a, b *Shape, bInA *geom.Frame, normal geom.Vec) axis {
	here := geom.Frame{Rot: geom.Diagonal(geom.V(1, 1, 1))}
	return axis{normal: normal, separation: b.lowest(bInA, normal) + a.lowest(&here, normal.Neg())}
}

// collideCylinder takes any convex shape, and a cylinder. Contacts on a face, a cap or
// the side have exact normals, so a cylinder rolls straight. Those of a rim are searched for.
func (sc *Scratch) collideCylinder(a, b *Shape, bInA *geom.Frame, margin float64, m *Manifold) bool {
	face, end := sc.flatAxes(a, b, bInA, margin)
	if max(face.separation, end.separation) > margin {
		return false
	}
	collideFlat := func(x *axis, into *Manifold) bool {
		if x == &end {
			return sc.collideCap(a, b, bInA, x.normal, margin, into)
		}
		return sc.collideUnder(a, b, bInA, x, margin, into)
	}
	// Which features meet is judged as they are now.
	turn := sc.turn
	sc.turn = geom.Vec{}
	defer func() { sc.turn = turn }()
	best, other := &face, &end
	if end.separation > face.separation+preference {
		best, other = other, best
	}
	found := collideFlat(best, m)
	if _, gap := m.deepest(); gap >= best.separation+preference || gap <= -shallow {
		curved, onA := curvedAxis(a, b, bInA, *best, margin)
		switch {
		case curved.separation > margin || sc.grazesCylinder(a, b, bInA, curved.normal, &end):
			return false
		case found && curved.normal.Dot(best.normal) > aligned && m.reaches(curved.separation):
		case curved.normal.Dot(other.normal) > aligned && collideFlat(other, m) && m.reaches(curved.separation):
			best = other
		default:
			m.single(curved.normal, onA, curved.separation, idEdges)
			m.lengthen(a, b, bInA, margin)
			if len(a.hull.faces) > 0 && a != &sc.flat.shape { // a mesh knows which edges are real
				m.roll(b, bInA, face.normal, face.separation)
			}
			return true
		}
	} else if sc.grazesCylinder(a, b, bInA, best.normal, &end) {
		return false
	}
	var ahead Manifold
	sc.turn = turn
	if turn != (geom.Vec{}) && math.Abs(bInA.Rot.Y.Dot(m.Normal)) > steep && collideFlat(best, &ahead) {
		*m = ahead
	}
	return true
}

// reaches reports whether some point is about as deep as a separation.
func (m *Manifold) reaches(separation float64) bool {
	_, gap := m.deepest()
	return gap < separation+preference
}

// flatAxes returns the best axis among a's faces or caps, and among the caps of the cylinder b.
func (sc *Scratch) flatAxes(a, b *Shape, bInA *geom.Frame, margin float64) (face, end axis) {
	eitherWay := func(normal geom.Vec) axis {
		x, y := axisAlong(a, b, bInA, normal), axisAlong(a, b, bInA, normal.Neg())
		if y.separation > x.separation {
			return y
		}
		return x
	}
	switch face.separation = -math.MaxFloat64; {
	case a.kind == kindCylinder:
		face = eitherWay(geom.Vec{Y: 1})
	case !a.Round():
		face = bestFace(a, b, bInA, margin, &sc.axes.gaps[0])
	}
	return face, eitherWay(bInA.Rot.Y)
}

// grazesCylinder is [grazes] for the faces of a and the caps of b.
func (sc *Scratch) grazesCylinder(a, b *Shape, bInA *geom.Frame, normal geom.Vec, end *axis) bool {
	depth := min(slop, float64(b.core/2))
	if a.Round() {
		return false
	} else if a != &sc.flat.shape {
		depth = min(depth, float64(a.core/2))
	}
	return grazes(a, &sc.axes.gaps[0], normal, depth) || end.separation > -depth && math.Abs(bInA.Rot.Y.Dot(normal)) < 0.25
}

// curvedAxis improves on the best flat axis, and returns the point of a that goes with it.
func curvedAxis(a, b *Shape, bInA *geom.Frame, best axis, margin float64) (axis, geom.Vec) {
	// Along its side, a cylinder is a capsule.
	g := distance(a.hull.verts, b.hull.verts, bInA)
	if g.distance > 0 {
		side := axis{normal: g.normal, separation: g.distance - a.radius - a.disc - b.disc}
		square := math.Abs(g.normal.Dot(bInA.Rot.Y)) < level && (a.disc == 0 || math.Abs(g.normal.Y) < level)
		if side.separation > margin || square && side.separation > max(best.separation-preference, -shallow) {
			return side, g.onA.AddScaled(g.normal, a.radius+a.disc)
		}
	}
	consider := func(normal geom.Vec) {
		if normal = normal.Unit(geom.Vec{}); normal != (geom.Vec{}) {
			if x := axisAlong(a, b, bInA, normal); x.separation > best.separation {
				best = x
			}
		}
	}
	consider(g.normal)
	if g.distance == 0 {
		for i := range a.hull.edges {
			if normal, ok := across(a.hull.along(&a.hull.edges[i]), bInA.Rot.Y, a.hull.edges[i].out); ok {
				consider(normal)
			}
		}
		if len(a.hull.edges) == 0 {
			consider(bInA.Rot.X)
			consider(bInA.Rot.Y.Cross(a.half))
			consider(a.half.Cross(bInA.Rot.Y))
		}
	}
	if best.separation+a.radius < 0 {
		by := min(inset, float64(b.core/2))
		ends := [2]geom.Vec{{Y: by - b.half.Y}, {Y: b.half.Y - by}}
		consider(gapBetween(a.skeleton(), skeleton{ends[:], b.disc - by}, bInA).normal)
	}
	return settleAxis(a, b, bInA, best)
}

// settleAxis lifts b clear of a along an axis, and takes the direction of the gap
// between them as the next. No round makes the separation less.
func settleAxis(a, b *Shape, bInA *geom.Frame, x axis) (_ axis, onA geom.Vec) {
	lifted := *bInA
	for range maxLifts {
		by := max(lift-x.separation-a.radius, 0)
		lifted.Pos = bInA.Pos.AddScaled(x.normal, by)
		g := gapBetween(a.skeleton(), b.skeleton(), &lifted)
		if onA = g.onA; g.distance == 0 {
			break
		}
		settled := by == 0 || g.normal.Dot(x.normal) > 1-1e-8
		if x = axisAlong(a, b, bInA, g.normal); settled {
			// A large face magnifies the least error in the normal; the gap's own length has none.
			x.separation = g.distance - a.radius - by
			break
		}
	}
	return x, onA.AddScaled(x.normal, a.radius)
}

// lengthen adds, to a point on the side of the cylinder b, the ends of the stretch that
// it shares with an edge or a side of a that runs along it.
func (m *Manifold) lengthen(a, b *Shape, bInA *geom.Frame, margin float64) {
	p, q := a.half.Neg(), a.half
	along := func() bool { return math.Abs(q.Sub(p).Unit(geom.Vec{}).Dot(bInA.Rot.Y)) > aligned }
	found := len(a.hull.edges) == 0 && along()
	for i := 0; i < len(a.hull.edges) && !found; i++ {
		p, q = a.hull.verts[a.hull.edges[i].from], a.hull.verts[a.hull.edges[i].to]
		off, _ := nearestOnSegment(p.Sub(m.Points[0].OnA), q.Sub(m.Points[0].OnA))
		found = off.Len() < onEdge && along()
	}
	if !found || math.Abs(m.Normal.Dot(bInA.Rot.Y)) > 0.1 {
		return
	}
	aInB := inverse(bInA)
	m.flip(&aInB)
	alongside(&Shape{half: b.half, radius: b.disc}, a.radius+a.disc, aInB.Apply(p), aInB.Apply(q), margin, m)
	m.flip(bInA)
	if m.Count == 2 { // the first is the other end
		m.Points[0].ID = 3 - m.Points[1].ID
	}
}

// roll is [Manifold.skim] for a cylinder that is not on its cap.
func (m *Manifold) roll(s *Shape, f *geom.Frame, up geom.Vec, height float64) {
	_, gap := m.deepest()
	if gap <= 0 || math.Abs(height) > min(slop, float64(s.disc/20)) || math.Abs(f.Rot.Y.Dot(up)) > steep {
		return
	}
	down := s.outward(f, up.Neg())
	for i := range m.Points[:m.Count] {
		p := &m.Points[i]
		gap = p.OnB.Sub(p.OnA).Dot(m.Normal)
		p.OnB = f.Pos.AddScaled(f.Rot.Y, p.OnB.Sub(f.Pos).Dot(f.Rot.Y)).Add(down)
		p.OnA = p.OnB.AddScaled(up, -gap)
	}
	m.Normal = up
}
