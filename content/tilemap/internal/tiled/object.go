package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/molen-sim/molen/value"
)

// A template is the object that instances start from.
type template struct {
	Object
	size int64 // of what an instance inherits
}

// Place names the object in a message.
func (o *Object) Place() string {
	if o.Name == "" {
		return fmt.Sprintf("object %d", o.ID)
	}
	return fmt.Sprintf("object %d (%q)", o.ID, o.Name)
}

func (r *reader) readObject(from source, v value.Value) (Object, error) {
	f := &fields{Value: v}
	id, o := f.count("id"), Object{Shape: "rectangle", Visible: true}
	if r.objects++; r.objects > maxObjects {
		return Object{ID: id}, fmt.Errorf("the map has more than the limit of %d objects", maxObjects)
	}
	if file := f.text("template"); file != "" {
		t, err := external(r.templates, from, file, "template", r.readTemplate)
		if err != nil {
			return Object{ID: id, Name: f.text("name")}, err
		}
		o = t.Object
		f.fail(r.inherit(t.size))
	}
	o.ID, o.Pos = id, f.pair("x", "y", 0)
	o.override(f, from.dir, r.m.Tilesets)
	if info := o.Tile.Info(); o.Tile.Set != nil {
		f.fail(r.inherit(info.Properties.size() + int64(len(info.Class))))
		o.Shape, o.Class, o.Properties = "tile", cmp.Or(o.Class, info.Class), o.Properties.over(info.Properties)
		o.Size[0] = cmp.Or(o.Size[0], float64(cmp.Or(info.Rect[2], o.Tile.Set.TileWidth)))
		o.Size[1] = cmp.Or(o.Size[1], float64(cmp.Or(info.Rect[3], o.Tile.Set.TileHeight)))
	}
	return o, f.err
}

func (r *reader) readTemplate(from source, doc value.Value) (_ *template, err error) {
	if doc.Get("object").Kind() != value.KindObject {
		return nil, errors.New("it has no object")
	}
	var sets []Numbered
	if set := doc.Get("tileset"); set.Defined() {
		if sets, err = r.numbered(from, value.Array(set)); err != nil {
			return nil, err
		}
	}
	f, t := &fields{Value: doc.Get("object")}, &template{Object: Object{Shape: "rectangle", Visible: true}}
	t.override(f, from.dir, sets)
	t.size = t.Properties.size() + int64(16*len(t.Points)+len(t.Name)+len(t.Class))
	return t, f.err
}

// override replaces what f gives. Its tile is one of sets, since a template numbers its own.
func (o *Object) override(f *fields, dir string, sets []Numbered) {
	o.Name, o.Class = cmp.Or(f.text("name"), o.Name), cmp.Or(f.class(), o.Class)
	o.Visible = f.flag("visible", o.Visible)
	o.Properties = f.properties(dir).over(o.Properties)
	if gid := uint32(f.whole("gid", 0, math.MaxUint32)); gid != 0 {
		var err error
		o.Tile, err = findTile(sets, gid)
		f.fail(err)
	}
	o.readShape(f)
}

func (o *Object) readShape(f *fields) {
	o.Size = [2]float64{f.number("width", o.Size[0]), f.number("height", o.Size[1])}
	o.Rotation = f.number("rotation", o.Rotation)
	for _, shape := range []string{"ellipse", "capsule", "point"} {
		if f.flag(shape, false) {
			o.Shape, o.Points = shape, nil
		}
	}
	if text := f.Get("text"); text.Defined() {
		o.Shape, o.Text = "text", text
	}
	for _, shape := range []string{"polygon", "polyline"} {
		if !f.Get(shape).Defined() {
			continue
		}
		o.Shape, o.Points = shape, nil
		for i, v := range f.list(shape).Elements() {
			point := &fields{Value: v}
			o.Points = append(o.Points, point.pair("x", "y", 0))
			f.fail(within(point.err, "point %d", i))
		}
	}
}
