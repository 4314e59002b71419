package stage

import (
	"cmp"
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Surface is how a prop with a texture is painted: unlit, and blended over what was drawn before.
type Surface struct {
	Texture art.Texture
	Opacity float64
	Layer   int     // of tiles; sprites have 0
	Order   float64 // among sprites
}

// Textured reports whether the prop is tiles or a sprite.
func (s *Surface) Textured() bool { return s.Texture.File != nil }

// PaintOrder compares textured props, for a stable sort. Among sprites of one order, the farther
// from the eye goes first, and then the higher on the screen. The page's pictures.js does the same.
func PaintOrder(a, b *Prop, up, forward dmath.Vec3) int {
	if a.Layer != 0 || b.Layer != 0 {
		return cmp.Compare(a.Layer, b.Layer)
	}
	return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(b.Pos.Dot(forward), a.Pos.Dot(forward)), cmp.Compare(b.Pos.Dot(up), a.Pos.Dot(up)))
}

// pictures is the art that a stage draws with.
type pictures struct {
	given   *art.Library // replaces the world's
	library *art.Library
	level   art.Level
	patches func(*kernel.World) []*art.Patch
}

// WithArt has the stage draw with a library, unless that is nil, in place of each world's own.
func (s *Stage) WithArt(library *art.Library) *Stage {
	s.given = library
	return s
}

// appendTiles starts a look at a world.
func (s *Stage) appendTiles(parts []part, w *kernel.World) []part {
	if s.library = s.given; s.library == nil {
		s.library = art.Of(w)
	}
	if s.library.Level == nil {
		return parts
	}
	if s.level != s.library.Level {
		s.level, s.patches = s.library.Level, s.library.Level.Patches()
	}
	for _, p := range s.patches(w) {
		parts = append(parts, part{Prop: Prop{
			Shape: drawing.Triangles, Size: one, Rot: dmath.Identity(), Color: p.Tint,
			Mesh:    s.meshes.kept(p, func() *Mesh { return quadMesh(p.Quads...) }),
			Surface: Surface{Texture: p.Texture, Opacity: p.Opacity, Layer: p.Layer},
		}})
	}
	return parts
}

func quadMesh(quads ...art.Quad) *Mesh {
	var positions []dmath.Vec3
	var uvs []dmath.Vec2
	var indices []int
	for _, q := range quads {
		if n := len(positions); near(q.Corners[0]) && near(q.Corners[2]) {
			positions, uvs = append(positions, q.Corners[:]...), append(uvs, q.UVs[:]...)
			indices = append(indices, n, n+2, n+1, n, n+3, n+2)
		}
	}
	if positions == nil {
		return nil
	}
	return newMesh(positions, indices, nil, uvs)
}

// namedSprite returns the sprite of a renderable, or of one of its parts.
func (s *Stage) namedSprite(w *kernel.World, look value.Value) (part, bool) {
	sprite := s.library.Sprites[look.Get("sprite").Text()]
	if sprite == nil {
		return part{}, false
	}
	frame, fixed := look.Get("frame").Int()
	if !fixed {
		frame = sprite.FrameAt(w)
	}
	return s.sprite(sprite.Frame(frame), sprite.Side, look), true
}

// ownSprite returns an entity's sprite or else, unless its renderable has a form, its tile.
func (s *Stage) ownSprite(w *kernel.World, id kernel.ID, look value.Value) (part, bool) {
	if p, ok := s.namedSprite(w, look); ok || s.library.Level == nil || hasShape(look) || look.Get("parts").Len() > 0 {
		return p, ok
	}
	picture, ok := s.library.Level.Object(w, id)
	if !ok {
		return part{}, false
	}
	return s.sprite(picture, s.library.Side, look), true
}

func (s *Stage) sprite(p art.Picture, side bool, look value.Value) part {
	p.FlipX, p.FlipY = p.FlipX != look.Get("flipX").Bool(), p.FlipY != look.Get("flipY").Bool()
	lie, offset := dmath.Identity(), dmath.Vec3{p.Offset[0], p.Offset[1], 0}
	if !side {
		lie, offset = dmath.Quat{-math.Sqrt2 / 2, 0, 0, math.Sqrt2 / 2}, dmath.Vec3{p.Offset[0], 0, -p.Offset[1]}
	}
	own, size := primitive(look), look.Get("size")
	tall := size.At(1)
	if !side && size.Len() == 3 { // a box's size, of which the picture takes the ground plan
		tall = size.At(2)
	}
	own.Shape, own.Size = drawing.Triangles, dmath.Vec3{number(size.At(0), p.Size[0]), number(tall, p.Size[1]), 1}
	own.Pos, own.Rot, own.Color, own.upright = own.Pos.Add(offset), own.Rot.Mul(lie), p.Tint, p.Upright
	own.Surface = Surface{Texture: p.Texture, Opacity: p.Opacity, Order: number(look.Get("order"), p.Order)}
	own.Mesh = s.meshes.kept(p.Region, func() *Mesh {
		return quadMesh(art.Quad{Corners: [4]dmath.Vec3{{-0.5, 0.5, 0}, {0.5, 0.5, 0}, {0.5, -0.5, 0}, {-0.5, -0.5, 0}}, UVs: p.UVs()})
	})
	return own
}
