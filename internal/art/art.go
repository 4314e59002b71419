// Package art holds a scene's images and sounds. They are only shown and played: no state, and no
// part of a game's identity. It checks files but decodes none, so that the wasm file needs no codec.
//
//   - art.go: the library, and what is drawn from it
//   - file.go: checking a file
//   - material.go: images that are baked from documents
//   - settings.go: the scene's "sprites" and "sounds"
package art

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Library is the art of one scene. Once loaded, it never changes.
type Library struct {
	Files    map[string]*File // by path in the scene's file system
	Sprites  map[string]*Sprite
	Sounds   []Sound
	Level    Level    // nil without a tile map, or if that lacks an image
	Side     bool     // pictures stand in the XY plane, and do not lie in XZ
	Problems []string // what cannot be shown, for tools that show things to warn of

	Materials     map[string]*File // by reference; nil for one that could not be loaded
	MaterialFiles []string         // the paths of their documents, unless those are in packs
	Terrain       value.Value      // the terrain's descriptor, for its layers

	unloaded unloadedMaterials
}

// NewLibrary returns an empty library to fill.
func NewLibrary() *Library {
	return &Library{Files: map[string]*File{}, Sprites: map[string]*Sprite{}, Materials: map[string]*File{}}
}

// Of returns the library of a world's scene, or an empty one.
func Of(w *kernel.World) *Library {
	if l, ok := kernel.Lookup[*Library](w); ok {
		return l
	}
	return &Library{}
}

// A Holder, embedded in a scene, carries its library and adds nothing to its public methods.
type Holder struct{ library *Library }

// Hold returns a holder of a library.
func Hold(l *Library) Holder { return Holder{l} }

func (h Holder) heldArt() *Library { return h.library }

// OfScene returns the library of what embeds a [Holder].
func OfScene(s interface{ heldArt() *Library }) *Library { return s.heldArt() }

// A Loader is a [kernel.Scene] that also reads art.
type Loader interface {
	Library() *Library
	// ReadArt returns the file that the setting at a place names or, unless relative is empty,
	// the one at that path from it.
	ReadArt(kind Kind, relative string, place ...string) (*File, error)
}

// A Catalog is a file system that describes its art, and need not hold it.
type Catalog interface {
	Art(path string) (*File, bool)
	Materials() []string // the references that Art has
}

// A Texture is an image to draw with. The zero one is none.
type Texture struct {
	*File
	Transparent string // a colour, as rrggbb, that is left out
}

// A Region is a rectangle of a texture, in pixels. The diagonal flip applies first.
type Region struct {
	Texture
	X, Y, W, H             int
	FlipX, FlipY, Diagonal bool
}

// UVs returns what shows at the top left, top right, bottom right and bottom left of a quad, in
// fractions of the image from its top left.
func (r Region) UVs() (uvs [4]dmath.Vec2) {
	const inset = 1.0 / 256 // of a pixel, so that rounding never reaches a neighbour
	for i, c := range [4][2]bool{{false, false}, {true, false}, {true, true}, {false, true}} {
		right, low := c[0] != r.FlipX, c[1] != r.FlipY
		if r.Diagonal {
			right, low = low, right
		}
		x, y := float64(r.X)+inset, float64(r.Y)+inset
		if right {
			x = float64(r.X+r.W) - inset
		}
		if low {
			y = float64(r.Y+r.H) - inset
		}
		uvs[i] = dmath.Vec2{float64(x / float64(r.Width)), float64(y / float64(r.Height))}
	}
	return uvs
}

// A Picture is a region as an entity shows it.
type Picture struct {
	Region
	Size, Offset dmath.Vec2 // in the world's units, to the right and up the picture
	Tint         [3]uint8
	Opacity      float64
	Order        float64
	Upright      bool // it ignores the entity's rotation and scale
}

// A Quad has its corners in the world, in the order of [Region.UVs].
type Quad struct {
	Corners [4]dmath.Vec3
	UVs     [4]dmath.Vec2
}

// A Patch is some tiles of one layer and one texture. It never changes.
type Patch struct {
	Texture Texture
	Quads   []Quad
	Tint    [3]uint8
	Opacity float64
	Layer   int // below 0 is under the sprites, and above 0 over them
}

// A Level is the pictures of a tile map.
type Level interface {
	// ID returns the map's entity, whose blocks the tiles replace.
	ID() string
	// Patches returns a function, for one goroutine, that lists a world's tiles in drawing
	// order. A patch that has not changed since the call before is the same pointer.
	Patches() func(w *kernel.World) []*Patch
	// Object returns the picture of an entity that was a tile object.
	Object(w *kernel.World, id kernel.ID) (Picture, bool)
}

// Milliseconds returns the time that animations go by.
func Milliseconds(w *kernel.World) int64 { return w.Tick() * 1000 / int64(w.TickRate()) }
