package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
)

var sensorColor = [3]uint8{0x5c, 0xe1, 0xe6}

// drawer draws the solids that are not the plain boxes which package physics draws.
func drawer(w *kernel.World) drawing.Drawer {
	return drawing.Drawer{Entity: func(id kernel.ID) (drawing.Model, bool) {
		solid := physics.PlatformSolids.View(w, id)
		if solid == nil || !solid.Slope.Present() && !solid.Sensor.Or(false) || physics.PlatformBodies.Has(w, id) {
			return drawing.Model{}, false
		}
		size := solid.HalfExtents.Scale(2)
		m := drawing.Model{Shape: drawing.Box, Upright: true, Size: dmath.Vec3{size[0], size[1], 2}, Color: engines.Color(false)}
		if solid.Sensor.Or(false) {
			m.Color, m.Faint = sensorColor, true
		}
		if slope, ok := solid.Slope.Get(); ok {
			m.Shape, m.Mesh = drawing.Triangles, drawing.Mesh{Key: wedge(slope), Build: wedge(slope).triangles}
		}
		return m, true
	}}
}

// A wedge is the unit cube, cut down to a slope's two heights.
type wedge dmath.Vec2

func (s wedge) triangles() (points []dmath.Vec3, indices []int, colors []dmath.Vec3) {
	p := newPiece(kernel.ID{}, dmath.Vec2{-0.5, -0.5}, dmath.Vec2{0.5, 0.5}, dmath.Vec2(s), blocking)
	// Each face has points of its own, so that its edges are sharp.
	quad := func(a, b, c, d dmath.Vec3) {
		for _, triangle := range [][]dmath.Vec3{{a, b, c}, {a, c, d}} {
			if triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0] {
				indices = append(indices, len(points), len(points)+1, len(points)+2)
				points = append(points, triangle...)
			}
		}
	}
	var front, back [4]dmath.Vec3
	for i, c := range p.corners() {
		front[i], back[i] = dmath.Vec3{c[0], c[1], 0.5}, dmath.Vec3{c[0], c[1], -0.5}
	}
	quad(front[0], front[1], front[2], front[3])
	quad(back[3], back[2], back[1], back[0])
	for i := range 4 {
		quad(front[i], back[i], back[(i+1)%4], front[(i+1)%4])
	}
	return points, indices, nil
}
