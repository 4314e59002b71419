package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// overhang is how far a polygon may reach past a side before it is cut, so that
	// equal faces in a stack keep their four corners.
	overhang = 5e-5

	// A clipped point's ID is its face, the side that leads to it and the one that
	// leaves it, in seven bits each.
	idEdges, idFlipped = 1 << 22, 1 << 23
)

// A corner is a vertex of a polygon that is being clipped.
type corner struct {
	at      geom.Vec
	in, out uint8 // its sides: of the polygon as it began, or from maxVerts on, of the face
}

type clipScratch struct {
	polygons [2][2*maxVerts + 2]corner
	spots    [2*maxVerts + 2]spot
}

// collideFace is collideConvex with the normal given: that of a face of a, which
// is not round. It finds the points of b that are over that face.
func (sc *Scratch) collideFace(a *Shape, index int, b *Shape, bInA *geom.Frame, margin float64, m *Manifold) bool {
	f := &a.hull.faces[index]
	polygon, spare := sc.clip.polygons[0][:0], sc.clip.polygons[1][:0]
	switch {
	case b.kind == kindCylinder && math.Abs(bInA.Rot.Y.Dot(f.normal)) > steep:
		p := patch{b.capToward(bInA, f.normal.Neg(), sc.turn), f.normal, margin, sc.clip.spots[:0]}
		p.addFace(&a.hull, f)
		return m.take(p.spots, f.normal)
	case b.kind == kindCylinder:
		p, q := b.ends(bInA)
		down := b.outward(bInA, f.normal.Neg())
		polygon = append(polygon, corner{p.Add(down), 0, 1}, corner{q.Add(down), 1, 0})
	case b.Round():
		for i, v := range b.hull.verts {
			polygon = append(polygon, corner{bInA.Apply(v), uint8(i), uint8(1 - i)})
		}
	default:
		loop := b.facing(bInA.Rot.Undo(f.normal)).loop
		last := loop[len(loop)-1]
		for _, v := range loop {
			polygon, last = append(polygon, corner{bInA.Apply(b.hull.verts[v]), last, v}), v
		}
	}
	from := a.hull.verts[f.loop[len(f.loop)-1]]
	for k, v := range f.loop {
		to := a.hull.verts[v]
		side := to.Sub(from).Cross(f.normal)
		if reaches(polygon, from, side) {
			polygon, spare = cut(polygon, spare[:0], from, side, uint8(maxVerts+k)), polygon
		}
		from = to
	}
	spots := sc.clip.spots[:0]
	for _, c := range polygon {
		if gap := c.at.Dot(f.normal) - f.offset - b.radius; gap <= margin {
			onB := c.at.AddScaled(f.normal, -b.radius)
			spots = append(spots, spot{Point{onB.AddScaled(f.normal, -gap), onB, uint32(index)<<14 | uint32(c.in)<<7 | uint32(c.out)}, f.normal, gap, 0})
		}
	}
	return m.take(spots, f.normal)
}

// take makes a manifold of some spots, or of those that span them. It reports whether there are any.
func (m *Manifold) take(spots []spot, normal geom.Vec) bool {
	if len(spots) > len(m.Points) {
		outline(spots, 0, m)
		return true
	}
	m.Normal, m.Count = normal, len(spots)
	for i := range spots {
		m.Points[i] = spots[i].Point
	}
	return m.Count > 0
}

// facing returns the face that looks most against a direction, of those at the corner
// that is furthest that way.
func (s *Shape) facing(dir geom.Vec) *face {
	h := &s.hull
	best, least := 0, math.MaxFloat64
	consider := func(face int) {
		if cos := h.faces[face].normal.Dot(dir); cos < least {
			best, least = face, cos
		}
	}
	if s.kind == kindCuboid {
		for i := range h.faces {
			consider(i)
		}
		return &h.faces[best]
	}
	tip, _ := support(h.verts, dir.Neg())
	for i := range h.edges {
		if e := &h.edges[i]; int(e.from) == tip || int(e.to) == tip {
			consider(int(e.left))
			consider(int(e.right))
		}
	}
	return &h.faces[best]
}

func reaches(polygon []corner, from, side geom.Vec) bool {
	limit := float64(overhang * overhang * side.Dot(side))
	for i := range polygon {
		if d := polygon[i].at.Sub(from).Dot(side); d > 0 && float64(d*d) > limit {
			return true
		}
	}
	return false
}

// cut appends what is behind a plane. Two corners are a segment, which has one side.
func cut(polygon, kept []corner, from, side geom.Vec, name uint8) []corner {
	last := &polygon[len(polygon)-1]
	was := last.at.Sub(from).Dot(side)
	for i := 0; i < len(polygon) && len(kept)+2 <= cap(kept); i++ {
		c := &polygon[i]
		d := c.at.Sub(from).Dot(side)
		if (was > 0) != (d > 0) && (i > 0 || len(polygon) > 2) {
			crossing := corner{last.at.AddScaled(c.at.Sub(last.at), float64(was/(was-d))), last.out, name}
			if was > 0 {
				crossing.in, crossing.out = name, last.out
			}
			kept = append(kept, crossing)
		}
		if last, was = c, d; d <= 0 {
			kept = append(kept, *c)
		}
	}
	return kept
}
