package tilemap

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A spot is a cell of one of a level's live layers.
type spot struct {
	layer int
	cell
}

// changes is how a world differs from its level. A cell that is changed back leaves it.
type changes struct {
	tiles   map[spot]tiled.Tile
	walls   map[cell]wall // follows from tiles
	sum     uint64        // of a digest of each of tiles, so their order does not count
	version uint64        // equal only for equal changes, within one world
}

// A wallChange is kept for a while, for caches of the walls.
type wallChange struct {
	at       cell
	old, now wall
}

const maxRecent = 4096

func noChanges() changes { return changes{tiles: map[spot]tiled.Tile{}, walls: map[cell]wall{}} }

func (c *changes) copyFrom(other *changes) {
	if c.version == other.version {
		return
	}
	clear(c.tiles)
	clear(c.walls)
	maps.Copy(c.tiles, other.tiles)
	maps.Copy(c.walls, other.walls)
	c.sum, c.version = other.sum, other.version
}

func (l *level) tileAt(at spot) tiled.Tile { return l.source.Tile(l.layers[at.layer].gids.at(at.cell)) }

func (m *Map) tileAt(at spot) tiled.Tile {
	if t, changed := m.tiles[at]; changed {
		return t
	}
	return m.level.tileAt(at)
}

func (m *Map) wallAt(c cell) wall {
	if w, changed := m.walls[c]; changed {
		return w
	}
	return m.level.wallTable[m.level.walls.at(c)]
}

func (m *Map) put(at spot, t tiled.Tile) {
	l := m.level
	if m.tileAt(at) == t {
		return
	}
	if old, changed := m.tiles[at]; changed {
		m.sum -= l.digestOfChange(at, old)
		delete(m.tiles, at)
	}
	if t != l.tileAt(at) {
		m.tiles[at] = t
		m.sum += l.digestOfChange(at, t)
	}
	m.versions++
	m.version = m.versions

	w := l.wallTable[l.fixed.at(at.cell)]
	for i, layer := range l.layers {
		own, _ := l.rules.ofTile(m.tileAt(spot{i, at.cell}), layer.layerRule) // the palette has checked it
		w = stronger(w, own)
	}
	if w == m.wallAt(at.cell) {
		return
	}
	m.revision++
	if len(m.recent) == maxRecent {
		m.recent = slices.Delete(m.recent, 0, maxRecent/2)
	}
	m.recent = append(m.recent, wallChange{at.cell, m.wallAt(at.cell), w})
	if m.walls[at.cell] = w; w == l.wallTable[l.walls.at(at.cell)] {
		delete(m.walls, at.cell)
	}
}

func (l *level) digestOfChange(at spot, t tiled.Tile) uint64 {
	return xxh3.HashString(l.layers[at.layer].name + "\x00" + keyOf(at.cell) + "\x00" + savedName(t))
}

func keyOf(c cell) string { return strconv.Itoa(int(c[0])) + "," + strconv.Itoa(int(c[1])) }

func (m *Map) provider() kernel.Provider {
	return kernel.Provider{
		Name: "tilemap", Save: m.save, Load: m.load,
		Checksum: func() uint64 { return m.sum },
		Copy: func(reuse any) any {
			c, ok := reuse.(*copied)
			if !ok || c.of != m {
				c = &copied{m, noChanges()}
			}
			c.copyFrom(&m.changes)
			return c
		},
		Restore: func(c any) { m.restore(&c.(*copied).changes) },
	}
}

// copied is the changes in a snapshot.
type copied struct {
	of *Map // whose versions they count in
	changes
}

func (m *Map) restore(c *changes) {
	if c.version != m.version && !maps.Equal(c.walls, m.walls) {
		m.revision, m.recent = m.revision+1, m.recent[:0]
	}
	m.copyFrom(c)
}

// save returns the changed cells by layer, as in {"Walls": {"3,4": "dungeon:12", "5,4": ""}}.
func (m *Map) save() value.Value {
	if m.saved.json.Defined() && m.saved.version == m.version {
		return m.saved.json
	}
	cells := make([][]value.Member, len(m.level.layers))
	for _, at := range slices.SortedFunc(maps.Keys(m.tiles), func(a, b spot) int { return cmp.Or(a.layer-b.layer, byRow(a.cell, b.cell)) }) {
		cells[at.layer] = append(cells[at.layer], value.M(keyOf(at.cell), value.String(savedName(m.tiles[at]))))
	}
	layers := make([]value.Member, len(cells))
	for i, layer := range m.level.layers {
		layers[i] = value.M(layer.name, value.Object(cells[i]...))
	}
	m.saved.json, m.saved.version = value.Object(layers...), m.version
	return m.saved.json
}

func (m *Map) load(saved value.Value) (commit func(), _ error) {
	if saved.Kind() != value.KindObject {
		return nil, value.Mismatch("an object of layers", saved)
	}
	loaded := &Map{level: m.level, changes: noChanges()}
	for name, cells := range saved.Members() {
		if cells.Kind() != value.KindObject {
			return nil, value.Within(value.Mismatch("an object of cells", cells), name)
		}
		for key, tile := range cells.Members() {
			if err := loaded.loadCell(name, key, tile); err != nil {
				return nil, value.Within(err, name, key)
			}
		}
	}
	return func() {
		m.versions++
		loaded.version = m.versions
		m.restore(&loaded.changes)
	}, nil
}

func (m *Map) loadCell(layer, key string, tile value.Value) error {
	index, err := m.level.layerIndex(layer)
	if err != nil {
		return err
	}
	x, y, _ := strings.Cut(key, ",")
	column, _ := strconv.ParseInt(x, 10, 32)
	row, _ := strconv.ParseInt(y, 10, 32)
	c := cell{int32(column), int32(row)}
	if keyOf(c) != key {
		return errors.New(`expected a column and a row as the key, such as "3,4"`)
	}
	if tile.Kind() != value.KindString {
		return value.Mismatch("the name of a tile", tile)
	}
	t, err := m.level.palette.findSaved(tile.Text())
	if err = cmp.Or(err, m.level.checkInside(c)); err == nil {
		m.put(spot{index, c}, t)
	}
	return err
}
