package tilemap

import (
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
)

// drawer shows the walls as blocks, which are the model of the map's entity.
func (m *Map) drawer(own kernel.ID) drawing.Drawer {
	type meshKey struct {
		level   *level
		changes uint64
	}
	var digest, revision uint64 // of the changed walls
	return drawing.Drawer{
		SideView: func(id kernel.ID) bool { return id == own && m.level.side },
		Entity: func(id kernel.ID) (drawing.Model, bool) {
			if id != own {
				return drawing.Model{}, false
			}
			if revision != m.revision {
				digest, revision = 0, m.revision
				for c, w := range m.walls { //dmath:allow a sum has no order
					digest += xxh3.HashString(keyOf(c) + w.json().String())
				}
			}
			return drawing.Model{
				Shape: drawing.Triangles, Size: dmath.Vec3{1, 1, 1}, Color: [3]uint8{132, 138, 150},
				Mesh: drawing.Mesh{Key: meshKey{m.level, digest}, Build: m.mesh},
			}, true
		},
	}
}

// boxFaces has two triangles for each face. Corners 0 to 3 go round one end of a block, and 4 to 7 round the other.
var boxFaces = [36]int{0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6, 0, 4, 5, 0, 5, 1, 1, 5, 6, 1, 6, 2, 2, 6, 7, 2, 7, 3, 3, 7, 4, 3, 4, 0}

// mesh has one block for each run of like walls in a row.
func (m *Map) mesh() (points []dmath.Vec3, indices []int, _ []dmath.Vec3) {
	l := m.level
	cells := slices.Collect(maps.Keys(m.walls)) //dmath:allow they are sorted below
	for c := range l.walls.all() {
		cells = append(cells, c)
	}
	slices.SortFunc(cells, byRow)
	cells = slices.Compact(cells)
	half := float64(l.cellSize[0] / 2)
	ends := [2]dmath.Vec3{{0, 0, -half}, {0, l.cellSize[0], half}}
	for i := 0; i < len(cells); i++ {
		first, w := cells[i], m.wallAt(cells[i])
		for w.kind != slope && i+1 < len(cells) && cells[i+1] == (cell{cells[i][0] + 1, first[1]}) && m.wallAt(cells[i+1]) == w {
			i++
		}
		topLeft, topRight, bottom := 0.0, 0.0, 1.0
		switch w.kind {
		case open:
			continue
		case oneWay:
			bottom = 0.25
		case slope:
			topLeft, topRight = 1-w.left, 1-w.right
		case solid:
		}
		for _, corner := range boxFaces {
			indices = append(indices, len(points)+corner)
		}
		for _, end := range ends {
			for _, p := range [4]dmath.Vec2{l.pointIn(first, 0, topLeft), l.pointIn(cells[i], 1, topRight), l.pointIn(cells[i], 1, bottom), l.pointIn(first, 0, bottom)} {
				points = append(points, l.toWorld(p, end))
			}
		}
	}
	return points, indices, nil
}
