package tilemap

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/kernel"
)

// pictures is a level with its images.
type pictures struct {
	*level
	images map[string]*art.File // by path from the map
}

// readImages gives the scene the level's pictures, unless an image is missing.
func (l *level) readImages(s kernel.Scene) {
	loader, ok := s.(art.Loader)
	if !ok {
		return
	}
	paths := map[string]bool{}
	for _, set := range l.source.Tilesets {
		paths[set.Image.Path] = true
		for _, t := range set.Tiles { //dmath:allow it fills another map
			paths[t.Image.Path] = true
		}
	}
	for _, layer := range l.source.Layers {
		if layer.Visible {
			paths[layer.Image.Path] = true
		}
		for _, o := range layer.Objects { // a template may bring a tileset of its own
			if o.Tile.Set != nil {
				paths[o.Tile.Set.Image.Path], paths[o.Tile.Info().Image.Path] = true, true
			}
		}
	}
	delete(paths, "")
	p, library := &pictures{l, map[string]*art.File{}}, loader.Library()
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		f, err := loader.ReadArt(art.Image, path, "tilemap", "map")
		if err != nil {
			problem := fmt.Sprintf("the tilemap is drawn as plain blocks: %v", err)
			if library.Problems = append(library.Problems, problem); s.Validating() {
				s.Warn(problem)
			}
			continue
		}
		p.images[path] = f
	}
	if len(paths) > 0 && len(p.images) == len(paths) {
		library.Level = p
	}
}

func (p *pictures) ID() string { return p.id() }

func (p *pictures) texture(image tiled.Image) art.Texture {
	t := art.Texture{File: p.images[image.Path]}
	if c, ok := parseColor(image.Transparent); ok {
		t.Transparent = hex.EncodeToString(c[1:])
	}
	return t
}

// parseColor reads #aarrggbb or #rrggbb, with or without the sign.
func parseColor(s string) (argb [4]uint8, ok bool) {
	b, err := hex.DecodeString(strings.TrimPrefix(s, "#"))
	if err != nil || len(b) != 3 && len(b) != 4 {
		return argb, false
	}
	argb[0] = 255
	copy(argb[4-len(b):], b)
	return argb, true
}

// paintOf returns a layer's tint and opacity.
func paintOf(layer *tiled.Layer) (tint [3]uint8, opacity float64) {
	tint, opacity = [3]uint8{255, 255, 255}, dmath.Clamp(layer.Opacity, 0, 1)
	for _, text := range layer.Tints {
		if c, ok := parseColor(text); ok {
			opacity = float64(float64(opacity*float64(c[0])) / 255)
			for i := range tint {
				tint[i] = uint8(int(tint[i]) * int(c[i+1]) / 255)
			}
		}
	}
	return tint, opacity
}

// shownAt returns the id of the tile that shows in t's place at a time.
func shownAt(t tiled.Tile, milliseconds int64) uint32 {
	var length int64
	frames := t.Info().Animation
	for _, f := range frames {
		length += int64(f.Milliseconds)
	}
	milliseconds %= max(length, 1)
	for _, f := range frames {
		if milliseconds -= int64(f.Milliseconds); milliseconds < 0 {
			return f.Tile
		}
	}
	return t.ID
}

// region is false for a tile that is not within its image.
func (p *pictures) region(t tiled.Tile, milliseconds int64) (r art.Region, ok bool) {
	t.ID = shownAt(t, milliseconds)
	set, info := t.Set, t.Info()
	var x, y, w, h int64
	if r.Texture = p.texture(set.Image); r.File != nil {
		w, h = int64(set.TileWidth), int64(set.TileHeight)
		margin, spacing, id := int64(set.Margin), int64(set.Spacing), int64(t.ID)
		columns := max((int64(r.Width)-margin+spacing)/max(w+spacing, 1), 1) // as Tiled, which goes by the image
		x, y = margin+id%columns*(w+spacing), margin+id/columns*(h+spacing)
	} else if r.Texture = p.texture(info.Image); r.File != nil {
		x, y = int64(info.Rect[0]), int64(info.Rect[1])
		w, h = cmp.Or(int64(info.Rect[2]), int64(r.Width)), cmp.Or(int64(info.Rect[3]), int64(r.Height))
		if info.Rect == [4]int32{0, 0, info.Image.Width, info.Image.Height} { // the image may have been resized since
			w, h = int64(r.Width), int64(r.Height)
		}
	}
	if min(w, h) <= 0 || x+w > int64(r.Width) || y+h > int64(r.Height) {
		return r, false
	}
	r.X, r.Y, r.W, r.H = int(x), int(y), int(w), int(h)
	r.FlipX, r.FlipY, r.Diagonal = t.Flips&tiled.FlipX != 0, t.Flips&tiled.FlipY != 0, t.Flips&tiled.FlipDiagonal != 0
	return r, true
}

// objectBox returns the size of a tile object, in pixels.
func objectBox(o *tiled.Object, r art.Region) [2]float64 {
	return [2]float64{cmp.Or(o.Size[0], float64(r.W)), cmp.Or(o.Size[1], float64(r.H))}
}

// fitted returns the size at which a tile is drawn in a box, and how far its tileset moves it from the box's middle.
func fitted(set *tiled.Tileset, r art.Region, box [2]float64) (size, shift [2]float64) {
	own := [2]float64{float64(r.W), float64(r.H)}
	size = box
	if set.KeepAspect {
		scale := min(float64(box[0]/own[0]), float64(box[1]/own[1]))
		size = [2]float64{float64(own[0] * scale), float64(own[1] * scale)}
	}
	for i := range shift {
		shift[i] = float64(set.Offset[i] * float64(size[i]/own[i]))
	}
	return size, shift
}

func (p *pictures) Object(w *kernel.World, id kernel.ID) (art.Picture, bool) {
	if _, ok := Objects.Get(w, id); !ok {
		return art.Picture{}, false
	}
	o := p.tileObjects[w.Name(id)]
	if o == nil || !o.Visible || !o.layer.Visible {
		return art.Picture{}, false
	}
	r, ok := p.region(o.Tile, art.Milliseconds(w))
	if !ok {
		return art.Picture{}, false
	}
	size, shift := fitted(o.Tile.Set, r, objectBox(o.Object, r))
	picture := art.Picture{Region: r, Size: dmath.Vec2{p.length(size[0]), p.length(size[1])}, Offset: dmath.Vec2{p.length(shift[0]), -p.length(shift[1])}}
	picture.Tint, picture.Opacity = paintOf(o.layer)
	return picture, true
}

// noteEntities keeps what drawing needs to know of the objects that become entities.
func (l *level) noteEntities(objects []*object) {
	l.spawned, l.tileObjects = map[*tiled.Object]bool{}, map[string]*object{}
	layers := map[*tiled.Layer]bool{}
	for _, o := range objects {
		l.spawned[o.Object], layers[o.layer] = true, true
		if o.Tile.Set != nil {
			l.tileObjects[o.id] = o
		}
	}
	for _, layer := range l.source.Layers {
		if layers[layer] {
			l.topEntityLayer = layer
		}
	}
}
