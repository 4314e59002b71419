package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// level is the sine of an angle too small to feel.
	level = 1e-3
	// onEdge is how near an edge a point must be to belong to it.
	onEdge = 1e-4
	// faceAllowance is how much deeper a contact may become by taking its
	// triangle's normal in place of its own.
	faceAllowance = 0.05
)

type hollowScratch struct {
	frame geom.Frame // of the convex shape, in the hollow one
	made  Manifold
	found [MaxManifolds]Manifold
	pool  pool
	bumps bool // as the hint says
}

// A meeting is a convex shape near a mesh, in the frame of the mesh.
type meeting struct {
	mesh   *meshData
	shape  *Shape
	frame  *geom.Frame
	center geom.Vec
	margin float64
}

// standsIn reports whether, of two hollow shapes, a is the one taken as its hull.
func standsIn(a, b *Shape) bool {
	return a.mesh.wrap != nil && (b.mesh.wrap == nil || a.reach < b.reach)
}

func (sc *Scratch) collideHollow(a, b *Shape, bInA *geom.Frame, margin float64, out *[MaxManifolds]Manifold) int {
	if a.Hollow() && b.Hollow() {
		if standsIn(a, b) {
			a = a.mesh.wrap
		} else if b = b.mesh.wrap; b == nil {
			return 0
		}
	}
	if a.Hollow() {
		sc.hollow.frame = *bInA
		return sc.collideMesh(a.mesh, b, margin, out)
	}
	sc.hollow.frame = inverse(bInA)
	n := sc.collideMesh(b.mesh, a, margin, out)
	for i := range n {
		out[i].flip(bInA)
	}
	return n
}

// collideMesh collides a mesh with a convex shape at sc.hollow.frame.
func (sc *Scratch) collideMesh(mesh *meshData, s *Shape, margin float64, out *[MaxManifolds]Manifold) int {
	h := &sc.hollow
	e := meeting{mesh, s, &h.frame, h.frame.Apply(s.center), margin}
	h.pool.count, h.pool.reserved, h.pool.broad = 0, 0, !s.Round() && (h.bumps || s.thin())
	var t triangle
	if mesh.buried(e.center, &t) {
		e.unearth(&t, &h.pool)
		return h.pool.reduce(out)
	}
	box := s.Bounds(e.frame)
	p := pathOfBox(&box, margin, geom.Vec{}, 0)
	// What overlaps only at inner edges, as a pole run through a floor may, is
	// pushed out by the faces in a second pass, which knows how deep the rest is.
	for pass, pierced := 0, false; pass == 0 || pass == 1 && pierced; pass++ {
		floor := 0.0
		if pass == 1 {
			floor, h.pool.count = h.pool.floor(), 0
		}
		mesh.walk(&p, func(id int32) bool {
			if mesh.load(id, &t); !p.meets(&t) {
				return true
			}
			sc.Work += workPerContact
			touches, overlaps := sc.collideTriangle(&e, &t, floor)
			if touches {
				h.pool.add(&h.made, id, &h.found)
			}
			pierced = pierced || overlaps
			return true
		})
		sc.Work, p.work = sc.Work+p.work, 0
	}
	return h.pool.finish(out)
}

// unearth pushes a shape out along the normal of the ground above its center.
func (e *meeting) unearth(t *triangle, to *pool) {
	for i, v := range e.shape.hull.verts {
		onB := e.frame.Apply(v).AddScaled(t.normal, -e.shape.radius)
		if e.shape.kind == kindCylinder { // as low as the rim, but in line with the axis, or it would only rock
			onB = onB.AddScaled(t.normal, -e.shape.outward(e.frame, t.normal).Dot(t.normal))
		}
		if gap := onB.Sub(t.at[0]).Dot(t.normal); gap <= e.margin {
			to.spots[to.count] = spot{Point{onB.AddScaled(t.normal, -gap), onB, uint32(i)}, t.normal, gap, 0}
			to.count++
		}
	}
}

// lowest returns the least of normal·p over a convex shape at f.
func (s *Shape) lowest(f *geom.Frame, normal geom.Vec) float64 {
	local := f.Rot.Undo(normal)
	if s.kind == kindCylinder {
		return f.Pos.Dot(normal) - float64(math.Abs(local.Y)*s.half.Y) - float64(geom.V(local.X, 0, local.Z).Len()*s.disc)
	}
	if s.kind != kindHull {
		return f.Pos.Dot(normal) - local.Abs().Dot(s.half) - s.radius
	}
	_, along := support(s.hull.verts, local.Neg())
	return f.Pos.Dot(normal) - along
}

// side returns the face of a triangle that looks along toward, and its normal.
func (m *meshData) side(t *triangle, toward geom.Vec) (int, geom.Vec) {
	if m.grid == nil && toward.Dot(t.normal) < 0 {
		return 1, t.normal.Neg()
	}
	return 0, t.normal
}

// collideTriangle reports whether it left a contact in sc.hollow.made, and if
// not, whether the two overlap all the same. It believes a face down to the floor.
func (sc *Scratch) collideTriangle(e *meeting, t *triangle, floor float64) (touches, overlaps bool) {
	face, up := e.mesh.side(t, e.center.Sub(t.at[0]))
	clearance := e.shape.lowest(e.frame, up) - up.Dot(t.at[0])
	if clearance > e.margin {
		return false, false
	}
	flat, m := sc.flat.set(t.at[0], t.at[1], t.at[2]), &sc.hollow.made
	if clearance >= -slop && !e.shape.Curved() {
		return sc.collideFace(flat, face, e.shape, e.frame, e.margin, m), false
	}
	var hint Hint
	if !sc.collideConvex(flat, e.shape, e.frame, e.margin, &hint, m) {
		return false, false
	}
	normal := m.Normal
	at, gap := m.deepest()
	// A thin shape can reach across the plane of a triangle, and even through the
	// surface. All of it belongs on the side that its center is on.
	beneath := false
	if e.mesh.grid == nil && e.shape.slender() && clearance < -slop {
		hidden, work := e.mesh.hidden(t, e.center)
		sc.Work += work
		if hidden {
			face, up = 1-face, up.Neg()
			clearance = e.shape.lowest(e.frame, up) - up.Dot(t.at[0])
		}
		beneath = normal.Dot(up) < 0 && !e.mesh.onBorder(t, at)
	}
	if normal.Dot(up) > 1-1e-12 {
		return true, false
	}
	if (e.mesh.grid == nil || normal.Y > -level) && !beneath && e.mesh.exposed(t, at, normal) {
		if e.shape.Round() {
			m.skim(up, clearance, e.shape.radius)
		} else if e.shape.kind == kindCylinder {
			m.roll(e.shape, e.frame, up, clearance)
		}
		return true, false
	}
	// The normal is one that the surface does not have here. At a ridge the next
	// triangle has the true one, and elsewhere the face's will do. That is always
	// the face toward the center, or two triangles could pin a thin shape between them.
	if floor == -math.MaxFloat64 && gap < 0 || !e.mesh.ridged(t, at, up) {
		if sc.collideFace(flat, face, e.shape, e.frame, e.margin, m) {
			if _, deeper := m.deepest(); deeper > min(gap, floor)-faceAllowance {
				return true, false
			}
		}
	} else if !e.shape.Round() && normal.Dot(up) > alike {
		return true, false // two faces all but flat on each other need all their corners
	} else if !beneath && normal.Dot(up) > 0 {
		sc.hollow.pool.reserve(e.mesh, t, m)
	}
	return gap < 0 && e.mesh.grid == nil && e.coreContact(t, m), gap < 0 // a terrain unearths instead
}

// coreContact is the last resort: it keeps the ball at a shape's core out of a
// triangle. A sweep stops that ball, which without a contact would hang there.
func (e *meeting) coreContact(t *triangle, m *Manifold) bool {
	center := [1]geom.Vec{e.shape.center}
	g := distance(t.at[:], center[:], e.frame)
	if g.distance == 0 || g.distance > float64(e.shape.core/2) {
		return false
	}
	if _, rise, _ := e.mesh.slopes(t, g.onA, g.normal); rise > level {
		return false // the next triangle is nearer
	}
	m.single(g.normal, g.onA, g.distance-e.shape.core, idEdges)
	return true
}

func (m *Manifold) deepest() (onA geom.Vec, gap float64) {
	gap = math.MaxFloat64
	for _, p := range m.Points[:m.Count] {
		if d := p.OnB.Sub(p.OnA).Dot(m.Normal); d < gap {
			onA, gap = p.OnA, d
		}
	}
	return onA, gap
}

// exposed reports whether a point of a triangle is on an edge or a corner from
// which the surface nowhere rises along normal.
func (m *meshData) exposed(t *triangle, at, normal geom.Vec) bool {
	_, rise, onRim := m.slopes(t, at, normal)
	return onRim && rise <= level
}

// ridged reports whether the surface falls away from a point of a triangle.
func (m *meshData) ridged(t *triangle, at, up geom.Vec) bool {
	fall, _, _ := m.slopes(t, at, up)
	return fall < -level
}

// slopes returns the least and greatest sines at which the surface leaves the
// edge or corner that a point is on, measured along a direction.
func (m *meshData) slopes(t *triangle, at, along geom.Vec) (least, most float64, onRim bool) {
	edges, from := 0, 0
	var on [3]bool
	for k := range on {
		e := t.at[(k+1)%3].Sub(t.at[k])
		if on[k] = e.Cross(at.Sub(t.at[k])).Dot(t.normal) <= float64(onEdge*e.Len()); on[k] {
			edges++
			from = k
		}
	}
	if edges == 0 {
		return 0, 0, false
	}
	if edges == 2 && on[0] && on[2] {
		from = 0
	}
	to, edge := t.corners[(from+1)%3], t.at[(from+1)%3].Sub(t.at[from]).Unit(geom.Vec{})
	var room [6][2]int32
	for _, others := range m.fan(t.corners[from], &room) {
		for k, other := range others {
			if edges == 1 && others[1-k] != to {
				continue
			}
			away := m.vertex(other).Sub(t.at[from])
			if edges == 1 {
				away = away.AddScaled(edge, -away.Dot(edge))
			}
			sine := away.Unit(geom.Vec{}).Dot(along)
			least, most = min(least, sine), max(most, sine)
		}
	}
	return least, most, true
}
