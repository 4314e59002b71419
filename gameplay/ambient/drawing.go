package ambient

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/gameplay/ambient/internal/models"
	"github.com/molen-sim/molen/kernel"
)

func meshModel(key any, build func() *models.Mesh) drawing.Model {
	return drawing.Model{Shape: drawing.Triangles, Size: dmath.Vec3{1, 1, 1}, Color: [3]uint8{255, 255, 255}, Mesh: drawing.Mesh{
		Key: key,
		Build: func() ([]dmath.Vec3, []int, []dmath.Vec3) {
			m := build()
			return m.Points, m.Indices, m.Colors
		},
	}}
}

func sceneryOf(g *lanes.Graph) drawing.Model {
	return meshModel(g, func() *models.Mesh { return models.Network(g) })
}

func addDrawer(l *life) {
	known := map[models.Vehicle]drawing.Model{}
	drawing.Add(l.world, drawing.Drawer{Scenery: &l.scenery, SceneryName: "roads", Entity: func(id kernel.ID) (drawing.Model, bool) {
		a := Agents.View(l.world, id)
		if a == nil || a.Kind == Pedestrian {
			return drawing.Model{}, false
		}
		if a.Hidden.Or(false) {
			return drawing.Model{Shape: drawing.Box}, true // of no size
		}
		v := models.Vehicle{Type: a.Type, Color: a.Color.Or(""), Length: a.Length, Width: a.Width}
		if _, ok := known[v]; !ok {
			if len(known) > 256 { // a script may repaint them without end
				clear(known)
			}
			known[v] = meshModel(v, v.Mesh)
		}
		return known[v], true
	}})
	// A graph that cannot be built fails the next step.
	l.world.OnRestore(func() { _ = l.refresh() })
}
