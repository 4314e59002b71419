package navigation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
)

var errNoPlugin = errors.New("this needs navigation.Plugin")

// A gridCache keeps a cost grid true to a world. It compares what the cost grid was made
// from with what is there now, so it needs no word of rollbacks or loads.
type gridCache struct {
	costGrid
	fields  fieldCache
	search  search
	charges gridCharges

	world     *kernel.World
	grids     *kernel.Rows1[Grid]
	obstacles *kernel.Rows2[kernel.Transform, Obstacle]
	colliders *kernel.Rows2[kernel.Transform, physics.Collider] // nil without physics.Plugin

	grid              Grid   // what bare was made from
	tiles             uint64 // and the version of the world's tiles
	bare, painted     []uint8
	footprints, fresh []footprint
	listed            int // the obstacles and colliders that fresh was chosen from
}

// A footprint is a box with rounded corners that raises the cost of cells.
type footprint struct {
	centre, half dmath.Vec2
	radius       float64
	cost         uint8 // 0 for a wall
}

func newGridCache(w *kernel.World) *gridCache {
	s := &gridCache{
		world: w, grids: kernel.Query1(w, Grids.Read()),
		obstacles: kernel.Query2(w, kernel.Transforms.Read(), Obstacles.Read()),
	}
	if slices.ContainsFunc(w.Plugins(), func(p kernel.Plugin) bool { return slices.Contains(p.Components, kernel.Component(physics.Colliders)) }) {
		s.colliders = kernel.Query2(w, kernel.Transforms.Read(), physics.Colliders.Read())
	}
	return s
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
	var owner kernel.ID
	var grid *Grid
	for row := range s.grids.All() {
		if grid != nil {
			return false, fmt.Errorf("entities %q and %q both have a navGrid; expected one", s.world.Name(owner), s.world.Name(row.ID))
		}
		owner, grid = row.ID, row.A
	}
	if grid == nil {
		return false, nil
	}
	if s.bare == nil || !sameGround(grid, &s.grid) || s.tiles != s.tilesVersion() {
		if err := s.layGround(grid); err != nil {
			return false, fmt.Errorf("entity %q: navGrid: %w", s.world.Name(owner), err)
		}
	}
	s.listFootprints(grid)
	if len(s.costs) > 0 && slices.Equal(s.footprints, s.fresh) {
		return true, nil
	}
	s.footprints, s.fresh = s.fresh, s.footprints
	s.painted = append(s.painted[:0], s.bare...)
	s.charges.footprints, s.charges.covered = digestOfFootprints(s.footprints), 0
	for _, b := range s.footprints {
		s.paint(s.painted, b)
	}
	if !slices.Equal(s.painted, s.costs) {
		s.adopt(s.painted)
		s.fields.forget(len(s.costs))
	}
	return true, nil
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
	if err := s.layTiles(g); err != nil {
		s.bare = nil
		return err
	}
	s.tiles = s.tilesVersion()
	s.charges.ground = digestOfGround(g, s.bare, s.side)
	return nil
}

func (s *gridCache) listFootprints(g *Grid) {
	s.fresh = s.fresh[:0]
	clearance, mask := g.Clearance.Or(0), g.Colliders.Or(0)
	for row := range s.obstacles.All() {
		o := row.B
		s.fresh = append(s.fresh, footprint{ground(row.A), o.HalfExtents.Or(dmath.Vec2{}), o.Radius.Or(0) + clearance, min(o.Cost.Or(0), maxCost)})
	}
	s.listed = len(s.fresh)
	if mask == 0 || s.colliders == nil {
		return
	}
	for row := range s.colliders.All() {
		s.listed++
		c, b := row.B, footprint{centre: ground(row.A), radius: clearance}
		if !c.IsStatic.Or(false) || dmath.Uint32(c.Layer)&mask == 0 {
			continue
		}
		if c.Shape == physics.Circle {
			b.radius += c.Radius.Or(defaultRadius)
		} else {
			b.half = c.HalfExtents.Or(dmath.Vec2{defaultRadius, defaultRadius})
		}
		s.fresh = append(s.fresh, b)
	}
}

// paint marks the cells that a footprint overlaps. To touch one is not enough.
func (s *gridCache) paint(costs []uint8, b footprint) {
	reach, halfCell := b.half.Add(dmath.Vec2{b.radius, b.radius}), float64(s.side/2)
	left, near := s.locate(b.centre.Sub(reach))
	right, far := s.locate(b.centre.Add(reach))
	s.charges.covered += int64(max(far-near+1, 0)) * int64(max(right-left+1, 0))
	for row := near; row <= far; row++ {
		for cell := row*s.width + left; cell <= row*s.width+right; cell++ {
			apart := s.centre(cell).Sub(b.centre)
			gapX, gapZ := dmath.Abs(apart[0])-b.half[0]-halfCell, dmath.Abs(apart[1])-b.half[1]-halfCell
			overlaps := max(gapX, gapZ) < 0 || dmath.Vec2{max(gapX, 0), max(gapZ, 0)}.Norm() < b.radius
			if cost := &costs[cell]; overlaps && *cost != 0 && (b.cost == 0 || b.cost > *cost) {
				*cost = b.cost
			}
		}
	}
}
