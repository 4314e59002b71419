package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// A circle is a cap of a cylinder.
type circle struct {
	center, normal geom.Vec // the normal is outward
	x, z           geom.Vec // the cylinder's own axes
	radius         float64
	turn           geom.Vec // against the other shape; see [Scratch.CollideTurning]
}

// capToward returns the cap that looks along dir.
func (s *Shape) capToward(f *geom.Frame, dir, turn geom.Vec) circle {
	normal := f.Rot.Y
	if normal.Dot(dir) < 0 {
		normal = normal.Neg()
	}
	return circle{f.Pos.AddScaled(normal, s.half.Y), normal, f.Rot.X, f.Rot.Z, s.disc, turn}
}

// spokes returns four directions in the cap at right angles, of which the first leads
// furthest along dir once the cap has turned.
func (c *circle) spokes(dir geom.Vec) [4]geom.Vec {
	dir = dir.Sub(c.turn.AddScaled(c.normal, -c.turn.Dot(c.normal)).Cross(dir))
	x, z := dir.Dot(c.x), dir.Dot(c.z)
	first := c.x
	if math.Abs(x)+math.Abs(z) > 1e-9 {
		first = c.x.Scale(x).AddScaled(c.z, z).Unit(c.x)
	}
	second := first.Cross(c.normal)
	return [4]geom.Vec{first, second, first.Neg(), second.Neg()}
}

// meet returns where the line through p along dir meets the cap's plane, from its center.
func (c *circle) meet(p, dir geom.Vec) geom.Vec {
	p = p.Sub(c.center)
	return p.AddScaled(dir, float64(-p.Dot(c.normal)/dir.Dot(c.normal)))
}

// A patch gathers the points at which a shape is within a margin of a cap, along one normal.
type patch struct {
	cap    circle
	normal geom.Vec // toward the cap
	margin float64
	spots  []spot
}

// add takes a point of the other shape, and keeps it if it is near and new.
func (p *patch) add(onA geom.Vec, id uint32) {
	onB := p.cap.center.Add(p.cap.meet(onA, p.normal))
	gap := onB.Sub(onA).Dot(p.normal)
	if gap > p.margin {
		return
	}
	for i := range p.spots {
		if off := p.spots[i].OnA.Sub(onA); off.Dot(off) < overhang*overhang {
			return
		}
	}
	p.spots = append(p.spots, spot{Point{onA, onB, id}, p.normal, gap, 0})
}

// addLine adds the start of a line if it is under the cap, and where it passes the rim.
func (p *patch) addLine(from, to geom.Vec, id uint32) {
	start := p.cap.meet(from, p.normal)
	if start.Len() <= p.cap.radius {
		p.add(from, id)
	}
	enter, leave, ok := roots(start, p.cap.meet(to, p.normal).Sub(start), p.cap.radius)
	for i, t := range [2]float64{enter, leave} {
		if ok && t > 0 && t < 1 {
			p.add(from.AddScaled(to.Sub(from), t), id+uint32(i)+1)
		}
	}
}

// addFace adds the corners of what a face shares with the cap, and points of the rim between.
func (p *patch) addFace(h *hull, f *face) {
	if cos := f.normal.Dot(p.normal); cos > level {
		for i, spoke := range p.cap.spokes(f.normal.Neg()) {
			rim := p.cap.center.AddScaled(spoke, p.cap.radius)
			if on := rim.AddScaled(p.normal, float64((f.offset-f.normal.Dot(rim))/cos)); h.covers(f, on) {
				p.add(on, uint32(i))
			}
		}
	}
	from := f.loop[len(f.loop)-1]
	for _, to := range f.loop {
		p.addLine(h.verts[from], h.verts[to], 4*uint32(from)+4)
		from = to
	}
}

// covers reports whether a point in the plane of a face is within its sides.
func (h *hull) covers(f *face, p geom.Vec) bool {
	from := h.verts[f.loop[len(f.loop)-1]]
	for _, v := range f.loop {
		if h.verts[v].Sub(from).Cross(f.normal).Dot(p.Sub(from)) > 0 {
			return false
		}
		from = h.verts[v]
	}
	return true
}

// addCap adds the furthest points, in four directions, of what another cap shares with this one.
func (p *patch) addCap(other *circle) {
	c := &p.cap
	between := c.meet(other.center, p.normal)
	apart, toward := between.Len(), between.Unit(c.x)
	for i, spoke := range other.spokes(p.normal) {
		if rim := other.center.AddScaled(spoke, other.radius); c.meet(rim, p.normal).Len() <= c.radius+overhang {
			p.add(rim, uint32(i))
			continue
		}
		spoke = spoke.AddScaled(c.normal, -spoke.Dot(c.normal)).Unit(c.x)
		on := other.meet(c.center.AddScaled(spoke, c.radius), p.normal)
		if on.Len() > other.radius+overhang && apart > 0 { // where the rims cross, if the other is all but level
			square := float64(c.radius * c.radius)
			along := float64((float64(apart*apart) + square - float64(other.radius*other.radius)) / (apart + apart))
			along = min(max(along, -c.radius), c.radius)
			side := toward.Cross(c.normal)
			width := math.Copysign(math.Sqrt(square-float64(along*along)), side.Dot(spoke))
			on = other.meet(c.center.AddScaled(toward, along).AddScaled(side, width), p.normal)
		}
		if on.Len() <= other.radius+preference {
			p.add(other.center.Add(on), uint32(i))
		}
	}
}

// collideCap finds the points of a that are under the cap of b that looks against a normal.
func (sc *Scratch) collideCap(a, b *Shape, bInA *geom.Frame, normal geom.Vec, margin float64, m *Manifold) bool {
	p := patch{b.capToward(bInA, normal.Neg(), sc.turn), normal, margin, sc.clip.spots[:0]}
	here := geom.Frame{Rot: geom.Diagonal(geom.V(1, 1, 1))}
	switch {
	case len(a.hull.faces) > 0:
		p.addFace(&a.hull, a.facing(normal.Neg()))
	case a.kind == kindCylinder && math.Abs(normal.Y) > steep:
		other := a.capToward(&here, normal, sc.turn.Neg())
		p.addCap(&other)
	default:
		out := radial(normal, a.disc).AddScaled(normal, a.radius)
		from, to := out.Sub(a.half), out.Add(a.half)
		p.addLine(from, to, 4)
		if p.cap.meet(to, normal).Len() <= p.cap.radius {
			p.add(to, 8)
		}
	}
	return m.take(p.spots, normal)
}

// collideUnder finds the points of the cylinder b that are over a face or a cap of a.
func (sc *Scratch) collideUnder(a, b *Shape, bInA *geom.Frame, x *axis, margin float64, m *Manifold) bool {
	if a.kind != kindCylinder {
		return sc.collideFace(a, x.a, b, bInA, margin, m)
	}
	aInB := inverse(bInA)
	turn := sc.swapTurn(bInA)
	found := sc.collideCap(b, a, &aInB, bInA.Rot.Undo(x.normal).Neg(), margin, m)
	sc.turn = turn
	m.flip(bInA)
	for i := range m.Points[:m.Count] {
		m.Points[i].ID |= idFlipped
	}
	return found
}
