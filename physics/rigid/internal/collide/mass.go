package collide

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

// weighRound adds a cylinder, which may have no height, to two half balls.
func (s *Shape) weighRound() {
	r, h := s.radius, s.half.Y
	rr, hh := float64(r*r), float64(h*h)
	disc := float64(math.Pi * rr)
	tube, caps := float64(disc*(h+h)), float64(float64(disc*r)*(4.0/3))
	along := float64(rr * (float64(0.5*tube) + float64(0.4*caps)))
	across := float64(tube*(float64(rr/4)+float64(hh/3))) + float64(caps*(float64(0.4*rr)+hh+float64(0.75*float64(h*r))))
	s.volume, s.inertia, s.reach, s.core = tube+caps, geom.Diagonal(geom.V(across, along, across)), h+r, r
}

func (s *Shape) weighCylinder() {
	r, h := s.disc, s.half.Y
	rr, hh := float64(r*r), float64(h*h)
	across := float64(rr/4) + float64(hh/3)
	s.volume = float64(float64(math.Pi*rr) * (h + h))
	s.inertia = geom.Diagonal(geom.V(across, float64(rr/2), across).Scale(s.volume))
	s.reach, s.core = math.Sqrt(rr+hh), min(r, h)
}

func (s *Shape) weighCuboid() {
	h := s.half
	x, y, z := float64(h.X*h.X), float64(h.Y*h.Y), float64(h.Z*h.Z)
	s.volume = float64(float64(8*h.X) * float64(h.Y*h.Z))
	s.inertia = geom.Diagonal(geom.V(y+z, x+z, x+y).Scale(float64(s.volume / 3)))
	s.reach, s.core = h.Len(), min(h.X, h.Y, h.Z)
}

// weighHull sums tetrahedra: first about a vertex to find the center, and then
// about the center, so that a hull far from its origin loses no digits.
func (s *Shape) weighHull() {
	h := &s.hull
	volume, first, _ := h.moments(h.verts[0])
	s.volume, s.center = volume, h.verts[0].AddScaled(first, float64(1/volume))
	_, _, second := h.moments(s.center)
	trace := second.X.X + second.Y.Y + second.Z.Z
	s.inertia = geom.Diagonal(geom.V(trace, trace, trace))
	s.inertia = s.inertia.Plus(&second, -1)
	s.core = math.MaxFloat64
	for _, f := range h.faces {
		s.core = min(s.core, f.offset-f.normal.Dot(s.center))
	}
	for _, v := range h.verts {
		s.reach = max(s.reach, v.Len())
	}
}

// moments integrates 1, p and p·pᵀ over the hull, with p measured from origin.
func (h *hull) moments(origin geom.Vec) (volume float64, first geom.Vec, second geom.Mat) {
	for _, f := range h.faces {
		a := h.verts[f.loop[0]].Sub(origin)
		for k := 2; k < len(f.loop); k++ {
			b, c := h.verts[f.loop[k-1]].Sub(origin), h.verts[f.loop[k]].Sub(origin)
			v, sum := float64(a.Dot(b.Cross(c))/6), a.Add(b).Add(c)
			volume, first = volume+v, first.AddScaled(sum, float64(v/4))
			for _, p := range [4]geom.Vec{a, b, c, sum} {
				second = second.Plus(&geom.Mat{X: p.Scale(p.X), Y: p.Scale(p.Y), Z: p.Scale(p.Z)}, float64(v/20))
			}
		}
	}
	return volume, first, second
}
