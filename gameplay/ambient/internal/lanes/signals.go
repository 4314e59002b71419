package lanes

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// A Light is what a signal shows.
type Light uint8

// The lights. An arm without a signal is always green.
const (
	Green Light = iota
	Amber
	Red
)

const amberSeconds, changeSeconds = 3, 5

// Mix hashes two words into one.
func Mix(a, b uint32) uint32 {
	h := a*0x9e3779b1 + b + 0x7f4a7c15
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}

// Draw returns a number from 0 up to 1 that depends only on its arguments.
func Draw(seed, index uint32) float64 { return float64(float64(Mix(seed, index)) / (1 << 32)) }

// Point reads [x, z].
func Point(at value.Value) dmath.Vec3 { return dmath.Vec3{at.At(0).Float(), 0, at.At(1).Float()} }

// control gives junctions their signals, or says which arms give way.
func (b *builder) control(signals value.Value) {
	lit := map[*Node]bool{}
	for _, signal := range signals.Elements() {
		at := Point(signal.Get("at"))
		b.nodes.near(&b.work, at, at, 38, func(n *Node) {
			if !n.IsJunction() || distance(n.Pos, at) > n.rim+20 {
				return
			}
			if signal.Get("kind").Text() == "light" {
				lit[n] = true
				return
			}
			toward, best := Flat(at.Sub(n.Pos)), n.Arms[0]
			for _, a := range n.Arms {
				if a.Dir.Dot(toward) > best.Dir.Dot(toward) {
					best = a
				}
			}
			best.GivesWay = true
		})
	}
	major := func(a *Arm) bool {
		return a.Edge.Way.Width >= 10 || slices.Contains([]string{"trunk", "primary", "secondary", "tertiary"}, a.Edge.Way.Subclass)
	}
	for _, n := range b.Nodes {
		if !n.IsJunction() {
			continue
		}
		if lit[n] || len(n.Arms) >= 4 && slices.ContainsFunc(n.Arms, major) {
			n.addSignals()
		}
		all := true
		for _, a := range n.Arms {
			a.GivesWay = a.GivesWay || a.Edge.Way.minor() || a.Edge.Way.link
			all = all && a.GivesWay
		}
		for _, a := range n.Arms {
			a.GivesWay = a.GivesWay && !all && !n.HasSignals()
		}
	}
}

func (n *Node) addSignals() {
	cell := cellOf(Flat(n.Pos), 1)
	seed := Mix(uint32(cell[0]), uint32(cell[1]))
	var single []*Arm // those that nothing faces yet
	for _, a := range n.Arms {
		if i := slices.IndexFunc(single, func(other *Arm) bool { return a.Dir.Dot(other.Dir) < -0.7 }); i >= 0 {
			a.group = single[i].group
			single = slices.Delete(single, i, i+1)
			continue
		}
		a.group, single = len(n.greens), append(single, a)
		green := dmath.Lerp(18, 30, Draw(seed, uint32(a.group)+1))
		n.greens, n.cycle = append(n.greens, green), n.cycle+green+changeSeconds
	}
	n.offset = Draw(seed, 0)
}

// HasSignals reports whether the node has traffic lights.
func (n *Node) HasSignals() bool { return n.greens != nil }

// Light returns the arm's signal, so many seconds after tick 0.
func (a *Arm) Light(seconds float64) Light {
	n := a.Node
	if !n.HasSignals() {
		return Green
	}
	t := float64(dmath.Frac(float64(seconds/n.cycle)+n.offset) * n.cycle)
	for _, green := range n.greens[:a.group] {
		t -= green + changeSeconds
	}
	switch green := n.greens[a.group]; {
	case t < 0 || t >= green+amberSeconds:
		return Red
	case t >= green:
		return Amber
	}
	return Green
}
