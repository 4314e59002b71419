package render

import (
	"bytes"
	"encoding/hex"
	"image"
	"image/color"
	"image/png"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/stage"
)

// drawPictures blends tiles and sprites over the shaded samples. A solid hides them only if it is clearly nearer.
func (r *Renderer) drawPictures(props []stage.Prop) {
	var shown []*stage.Prop
	for i := range props {
		if p := &props[i]; p.Textured() && !r.view.misses(p) {
			shown = append(shown, p)
		}
	}
	slices.SortStableFunc(shown, func(a, b *stage.Prop) int { return stage.PaintOrder(a, b, r.view.Up, r.view.Forward) })
	for _, p := range shown {
		texture, opacity := r.decoded(p.Texture), int(level(float64(255*p.Opacity)))
		r.view.plot = func(f *fragment) {
			s := &r.samples[f.index]
			if float64(f.depth*clearlyNearer) > float64(s.depth) {
				return
			}
			texel := nearest(texture, f.mix(f.corners[0].uv, f.corners[1].uv, f.corners[2].uv))
			const whole = 255 * 255
			alpha := int(texel.A) * opacity
			for i, c := range [...]uint8{texel.R, texel.G, texel.B} {
				s.color[i] = uint8((int(c)*int(p.Color[i])/255*alpha + int(s.color[i])*(whole-alpha) + whole/2) / whole)
			}
		}
		r.view.draw(r.solid.shape(p))
	}
}

func nearest(texture *image.NRGBA, uv dmath.Vec3) color.NRGBA {
	along := func(x float64, texels int) int { return dmath.ClampInt(float64(x*float64(texels)), 0, texels-1) }
	return texture.NRGBAAt(along(uv[0], texture.Rect.Dx()), along(uv[1], texture.Rect.Dy()))
}

// decoded is magenta for an image whose chunks are whole, but whose pixels cannot be read.
func (r *Renderer) decoded(t art.Texture) *image.NRGBA {
	key := t.Key + t.Transparent
	if known := r.textures[key]; known != nil {
		return known
	}
	source, err := png.Decode(bytes.NewReader(t.Content()))
	if err != nil {
		source = image.NewUniform(color.NRGBA{0xff, 0, 0xff, 0xff})
	}
	transparent, _ := hex.DecodeString(t.Transparent)
	texture := image.NewNRGBA(image.Rect(0, 0, t.Width, t.Height))
	for y := range t.Height {
		for x := range t.Width {
			if c, _ := color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA); !bytes.Equal(transparent, []byte{c.R, c.G, c.B}) {
				texture.SetNRGBA(x, y, c)
			}
		}
	}
	r.textures[key] = texture
	return texture
}
