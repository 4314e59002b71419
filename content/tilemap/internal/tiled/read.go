package tiled

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// MaxCoordinate is the greatest distance of a cell from column 0 and row 0.
const MaxCoordinate = 1 << 20

const (
	maxCells     = 1 << 25 // in all layers
	maxObjects   = 100_000
	maxLayers    = 4096
	maxInherited = 64 << 20 // bytes of properties and points, from groups, templates and tiles
	maxDepth     = 128
	maxPixels    = 1e9
)

// A reader reads one map, and each file that it names once.
type reader struct {
	m         *Map
	tilesets  map[string]*Tileset
	templates map[string]*template
	zstd      *zstd.Decoder

	cells, inherited int64
	layers, objects  int
}

// A source is a file, with its folder as the map would name it.
type source struct {
	kernel.File
	dir string
}

// Read reads a map with its tilesets and templates. An error names every place but the map's own file.
func Read(file kernel.File) (*Map, error) {
	doc, err := parse(file.Text, "map")
	if err != nil {
		return nil, err
	}
	f, from := &fields{Value: doc}, source{file, "."}
	if orientation := textOr(doc.Get("orientation"), "orthogonal"); orientation != "orthogonal" {
		return nil, fmt.Errorf("the orientation %q is not supported; expected an orthogonal map", orientation)
	}
	m := &Map{
		TileWidth: int32(f.whole("tilewidth", 1, MaxCoordinate)), TileHeight: int32(f.whole("tileheight", 1, MaxCoordinate)),
		Infinite: f.flag("infinite", false), RenderOrder: f.text("renderorder"), Background: f.text("backgroundcolor"),
		Properties: f.properties(from.dir),
	}
	if !m.Infinite {
		m.Width, m.Height = int32(f.whole("width", 1, MaxCoordinate)), int32(f.whole("height", 1, MaxCoordinate))
	}
	tilesets, layers := f.list("tilesets"), f.list("layers")
	if f.err != nil {
		return nil, f.err
	}
	r := &reader{m: m, tilesets: map[string]*Tileset{}, templates: map[string]*template{}}
	if m.Tilesets, err = r.numbered(from, tilesets); err != nil {
		return nil, err
	}
	if err := r.readLayers(from, layers, nil); err != nil {
		return nil, err
	}
	m.numberObjects()
	return m, nil
}

// numberObjects gives IDs to the objects of an old map, as Tiled does on opening it.
func (m *Map) numberObjects() {
	var last int32
	for _, l := range m.Layers {
		for i := range l.Objects {
			last = max(last, l.Objects[i].ID)
		}
	}
	for _, l := range m.Layers {
		for i := range l.Objects {
			if o := &l.Objects[i]; o.ID == 0 {
				last++
				o.ID = last
			}
		}
	}
}

// parse reads XML or JSON, whatever the file is called, as Tiled does.
func parse(text, kind string) (doc value.Value, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		doc, err = fromXML(text)
	} else {
		doc, _, err = value.ParseDocument(text)
	}
	if err != nil {
		return doc, err
	}
	if found := textOr(doc.Get("type"), kind); found != kind {
		return doc, fmt.Errorf("found a %q; expected a Tiled %s", found, kind)
	}
	if doc.Kind() != value.KindObject {
		return doc, fmt.Errorf("found %s; expected a Tiled %s", doc.Brief(), kind)
	}
	return doc, nil
}

// external reads a tileset or a template, unless the cache has it.
func external[T any](cache map[string]*T, from source, relative, kind string, read func(source, value.Value) (*T, error)) (*T, error) {
	if isAbsolute(relative) {
		return nil, fmt.Errorf("%s %q: the path is absolute; expected one relative to this file", kind, relative)
	}
	name := path.Join(from.dir, relative)
	if cache[name] != nil {
		return cache[name], nil
	}
	file, err := from.Open(relative)
	if err != nil {
		return nil, within(err, "%s %q", kind, relative)
	}
	doc, err := parse(file.Text, kind)
	if err == nil {
		cache[name], err = read(source{file, path.Dir(name)}, doc)
	}
	return cache[name], within(err, "%s %q", kind, relative)
}

// inherit counts what a small file could otherwise have copied without end.
func (r *reader) inherit(bytes int64) error {
	if r.inherited += bytes; r.inherited > maxInherited {
		return errors.New("with those before it, this inherits more than the limit of 64 MiB from groups, templates and tiles")
	}
	return nil
}
