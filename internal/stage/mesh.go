package stage

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
)

// keptSets is how many sets an unused mesh outlives.
const keptSets = 8

// A Mesh is triangles, seen from both sides. It never changes.
type Mesh struct {
	Key       string // the same for the same content
	Positions []dmath.Vec3
	Indices   []int        // three to a triangle
	Colors    []dmath.Vec3 // nil, or red, green and blue from 0 to 1 for each position
	UVs       []dmath.Vec2 // nil, or a point of the texture for each position; it repeats beyond 0 to 1

	bounds Bounds
}

func newMesh(positions []dmath.Vec3, indices []int, colors []dmath.Vec3, uvs []dmath.Vec2) *Mesh {
	m := &Mesh{Positions: positions, Indices: indices, Colors: colors, UVs: uvs, bounds: Bounds{positions[0], positions[0]}}
	var content []byte
	for _, p := range positions {
		m.bounds.grow(p)
	}
	for _, list := range [...][]dmath.Vec3{positions, colors} {
		for _, v := range list {
			for _, x := range v {
				content = binary.LittleEndian.AppendUint64(content, math.Float64bits(x))
			}
		}
	}
	for _, uv := range uvs {
		for _, x := range uv {
			content = binary.LittleEndian.AppendUint64(content, math.Float64bits(x))
		}
	}
	for _, i := range indices {
		content = binary.AppendVarint(content, int64(i))
	}
	m.Key = "m" + strconv.FormatUint(xxh3.Hash(content), 36)
	return m
}

// A meshCache holds the meshes of plugins' models by their keys. The zero one is ready.
type meshCache struct {
	built map[any]*cachedMesh
	sets  int
}

type cachedMesh struct {
	mesh   *Mesh
	usedAt int
}

func (c *meshCache) of(m drawing.Model) *Mesh {
	if m.Mesh.Build == nil {
		return nil
	}
	return c.kept(m.Mesh.Key, func() *Mesh { return buildMesh(m) })
}

func (c *meshCache) kept(key any, build func() *Mesh) *Mesh {
	if c.built == nil {
		c.built = map[any]*cachedMesh{}
	}
	if c.built[key] == nil {
		c.built[key] = &cachedMesh{mesh: build()}
	}
	c.built[key].usedAt = c.sets
	return c.built[key].mesh
}

func (c *meshCache) sweep() {
	c.sets++
	maps.DeleteFunc(c.built, func(_ any, m *cachedMesh) bool { return c.sets-m.usedAt > keptSets })
}

// buildMesh leaves out the triangles that name no point. It returns nil if there is nothing to draw.
func buildMesh(model drawing.Model) *Mesh {
	positions, listed, colors := model.Mesh.Build()
	if slices.ContainsFunc(positions, func(p dmath.Vec3) bool { return !near(p) }) {
		return nil
	}
	if model.Shape == drawing.Hull {
		listed = hull(positions)
	}
	if len(colors) != len(positions) {
		colors = nil
	}
	var indices []int
	for triangle := range slices.Chunk(listed, 3) {
		if len(triangle) == 3 && slices.Min(triangle) >= 0 && slices.Max(triangle) < len(positions) {
			indices = append(indices, triangle...)
		}
	}
	if len(indices) == 0 {
		return nil
	}
	var uvs []dmath.Vec2
	if model.Mesh.UVs != nil {
		uvs = model.Mesh.UVs()
	}
	if len(uvs) != len(positions) || slices.ContainsFunc(uvs, func(uv dmath.Vec2) bool { return !near(dmath.Vec3{uv[0], uv[1], 0}) }) {
		uvs = nil
	}
	return newMesh(positions, indices, colors, uvs)
}
