package tiled

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/value"
)

var anchors = map[string][2]float64{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
	"unspecified": {0, 1},
}

// numbered reads the tilesets of a map or a template.
func (r *reader) numbered(from source, list value.Value) (sets []Numbered, err error) {
	for _, v := range list.Elements() {
		f := &fields{Value: v}
		set, file := Numbered{FirstGID: uint32(f.whole("firstgid", 1, maxID))}, f.text("source")
		if file != "" {
			set.Tileset, err = external(r.tilesets, from, file, "tileset", readTileset)
		} else {
			set.Tileset, err = readTileset(from, v)
			err = within(err, "tileset %q", set.Name)
		}
		if err = cmp.Or(err, within(f.err, "tileset %q", cmp.Or(file, v.Get("name").Text()))); err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	slices.SortStableFunc(sets, func(a, b Numbered) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	return sets, nil
}

func readTileset(from source, v value.Value) (*Tileset, error) {
	f, offset := &fields{Value: v}, &fields{Value: v.Get("tileoffset")}
	s := &Tileset{
		Name: f.text("name"), Image: f.image(from.dir), TileWidth: f.count("tilewidth"), TileHeight: f.count("tileheight"),
		Margin: f.count("margin"), Spacing: f.count("spacing"), Columns: f.count("columns"),
		Offset: offset.pair("x", "y", 0), Tiles: map[uint32]*TileInfo{},
		GridSize: f.text("tilerendersize") == "grid", KeepAspect: f.text("fillmode") == "preserve-aspect-fit",
	}
	f.fail(within(offset.err, "tileoffset"))
	var known bool
	if s.Anchor, known = anchors[textOr(v.Get("objectalignment"), "unspecified")]; !known {
		f.refuse("objectalignment", `an alignment such as "bottomleft"`)
	}
	for _, tile := range f.list("tiles").Elements() {
		t := &fields{Value: tile}
		id := uint32(t.whole("id", 0, maxID))
		s.Tiles[id] = t.tileInfo(from.dir)
		f.fail(within(t.err, "tile %d", id))
	}
	if v.Get("image").Defined() { // a collection's count says nothing of its ids
		s.count(uint32(f.whole("tilecount", 0, maxID)))
	}
	return s, f.err
}

// count does not trust the stated number. Old files have none, and if the image is
// missing when Tiled saves, it counts only the tiles that it lists.
func (s *Tileset) count(stated uint32) {
	if min(s.Image.Width, s.Image.Height, s.TileWidth, s.TileHeight) == 0 {
		if s.Count = stated; int(stated) <= len(s.Tiles) {
			s.Count = maxID // only the image could tell
		}
		return
	}
	fit := func(length, tile int32) int64 {
		return max(0, (int64(length)-int64(s.Margin)+int64(s.Spacing))/(int64(tile)+int64(s.Spacing)))
	}
	columns := min(fit(s.Image.Width, s.TileWidth), maxID)
	s.Columns, s.Count = cmp.Or(s.Columns, int32(columns)), max(stated, uint32(min(columns*fit(s.Image.Height, s.TileHeight), maxID)))
}

func (f *fields) tileInfo(dir string) *TileInfo {
	t := &TileInfo{Class: f.class(), Properties: f.properties(dir), Image: f.image(dir)}
	t.Rect = [4]int32{f.count("x"), f.count("y"), cmp.Or(f.count("width"), t.Image.Width), cmp.Or(f.count("height"), t.Image.Height)}
	for _, v := range f.list("animation").Elements() {
		frame := &fields{Value: v}
		t.Animation = append(t.Animation, Frame{uint32(frame.count("tileid")), uint32(frame.count("duration"))})
		f.fail(within(frame.err, "animation"))
	}
	collision := &fields{Value: f.Get("objectgroup")}
	for _, v := range collision.list("objects").Elements() {
		shape := &fields{Value: v}
		o := Object{Shape: "rectangle", Pos: shape.pair("x", "y", 0)}
		o.readShape(shape)
		t.Shapes = append(t.Shapes, o)
		collision.fail(shape.err)
	}
	f.fail(within(collision.err, "collision shapes"))
	return t
}

func (f *fields) image(dir string) Image {
	return Image{fromMap(dir, f.text("image")), f.count("imagewidth"), f.count("imageheight"), f.text("transparentcolor")}
}
