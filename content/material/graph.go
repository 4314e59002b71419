package material

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

type kind uint8

const (
	scalarKind kind = iota
	colorKind
	pairKind
)

// A sample is a node's value at a point. Whatever its kind, it holds that value as a colour.
type sample struct {
	rgba [4]float64
	kind kind
}

func scalar(s float64) sample      { return sample{[4]float64{s, s, s, 1}, scalarKind} }
func pair(p, q float64) sample     { return sample{[4]float64{p, q, 0, 1}, pairKind} }
func color(rgba [4]float64) sample { return sample{rgba, colorKind} }

func (s sample) scalar() float64 {
	if s.kind == colorKind {
		return float64((s.rgba[0] + s.rgba[1] + s.rgba[2]) / 3)
	}
	return s.rgba[0]
}

// A point is where nodes are evaluated. It remembers their values until it moves,
// so that a node with many readers is computed once.
type point struct {
	u, v   float64
	moves  int64
	known  []remembered // by node
	nearby *point       // for height-to-normal, which reads its source elsewhere
}

type remembered struct {
	sample
	moves int64
}

func (p *point) moveTo(u, v float64) *point {
	p.u, p.v = u, v
	p.moves++
	return p
}

// A node is a pure function of a point.
type node func(at *point) sample

// A graph turns a valid document's nodes into functions, as they are needed.
type graph struct {
	width, height int
	seed          uint32
	described     map[string]value.Value
	built         map[string]node
}

func newGraph(doc value.Value, width, height int) *graph {
	g := &graph{width, height, dmath.Uint32(doc.Get("seed").Float()), map[string]value.Value{}, map[string]node{}}
	for _, n := range doc.Get("nodes").Elements() {
		g.described[n.Get("id").Text()] = n
	}
	return g
}

// node returns otherwise if id is empty.
func (g *graph) node(id string, otherwise node) node {
	if id == "" {
		return otherwise
	}
	if g.built[id] == nil {
		compute := g.build(g.described[id])
		index := len(g.built)
		g.built[id] = func(at *point) sample {
			known := &at.known[index]
			if known.moves != at.moves {
				*known = remembered{compute(at), at.moves}
			}
			return known.sample
		}
	}
	return g.built[id]
}

func (g *graph) newPoint() *point { return &point{known: make([]remembered, len(g.described))} }

func (g *graph) fill(id string, pixels []byte) {
	output, at := g.node(id, nil), g.newPoint()
	middle := func(i, of int) float64 { return float64((float64(i) + 0.5) / float64(of)) }
	for i := range g.width * g.height {
		for k, c := range output(at.moveTo(middle(i%g.width, g.width), middle(i/g.width, g.height))).rgba {
			pixels[4*i+k] = byte(dmath.Uint32(dmath.Round(float64(sat(c) * 255)))) // NaN gives 0
		}
	}
}
