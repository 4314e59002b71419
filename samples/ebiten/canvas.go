package main

import (
	"bytes"
	"image/color"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gobold"
)

const stampSize = 400

// A canvas draws tinted shapes. Positions are centres, in pixels.
type canvas struct {
	screen                 *ebiten.Image
	square, disc, triangle *ebiten.Image
	font                   *text.GoTextFaceSource
}

func newCanvas() (*canvas, error) {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF))
	stamp := func() *ebiten.Image { return ebiten.NewImage(stampSize, stampSize) }
	c := &canvas{font: font, square: stamp(), disc: stamp(), triangle: stamp()}
	c.square.Fill(color.White)
	const half = stampSize / 2
	vector.DrawFilledCircle(c.disc, half, half, half-1, color.White, true)
	for y := float32(0); y < stampSize; y++ {
		vector.DrawFilledRect(c.triangle, half-y/2, y, y, 1, color.White, false)
	}
	return c, err
}

func (c *canvas) draw(shape *ebiten.Image, x, y, w, h float64, tint color.Color) {
	var op ebiten.DrawImageOptions
	if shape != c.square {
		op.Filter = ebiten.FilterLinear
	}
	op.GeoM.Scale(w/stampSize, h/stampSize)
	op.GeoM.Translate(x-w/2, y-h/2)
	op.ColorScale.ScaleWithColor(tint)
	c.screen.DrawImage(shape, &op)
}

func (c *canvas) write(words string, x, y, size float64, align text.Align) {
	var op text.DrawOptions
	op.PrimaryAlign, op.SecondaryAlign = align, text.AlignCenter
	op.LineSpacing = size * 1.2
	op.GeoM.Translate(x, y)
	text.Draw(c.screen, words, &text.GoTextFace{Source: c.font, Size: size}, &op)
}

// hex reads a colour written as #rrggbb. Anything else is black.
func hex(code string) color.NRGBA {
	n, _ := strconv.ParseUint(strings.TrimPrefix(code, "#"), 16, 24)
	return color.NRGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 255}
}

func mix(a, b color.NRGBA, t float64) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a)*(1-t) + float64(b)*t) }
	return color.NRGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B), A: 255}
}

func fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}
