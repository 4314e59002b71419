// Package body puts simple solids on a figure's skeleton. Nothing here reaches state.
package body

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/value"
)

type vec = dmath.Vec3

// A Rig is a skeleton at rest.
type Rig struct {
	Names   []string
	Parents []int // the root's is not read
	Offsets []dmath.Vec3
	Socket  func(name string) dmath.Vec3 // from its joint
}

// New returns the body for a figure component with a known preset. Astride is 0, or for a
// person who sits on an animal, the distance from its spine to its withers.
func New(figure value.Value, rig Rig, astride float64) *drawing.Body {
	b := &builder{Rig: rig, figure: figure, style: styles[figure.Get("preset").Text()]}
	if slices.Contains(rig.Names, "tail.0") {
		b.quadruped()
	} else {
		b.biped(astride)
	}
	b.measure()
	return &b.body
}

type builder struct {
	Rig
	figure value.Value
	style  style
	body   drawing.Body
}

// A side is the left or the right: how its joints' names end, and the sign of its x.
type side struct {
	letter string
	sign   float64
}

var sides = [2]side{{"l", 1}, {"r", -1}}

func (s side) mirror(v vec) vec { return v.Mul(vec{s.sign, 1, 1}) }

func (b *builder) offset(joint string) vec { return b.Offsets[slices.Index(b.Names, joint)] }

func (b *builder) feature(name string) string {
	return cmp.Or(b.figure.Get("features").Get(name).Text(), b.style.looks[name])
}

// proportion returns one of those that only drawing reads.
func (b *builder) proportion(name string) float64 {
	if given := b.figure.Get("proportions").Get(name); given.Kind() == value.KindNumber {
		return dmath.Clamp(given.Float(), 0, 2)
	}
	return 1
}

func (b *builder) color(name string) (color [3]uint8) {
	for _, text := range [...]string{b.figure.Get("palette").Get(name).Text(), b.style.looks[name+" colour"]} {
		if bytes, err := hex.DecodeString(strings.TrimPrefix(text, "#")); err == nil && len(bytes) == len(color) {
			return [3]uint8(bytes)
		}
	}
	return color
}

func (b *builder) add(joint, color string, shape drawing.Shape, at, size vec, rot dmath.Quat) {
	if min(size[0], size[1], size[2]) > 0 {
		model := drawing.Model{Shape: shape, Size: size, Offset: at, Rot: rot, Color: b.color(color)}
		b.body.Limbs = append(b.body.Limbs, drawing.Limb{Model: model, Joint: slices.Index(b.Names, joint)})
	}
}

func (b *builder) ball(joint, color string, at, size vec) {
	b.add(joint, color, drawing.Sphere, at, size, dmath.Identity())
}

// span stands a shape between two points. Before it is turned from the vertical, its width is along X and its depth along Z.
func (b *builder) span(joint, color string, shape drawing.Shape, from, to vec, width, depth float64) {
	line := to.Sub(from)
	length := line.Norm()
	if !(length > 0) {
		return
	}
	rot := dmath.Quat{1, 0, 0, 0} // straight down
	if w := length + line[1]; w > float64(1e-9*length) {
		rot = dmath.Quat{line[2], 0, -line[0], w}.Unit()
	}
	if shape == drawing.Capsule {
		length += min(width, depth) // its domes are about the two points
	}
	b.add(joint, color, shape, from.Add(to).Scale(0.5), vec{width, length, depth}, rot)
}

func (b *builder) rod(joint, color string, from, to vec, width float64) {
	b.span(joint, color, drawing.Capsule, from, to, width, width)
}

// measure finds the box around the body at rest.
func (b *builder) measure() {
	rest := make([]vec, len(b.Offsets))
	for i := 1; i < len(rest); i++ {
		rest[i] = rest[b.Parents[i]].Add(b.Offsets[i])
	}
	for _, l := range b.body.Limbs {
		center := rest[l.Joint].Add(l.Offset)
		for axis := range center {
			var along vec
			along[axis] = 0.5
			half := l.Rot.Conj().Rotate(along).Mul(l.Size).Norm()
			b.body.Min[axis], b.body.Max[axis] = min(b.body.Min[axis], center[axis]-half), max(b.body.Max[axis], center[axis]+half)
		}
	}
}

// of returns a share of a length, rounded so that no CPU fuses it with a sum.
func of(share, length float64) float64 { return float64(share * length) }
