// Package models has the triangles of roads and of the vehicles on them.
package models

import "github.com/molen-sim/molen/dmath"

// A Mesh is triangles with a colour at each point.
type Mesh struct {
	Points, Colors []dmath.Vec3
	Indices        []int
}

func rgb(hex uint64) dmath.Vec3 {
	return dmath.Vec3{float64(hex >> 16 & 255), float64(hex >> 8 & 255), float64(hex & 255)}.Div(255)
}

// face adds a flat convex polygon, whose front is on the side of out.
func (m *Mesh) face(color, out dmath.Vec3, corners ...dmath.Vec3) {
	first := len(m.Points)
	for i, corner := range corners {
		m.Points, m.Colors = append(m.Points, corner), append(m.Colors, color)
		if i < 2 {
			continue
		}
		if corners[i-1].Sub(corners[0]).Cross(corner.Sub(corners[0])).Dot(out) >= 0 {
			m.Indices = append(m.Indices, first, first+i-1, first+i)
		} else {
			m.Indices = append(m.Indices, first, first+i, first+i-1)
		}
	}
}

// prism joins two convex polygons of as many corners.
func (m *Mesh) prism(color dmath.Vec3, from, to []dmath.Vec3) {
	var centre, axis dmath.Vec3
	for i := range from {
		centre, axis = centre.Add(from[i].Add(to[i]).Div(float64(2*len(from)))), axis.Add(to[i].Sub(from[i]))
	}
	m.face(color, axis.Scale(-1), from...)
	m.face(color, axis, to...)
	for i := range from {
		j := (i + 1) % len(from)
		m.face(color, from[i].Sub(centre), from[i], from[j], to[j], to[i])
	}
}

// A slab is a level rectangle: its height, half its width, and its back and front.
type slab struct{ y, half, back, front float64 }

func (s slab) corners(at dmath.Vec3) []dmath.Vec3 {
	return []dmath.Vec3{
		at.Add(dmath.Vec3{-s.half, s.y, s.back}), at.Add(dmath.Vec3{s.half, s.y, s.back}),
		at.Add(dmath.Vec3{s.half, s.y, s.front}), at.Add(dmath.Vec3{-s.half, s.y, s.front}),
	}
}

// block joins a lower slab to an upper one.
func (m *Mesh) block(color, at dmath.Vec3, low, high slab) {
	m.prism(color, low.corners(at), high.corners(at))
}

// box stands on a point.
func (m *Mesh) box(color, at dmath.Vec3, halfX, height, halfZ float64) {
	m.block(color, at, slab{0, halfX, -halfZ, halfZ}, slab{height, halfX, -halfZ, halfZ})
}

// ring returns an octagon round a centre, in the plane of two radii.
func ring(centre, u, v dmath.Vec3) []dmath.Vec3 {
	corners := make([]dmath.Vec3, 8)
	for i := range corners {
		angle := float64(float64((float64(i)+0.5)*dmath.Pi) / 4)
		corners[i] = centre.Add(u.Scale(dmath.Cos(angle))).Add(v.Scale(dmath.Sin(angle)))
	}
	return corners
}
