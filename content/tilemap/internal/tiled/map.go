// Package tiled reads the maps, tilesets and templates that the Tiled editor saves.
//
// XML is first rewritten in the shape of Tiled's JSON (xml.go), so that one reader
// (read.go, tileset.go, layer.go, object.go) serves both and they cannot disagree.
// The model keeps what drawing needs as well as what a simulation does. Lengths are in
// pixels, y runs down, and paths are relative to the map.
package tiled

import (
	"fmt"
	"iter"
	"sort"

	"github.com/molen-sim/molen/value"
)

// A Map is an orthogonal map.
type Map struct {
	Width, Height         int32 // in tiles; they mean nothing if it is Infinite
	TileWidth, TileHeight int32
	Infinite              bool
	RenderOrder           string
	Background            string
	Properties            Properties
	Tilesets              []Numbered // by FirstGID
	Layers                []*Layer   // from the bottom up, with groups flattened
}

// A Numbered is a tileset with the global id that a map gives to its tile 0.
type Numbered struct {
	FirstGID uint32
	*Tileset
}

// A Tileset is one image cut into tiles or, with no Image, a collection of images.
type Tileset struct {
	Name                     string
	Image                    Image
	TileWidth, TileHeight    int32
	Margin, Spacing, Columns int32
	Count                    uint32
	Offset                   [2]float64 // of its tiles, when drawn
	Anchor                   [2]float64 // of its tile objects, in fractions of their size from the top left
	GridSize                 bool       // tile layers draw its tiles at the size of a cell
	KeepAspect               bool       // a resized tile keeps its proportions
	Tiles                    map[uint32]*TileInfo
}

// An Image is named, and never opened.
type Image struct {
	Path          string
	Width, Height int32
	Transparent   string // a colour, or ""
}

// A TileInfo is what a tileset says of one tile.
type TileInfo struct {
	Class      string
	Properties Properties
	Image      Image
	Rect       [4]int32 // x, y, width and height in Image
	Animation  []Frame
	Shapes     []Object // from the collision editor
}

// A Frame is one step of an animation.
type Frame struct{ Tile, Milliseconds uint32 }

// The flags of a global tile id. The diagonal flip applies first.
const (
	FlipX        = 1 << 31
	FlipY        = 1 << 30
	FlipDiagonal = 1 << 29
	Flips        = FlipX | FlipY | FlipDiagonal
	maxID        = 1<<28 - 1 // the bit above is for hexagonal maps, and may be left over
)

// A Tile is one use of a tileset's tile. The zero Tile is none.
type Tile struct {
	Set       *Tileset
	ID, Flips uint32
}

var plainTile TileInfo

// Info is never nil.
func (t Tile) Info() *TileInfo {
	if t.Set == nil || t.Set.Tiles[t.ID] == nil {
		return &plainTile
	}
	return t.Set.Tiles[t.ID]
}

// Has reports whether the tileset has a tile of this id.
func (s *Tileset) Has(id uint32) bool { return id < s.Count || s.Tiles[id] != nil }

// Tile returns the tile of a global id in one of the map's layers.
func (m *Map) Tile(gid uint32) Tile {
	t, _ := findTile(m.Tilesets, gid) // reading has checked it
	return t
}

func findTile(sets []Numbered, gid uint32) (Tile, error) {
	id := gid & maxID
	if id == 0 {
		return Tile{}, nil
	}
	i := sort.Search(len(sets), func(i int) bool { return sets[i].FirstGID > id }) - 1
	if i < 0 {
		return Tile{}, fmt.Errorf("tile id %d is out of range: no tileset starts at or below it", id)
	}
	set := sets[i]
	if !set.Has(id - set.FirstGID) {
		return Tile{}, fmt.Errorf("tile id %d is out of range: tileset %q, which starts at %d, has no tile %d", id, set.Name, set.FirstGID, id-set.FirstGID)
	}
	return Tile{set.Tileset, id - set.FirstGID, gid & Flips}, nil
}

// The kinds of layer.
const (
	TileLayer   = "tilelayer"
	ObjectLayer = "objectgroup"
	ImageLayer  = "imagelayer"
	groupLayer  = "group"
)

// A Layer has its groups' offset, opacity, visibility, parallax, tints and properties folded in.
type Layer struct {
	Kind, Name       string
	Group            *Layer // nil at the top
	Offset, Parallax [2]float64
	Opacity          float64
	Visible          bool
	Tints            []string
	Properties       Properties

	Chunks    []Chunk // a finite layer has one
	Objects   []Object
	DrawOrder string
	Image     Image
	Repeat    [2]bool
}

// Path returns the layer's name after those of its groups, as in "Level/Walls".
func (l *Layer) Path() string {
	if l.Group == nil {
		return l.Name
	}
	return l.Group.Path() + "/" + l.Name
}

// A Chunk is a rectangle of global tile ids, row by row.
type Chunk struct {
	X, Y, Width int32
	GIDs        []uint32
}

// Cells yields the column and row of each cell that has a tile, with its global id.
func (l *Layer) Cells() iter.Seq2[[2]int32, uint32] {
	return func(yield func([2]int32, uint32) bool) {
		for _, c := range l.Chunks {
			for i, gid := range c.GIDs {
				if gid&maxID != 0 && !yield([2]int32{c.X + int32(i)%c.Width, c.Y + int32(i)/c.Width}, gid) {
					return
				}
			}
		}
	}
}

// An Object has its template, and its tile's class and properties, folded in.
type Object struct {
	ID          int32
	Name, Class string
	Shape       string // rectangle, ellipse, capsule, point, polygon, polyline, text or tile
	Pos, Size   [2]float64
	Rotation    float64      // degrees clockwise, about Pos
	Points      [][2]float64 // from Pos
	Tile        Tile
	Text        value.Value
	Visible     bool
	Properties  Properties
}
