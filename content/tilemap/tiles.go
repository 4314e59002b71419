package tilemap

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Map is one world's tile map. Columns and rows are Tiled's: rows run down the map.
type Map struct {
	level *level
	world *kernel.World
	changes
	versions uint64       // how many there have been; a restore never lowers it
	revision uint64       // rises when the walls change
	recent   []wallChange // one for each of the latest revisions
	saved    struct {
		json    value.Value
		version uint64
	}
}

// Of returns the map of a world whose scene has a tilemap.
func Of(w *kernel.World) (*Map, error) {
	m, ok := kernel.Lookup[*Map](w)
	if !ok {
		return nil, errors.New("the scene has no tilemap")
	}
	return m, nil
}

// A Tile is what a cell of a layer holds.
type Tile struct {
	Name       string      `json:"name"`  // its tileset and its id there, as in "dungeon:12"
	Class      string      `json:"class"` // or ""
	Flip       string      `json:"flip"`  // some of the letters x, y and d, which is diagonally
	Properties value.Value `json:"properties"`
}

// An Info describes a whole map.
type Info struct {
	Column     int32       `json:"column"` // the first
	Row        int32       `json:"row"`
	Columns    int32       `json:"columns"`
	Rows       int32       `json:"rows"`
	CellSize   dmath.Vec2  `json:"cellSize"`
	Properties value.Value `json:"properties"`
}

// Info returns the map's extent and its custom properties.
func (m *Map) Info() Info {
	l := m.level
	size := l.bounds.size()
	return Info{l.bounds.least[0], l.bounds.least[1], size[0], size[1], l.cellSize, l.properties}
}

// CellAt returns the cell at a position, which may be outside the map.
func (m *Map) CellAt(pos dmath.Vec3) (column, row int32) {
	p := dmath.Vec2{pos[0], pos[2]}
	if m.level.side {
		p[1] = pos[1]
	}
	c := m.level.cellAt(p)
	return c[0], c[1]
}

// Center returns the position of a cell's middle.
func (m *Map) Center(column, row int32) dmath.Vec3 {
	return m.level.toWorld(m.level.pointIn(cell{column, row}, 0.5, 0.5), dmath.Vec3{})
}

// IsWall reports whether any layer makes a cell solid, one-way or a slope.
func (m *Map) IsWall(column, row int32) bool { return m.wallAt(cell{column, row}).kind != open }

// Get returns the tile in a cell of one of the scene's tilemap.layers, or nil.
func (m *Map) Get(layer string, column, row int32) (*Tile, error) {
	index, err := m.level.layerIndex(layer)
	if err != nil {
		return nil, err
	}
	t := m.tileAt(spot{index, cell{column, row}})
	if t.Set == nil {
		return nil, nil //nolint:nilnil // an empty cell is no error
	}
	return &Tile{nameOf(t), t.Info().Class, flipOf(t), t.Info().Properties.JSON(asNumber)}, nil
}

// Set puts a tile in a cell, at once. The tile is a [Tile].Name, a class, or "" to empty the cell.
func (m *Map) Set(layer string, column, row int32, tile, flip string) error {
	index, err := m.level.layerIndex(layer)
	if err != nil {
		return err
	}
	var t tiled.Tile
	if tile != "" {
		if t, err = m.level.palette.find(tile, flip); err != nil {
			return err
		}
	}
	at := spot{index, cell{column, row}}
	if err := m.level.checkInside(at.cell); err != nil {
		return err
	}
	if err := m.world.Charge(stepsPerSet + int64(len(m.level.layers))); err != nil {
		return err
	}
	m.put(at, t)
	return nil
}

const (
	stepsPerSet   = 16
	stepsPerBlock = 32 // of 256 cells that Find looks through
)

// Find returns the column and row of each tile that has a name or a class, row by row.
func (m *Map) Find(layer, tile string) ([][2]int32, error) {
	index, err := m.level.layerIndex(layer)
	if err != nil {
		return nil, err
	}
	wanted, err := m.level.palette.find(tile, "")
	if err != nil {
		return nil, err
	}
	gids, isClass := m.level.layers[index].gids, wanted.Info().Class == tile
	if err := m.world.Charge(int64(stepsPerBlock*len(gids) + len(m.tiles))); err != nil {
		return nil, err
	}
	matches := func(t tiled.Tile) bool {
		return t.Set == wanted.Set && t.ID == wanted.ID || isClass && t.Info().Class == tile
	}
	found := []cell{}
	var last uint32
	var match bool
	for c, gid := range gids.all() {
		if gid != last {
			last, match = gid, matches(m.level.source.Tile(gid))
		}
		if !match {
			continue
		}
		if _, changed := m.tiles[spot{index, c}]; !changed {
			found = append(found, c)
		}
	}
	for at, t := range m.tiles { //dmath:allow they are sorted below
		if at.layer == index && matches(t) {
			found = append(found, at.cell)
		}
	}
	slices.SortFunc(found, byRow)
	return found, nil
}

func (l *level) layerIndex(name string) (int, error) {
	if i := slices.IndexFunc(l.layers, func(layer *liveLayer) bool { return layer.name == name }); i >= 0 {
		return i, nil
	}
	var names []string
	for _, layer := range l.layers {
		names = append(names, layer.name)
	}
	return 0, fmt.Errorf("the scene's tilemap.layers does not list %q%s", name, kernel.Suggest(name, names))
}

func (l *level) checkInside(c cell) error {
	if b := l.bounds; !b.has(c) {
		return fmt.Errorf("column %d, row %d is outside the map, which has columns %d to %d and rows %d to %d", c[0], c[1], b.least[0], b.end[0]-1, b.least[1], b.end[1]-1)
	}
	return nil
}
