package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// A Hit is where a ray or a moving shape first meets a target.
type Hit struct {
	Distance      float64
	Point, Normal geom.Vec // on the target and out of it, in the world
}

// A chord is where a line enters a convex shape and leaves it.
type chord struct {
	enter, leave float64
	in, out      geom.Vec // the normals there
}

// Raycast returns where a ray first meets the shape at f. From inside, it hits at
// 0 with a normal against the ray if solid, and otherwise where it comes out. A
// mesh has no inside, and its normal is that of the side that was hit.
func (s *Shape) Raycast(f *geom.Frame, origin, unitDir geom.Vec, maxDist float64, solid bool) (Hit, bool) {
	return s.raycast(f, origin, unitDir, maxDist, solid, new(int64))
}

// Raycast is [Shape.Raycast], and adds to sc.Work.
func (sc *Scratch) Raycast(s *Shape, f *geom.Frame, origin, unitDir geom.Vec, maxDist float64, solid bool) (Hit, bool) {
	return s.raycast(f, origin, unitDir, maxDist, solid, &sc.Work)
}

func (s *Shape) raycast(f *geom.Frame, origin, unitDir geom.Vec, maxDist float64, solid bool, work *int64) (Hit, bool) {
	o, d := f.Undo(origin), f.Rot.Undo(unitDir)
	c := chord{enter: -math.MaxFloat64, leave: math.MaxFloat64}
	var ok bool
	switch s.kind {
	case kindHollow:
		ok = c.throughMesh(s.mesh, o, d, maxDist, solid, work)
	case kindBall, kindCapsule:
		ok = c.throughRound(s, o, d)
	case kindCylinder:
		ok = c.throughCylinder(s, o, d, maxDist)
	default:
		*work += int64(len(s.hull.faces))
		ok = c.throughFaces(s.hull.faces, o, d, maxDist)
	}
	switch {
	case !ok || c.leave < 0:
		return Hit{}, false
	case c.enter >= 0:
	case solid:
		return Hit{0, origin, unitDir.Neg()}, maxDist >= 0
	default:
		c.enter, c.in = c.leave, c.out
	}
	if !(c.enter <= maxDist && c.enter < math.MaxFloat64) {
		return Hit{}, false
	}
	return Hit{math.Abs(c.enter), origin.AddScaled(unitDir, c.enter), f.Rot.Apply(c.in)}, true
}

func (c *chord) throughFaces(faces []face, o, d geom.Vec, maxDist float64) bool {
	for i := range faces {
		f := &faces[i]
		height, speed := f.normal.Dot(o)-f.offset, f.normal.Dot(d)
		if height > 0 && (speed >= 0 || height > float64(-speed*maxDist)+slop) {
			return false
		}
		if speed == 0 {
			continue
		}
		if t := float64(-height / speed); speed < 0 && t > c.enter {
			c.enter, c.in = t, f.normal
		} else if speed > 0 && t < c.leave {
			c.leave, c.out = t, f.normal
		}
	}
	return c.enter <= c.leave
}

// roots returns when o + t·d is at a radius from the origin. It works from the
// nearest approach, which keeps its digits when o is far away.
func roots(o, d geom.Vec, radius float64) (enter, leave float64, ok bool) {
	square := d.Dot(d)
	if square < 1e-30 {
		return 0, 0, false
	}
	mid := float64(-o.Dot(d) / square)
	near := o.AddScaled(d, mid)
	room := float64(radius*radius) - near.Dot(near)
	if !(room >= 0) {
		return 0, 0, false
	}
	half := math.Sqrt(float64(room / square))
	return mid - half, mid + half, true
}

func (c *chord) throughRound(s *Shape, o, d geom.Vec) bool {
	c.enter, c.leave = c.leave, c.enter
	for _, end := range s.hull.verts {
		if enter, leave, ok := roots(o.Sub(end), d, s.radius); ok {
			c.enter, c.leave = min(c.enter, enter), max(c.leave, leave)
		}
	}
	if enter, leave, ok := roots(geom.V(o.X, 0, o.Z), geom.V(d.X, 0, d.Z), s.radius); ok {
		for _, t := range [2]float64{enter, leave} {
			if math.Abs(o.Y+float64(d.Y*t)) < s.half.Y {
				c.enter, c.leave = min(c.enter, t), max(c.leave, t)
			}
		}
	}
	if c.enter > c.leave {
		return false
	}
	normal := func(t float64) geom.Vec {
		p := o.AddScaled(d, t)
		p.Y -= max(-s.half.Y, min(s.half.Y, p.Y))
		return p.Unit(d.Neg())
	}
	c.in, c.out = normal(c.enter), normal(c.leave)
	return true
}

func (c *chord) throughCylinder(s *Shape, o, d geom.Vec, maxDist float64) bool {
	from, dir := geom.V(o.X, 0, o.Z), geom.V(d.X, 0, d.Z)
	if enter, leave, ok := roots(from, dir, s.disc); ok {
		*c = chord{enter, leave, radial(from.AddScaled(dir, enter), 1), radial(from.AddScaled(dir, leave), 1)}
	} else if from.Len() > s.disc {
		return false
	}
	caps := [2]face{{normal: geom.Vec{Y: 1}, offset: s.half.Y}, {normal: geom.Vec{Y: -1}, offset: s.half.Y}}
	return c.throughFaces(caps[:], o, d, maxDist)
}

func (c *chord) throughMesh(m *meshData, o, d geom.Vec, maxDist float64, solid bool, work *int64) bool {
	var t triangle
	if solid && m.buried(o, &t) {
		return true
	}
	p, best := newPath(o, d, geom.Vec{}, min(maxDist, math.MaxFloat64)), int32(-1)
	m.walk(&p, func(id int32) bool {
		corners := m.corners(id)
		if at, ok := pierce(o, d, m.vertex(corners[0]), m.vertex(corners[1]), m.vertex(corners[2])); ok && at <= p.limit {
			p.limit, best = at, id
		}
		return true
	})
	*work += p.work
	if best < 0 {
		return false
	}
	m.load(best, &t)
	_, c.in = m.side(&t, d.Neg())
	c.enter = p.limit
	return true
}

// pierce returns where a ray meets a triangle, which it takes to be a hair larger
// than it is so that nothing slips between two.
func pierce(o, d, a, b, c geom.Vec) (float64, bool) {
	const hair = 1e-9
	ab, ac, from := b.Sub(a), c.Sub(a), o.Sub(a)
	n := ab.Cross(ac)
	det := -n.Dot(d)
	if float64(det*det) <= float64(1e-24*n.Dot(n)) {
		return 0, false
	}
	scale, turn := float64(1/det), from.Cross(d)
	u, v, t := float64(ac.Dot(turn)*scale), float64(-ab.Dot(turn)*scale), float64(from.Dot(n)*scale)
	return max(t, 0), u >= -hair && v >= -hair && u+v <= 1+hair && t >= -hair
}
