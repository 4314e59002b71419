package tilemap

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A level is what the simulation takes from a map. Once loaded, it never changes.
type level struct {
	settings
	source *tiled.Map
	rules  wallRules

	corner, cellSize dmath.Vec2 // the top left of cell 0, 0 in the world's plane; width and height
	shift            [2]float64 // in pixels, the part of the layers' offsets that is less than a tile
	shiftedBy        *tiled.Layer
	bounds           bounds

	fixed, walls grid   // indices of wallTable: from the layers that cannot change; from all
	wallTable    []wall // starts with the open one
	wallIndex    map[wall]uint32
	layers       []*liveLayer
	palette      palette
	properties   value.Value
	lostShapes   map[string]bool // the tiles that are walls, but not of their collision shapes

	spawned        map[*tiled.Object]bool // those that became entities
	tileObjects    map[string]*object     // of those, by id
	topEntityLayer *tiled.Layer           // which sprites are drawn just above

	digests struct{ walls, layers, objects string }
}

// A liveLayer is one that a game may read and change.
type liveLayer struct {
	name   string // as the scene gives it
	source *tiled.Layer
	gids   grid
	layerRule
}

func newLevel(m *tiled.Map, s settings) (l *level, err error) {
	width := s.number("tileSize", 1)
	l = &level{
		settings: s, source: m, cellSize: dmath.Vec2{width, float64(width * float64(float64(m.TileHeight)/float64(m.TileWidth)))},
		bounds: bounds{end: cell{m.Width, m.Height}},
		fixed:  grid{}, walls: grid{}, wallTable: []wall{{}}, wallIndex: map[wall]uint32{{}: 0},
		palette: palette{map[string]*tiled.Tileset{}, map[string]tiled.Tile{}}, lostShapes: map[string]bool{},
	}
	if l.rules, err = newWallRules(m, s); err != nil {
		return nil, err
	}
	live, err := l.chooseLayers()
	if err != nil {
		return nil, err
	}
	for _, layer := range m.Layers {
		if err := l.take(layer, live[layer]); err != nil {
			return nil, fmt.Errorf("layer %q: %w", layer.Path(), err)
		}
	}
	if err := l.chooseTilesets(); err != nil {
		return nil, err
	}
	tiles, err := l.palette.finish(&l.rules)
	if err != nil {
		return nil, err
	}
	l.corner = l.toPlane(l.shift)
	l.digests.walls = digestOf(l.fixed, func(n uint32) string { return l.wallTable[n].json().String() })
	facts := []value.Value{tiles}
	for _, layer := range l.layers {
		facts = append(facts, layer.wall.json(), value.String(digestOf(layer.gids, func(gid uint32) string { return savedName(m.Tile(gid)) })))
		if layer.scenery {
			facts = append(facts, value.String("scenery"))
		}
	}
	l.digests.layers = value.Digest(value.Array(facts...))
	return l, nil
}

func (w wall) json() value.Value { return value.Numbers(float64(w.kind), w.left, w.right) }

func (l *level) chooseLayers() (map[*tiled.Layer]*liveLayer, error) {
	live := map[*tiled.Layer]*liveLayer{}
	for _, name := range l.Get("layers").Elements() {
		found, err := findLayers(l.source, name.Text())
		switch {
		case err != nil:
			return nil, fmt.Errorf("tilemap.layers: %w", err)
		case len(found) > 1:
			return nil, fmt.Errorf("tilemap.layers: %s means %d layers; expected one, by a name of its own or a path such as %q", name, len(found), found[0].Path())
		case found[0].Kind != tiled.TileLayer:
			return nil, fmt.Errorf("tilemap.layers: %s is not a tile layer", name)
		case live[found[0]] != nil:
			return nil, fmt.Errorf("tilemap.layers: the layer %s is listed twice", name)
		}
		live[found[0]] = &liveLayer{name: name.Text(), source: found[0], gids: grid{}}
		l.layers = append(l.layers, live[found[0]])
	}
	return live, nil
}

func (l *level) chooseTilesets() error {
	var names []string
	for _, set := range l.source.Tilesets {
		names = append(names, set.Name)
	}
	for _, name := range l.Get("tilesets").Elements() {
		i := slices.Index(names, name.Text())
		if i < 0 {
			return fmt.Errorf("tilemap.tilesets: the map has no tileset %s%s", name, kernel.Suggest(name.Text(), names))
		}
		if err := l.palette.add(l.source.Tilesets[i].Tileset); err != nil {
			return err
		}
	}
	return nil
}

// take adds a layer's walls and, unless live is nil, its tiles.
func (l *level) take(layer *tiled.Layer, live *liveLayer) error {
	ofLayer, err := l.rules.ofLayer(layer)
	if err != nil {
		return err
	}
	rule := layerRule{ofLayer, l.rules.isScenery(layer)}
	offset, misaligned := l.cellOffset(layer)
	if live != nil {
		if misaligned != nil {
			return misaligned
		}
		live.layerRule = rule
		l.alignTo(layer)
	}
	walls := map[uint32]wall{}
	for c, gid := range layer.Cells() {
		w, met := walls[gid]
		if !met {
			t := l.source.Tile(gid)
			if w, err = l.rules.ofTile(t, rule); err == nil && live != nil {
				err = l.palette.add(t.Set)
			}
			if err != nil {
				return err
			}
			walls[gid] = w
			if l.rules.losesShape(t, w) {
				l.lostShapes[nameOf(t)] = true
			}
		}
		if w.kind == open && live == nil {
			continue
		} else if misaligned != nil {
			return misaligned
		}
		c = cell{c[0] + offset[0], c[1] + offset[1]}
		l.alignTo(layer)
		l.bounds.grow(c)
		l.addWall(l.walls, c, w)
		if live != nil {
			live.gids.set(c, gid)
		} else {
			l.addWall(l.fixed, c, w)
		}
	}
	return nil
}

// splitOffset returns a layer's offset as whole cells and the pixels left over.
func (l *level) splitOffset(layer *tiled.Layer) (cells, rest [2]float64) {
	for i, size := range [2]float64{float64(l.source.TileWidth), float64(l.source.TileHeight)} {
		cells[i] = dmath.Round(float64(layer.Offset[i] / size))
		rest[i] = layer.Offset[i] - float64(cells[i]*size)
	}
	return cells, rest
}

// cellOffset fails for a layer whose cells do not line up with those taken so far.
func (l *level) cellOffset(layer *tiled.Layer) (cell, error) {
	cells, rest := l.splitOffset(layer)
	if max(dmath.Abs(cells[0]), dmath.Abs(cells[1])) > tiled.MaxCoordinate {
		return cell{}, fmt.Errorf("its offset is more than the limit of %d tiles", tiled.MaxCoordinate)
	}
	if l.shiftedBy != nil && rest != l.shift {
		return cell{}, fmt.Errorf("its offset %v puts its cells out of line with those of layer %q; layers that have walls, or are in tilemap.layers, must be whole tiles apart",
			layer.Offset, l.shiftedBy.Path())
	}
	return cell{coordinate(cells[0]), coordinate(cells[1])}, nil
}

func (l *level) alignTo(layer *tiled.Layer) {
	if l.shiftedBy == nil {
		_, l.shift = l.splitOffset(layer)
		l.shiftedBy = layer
	}
}

// coordinate returns the column or row at a distance in cells. What is far past any map stays so.
func coordinate(cells float64) int32 {
	return int32(dmath.ClampInt(dmath.Floor(cells), -1<<24, 1<<24))
}

func (l *level) addWall(g grid, c cell, w wall) {
	if w.kind == open {
		return
	}
	w = stronger(l.wallTable[g.at(c)], w)
	index, known := l.wallIndex[w]
	if !known {
		index = uint32(len(l.wallTable))
		l.wallTable, l.wallIndex[w] = append(l.wallTable, w), index
	}
	g.set(c, index)
}

// digestOf goes by what a grid's numbers mean, and not by the numbers.
func digestOf(g grid, meaning func(uint32) string) string {
	h, order := sha256.New(), map[uint32]uint32{}
	var record []byte
	for c, n := range g.all() {
		record = record[:0]
		if order[n] == 0 {
			order[n] = uint32(len(order) + 1)
			record = append(append(record, meaning(n)...), 0)
		}
		for _, word := range [3]uint32{uint32(c[0]), uint32(c[1]), order[n]} {
			record = binary.LittleEndian.AppendUint32(record, word)
		}
		h.Write(record)
	}
	return fmt.Sprintf("sha256:%x", h.Sum(nil))
}
