package stage

import (
	"encoding/binary"
	"maps"
	"math"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// keptSets is how many sets an unused mesh outlives.
const keptSets = 8

// A Mesh is triangles, seen from both sides. It never changes.
type Mesh struct {
	Key       string // the same for the same content
	Positions []dmath.Vec3
	Indices   []int        // three to a triangle
	Colors    []dmath.Vec3 // nil, or red, green and blue from 0 to 1 for each position

	bounds Bounds
}

// newMesh returns nil if there is nothing to draw.
func newMesh(positions []dmath.Vec3, indices []int, colors []dmath.Vec3) *Mesh {
	if len(indices) == 0 {
		return nil
	}
	m := &Mesh{Positions: positions, Indices: indices, Colors: colors, bounds: Bounds{positions[0], positions[0]}}
	var content []byte
	for _, p := range positions {
		if !near(p) {
			return nil
		}
		m.bounds.grow(p)
	}
	for _, list := range [...][]dmath.Vec3{positions, colors} {
		for _, v := range list {
			for _, x := range v {
				content = binary.LittleEndian.AppendUint64(content, math.Float64bits(x))
			}
		}
	}
	for _, i := range indices {
		content = binary.AppendVarint(content, int64(i))
	}
	m.Key = "m" + strconv.FormatUint(xxh3.Hash(content), 36)
	return m
}

// A meshCache holds the meshes of colliders by the digest of their shape. The zero one is ready.
type meshCache struct {
	built   map[xxh3.Uint128]*cachedMesh
	sets    int
	scratch []byte
}

type cachedMesh struct {
	mesh   *Mesh
	usedAt int
}

func (c *meshCache) of(shape value.Value) *Mesh {
	c.scratch = shape.AppendExact(c.scratch[:0])
	key := xxh3.Hash128(c.scratch)
	if c.built == nil {
		c.built = map[xxh3.Uint128]*cachedMesh{}
	}
	if c.built[key] == nil {
		c.built[key] = &cachedMesh{mesh: colliderMesh(shape)}
	}
	c.built[key].usedAt = c.sets
	return c.built[key].mesh
}

func (c *meshCache) sweep() {
	c.sets++
	maps.DeleteFunc(c.built, func(_ xxh3.Uint128, m *cachedMesh) bool { return c.sets-m.usedAt > keptSets })
}

func colliderMesh(shape value.Value) *Mesh {
	if shape.Get("type").Text() == "convexHull" {
		points := pointsOf(shape.Get("points"))
		return newMesh(points, hull(points), nil)
	}
	points, list := pointsOf(shape.Get("vertices")), shape.Get("indices")
	var indices []int
	for i := 0; i+2 < list.Len(); i += 3 {
		a, b, c := number(list.At(i), -1), number(list.At(i+1), -1), number(list.At(i+2), -1)
		if last := len(points) - 1; min(a, b, c) >= 0 && max(a, b, c) <= float64(last) {
			indices = append(indices, dmath.ClampInt(a, 0, last), dmath.ClampInt(b, 0, last), dmath.ClampInt(c, 0, last))
		}
	}
	return newMesh(points, indices, nil)
}

func pointsOf(list value.Value) []dmath.Vec3 {
	points := make([]dmath.Vec3, list.Len()/3)
	for i := range points {
		points[i] = dmath.Vec3{number(list.At(3*i), 0), number(list.At(3*i+1), 0), number(list.At(3*i+2), 0)}
	}
	return points
}
