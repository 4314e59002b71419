package physics

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"

	"github.com/molen-sim/molen/dmath"
)

const maxOctaves = 32

// HeightmapOptions describe the landscape that [GenerateHeightmap] makes.
type HeightmapOptions struct {
	Side      int     // in pixels, from 2 to 4096
	Seed      float64 // a whole number
	Octaves   int     // layers of ever finer noise, at most 32; 0 means 5
	Frequency float64 // hills across the map in the first layer; 0 means 3
	Mainland  bool    // do not lower the edges to make an island
}

// GenerateHeightmap makes a PNG of fractal noise for [NewTerrain], stretched to
// run from black to white. The same options always give the same pixels.
func GenerateHeightmap(o HeightmapOptions) ([]byte, error) {
	o.Octaves, o.Frequency = cmp.Or(o.Octaves, 5), cmp.Or(o.Frequency, 3)
	if err := checkHeightmapSize(int64(o.Side), int64(o.Side)); err != nil {
		return nil, fmt.Errorf("heightmap: %w", err)
	}
	if o.Octaves < 1 || o.Octaves > maxOctaves {
		return nil, fmt.Errorf("heightmap: octaves is %d; expected 1 to %d", o.Octaves, maxOctaves)
	}
	if !finite(o.Seed, float64(o.Frequency*(1<<maxOctaves))) {
		return nil, fmt.Errorf("heightmap: seed is %v and frequency is %v; expected numbers that stay finite in every octave", o.Seed, o.Frequency)
	}

	raw := make([]float64, o.Side*o.Side)
	side := float64(o.Side)
	for i := range raw {
		raw[i] = o.height(float64(float64(i%o.Side)/side), float64(float64(i/o.Side)/side))
	}
	lowest := slices.Min(raw)
	span := cmp.Or(slices.Max(raw)-lowest, 1)
	img := image.NewGray16(image.Rect(0, 0, o.Side, o.Side))
	for i, h := range raw {
		sample := dmath.Clamp(dmath.Fround(float64((dmath.Fround(h)-lowest)/span)), 0, 1)
		img.SetGray16(i%o.Side, i/o.Side, color.Gray16{Y: uint16(dmath.Uint32(dmath.Round(float64(sample * whitePixel))))})
	}
	var file bytes.Buffer
	err := png.Encode(&file, img)
	return file.Bytes(), err
}

// height sums the octaves at a point of the unit square.
func (o HeightmapOptions) height(x, y float64) float64 {
	var sum, weights float64
	weight, frequency := 1.0, o.Frequency
	for octave := range o.Octaves {
		sum += float64(weight * noise(float64(x*frequency), float64(y*frequency), o.Seed+float64(octave*1013)))
		weights += weight
		weight, frequency = float64(weight/2), float64(frequency*2)
	}
	h := float64(sum / weights)
	if o.Mainland {
		return h
	}
	out := float64(dmath.Hypot(x-0.5, y-0.5, 0) * 2)
	return float64(h * max(1-float64(out*out), 0))
}

// noise blends the four lattice values around a point.
func noise(x, y, seed float64) float64 {
	i, j := dmath.Floor(x), dmath.Floor(y)
	p, q := dmath.Smoothstep(x-i), dmath.Smoothstep(y-j)
	corner := func(i, j, across, along float64) float64 {
		return float64(float64(lattice(i, j, seed)*across) * along)
	}
	return corner(i, j, 1-p, 1-q) + corner(i+1, j, p, 1-q) + corner(i, j+1, 1-p, q) + corner(i+1, j+1, p, q)
}

// lattice hashes a point to [0, 1). The sum is in floats, and rounds for large
// seeds, because Molen JS's does.
func lattice(i, j, seed float64) float64 {
	term := func(n, factor float64) float64 { return float64(float64(dmath.Int32(n)) * factor) }
	h := dmath.Uint32(term(i, 374761393) + term(j, 668265263) + term(seed, 2147483647))
	h = (h ^ h>>13) * 1274126177
	return float64(float64(h^h>>16) / (1 << 32))
}
