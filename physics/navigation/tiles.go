package navigation

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics"
)

const maxTiles = 1 << 24 // under one grid

// followTiles lays and lifts the walls of the tiles that have changed. It reports false if
// it cannot tell which those are.
func (s *gridCache) followTiles() bool {
	t := physics.TilesOf(s.world, physics.XZ)
	version := versionOf(t)
	if version == s.tiles {
		return true
	}
	if t == nil || t.Changes == nil {
		return false
	}
	changes, complete := t.Changes(s.tiles)
	if !complete {
		return false
	}
	first, end := s.tilesUnder(t)
	for _, c := range changes {
		switch {
		case c.Column < first[0] || c.Column >= end[0] || c.Row < first[1] || c.Row >= end[1] || c.Old.IsWall() == c.New.IsWall():
		case c.New.IsWall():
			s.paint(s.ofTile(t, c.Column, c.Row), 1)
		default:
			s.paint(s.ofTile(t, c.Column, c.Row), -1)
		}
	}
	s.tiles = version
	return true
}

func versionOf(t *physics.Tiles) uint64 {
	if t == nil || t.Version == nil {
		return 0
	}
	return t.Version()
}

// layTiles lays a footprint for each wall of the world's tiles.
func (s *gridCache) layTiles() error {
	t := physics.TilesOf(s.world, physics.XZ)
	s.tiles = versionOf(t)
	if t == nil {
		return nil
	}
	first, end := s.tilesUnder(t)
	if int64(end[0]-first[0])*int64(end[1]-first[1]) > maxTiles {
		return fmt.Errorf("it covers more than the limit of %d tiles", maxTiles)
	}
	for row := first[1]; row < end[1]; row++ {
		for column := first[0]; column < end[0]; column++ {
			if t.Cell(column, row).IsWall() {
				s.paint(s.ofTile(t, column, row), 1)
			}
		}
	}
	return nil
}

// tilesUnder returns the columns and rows of the tiles that can reach the grid.
func (s *gridCache) tilesUnder(t *physics.Tiles) (first, end [2]int) {
	clearance := s.grid.Clearance.Or(0)
	for i, count := range [2]int{t.Columns, t.Rows} {
		from := s.origin[i] - t.Origin[i]
		first[i] = dmath.ClampInt(float64((from-clearance)/t.CellSize[i]), 0, count)
		end[i] = dmath.ClampInt(float64((from+clearance+float64(float64(s.grid.Size[i])*s.side))/t.CellSize[i])+1, 0, count)
	}
	return first, end
}

func (s *gridCache) ofTile(t *physics.Tiles, column, row int) footprint {
	return footprint{
		centre: t.Origin.Add(dmath.Vec2{float64(column) + 0.5, float64(row) + 0.5}.Mul(t.CellSize)),
		// Slightly small, so that rounding never carries a wall into the cell that it only touches.
		half:   t.CellSize.Scale(0.5 - 1e-6),
		radius: s.grid.Clearance.Or(0),
	}
}
