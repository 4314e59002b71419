package models

import (
	"strconv"
	"strings"

	"github.com/molen-sim/molen/dmath"
)

// A Vehicle is all that a model depends on. It stands on the origin and faces +Z.
type Vehicle struct {
	Type, Color   string
	Length, Width float64
}

var glass, rubber, white, lamp, tailLamp = rgb(0x27384a), rgb(0x1c1d20), rgb(0xeef0f2), rgb(0xfff3c4), rgb(0xd02a20)

// Mesh builds the model at a usual size, and stretches it to the vehicle's.
func (v Vehicle) Mesh() *Mesh {
	m, paint := &Mesh{}, white
	if hex, err := strconv.ParseUint(strings.TrimPrefix(v.Color, "#"), 16, 24); err == nil {
		paint = rgb(hex)
	}
	length, width := 4.6, 1.8
	switch v.Type {
	case "proxy.rail":
		length, width = 27, 2.65
		m.railcar(paint)
	case "proxy.airliner":
		length, width = 38, 36
		m.airliner(paint)
	case "proxy.van":
		m.car(paint, slab{1.2, 0.86, -2.25, 1.6}, slab{1.9, 0.8, -2.2, 1.1})
	case "proxy.suv":
		m.car(paint, slab{1.05, 0.85, -2.2, 1.1}, slab{1.62, 0.74, -2, 0.5})
	case "proxy.compact":
		m.car(paint, slab{0.88, 0.84, -2.15, 1.2}, slab{1.4, 0.7, -1.7, 0.4})
	default:
		m.car(paint, slab{0.88, 0.84, -1.6, 1.1}, slab{1.36, 0.7, -1, 0.35})
	}
	for i, p := range m.Points {
		m.Points[i] = p.Mul(dmath.Vec3{float64(v.Width / width), 1, float64(v.Length / length)})
	}
	return m
}

// car has its windows between two slabs.
func (m *Mesh) car(paint dmath.Vec3, sill, roof slab) {
	var origin dmath.Vec3
	waist := slab{0.68, 0.88, -2.28, 2.28}
	m.block(paint, origin, slab{0.24, 0.88, -2.22, 2.22}, waist)
	m.block(paint, origin, waist, slab{sill.y, 0.86, -2.25, 2.1})
	m.block(glass, origin, sill, roof)
	m.block(paint, origin, roof, slab{roof.y + 0.06, roof.half - 0.04, roof.back + 0.06, roof.front - 0.08})
	for _, side := range []float64{-1, 1} {
		mirror := dmath.Vec3{side, 1, 1}
		m.box(lamp, dmath.Vec3{0.6, 0.55, 2.25}.Mul(mirror), 0.2, 0.14, 0.05)
		m.box(tailLamp, dmath.Vec3{0.62, 0.62, -2.25}.Mul(mirror), 0.2, 0.14, 0.05)
		for _, z := range []float64{-1.4, 1.4} {
			tyre := func(x float64) []dmath.Vec3 {
				return ring(dmath.Vec3{x, 0.33, z}.Mul(mirror), dmath.Vec3{0, 0.36, 0}, dmath.Vec3{0, 0, 0.36})
			}
			m.prism(rubber, tyre(0.66), tyre(0.9))
		}
	}
}

func (m *Mesh) railcar(paint dmath.Vec3) {
	var origin dmath.Vec3
	sill, eaves := slab{2.1, 1.32, -13.5, 13.5}, slab{3, 1.26, -13, 13}
	m.block(paint, origin, slab{0.8, 1.32, -13.4, 13.4}, sill)
	m.block(glass, origin, sill, eaves)
	m.block(white, origin, eaves, slab{3.6, 0.9, -12.5, 12.5})
	for z := -12.0; z <= 12; z += 3 {
		m.box(white, dmath.Vec3{0, 2.1, z}, 1.33, 0.9, 0.25)
	}
	m.box(rubber, dmath.Vec3{0, 0.1, -9.5}, 1.1, 0.7, 1.8)
	m.box(rubber, dmath.Vec3{0, 0.1, 9.5}, 1.1, 0.7, 1.8)
}

func (m *Mesh) airliner(paint dmath.Vec3) {
	section := func(x, y, z, radius float64) []dmath.Vec3 {
		return ring(dmath.Vec3{x, y, z}, dmath.Vec3{radius, 0, 0}, dmath.Vec3{0, radius, 0})
	}
	m.prism(white, section(0, 1.2, -19, 0.4), section(0, 0, -10, 2))
	m.prism(white, section(0, 0, -10, 2), section(0, 0, 14.5, 2))
	m.prism(white, section(0, 0, 14.5, 2), section(0, -0.5, 19, 0.4))
	m.block(paint, dmath.Vec3{}, slab{1.4, 0.25, -17.5, -11}, slab{8, 0.1, -19, -17})
	chord := func(x, y, back, front float64) []dmath.Vec3 {
		return []dmath.Vec3{{x, y, back}, {x, y - 0.2, front}, {x, y + 0.2, front}}
	}
	for _, side := range []float64{-1, 1} {
		m.prism(white, chord(side, -1, -3, 4.5), chord(float64(18*side), 0.5, -6, -4.5))
		m.prism(paint, chord(0, 1, -17.5, -13.5), chord(float64(6.5*side), 1.4, -19, -17.8))
		m.prism(paint, section(float64(6*side), -1.9, 1, 0.8), section(float64(6*side), -1.9, 5, 1.1))
	}
}
