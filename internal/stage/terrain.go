package stage

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics"
)

const (
	terrainID      = "$terrain" // no entity of a scene may be called so
	maxTerrainSide = 129        // points; a finer heightmap is sampled
)

var lowland, highland, cliff = dmath.Vec3{0.29, 0.48, 0.26}, dmath.Vec3{0.66, 0.68, 0.45}, dmath.Vec3{0.48, 0.44, 0.41}

// terrainMesh colours the ground by its height and slope.
func terrainMesh(t *physics.Terrain) *Mesh {
	layout := t.Layout()
	extent := dmath.Vec2(layout.GridSize).Scale(layout.ChunkSize)
	columns, rows := t.Pixels()
	columns, rows = min(columns, maxTerrainSide), min(rows, maxTerrainSide)
	var positions, colors []dmath.Vec3
	var indices []int
	for row := range rows {
		for column := range columns {
			x := dmath.Lerp(layout.Origin[0], layout.Origin[0]+extent[0], float64(float64(column)/float64(columns-1)))
			z := dmath.Lerp(layout.Origin[1], layout.Origin[1]+extent[1], float64(float64(row)/float64(rows-1)))
			y := t.HeightAt(x, z)
			grass := mix(lowland, highland, float64((y-layout.MinHeight)/(layout.MaxHeight-layout.MinHeight)))
			positions = append(positions, dmath.Vec3{x, y, z})
			colors = append(colors, mix(grass, cliff, float64(3*t.SlopeAt(x, z))))
			if i := row*columns + column; row > 0 && column > 0 {
				indices = append(indices, i-columns-1, i-1, i-columns, i-columns, i-1, i)
			}
		}
	}
	return newMesh(positions, indices, colors)
}

func mix(a, b dmath.Vec3, t float64) dmath.Vec3 {
	if !(t > 0) {
		return a
	}
	return a.Add(b.Sub(a).Scale(min(t, 1)))
}
