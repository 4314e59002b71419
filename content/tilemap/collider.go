package tilemap

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

// provideCollider gives the walls to physics and navigation, whose rows count along the world's axis.
func (m *Map) provideCollider(own kernel.ID) {
	l := m.level
	address := func(column, row int) cell {
		if l.side {
			return cell{l.bounds.least[0] + int32(column), l.bounds.end[1] - 1 - int32(row)}
		}
		return cell{l.bounds.least[0] + int32(column), l.bounds.least[1] + int32(row)}
	}
	kinds := [...]physics.CellKind{open: physics.EmptyCell, oneWay: physics.OneWayCell, slope: physics.SlopeCell, solid: physics.SolidCell}
	cellOf := func(w wall) physics.Cell { return physics.Cell{Kind: kinds[w.kind], Left: w.left, Right: w.right} }
	t := &physics.Tiles{
		Entity: own, Origin: l.leastCorner(), CellSize: l.cellSize, Columns: int(l.bounds.size()[0]), Rows: int(l.bounds.size()[1]),
		Cell:    func(column, row int) physics.Cell { return cellOf(m.wallAt(address(column, row))) },
		Version: func() uint64 { return m.revision },
		Changes: func(version uint64) (changes []physics.CellChange, complete bool) {
			if m.revision-version > uint64(len(m.recent)) {
				return nil, false
			}
			for _, c := range m.recent[len(m.recent)-int(m.revision-version):] {
				column, row := c.at[0]-l.bounds.least[0], c.at[1]-l.bounds.least[1]
				if l.side {
					row = l.bounds.end[1] - 1 - c.at[1]
				}
				changes = append(changes, physics.CellChange{Column: int(column), Row: int(row), Old: cellOf(c.old), New: cellOf(c.now)})
			}
			return changes, true
		},
		Address: func(column, row int) (x, y int) {
			c := address(column, row)
			return int(c[0]), int(c[1])
		},
	}
	if t.Layer, t.Mask = l.collisionBits(); l.side {
		t.Plane = physics.XY
	}
	kernel.Provide(m.world, t)
}
