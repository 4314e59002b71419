package render

import (
	"image"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/stage"
)

// A skin is a solid's material, decoded. The zero one is none.
type skin struct {
	*art.Material
	image *image.NRGBA
}

func (r *Renderer) skinOf(p *stage.Prop) skin {
	if p.Material == nil {
		return skin{}
	}
	return skin{p.Material.Material, r.decoded(art.Texture{File: p.Material})}
}

// at returns what multiplies a fragment's colour, and whether the fragment is drawn at all.
func (s skin) at(f *fragment) (tint dmath.Vec3, kept bool) {
	uv, width, height := f.mix(f.corners[0].uv, f.corners[1].uv, f.corners[2].uv), s.image.Rect.Dx(), s.image.Rect.Dy()
	x, y := float64((uv[0]-dmath.Floor(uv[0]))*float64(width)), float64((uv[1]-dmath.Floor(uv[1]))*float64(height))
	if s.Nearest {
		x, y = dmath.Floor(x)+0.5, dmath.Floor(y)+0.5
	}
	// Counted from the middle of the pixel before the first, since the image repeats.
	column, row := dmath.ClampInt(x+0.5, 0, width), dmath.ClampInt(y+0.5, 0, height)
	across, down := x+0.5-float64(column), y+0.5-float64(row)
	left, right := 4*((column+width-1)%width), 4*(column%width)
	upper, lower := s.image.Pix[(row+height-1)%height*s.image.Stride:], s.image.Pix[row%height*s.image.Stride:]
	channel := func(k int) float64 {
		along := func(line []byte) float64 { return dmath.Lerp(float64(line[left+k]), float64(line[right+k]), across) }
		return float64(dmath.Lerp(along(upper), along(lower), down) / 255)
	}
	return dmath.Vec3{channel(0), channel(1), channel(2)}, channel(3) >= s.Cutoff
}

// hasHole reports whether the cut-off leaves a fragment out.
func (s skin) hasHole(f *fragment) bool {
	if s.image == nil || s.Cutoff == 0 {
		return false
	}
	_, kept := s.at(f)
	return !kept
}
