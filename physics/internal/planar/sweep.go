package planar

import (
	"math"

	"github.com/molen-sim/molen/dmath"
)

// A Sweep is a circle, a box or a point that moves in a straight line.
//
// It hits only what it would enter by more than Slop, and then stops at the surface. So
// what merely touches it, give or take rounding, is no obstacle: it slides along abutting
// shapes, and fits a gap of its own size.
type Sweep struct {
	Shape
	Dir    dmath.Vec2 // of length 1
	Length float64
	Slop   float64
}

// An Impact is where a [Sweep] meets something.
type Impact struct {
	Distance float64    // to the surface
	Normal   dmath.Vec2 // out of the surface
	entry    float64    // the distance at which it would be Slop inside
}

// Before reports whether i comes before o.
func (i *Impact) Before(o *Impact) bool { return i.entry < o.entry }

// Sweep returns the move of s by an offset, which may be zero.
func (s *Shape) Sweep(dx, dy float64) Sweep {
	w := Sweep{Shape: *s, Slop: s.slop()}
	if w.Length = math.Sqrt(float64(dx*dx) + float64(dy*dy)); w.Length > 0 {
		w.Dir = dmath.Vec2{float64(dx / w.Length), float64(dy / w.Length)}
	}
	return w
}

// slop returns the greatest depth of s in something that may be only rounding.
func (s *Shape) slop() float64 {
	size := min(s.Half[0], s.Half[1]) + s.Radius
	return min(max(1e-9, float64((math.Abs(s.Centre[0])+math.Abs(s.Centre[1])+size)*0x1p-46)), float64(size/16))
}

// Probe returns a probe that finds at least what the sweep touches.
func (w *Sweep) Probe(skip int) Probe {
	p := Probe{Radius: w.Radius + max(w.Slop, 1e-9), Layer: w.Layer, Mask: w.Mask, Skip: skip}
	for axis, from := range w.Centre {
		to := from + float64(w.Dir[axis]*w.Length)
		p.Lo[axis], p.Hi[axis] = min(from, to)-w.Half[axis], max(from, to)+w.Half[axis]
	}
	return p
}

// A hull is a box grown by a radius: the places of one shape's centre, relative to where
// it is, at which it touches another.
type hull struct {
	lo, hi dmath.Vec2
	radius float64
}

func (s *Shape) hullOfBox(lo, hi dmath.Vec2, radius float64) hull {
	return hull{lo.Sub(s.Centre).Sub(s.Half), hi.Sub(s.Centre).Add(s.Half), radius + s.Radius}
}

func (s *Shape) hullOf(o *Shape) hull {
	return s.hullOfBox(o.Centre.Sub(o.Half), o.Centre.Add(o.Half), o.Radius)
}

// Depth returns the direction and distance that take s out of o. The distance is
// above 0 only if they overlap.
func (s *Shape) Depth(o *Shape) (normal dmath.Vec2, depth float64) {
	h := s.hullOf(o)
	return h.depth()
}

// IsSunk reports whether a depth of s is more than sweeps and rounding can leave.
func (s *Shape) IsSunk(depth float64) bool { return depth > float64(4*s.slop()) }

func (h *hull) depth() (normal dmath.Vec2, depth float64) {
	x, y := -dmath.Clamp(0, h.lo[0], h.hi[0]), -dmath.Clamp(0, h.lo[1], h.hi[1])
	if length := math.Sqrt(float64(x*x) + float64(y*y)); length > 0 {
		// Adding 0 turns -0 into 0.
		return dmath.Vec2{float64(x/length) + 0, float64(y/length) + 0}, h.radius - length
	}
	outX, outY := min(-h.lo[0], h.hi[0]), min(-h.lo[1], h.hi[1])
	if outX <= outY {
		return dmath.Vec2{side(-h.lo[0], h.hi[0]), 0}, outX + h.radius
	}
	return dmath.Vec2{0, side(-h.lo[1], h.hi[1])}, outY + h.radius
}

// Hit returns where w meets s. If it starts inside, that is at once, unless it is on its way out.
func (w *Sweep) Hit(s *Shape) (Impact, bool) {
	h := w.hullOf(s)
	return w.hit(&h)
}

func (w *Sweep) hit(h *hull) (Impact, bool) {
	normal, depth := h.depth()
	if depth > w.Slop {
		const along = 1e-12 // the sine of an angle that is only the rounding of a slide
		return Impact{Normal: normal}, normal.Dot(w.Dir) < -along
	}
	// The box around the hull, less the slop.
	grow := h.radius - w.Slop
	entry, exit, axis := math.Inf(-1), math.Inf(1), 0
	for i, u := range w.Dir {
		lo, hi := h.lo[i]-grow, h.hi[i]+grow
		if u == 0 {
			if lo > 0 || hi < 0 {
				return Impact{}, false
			}
			continue
		}
		in, out := float64(lo/u), float64(hi/u)
		if in > out {
			in, out = out, in
		}
		if exit = min(exit, out); in > entry {
			entry, axis = in, i
		}
	}
	if entry > exit || exit <= 0 || entry > w.Length || w.Length == 0 {
		return Impact{}, false
	}
	entry = max(entry, 0)
	if h.radius > 0 {
		at := w.Dir.Scale(entry)
		corner := dmath.Vec2{dmath.Clamp(at[0], h.lo[0], h.hi[0]), dmath.Clamp(at[1], h.lo[1], h.hi[1])}
		if corner[0] != at[0] && corner[1] != at[1] {
			return w.hitCorner(corner, grow)
		}
	}
	face, impact := h.lo[axis]-h.radius, Impact{entry: entry}
	impact.Normal[axis] = -1
	if w.Dir[axis] < 0 {
		face, impact.Normal[axis] = h.hi[axis]+h.radius, 1
	}
	impact.Distance = max(float64(face/w.Dir[axis]), 0)
	return impact, true
}

func (w *Sweep) hitCorner(corner dmath.Vec2, radius float64) (Impact, bool) {
	along := corner.Dot(w.Dir)
	aside := float64(corner[0]*w.Dir[1]) - float64(corner[1]*w.Dir[0])
	room := float64(radius*radius) - float64(aside*aside)
	if along <= 0 || room <= 0 {
		return Impact{}, false
	}
	entry := max(along-math.Sqrt(room), 0)
	full := radius + w.Slop
	distance := max(along-math.Sqrt(float64(full*full)-float64(aside*aside)), 0)
	out := w.Dir.Scale(distance).Sub(corner)
	length := out.Norm()
	return Impact{distance, dmath.Vec2{float64(out[0] / length), float64(out[1] / length)}, entry}, entry <= w.Length
}
