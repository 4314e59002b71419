package render

import (
	"image"
	"image/color"
)

// Measures describe a picture, or a region of one.
type Measures struct {
	Coverage float64    // the share of pixels that are not the empty sky, #20262e, from 0 to 1
	Colors   int        // distinct ones
	Mean     color.RGBA // rounded
}

// Measure describes the part of img that is in region; pass img.Bounds() for all
// of it. If no pixel is, the measures are zero.
func Measure(img image.Image, region image.Rectangle) Measures {
	region = region.Intersect(img.Bounds())
	if region.Empty() {
		return Measures{}
	}
	seen := map[color.RGBA]bool{}
	var sum [4]int64
	covered, total := 0, region.Dx()*region.Dy()
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			c := pixel(img, image.Pt(x, y))
			seen[c] = true
			if c != sky {
				covered++
			}
			for i, channel := range [...]uint8{c.R, c.G, c.B, c.A} {
				sum[i] += int64(channel)
			}
		}
	}
	mean := func(i int) uint8 { return uint8((sum[i] + int64(total/2)) / int64(total)) }
	return Measures{ratio(covered, total), len(seen), color.RGBA{mean(0), mean(1), mean(2), mean(3)}}
}
