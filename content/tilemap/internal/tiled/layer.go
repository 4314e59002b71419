package tiled

import (
	"fmt"
	"slices"

	"github.com/molen-sim/molen/value"
)

func (r *reader) readLayers(from source, list value.Value, group *Layer) error {
	for _, v := range list.Elements() {
		if r.layers++; r.layers > maxLayers {
			return fmt.Errorf("it has more than the limit of %d layers", maxLayers)
		}
		f := &fields{Value: v}
		l := &Layer{
			Kind: f.text("type"), Name: f.text("name"), Group: group,
			Offset: f.pair("offsetx", "offsety", 0), Parallax: f.pair("parallaxx", "parallaxy", 1),
			Opacity: f.number("opacity", 1), Visible: f.flag("visible", true), Properties: f.properties(from.dir),
		}
		if tint := f.text("tintcolor"); tint != "" {
			l.Tints = []string{tint}
		}
		if group != nil {
			l.inherit(group)
			f.fail(r.inherit(group.Properties.size() + int64(len(group.Path()))))
		}
		children := f.list("layers")
		r.readContent(from, f, l)
		if f.err != nil {
			return within(f.err, "layer %q", l.Path())
		}
		if l.Kind != groupLayer {
			r.m.Layers = append(r.m.Layers, l)
		} else if err := r.readLayers(from, children, l); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layer) inherit(group *Layer) {
	for i := range 2 {
		l.Offset[i] += group.Offset[i]
		l.Parallax[i] = float64(l.Parallax[i] * group.Parallax[i])
	}
	l.Opacity, l.Visible = float64(l.Opacity*group.Opacity), l.Visible && group.Visible
	l.Tints, l.Properties = slices.Concat(group.Tints, l.Tints), l.Properties.over(group.Properties)
}

func (r *reader) readContent(from source, f *fields, l *Layer) {
	switch l.Kind {
	case TileLayer:
		chunks := f.list("chunks")
		if !r.m.Infinite && chunks.Len() == 0 {
			chunks = value.Array(f.Value)
		} else if data := f.Get("data"); chunks.Len() == 0 && hasTiles(data) {
			f.refuse("chunks", "the chunks of an infinite map")
		}
		encoding, compression := f.text("encoding"), f.text("compression")
		for _, v := range chunks.Elements() {
			if f.err == nil {
				var c Chunk
				c, f.err = r.readChunk(&fields{Value: v}, encoding, compression)
				l.Chunks = append(l.Chunks, c)
			}
		}
	case ObjectLayer:
		l.DrawOrder = textOr(f.Get("draworder"), "topdown")
		for _, v := range f.list("objects").Elements() {
			if f.err == nil {
				o, err := r.readObject(from, v)
				f.err, l.Objects = within(err, "%s", o.Place()), append(l.Objects, o)
			}
		}
	case ImageLayer:
		l.Image, l.Repeat = f.image(from.dir), [2]bool{f.flag("repeatx", false), f.flag("repeaty", false)}
	case groupLayer:
	default:
		f.refuse("type", "tilelayer, objectgroup, imagelayer or group")
	}
}

func (r *reader) readChunk(f *fields, encoding, compression string) (Chunk, error) {
	c := Chunk{X: int32(f.whole("x", -MaxCoordinate, MaxCoordinate)), Y: int32(f.whole("y", -MaxCoordinate, MaxCoordinate))}
	width, height := f.whole("width", 1, MaxCoordinate), f.whole("height", 1, MaxCoordinate)
	if f.err != nil {
		return c, f.err
	}
	c.Width = int32(width)
	if r.cells += (width + 15) &^ 15 * ((height + 15) &^ 15); r.cells > maxCells { // walls are kept in blocks of 16 by 16
		return c, fmt.Errorf("with its %d × %d cells, the layers have more than the limit of %d", width, height, maxCells)
	}
	var err error
	if c.GIDs, err = r.decode(f.Get("data"), encoding, compression, int(width*height)); err != nil {
		if r.m.Infinite {
			err = within(err, "chunk at column %d, row %d", c.X, c.Y)
		}
		return c, err
	}
	var checked uint32
	for i, gid := range c.GIDs {
		if gid == checked {
			continue
		}
		if _, err := findTile(r.m.Tilesets, gid); err != nil {
			return c, within(err, "column %d, row %d", c.X+int32(i)%c.Width, c.Y+int32(i)/c.Width)
		}
		checked = gid
	}
	return c, nil
}
