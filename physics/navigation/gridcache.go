package navigation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

var errNoPlugin = errors.New("this needs navigation.Plugin")

// A gridCache keeps a cost grid true to a world. It counts the footprints on each cell, so
// an obstacle or a tile that changes costs only the cells under it.
type gridCache struct {
	costGrid
	footprints
	fields  fieldCache
	search  search
	charges gridCharges

	world *kernel.World
	grids *kernel.Rows1[Grid]

	owner    kernel.ID
	grid     Grid   // what bare was made from
	revision uint64 // of Grids, when grid was last found to be current
	tiles    uint64 // the version of the world's tiles that has been laid

	bare    []uint8              // the costs with no footprint; nil until the ground is laid
	covers  [maxCost + 1][]int32 // by cost, how many footprints are on each cell; empty if none has been
	touched []int32              // cells whose cost may be stale; not all of them if manyTouched
	painted []uint8
}

func newGridCache(w *kernel.World) *gridCache {
	return &gridCache{world: w, grids: kernel.Query1(w, Grids.Read()), footprints: newFootprints(w)}
}

// surveyed returns the world's grid cache, up to date.
func surveyed(w *kernel.World) (*gridCache, error) {
	s, ok := kernel.Lookup[*gridCache](w)
	if !ok {
		return nil, errNoPlugin
	}
	found, err := s.update()
	if err == nil && !found {
		err = errors.New("no entity has a navGrid; expected one")
	}
	if err != nil {
		return nil, err
	}
	return s, s.chargeUpdate()
}

// update reports whether there is a grid.
func (s *gridCache) update() (bool, error) {
	revision := Grids.Revision(s.world)
	grid, current := &s.grid, s.bare != nil && revision != 0 && revision == s.revision
	if !current {
		var err error
		if grid, err = s.findGrid(); grid == nil {
			return false, err
		}
	}
	if s.bare == nil || !current && !sameGround(grid, &s.grid) || !s.followTiles() {
		current = false
		if err := s.layGround(grid); err != nil {
			return false, fmt.Errorf("entity %q: navGrid: %w", s.world.Name(s.owner), err)
		}
	}
	s.revision, s.grid.Colliders = revision, grid.Colliders
	s.followFootprints(!current)
	if s.updateCosts() {
		s.fields.forget(len(s.costs))
	}
	return true, nil
}

// findGrid returns nil if there is none.
func (s *gridCache) findGrid() (grid *Grid, _ error) {
	s.revision = 0
	for row := range s.grids.All() {
		if grid != nil {
			return nil, fmt.Errorf("entities %q and %q both have a navGrid; expected one", s.world.Name(s.owner), s.world.Name(row.ID))
		}
		s.owner, grid = row.ID, row.A
	}
	return grid, nil
}

// manyTouched reports whether working out every cell is quicker than following those touched.
func (s *gridCache) manyTouched() bool { return len(s.touched) > fewChanges+len(s.bare)/64 }

// updateCosts reports whether any has changed.
func (s *gridCache) updateCosts() (changed bool) {
	if len(s.costs) == 0 || s.manyTouched() {
		s.painted = append(s.painted[:0], s.bare...)
		for cost, counts := range s.covers {
			for cell, count := range counts {
				s.painted[cell] = raised(s.painted[cell], uint8(cost), count)
			}
		}
		changed = !slices.Equal(s.painted, s.costs)
		if changed {
			s.adopt(s.painted)
		}
	} else {
		for _, cell := range s.touched {
			if cost := s.costOf(cell); cost != s.costs[cell] {
				s.setCost(cell, cost)
				changed = true
			}
		}
	}
	s.touched = s.touched[:0]
	return changed
}

func (s *gridCache) costOf(cell int32) uint8 {
	sum := s.bare[cell]
	for cost := range s.covers {
		if counts := s.covers[cost]; len(counts) > 0 {
			sum = raised(sum, uint8(cost), counts[cell])
		}
	}
	return sum
}

// raised returns the cost of a cell once so many footprints of one cost are on it.
func raised(cell, footprint uint8, count int32) uint8 {
	switch {
	case count == 0:
		return cell
	case cell == 0 || footprint == 0:
		return 0
	}
	return max(cell, footprint)
}

func sameGround(a, b *Grid) bool {
	return a.Size == b.Size && a.Origin == b.Origin && a.CellSize == b.CellSize && a.MaxSlope == b.MaxSlope && a.Clearance == b.Clearance &&
		a.Rows.Present() == b.Rows.Present() && slices.Equal(a.Rows.Or(nil), b.Rows.Or(nil))
}

// layGround works out the costs from the rows, the terrain and the tiles.
func (s *gridCache) layGround(g *Grid) error {
	if err := g.Validate(); err != nil { // a load, or Go, can write what a document cannot
		return err
	}
	terrain, _ := kernel.Lookup[*physics.Terrain](s.world)
	steepest, sloped := g.MaxSlope.Get()
	if sloped && terrain == nil {
		return errors.New("maxSlope needs a terrain, and the world has none")
	}
	rows, drawn := g.Rows.Get()
	if s.grid = *g; drawn {
		s.grid.Rows = kernel.Some(slices.Clone(rows))
	}
	s.resize(g)
	s.bare = zeroed(s.bare, int(s.width*s.height))
	for z := range g.Size[1] {
		for x := range g.Size[0] {
			cell, mark := (z+1)*s.width+x+1, byte('.')
			if drawn {
				mark = rows[z][x]
			}
			switch at := s.centre(cell); {
			case mark == '#' || sloped && terrain.SlopeAt(at[0], at[1]) > steepest:
			case mark == '.':
				s.bare[cell] = 1
			default:
				s.bare[cell] = mark - '0'
			}
		}
	}
	for cost := range s.covers {
		s.covers[cost] = s.covers[cost][:0]
	}
	clear(s.laid)
	s.charges.footprints, s.charges.covered = 0, 0
	if err := s.layTiles(); err != nil {
		s.bare = nil
		return err
	}
	s.charges.ground = digestOfGround(g, s.bare, s.side)
	return nil
}
