package tilemap

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/kernel"
)

// A painter keeps a level's patches, and builds again only the chunks in which a tile has changed or moved on.
type painter struct {
	*pictures
	layers  []*paintedLayer
	live    map[int]*paintedLayer // by index in level.layers
	changed map[spot]tiled.Tile   // as last drawn
	sum     uint64
	now     int64 // in milliseconds
	patches []*art.Patch
}

type paintedLayer struct {
	*tiled.Layer
	number int  // see art.Patch.Layer
	live   int  // or -1
	offset cell // from the layer's own cells to the level's
	gids   grid
	shift  cell // from a cell to its chunk, in bits
	chunks map[cell]*chunk
	order  []cell // of chunks; nil when one has been added
}

type chunk struct {
	built    bool
	patches  []*art.Patch
	animated map[tiled.Tile]uint32 // what showed for each
}

func (p *pictures) Patches() func(*kernel.World) []*art.Patch {
	d := &painter{pictures: p, live: map[int]*paintedLayer{}, changed: map[spot]tiled.Tile{}}
	sprites := slices.Index(p.source.Layers, p.topEntityLayer)
	if sprites < 0 {
		sprites = len(p.source.Layers)
	}
	shift := cell{5, 5}
	if p.overlaps() {
		shift = cell{10, 0} // whole rows keep the order in which tiles cover each other
	}
	for i, layer := range p.source.Layers {
		if !layer.Visible {
			continue
		}
		l := &paintedLayer{Layer: layer, number: i - sprites, live: -1, gids: grid{}, shift: shift, chunks: map[cell]*chunk{}}
		if i <= sprites {
			l.number--
		}
		if l.live = slices.IndexFunc(p.layers, func(live *liveLayer) bool { return live.source == layer }); l.live >= 0 {
			l.offset, _ = p.cellOffset(layer) // newLevel has checked it
			d.live[l.live] = l
		}
		if layer.Kind != tiled.TileLayer {
			l.touch(cell{})
		}
		for c, gid := range layer.Cells() {
			l.gids.set(c, gid)
			l.touch(c)
		}
		d.layers = append(d.layers, l)
	}
	return d.update
}

// overlaps reports whether a tile may reach outside its cell.
func (p *pictures) overlaps() bool {
	return slices.ContainsFunc(p.source.Tilesets, func(s tiled.Numbered) bool {
		return s.Offset != [2]float64{} || s.TileWidth > p.source.TileWidth || s.TileHeight > p.source.TileHeight
	})
}

// touch has the chunk of a cell built again.
func (l *paintedLayer) touch(c cell) {
	key := cell{c[0] >> l.shift[0], c[1] >> l.shift[1]}
	if l.chunks[key] == nil {
		l.chunks[key], l.order = &chunk{}, nil
	}
	l.chunks[key].built = false
}

func (d *painter) update(w *kernel.World) []*art.Patch {
	if m, err := Of(w); err == nil && m.sum != d.sum {
		for _, tiles := range [...]map[spot]tiled.Tile{d.changed, m.tiles} {
			for at := range tiles { //dmath:allow it only marks chunks
				before, was := d.changed[at]
				now, is := m.tiles[at]
				if l := d.live[at.layer]; l != nil && (before != now || was != is) {
					l.touch(cell{at.cell[0] - l.offset[0], at.cell[1] - l.offset[1]})
				}
			}
		}
		d.changed, d.sum = maps.Clone(m.tiles), m.sum
	}
	d.now, d.patches = art.Milliseconds(w), d.patches[:0]
	for _, l := range d.layers {
		if l.order == nil {
			l.order = slices.SortedFunc(maps.Keys(l.chunks), func(a, b cell) int { return byRow(d.inOrder(a), d.inOrder(b)) })
		}
		for _, key := range l.order {
			c := l.chunks[key]
			for t, shown := range c.animated { //dmath:allow any one is enough
				c.built = c.built && shownAt(t, d.now) == shown
			}
			if !c.built {
				d.build(l, key, c)
			}
			d.patches = append(d.patches, c.patches...)
		}
	}
	return d.patches
}

// inOrder mirrors a cell on the axes along which the map is drawn backwards.
func (d *painter) inOrder(c cell) cell {
	if strings.HasPrefix(d.source.RenderOrder, "left") {
		c[0] = ^c[0]
	}
	if strings.HasSuffix(d.source.RenderOrder, "up") {
		c[1] = ^c[1]
	}
	return c
}

func (d *painter) build(l *paintedLayer, key cell, c *chunk) {
	*c = chunk{built: true}
	switch l.Kind {
	case tiled.TileLayer:
		last := cell{1<<l.shift[0] - 1, 1<<l.shift[1] - 1}
		for i := range int32(1) << (l.shift[0] + l.shift[1]) {
			within := d.inOrder(cell{i & last[0], i >> l.shift[0]})
			d.addCell(l, c, cell{key[0]<<l.shift[0] | within[0]&last[0], key[1]<<l.shift[1] | within[1]&last[1]})
		}
	case tiled.ObjectLayer:
		d.addDecoration(l, c)
	case tiled.ImageLayer:
		if t := d.texture(l.Image); t.File != nil {
			d.add(l, c, art.Region{Texture: t, W: t.Width, H: t.Height}, [2]float64{}, [2]float64{}, [2]float64{float64(t.Width), float64(t.Height)}, 0)
		}
	}
}

func (d *painter) addCell(l *paintedLayer, c *chunk, at cell) {
	t, changed := d.changed[spot{l.live, cell{at[0] + l.offset[0], at[1] + l.offset[1]}}]
	if !changed {
		t = d.source.Tile(l.gids.at(at))
	}
	r, ok := d.regionIn(c, t)
	if !ok {
		return
	}
	box := [2]float64{float64(r.W), float64(r.H)}
	if t.Set.GridSize {
		box = [2]float64{float64(d.source.TileWidth), float64(d.source.TileHeight)}
	}
	size, from := fitted(t.Set, r, box)
	if r.Diagonal {
		size[0], size[1], box[0], box[1] = size[1], size[0], box[1], box[0]
	}
	from[0] += float64((box[0] - size[0]) / 2)
	from[1] -= float64((box[1] + size[1]) / 2)
	bottomLeft := [2]float64{float64(int64(at[0]) * int64(d.source.TileWidth)), float64(int64(at[1]+1) * int64(d.source.TileHeight))}
	d.add(l, c, r, bottomLeft, from, size, 0)
}

// addDecoration adds the tile objects that did not become entities.
func (d *painter) addDecoration(l *paintedLayer, c *chunk) {
	var objects []*tiled.Object
	for i := range l.Objects {
		if o := &l.Objects[i]; o.Visible && !d.spawned[o] {
			objects = append(objects, o)
		}
	}
	if l.DrawOrder != "index" {
		slices.SortStableFunc(objects, func(a, b *tiled.Object) int { return cmp.Compare(a.Pos[1], b.Pos[1]) })
	}
	for _, o := range objects {
		if r, ok := d.regionIn(c, o.Tile); ok {
			box := objectBox(o, r)
			size, from := fitted(o.Tile.Set, r, box)
			for i := range from {
				from[i] += float64((box[i]-size[i])/2) - float64(box[i]*o.Tile.Set.Anchor[i])
			}
			d.add(l, c, r, o.Pos, from, size, o.Rotation)
		}
	}
}

// regionIn returns what a tile shows now, and notes in its chunk if that will change.
func (d *painter) regionIn(c *chunk, t tiled.Tile) (art.Region, bool) {
	if t.Set == nil {
		return art.Region{}, false
	}
	if len(t.Info().Animation) > 0 {
		if c.animated == nil {
			c.animated = map[tiled.Tile]uint32{}
		}
		c.animated[t] = shownAt(t, d.now)
	}
	return d.region(t, d.now)
}

// add appends a rectangle whose top left is at from, measured from the pivot that it turns about.
func (d *painter) add(l *paintedLayer, c *chunk, r art.Region, pivot, from, size [2]float64, degrees float64) {
	q := art.Quad{UVs: r.UVs()}
	sin, cos := sinCos(degrees)
	for i, corner := range [4][2]float64{{0, 0}, {size[0], 0}, size, {0, size[1]}} {
		x, y := from[0]+corner[0], from[1]+corner[1]
		q.Corners[i] = d.toWorld(d.toPlane([2]float64{
			pivot[0] + l.Offset[0] + (float64(x*cos) - float64(y*sin)),
			pivot[1] + l.Offset[1] + (float64(x*sin) + float64(y*cos)),
		}), dmath.Vec3{})
	}
	at := len(c.patches) - 1
	if l.Kind == tiled.TileLayer && l.shift[1] > 0 { // no tile covers another, so any patch will do
		at = slices.IndexFunc(c.patches, func(p *art.Patch) bool { return p.Texture == r.Texture })
	}
	if at < 0 || c.patches[at].Texture != r.Texture {
		patch := &art.Patch{Texture: r.Texture, Layer: l.number}
		patch.Tint, patch.Opacity = paintOf(l.Layer)
		at, c.patches = len(c.patches), append(c.patches, patch)
	}
	c.patches[at].Quads = append(c.patches[at].Quads, q)
}
