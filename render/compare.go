package render

import (
	"fmt"
	"image"
	"image/color"
)

// A Difference says how two pictures of one size differ.
type Difference struct {
	Pixels  int             // that differ by more than the tolerance
	Region  image.Rectangle // around those, counted from the top left corner
	Largest uint8           // the most that any channel of any pixel differs by
}

// Compare counts the pixels in which red, green, blue or alpha differ by more
// than tolerance, out of 255. Pictures of different sizes are an error.
func Compare(a, b image.Image, tolerance uint8) (d Difference, err error) {
	err = eachPair(a, b, func(x, y int, _ color.RGBA, gap uint8) {
		d.Largest = max(d.Largest, gap)
		if gap > tolerance {
			d.Pixels++
			d.Region = d.Region.Union(image.Rect(x, y, x+1, y+1))
		}
	})
	return d, err
}

// DiffImage draws a in dim grey, with the pixels that [Compare] counts in red.
func DiffImage(a, b image.Image, tolerance uint8) (*image.RGBA, error) {
	img := image.NewRGBA(image.Rectangle{Max: a.Bounds().Size()})
	err := eachPair(a, b, func(x, y int, c color.RGBA, gap uint8) {
		grey := uint8((int(c.R) + int(c.G) + int(c.B)) / 6)
		if c = (color.RGBA{grey, grey, grey, 0xff}); gap > tolerance {
			c = color.RGBA{R: 0xff, A: 0xff}
		}
		img.SetRGBA(x, y, c)
	})
	if err != nil {
		return nil, err
	}
	return img, nil
}

// eachPair visits each pixel of a, with the most that a channel differs from b's.
func eachPair(a, b image.Image, visit func(x, y int, c color.RGBA, gap uint8)) error {
	size, other := a.Bounds().Size(), b.Bounds().Size()
	if size != other {
		return fmt.Errorf("the pictures are %dx%d and %dx%d; expected one size", size.X, size.Y, other.X, other.Y)
	}
	apart := func(m, n uint8) uint8 { return max(m, n) - min(m, n) }
	for y := range size.Y {
		for x := range size.X {
			p, q := pixel(a, a.Bounds().Min.Add(image.Pt(x, y))), pixel(b, b.Bounds().Min.Add(image.Pt(x, y)))
			visit(x, y, p, max(apart(p.R, q.R), apart(p.G, q.G), apart(p.B, q.B), apart(p.A, q.A)))
		}
	}
	return nil
}

func pixel(img image.Image, at image.Point) color.RGBA {
	r, g, b, a := img.At(at.X, at.Y).RGBA()
	return color.RGBA{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8), uint8(a >> 8)}
}
