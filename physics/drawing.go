package physics

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
)

// colliderDrawer draws the planar shapes, which ignore rotation and scale, and have no third extent.
func colliderDrawer(w *kernel.World) drawing.Drawer {
	entity := func(id kernel.ID) (drawing.Model, bool) {
		m := drawing.Model{Shape: drawing.Box, Upright: true}
		if c := Colliders.View(w, id); c != nil {
			width := c.HalfExtents.Or(dmath.Vec2{defaultSize, defaultSize}).Scale(2)
			if c.Shape == Circle {
				diameter := float64(2 * c.Radius.Or(defaultSize))
				m.Shape, width = drawing.Cylinder, dmath.Vec2{diameter, diameter}
			}
			m.Size, m.Color = dmath.Vec3{width[0], 1, width[1]}, engines.Color(KinematicBodies.Has(w, id))
		} else if body := PlatformBodies.View(w, id); body != nil {
			width := body.HalfExtents.Scale(2)
			m.Size, m.Color = dmath.Vec3{width[0], width[1], 1}, engines.Color(true)
		} else if solid := PlatformSolids.View(w, id); solid != nil {
			width := solid.HalfExtents.Scale(2)
			m.Size, m.Color = dmath.Vec3{width[0], width[1], 2}, engines.Color(false)
		} else {
			return m, false
		}
		return m, true
	}
	return drawing.Drawer{Entity: entity, SideView: func(id kernel.ID) bool { return PlatformBodies.Has(w, id) || PlatformSolids.Has(w, id) }}
}

// maxDrawnSide is the most points along a terrain that are drawn. A finer heightmap is sampled.
const maxDrawnSide = 129

var lowland, highland, cliff = dmath.Vec3{0.29, 0.48, 0.26}, dmath.Vec3{0.66, 0.68, 0.45}, dmath.Vec3{0.48, 0.44, 0.41}

// triangles colours the ground by its height and slope.
func (t *Terrain) triangles() (positions []dmath.Vec3, indices []int, colors []dmath.Vec3) {
	layout := t.Layout()
	extent := dmath.Vec2(layout.GridSize).Scale(layout.ChunkSize)
	columns, rows := t.Pixels()
	columns, rows = min(columns, maxDrawnSide), min(rows, maxDrawnSide)
	for row := range rows {
		for column := range columns {
			x := dmath.Lerp(layout.Origin[0], layout.Origin[0]+extent[0], float64(float64(column)/float64(columns-1)))
			z := dmath.Lerp(layout.Origin[1], layout.Origin[1]+extent[1], float64(float64(row)/float64(rows-1)))
			y := t.HeightAt(x, z)
			grass := blend(lowland, highland, float64((y-layout.MinHeight)/(layout.MaxHeight-layout.MinHeight)))
			positions = append(positions, dmath.Vec3{x, y, z})
			colors = append(colors, blend(grass, cliff, float64(3*t.SlopeAt(x, z))))
			if i := row*columns + column; row > 0 && column > 0 {
				indices = append(indices, i-columns-1, i-1, i-columns, i-columns, i-1, i)
			}
		}
	}
	return positions, indices, colors
}

func blend(a, b dmath.Vec3, t float64) dmath.Vec3 {
	if !(t > 0) {
		return a
	}
	return a.Add(b.Sub(a).Scale(min(t, 1)))
}
