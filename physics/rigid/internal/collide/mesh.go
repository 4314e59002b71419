package collide

import (
	"errors"
	"fmt"
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// MaxTriangles is the most that one mesh may have.
	MaxTriangles = 1 << 20
	// weldsPerUnit makes one vertex of those that round to the same millionth.
	weldsPerUnit = 1e6
	// maxFan is the most triangles that are consulted about one vertex.
	maxFan = 64
)

// meshData is a surface of numbered triangles: listed, or made from a grid.
type meshData struct {
	box  geom.Box
	grid *Grid // of a terrain, which has none of the rest

	verts     []geom.Vec
	triangles [][3]int32 // in the order of the tree's leaves
	nodes     []meshNode
	fans      [][2]int32 // by vertex, the other two corners of each triangle at it
	fanStart  []int32
	wrap      *Shape // the convex hull, which stands in where a convex shape is needed
}

// A triangle runs counterclockwise about its normal, which for terrain is up.
type triangle struct {
	at      [3]geom.Vec
	normal  geom.Vec
	corners [3]int32
}

// NewMesh returns a surface with two sides and no inside, from three indices for
// each triangle. Those without area are left out. Its mass is that of its hull.
func NewMesh(vertices []geom.Vec, indices []int) (*Shape, error) {
	if err := checkMesh(vertices, indices); err != nil {
		return nil, err
	}
	m := weld(vertices, indices)
	if len(m.triangles) == 0 {
		return nil, errors.New("none of a mesh's triangles has any area, expected at least one")
	}
	m.buildTree()
	m.buildFans()
	m.box = m.nodes[0].box
	var err error
	if m.wrap, err = m.buildWrap(); err != nil {
		return nil, fmt.Errorf("a mesh's hull: %w", err)
	}
	s := &Shape{kind: kindHollow, mesh: m, volume: m.wrap.volume, center: m.wrap.center, inertia: m.wrap.inertia, core: m.wrap.core, reach: m.wrap.reach}
	for _, v := range m.verts {
		s.reach = max(s.reach, v.Len())
	}
	return s, nil
}

func checkMesh(vertices []geom.Vec, indices []int) error {
	if len(indices) == 0 || len(indices)%3 != 0 {
		return fmt.Errorf("a mesh has %d indices, expected a positive multiple of 3", len(indices))
	}
	if len(indices)/3 > MaxTriangles {
		return fmt.Errorf("a mesh has %d triangles, expected at most %d", len(indices)/3, MaxTriangles)
	}
	for i, index := range indices {
		if index < 0 || index >= len(vertices) {
			return fmt.Errorf("a mesh's indices[%d] is %d, expected one of its %d vertices, counted from 0", i, index, len(vertices))
		}
		if v := vertices[index].Abs(); !(max(v.X, v.Y, v.Z) <= maxSize) {
			return fmt.Errorf("a mesh's vertex %d is %v, expected coordinates within ±%.0f", index, vertices[index].Array(), maxSize)
		}
	}
	return nil
}

// weld joins vertices that coincide, so that triangles know their neighbors.
func weld(vertices []geom.Vec, indices []int) *meshData {
	m := &meshData{triangles: make([][3]int32, 0, len(indices)/3)}
	known := map[geom.Vec]int32{}
	for i := 0; i < len(indices); i += 3 {
		var t [3]int32
		for k := range t {
			v := vertices[indices[i+k]]
			key := v.Scale(weldsPerUnit)
			key = geom.V(math.Floor(key.X+0.5), math.Floor(key.Y+0.5), math.Floor(key.Z+0.5))
			index, ok := known[key]
			if !ok {
				index = int32(len(m.verts))
				known[key], m.verts = index, append(m.verts, v)
			}
			t[k] = index
		}
		u, v := m.verts[t[1]].Sub(m.verts[t[0]]), m.verts[t[2]].Sub(m.verts[t[0]])
		if u.Cross(v).Len() > float64(1e-9*(u.Dot(u)+v.Dot(v))) {
			m.triangles = append(m.triangles, t)
		}
	}
	return m
}

func (m *meshData) buildFans() {
	m.fans, m.fanStart = make([][2]int32, 3*len(m.triangles)), make([]int32, len(m.verts)+2)
	for _, t := range m.triangles {
		for _, v := range t {
			m.fanStart[v+2]++
		}
	}
	for i := 1; i < len(m.fanStart); i++ {
		m.fanStart[i] += m.fanStart[i-1]
	}
	for _, t := range m.triangles {
		for k, v := range t {
			m.fans[m.fanStart[v+1]] = [2]int32{t[(k+1)%3], t[(k+2)%3]}
			m.fanStart[v+1]++
		}
	}
}

// buildWrap gives a flat mesh a little thickness, and a thread of one a box.
func (m *meshData) buildWrap() (*Shape, error) {
	points := outermost(m.verts)
	if s, err := NewHull(points); err == nil {
		return s, nil
	}
	size := m.box.Max.Sub(m.box.Min).Len()
	var t triangle
	m.load(0, &t)
	lift := t.normal.Scale(max(minSize, float64(size*1e-4)))
	var thick []geom.Vec
	for _, p := range points {
		thick = append(thick, p.Add(lift), p.Sub(lift))
	}
	if s, err := NewHull(thick); err == nil {
		return s, nil
	}
	box := m.box.Grown(lift.Len())
	thick = cuboidHull(box.Max.Sub(box.Min).Scale(0.5)).verts
	for i := range thick {
		thick[i] = thick[i].AddScaled(box.Min.Add(box.Max), 0.5)
	}
	return NewHull(thick)
}

// outermost thins a long list of points to those furthest in 124 directions.
func outermost(points []geom.Vec) []geom.Vec {
	if len(points) <= 4*maxVerts {
		return points
	}
	var kept []geom.Vec
	for i := range 125 {
		if dir := geom.V(float64(i%5-2), float64(i/5%5-2), float64(i/25-2)); dir != (geom.Vec{}) {
			k, _ := support(points, dir)
			kept = append(kept, points[k])
		}
	}
	return kept
}

func (m *meshData) vertex(index int32) geom.Vec {
	if m.grid != nil {
		return m.grid.point(int(index)%m.grid.Columns, int(index)/m.grid.Columns)
	}
	return m.verts[index]
}

func (m *meshData) corners(id int32) [3]int32 {
	if m.grid != nil {
		return m.grid.corners(id)
	}
	return m.triangles[id]
}

func (m *meshData) load(id int32, t *triangle) {
	t.corners = m.corners(id)
	for k, index := range t.corners {
		t.at[k] = m.vertex(index)
	}
	t.normal = t.at[1].Sub(t.at[0]).Cross(t.at[2].Sub(t.at[0])).Unit(geom.Vec{Y: 1})
}

// fan returns the other two corners of each triangle at a vertex.
func (m *meshData) fan(index int32, room *[6][2]int32) [][2]int32 {
	if m.grid != nil {
		return m.grid.fan(index, room)
	}
	all := m.fans[m.fanStart[index]:m.fanStart[index+1]]
	return all[:min(len(all), maxFan)]
}

func (s *Shape) hollowCorners(f *geom.Frame) (low, high geom.Vec) {
	box := &s.mesh.box
	mid, half := f.Apply(box.Min.Add(box.Max).Scale(0.5)), box.Max.Sub(box.Min).Scale(0.5)
	e := f.Rot.X.Abs().Scale(half.X).AddScaled(f.Rot.Y.Abs(), half.Y).AddScaled(f.Rot.Z.Abs(), half.Z)
	return mid.Sub(e), mid.Add(e)
}
