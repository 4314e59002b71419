// Package material bakes "molen/matgraph@1" and "molen/pixelgrid@1" documents into images.
// One document gives the same bytes on every platform. Nothing here is state.
//
//   - material.go: reading a document, and pixel grids
//   - graph.go: evaluating a graph at each pixel
//   - nodes.go: the types of node
//   - noise.go: fractal and cell noise
package material

import (
	"encoding/hex"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// BaseColor is the slot that is drawn.
const BaseColor = "baseColor"

// A Material is a valid document, ready to bake. Goroutines may share it.
type Material struct {
	Width, Height int
	Slots         []string // those it has, of baseColor, roughness, metalness, normal, emissive and ao
	Nearest       bool     // its filter, which is otherwise linear
	Cutoff        float64  // pixels with less alpha are left out; 0 is none

	fill func(slot string, pixels []byte)
}

// Parse checks a graph or a grid, which it tells apart by their format.
func Parse(doc value.Value) (*Material, error) {
	kind := document.KindOf(doc)
	if kind != "matgraph" && kind != "pixelgrid" {
		return nil, value.Within(value.Mismatch(`"molen/matgraph@1" or "molen/pixelgrid@1"`, doc.Get("format")), "format")
	}
	if err := document.Check(kind, doc); err != nil {
		return nil, err
	}
	doc = document.WithDefaults(kind, doc)
	m := &Material{Width: whole(doc.Get("size").At(0)), Height: whole(doc.Get("size").At(1))}
	if kind == "pixelgrid" {
		m.readGrid(doc)
		return m, nil
	}
	for _, slot := range []string{BaseColor, "roughness", "metalness", "normal", "emissive", "ao"} {
		if doc.Get("outputs").Get(slot).Defined() {
			m.Slots = append(m.Slots, slot)
		}
	}
	m.Cutoff = doc.Get("alphaTest").Float()
	m.fill = func(slot string, pixels []byte) {
		newGraph(doc, m.Width, m.Height).fill(doc.Get("outputs").Get(slot).Text(), pixels)
	}
	return m, nil
}

// Flat returns 4 by 4 pixels of a colour such as "palette:#ff8800", "#ff8800" or "ff8800".
func Flat(reference string) (*Material, error) {
	c, ok := parseColor(strings.TrimPrefix(reference, "palette:"))
	if !ok {
		return nil, fmt.Errorf(`%q is not a colour such as "palette:#ff8800"`, reference)
	}
	fill := func(_ string, pixels []byte) { copy(pixels, slices.Repeat(c[:], 16)) }
	return &Material{Width: 4, Height: 4, Slots: []string{BaseColor}, fill: fill}, nil
}

// Bake returns a new image of a slot, or nil if the material does not have it.
func (m *Material) Bake(slot string) *image.NRGBA {
	if !slices.Contains(m.Slots, slot) {
		return nil
	}
	img := image.NewNRGBA(image.Rect(0, 0, m.Width, m.Height))
	m.fill(slot, img.Pix)
	return img
}

func (m *Material) readGrid(doc value.Value) {
	if base := doc.Get("slots").Get(BaseColor); base.Bool() || !base.Defined() {
		m.Slots = append(m.Slots, BaseColor)
	}
	if doc.Get("slots").Get("emissive").Bool() {
		m.Slots = append(m.Slots, "emissive")
	}
	m.Nearest = doc.Get("filter").Text() == "nearest"
	var grid []byte
	for _, row := range doc.Get("rows").Elements() {
		for rest := row.Text(); rest != ""; {
			_, n := wtf8.DecodeRune(rest)
			c, _ := parseColor(doc.Get("palette").Get(rest[:n]).Text()) // "transparent" is all zero
			if c[3] == 0 {
				m.Cutoff = 0.5
			}
			grid, rest = append(grid, c[:]...), rest[n:]
		}
	}
	m.fill = func(_ string, pixels []byte) { copy(pixels, grid) }
}

func parseColor(text string) (c [4]byte, ok bool) {
	digits, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(digits) != 3 && len(digits) != 4 {
		return c, false
	}
	return [4]byte(append(digits, 0xff)), true
}

func whole(v value.Value) int { return dmath.ClampInt(v.Float(), 0, 1<<30) }
