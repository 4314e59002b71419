// Package animation makes a GIF of pictures, with integers alone, so that it is
// the same bytes on every platform.
package animation

import (
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
	"slices"
)

// The limits of an animation, whose frames are held at a byte a pixel until it is written.
const (
	MaxFrames = 2000
	MaxPixels = 128_000_000 // in all frames together
)

const (
	minDelay    = 2 // hundredths of a second; browsers play a shorter one slowly
	transparent = 0 // the index of a pixel that stays as it was
	maxColors   = 256
)

// An Animation is frames of one size, a fixed number of ticks apart.
type Animation struct {
	ticks, tickRate int64
	gif             gif.GIF
	last            *image.RGBA
}

// Check returns an error if that many frames of that size are too many.
func Check(frames int64, width, height int) error {
	if most := min(MaxFrames, MaxPixels/int64(width*height)); frames > most {
		return fmt.Errorf("that is %d frames, and a GIF of %dx%d has at most %d", frames, width, height, most)
	}
	return nil
}

// New returns an empty animation that plays in real time, if a GIF can.
func New(ticksApart int64, tickRate int) *Animation {
	return &Animation{ticks: ticksApart, tickRate: int64(tickRate)}
}

// Add appends a frame, of which only the changed pixels are kept. The caller must not change img after.
func (a *Animation) Add(img *image.RGBA) {
	var colors []uint32
	var changed []image.Point
	region := image.Rectangle{}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if c := img.RGBAAt(x, y); a.last == nil || c != a.last.RGBAAt(x, y) {
				colors, changed = append(colors, pack(c)), append(changed, image.Pt(x, y))
				region = region.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if region.Empty() {
		region = image.Rect(0, 0, 1, 1)
	}
	shades := tally(colors)
	frame := image.NewPaletted(region, choose(shades))
	for i, at := range changed {
		k, _ := slices.BinarySearchFunc(shades, colors[i], func(s shade, c uint32) int { return int(s.color) - int(c) })
		frame.SetColorIndex(at.X, at.Y, shades[k].index)
	}
	// Rounding the clock, and not each delay, keeps the speed true.
	clock := func(frames int) int64 { return int64(frames) * min(a.ticks, math.MaxInt32) * 100 / a.tickRate }
	n := len(a.gif.Image)
	a.gif.Delay = append(a.gif.Delay, int(min(max(clock(n+1)-clock(n), minDelay), math.MaxUint16)))
	a.gif.Image, a.gif.Disposal, a.last = append(a.gif.Image, frame), append(a.gif.Disposal, gif.DisposalNone), img
}

// Encode writes the frames as a GIF that loops.
func (a *Animation) Encode(out io.Writer) error { return gif.EncodeAll(out, &a.gif) }

// A shade is a colour of a frame, and the nearest in the palette so far.
type shade struct {
	color      uint32
	count, gap int64
	index      uint8
}

func pack(c color.RGBA) uint32 { return uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B) }

func unpack(c uint32) color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff} }

// tally returns the distinct colours in order.
func tally(colors []uint32) (shades []shade) {
	for _, c := range slices.Sorted(slices.Values(colors)) {
		if len(shades) == 0 || shades[len(shades)-1].color != c {
			shades = append(shades, shade{color: c, gap: math.MaxInt32})
		}
		shades[len(shades)-1].count++
	}
	return shades
}

// choose keeps taking the colour that is worst served, by its distance and its
// count. So broad flat colours stay exact, and do not flicker.
func choose(shades []shade) color.Palette {
	palette := color.Palette{transparent: color.RGBA{}}
	for len(palette) < maxColors {
		var worst shade
		for _, s := range shades {
			if s.count*s.gap > worst.count*worst.gap {
				worst = s
			}
		}
		if worst.gap == 0 {
			break
		}
		taken := unpack(worst.color)
		for i := range shades {
			c := unpack(shades[i].color)
			r, g, b := int64(c.R)-int64(taken.R), int64(c.G)-int64(taken.G), int64(c.B)-int64(taken.B)
			if gap := r*r + g*g + b*b; gap < shades[i].gap {
				shades[i].gap, shades[i].index = gap, uint8(len(palette))
			}
		}
		palette = append(palette, taken)
	}
	return palette
}
