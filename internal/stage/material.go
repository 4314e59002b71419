package stage

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/value"
)

var white, noMaterial = [3]uint8{0xff, 0xff, 0xff}, [3]uint8{0xcc, 0xcc, 0xcc}

// dress gives a part a flat colour or an image, and reports whether the reference names one that it can show.
func (s *Stage) dress(p *part, reference string) bool {
	if text, flat := strings.CutPrefix(reference, "palette:"); flat {
		color, ok := parseColor(text)
		if ok {
			p.Color, p.Material = color, nil
		}
		return ok
	}
	p.Material = nil
	if p.Mesh == nil || p.Mesh.UVs != nil {
		p.Material = s.library.Material(reference)
	}
	return p.Material != nil
}

// Problems returns warnings of the materials that sets have lacked since the last call. It follows [Stage.Set].
func (s *Stage) Problems() []string { return s.library.DrawingProblems() }

// painted applies renderables in turn: the material of each, and then its colour and opacity.
func (s *Stage) painted(p part, looks ...value.Value) part {
	for _, look := range looks {
		if reference := look.Get("materialRef").Text(); reference != "" && !p.Textured() {
			if !s.dress(&p, reference) {
				p.Color = noMaterial
			} else if p.Material != nil {
				p.Color = white
			}
		}
		p = paint(p, look)
	}
	return p
}

// A layerKey is the key of the triangles of a mesh that one layer of a terrain covers.
type layerKey struct {
	mesh, descriptor string
	layer            int
}

// appendGround appends a terrain's mesh, with a part of its own for each layer that has a material.
func (s *Stage) appendGround(parts []part, m drawing.Model) []part {
	whole, layers := s.model(m), s.library.Terrain.Get("layers")
	dressed := false
	for _, layer := range layers.Elements() {
		dressed = dressed || layer.Get("materialRef").Defined()
	}
	if !dressed || whole.Mesh == nil {
		return append(parts, whole)
	}
	descriptor := string(s.library.Terrain.AppendJSON(nil))
	for i, layer := range layers.Elements() {
		p := whole
		p.Mesh = s.meshes.kept(layerKey{whole.Mesh.Key, descriptor, i}, func() *Mesh { return layerMesh(&whole.Prop, s.library.Terrain, i) })
		if p = s.painted(p, layer); p.Material != nil {
			p.Color = white // the layer's colour only stands in for its image
		}
		parts = append(parts, p)
	}
	return parts
}

// layerMesh returns the triangles that belong to a layer, or nil. Its image repeats "tiling" times along a chunk.
func layerMesh(ground *Prop, descriptor value.Value, index int) *Mesh {
	layers := descriptor.Get("layers")
	layer := layers.At(index)
	repeats := float64(number(layer.Get("tiling"), 8) / max(number(descriptor.Get("chunkSize"), 128), 1/reach))
	var positions, colors []dmath.Vec3
	var uvs []dmath.Vec2
	var indices []int
	renumbered := map[int]int{}
	for triangle := range slices.Chunk(ground.Mesh.Indices, 3) {
		corner := func(k int) dmath.Vec3 { return ground.ToWorld(ground.Mesh.Positions[triangle[k]]) }
		if layerAt(layers, corner(0), corner(1), corner(2)) != index {
			continue
		}
		for k, i := range triangle {
			if _, ok := renumbered[i]; !ok {
				renumbered[i] = len(positions)
				positions, uvs = append(positions, ground.Mesh.Positions[i]), append(uvs, dmath.Vec2{corner(k)[0], corner(k)[2]}.Scale(repeats))
				if ground.Mesh.Colors != nil && !layer.Get("materialRef").Defined() && !layer.Get("color").Defined() {
					colors = append(colors, ground.Mesh.Colors[i])
				}
			}
			indices = append(indices, renumbered[i])
		}
	}
	if indices == nil {
		return nil
	}
	return newMesh(positions, indices, colors, uvs)
}

// layerAt returns the last layer whose "auto" holds for a triangle, or else the first.
func layerAt(layers value.Value, a, b, c dmath.Vec3) int {
	normal := b.Sub(a).Cross(c.Sub(a))
	height, slope := float64((a[1]+b[1]+c[1])/3), 1-float64(dmath.Abs(normal[1])/normal.Norm())
	for i := layers.Len() - 1; i > 0; i-- {
		auto := layers.At(i).Get("auto")
		if auto.Defined() && height >= number(auto.Get("heightMin"), height) && height <= number(auto.Get("heightMax"), height) &&
			slope >= number(auto.Get("slopeMin"), slope) && slope <= number(auto.Get("slopeMax"), slope) {
			return i
		}
	}
	return 0
}
