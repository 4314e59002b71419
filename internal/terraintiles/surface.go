package terraintiles

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics"
)

// maxDrawnSide is the most points along a tile. A finer one starts at a coarser level.
const maxDrawnSide = 257

// The colours are those of a scene's one heightmap.
var lowland, highland, cliff = dmath.Vec3{0.29, 0.48, 0.26}, dmath.Vec3{0.66, 0.68, 0.45}, dmath.Vec3{0.48, 0.44, 0.41}

// A surface is a loaded tile, sampled at its finest level. It never changes.
type surface struct {
	*descriptor
	samples         []int     // the numbers of those that are kept, along either side
	heights, slopes []float32 // row by row
}

func newSurface(d *descriptor, png []byte) (*surface, error) {
	ground, err := physics.NewTerrain(physics.TerrainLayout{
		ChunkSize: d.chunkSize, GridSize: [2]float64{1, 1}, MinHeight: d.minHeight, MaxHeight: d.maxHeight,
	}, png)
	if err != nil {
		return nil, err
	}
	s, stride := &surface{descriptor: d}, 1
	for d.resolution-1 > stride*(maxDrawnSide-1) {
		stride *= 2
	}
	for n := 0; n < d.resolution-1; n += stride {
		s.samples = append(s.samples, n)
	}
	s.samples = append(s.samples, d.resolution-1)
	// A tile goes on level beyond its edge, so the slope is taken a pixel inside.
	columns, rows := ground.Pixels()
	inside := func(at float64, pixels int) float64 {
		margin := float64(d.chunkSize / float64(max(pixels-1, 2)))
		return dmath.Clamp(at, margin, d.chunkSize-margin)
	}
	for row := range s.samples {
		for column := range s.samples {
			x, z := s.offset(column), s.offset(row)
			s.heights = append(s.heights, float32(ground.HeightAt(x, z)))
			s.slopes = append(s.slopes, float32(ground.SlopeAt(inside(x, columns), inside(z, rows))))
		}
	}
	return s, nil
}

// offset returns how far along the tile a column or a row lies.
func (s *surface) offset(line int) float64 {
	return float64(s.chunkSize * float64(float64(s.samples[line])/float64(s.resolution-1)))
}

// triangles meshes every 2ᴸ-th sample and the last, from the tile's own corner.
func (s *surface) triangles(level int) (points []dmath.Vec3, indices []int, colors []dmath.Vec3) {
	var lines []int
	for line, n := range s.samples {
		if n%(1<<level) == 0 || n == s.resolution-1 {
			lines = append(lines, line)
		}
	}
	side, span := len(lines), s.maxHeight-s.minHeight
	for r, row := range lines {
		for c, column := range lines {
			y, slope := float64(s.heights[row*len(s.samples)+column]), float64(s.slopes[row*len(s.samples)+column])
			points = append(points, dmath.Vec3{s.offset(column), y, s.offset(row)})
			colors = append(colors, blend(blend(lowland, highland, float64((y-s.minHeight)/span)), cliff, float64(3*slope)))
			if i := r*side + c; r > 0 && c > 0 {
				indices = append(indices, i-side-1, i-1, i-side, i-side, i-1, i)
			}
		}
	}
	if !s.skirts {
		return points, indices, colors
	}
	// Skirts hide the cracks between levels. Their points are their own, so they bend no normal of the ground.
	drop := dmath.Vec3{0, float64(0.04*span) + 1, 0}
	for _, edge := range [4]struct{ first, step int }{{0, 1}, {side - 1, side}, {side*side - 1, -1}, {side * (side - 1), -side}} {
		for n := range side {
			top, i := edge.first+n*edge.step, len(points)
			points, colors = append(points, points[top], points[top].Sub(drop)), append(colors, colors[top], colors[top])
			if n > 0 {
				indices = append(indices, i-2, i, i-1, i-1, i, i+1)
			}
		}
	}
	return points, indices, colors
}

func blend(a, b dmath.Vec3, t float64) dmath.Vec3 { return a.Add(b.Sub(a).Scale(dmath.Clamp(t, 0, 1))) }
