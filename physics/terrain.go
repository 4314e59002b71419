package physics

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
)

const (
	maxTerrainAdvances = 4096
	terrainBisections  = 24
)

// A TerrainLayout places a heightmap in the world.
type TerrainLayout struct {
	Origin               [2]float64 // x and z of the first pixel
	ChunkSize            float64    // the side of a chunk
	GridSize             [2]float64 // chunks along x and z
	MinHeight, MaxHeight float64    // of a black and of a white pixel
}

// A Terrain is a height field over the XZ plane. Beyond its edges it goes on at
// the height of the edge. It never changes, so worlds may share one.
type Terrain struct {
	layout        TerrainLayout
	extent, cell  dmath.Vec2
	columns, rows int
	samples       []float32 // row by row, from 0 to 1
}

// A TerrainHit is where a ray meets the terrain.
type TerrainHit struct {
	Point    dmath.Vec3 `json:"point"`
	Normal   dmath.Vec3 `json:"normal"`
	Distance float64    `json:"distance"`
}

// NewTerrain reads a heightmap: a PNG with only grey pixels, best of 16 bits, of 2 to
// 8192 pixels a side and at most 2²⁴ in all. Columns run along +x, rows along +z.
func NewTerrain(layout TerrainLayout, png []byte) (*Terrain, error) {
	if err := layout.check(); err != nil {
		return nil, fmt.Errorf("terrain: %w", err)
	}
	img, err := readHeightmap(png)
	if err != nil {
		return nil, fmt.Errorf("heightmap: %w", err)
	}
	t := &Terrain{layout: layout, extent: layout.extent(), columns: img.Rect.Dx(), rows: img.Rect.Dy()}
	t.cell = dmath.Vec2{float64(t.extent[0] / float64(t.columns-1)), float64(t.extent[1] / float64(t.rows-1))}
	t.samples = make([]float32, 0, t.columns*t.rows)
	for row := range t.rows {
		for column := range t.columns {
			t.samples = append(t.samples, float32(float64(float64(img.Gray16At(column, row).Y)/whitePixel)))
		}
	}
	return t, nil
}

func (l TerrainLayout) extent() dmath.Vec2 { return dmath.Vec2(l.GridSize).Scale(l.ChunkSize) }

func (l TerrainLayout) check() error {
	switch {
	case !finite(l.Origin[0], l.Origin[1]):
		return fmt.Errorf("origin is %v; expected finite numbers", l.Origin)
	case !(l.ChunkSize > 0):
		return fmt.Errorf("chunkSize is %v; expected a number above 0", l.ChunkSize)
	case !(min(l.GridSize[0], l.GridSize[1]) >= 1):
		return fmt.Errorf("gridSize is %v; expected at least 1 each way", l.GridSize)
	case !finite(l.extent()[0], l.extent()[1]):
		return fmt.Errorf("chunkSize %v times gridSize %v is not finite", l.ChunkSize, l.GridSize)
	case !(l.MinHeight < l.MaxHeight) || !finite(l.MinHeight, l.MaxHeight):
		return fmt.Errorf("height runs from %v to %v; expected finite numbers, the first below the second", l.MinHeight, l.MaxHeight)
	}
	return nil
}

func finite(numbers ...float64) bool {
	for _, n := range numbers {
		if !dmath.IsFinite(n) {
			return false
		}
	}
	return true
}

// Layout returns where the terrain lies.
func (t *Terrain) Layout() TerrainLayout { return t.layout }

// Pixels returns the size of the heightmap.
func (t *Terrain) Pixels() (columns, rows int) { return t.columns, t.rows }

// PixelHeight returns the height of the ground at a pixel, which must exist.
func (t *Terrain) PixelHeight(column, row int) float64 {
	return dmath.Lerp(t.layout.MinHeight, t.layout.MaxHeight, float64(t.samples[row*t.columns:][:t.columns][column]))
}

// HeightAt returns the height of the ground, interpolated between four pixels.
func (t *Terrain) HeightAt(x, z float64) float64 {
	left, right, across := locate(x-t.layout.Origin[0], t.extent[0], t.columns)
	near, far, along := locate(z-t.layout.Origin[1], t.extent[1], t.rows)
	inRow := func(row int) float64 {
		samples := t.samples[row*t.columns:]
		return dmath.Lerp(float64(samples[left]), float64(samples[right]), across)
	}
	return dmath.Lerp(t.layout.MinHeight, t.layout.MaxHeight, dmath.Lerp(inRow(near), inRow(far), along))
}

// locate returns the pixels on either side of an offset, and how far it is from
// the first to the second.
func locate(offset, extent float64, pixels int) (first, second int, fraction float64) {
	at := float64(float64(offset/extent) * float64(pixels-1))
	whole := dmath.Floor(at)
	return dmath.ClampInt(whole, 0, pixels-1), dmath.ClampInt(whole+1, 0, pixels-1), at - whole
}

// NormalAt returns the upward unit normal, from the heights one pixel away.
func (t *Terrain) NormalAt(x, z float64) dmath.Vec3 {
	dx, dz := t.cell[0], t.cell[1]
	n := dmath.Vec3{
		float64(-(t.HeightAt(x+dx, z) - t.HeightAt(x-dx, z)) / float64(2*dx)),
		1,
		float64(-(t.HeightAt(x, z+dz) - t.HeightAt(x, z-dz)) / float64(2*dz)),
	}
	return n.Div(n.Norm())
}

// SlopeAt returns 0 for level ground, and approaches 1 for a cliff.
func (t *Terrain) SlopeAt(x, z float64) float64 { return 1 - t.NormalAt(x, z)[1] }

// Raycast returns the first point within maxDist at which a ray is on or under
// the ground. It advances half a pixel at a time, and fails if 4096 advances
// reach neither the ground nor maxDist.
func (t *Terrain) Raycast(origin, dir dmath.Vec3, maxDist float64) (hit TerrainHit, ok bool, err error) {
	return t.raycast(origin, dir, maxDist, new(int64))
}

// raycast also counts the heights that it samples.
func (t *Terrain) raycast(origin, dir dmath.Vec3, maxDist float64, samples *int64) (hit TerrainHit, ok bool, err error) {
	if err := checkRay(origin, dir, maxDist); err != nil {
		return hit, false, err
	}
	if dir.Norm() == 0 {
		return hit, false, errors.New("dir has length 0; expected a direction")
	}
	dir = dir.Div(dir.Norm())
	isClear := func(distance float64) bool {
		*samples++
		p := origin.Add(dir.Scale(distance))
		return p[1] > t.HeightAt(p[0], p[2])
	}

	var low, high float64
	stride := float64(min(t.cell[0], t.cell[1]) / 2)
	for advances := 0; isClear(high); advances++ {
		if high >= maxDist {
			return hit, false, nil
		}
		if advances == maxTerrainAdvances {
			return hit, false, fmt.Errorf("maxDist is %v, but a ray over this terrain can be followed for only %v (%d half pixels)", maxDist, high, maxTerrainAdvances)
		}
		low, high = high, min(high+stride, maxDist)
	}
	for i := 0; i < terrainBisections && high > 0; i++ {
		if middle := float64((low + high) / 2); isClear(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	p := origin.Add(dir.Scale(high))
	return TerrainHit{p, t.NormalAt(p[0], p[2]), high}, true, nil
}

func checkRay(origin, dir dmath.Vec3, maxDist float64) error {
	if !finite(origin[:]...) || !finite(dir[:]...) {
		return fmt.Errorf("origin is %v and dir is %v; expected finite numbers", origin, dir)
	}
	if !finite(maxDist) || maxDist < 0 {
		return fmt.Errorf("maxDist is %v; expected a finite number, 0 or more", maxDist)
	}
	return nil
}
