package navigation

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics"
)

const maxTiles = 1 << 24 // under one grid

// tilesVersion changes whenever the world's tiles do.
func (s *gridCache) tilesVersion() uint64 {
	if t := physics.TilesOf(s.world, physics.XZ); t != nil && t.Version != nil {
		return t.Version()
	}
	return 0
}

// layTiles makes a wall of each bare cell that a wall of the world's tiles overlaps.
func (s *gridCache) layTiles(g *Grid) error {
	t := physics.TilesOf(s.world, physics.XZ)
	if t == nil {
		return nil
	}
	clearance := g.Clearance.Or(0)
	var first, end [2]int
	for i, count := range [2]int{t.Columns, t.Rows} {
		from := s.origin[i] - t.Origin[i]
		first[i] = dmath.ClampInt(float64((from-clearance)/t.CellSize[i]), 0, count)
		end[i] = dmath.ClampInt(float64((from+clearance+float64(float64(g.Size[i])*s.side))/t.CellSize[i])+1, 0, count)
	}
	if int64(end[0]-first[0])*int64(end[1]-first[1]) > maxTiles {
		return fmt.Errorf("it covers more than the limit of %d tiles", maxTiles)
	}
	// Slightly small, so that rounding never carries a wall into the cell that it only touches.
	half := t.CellSize.Scale(0.5 - 1e-6)
	for row := first[1]; row < end[1]; row++ {
		for column := first[0]; column < end[0]; column++ {
			if t.Cell(column, row).IsWall() {
				centre := t.Origin.Add(dmath.Vec2{float64(column) + 0.5, float64(row) + 0.5}.Mul(t.CellSize))
				s.paint(s.bare, footprint{centre: centre, half: half, radius: clearance})
			}
		}
	}
	return nil
}
