package variables

import (
	"math"
	"slices"

	"github.com/molen-sim/molen/value"
)

// A graph is all the nodes that some roots reach, breadth first.
type graph struct {
	roots    []Root
	vertices []*vertex
	byNode   map[Node]*vertex
}

// A vertex is a node, and the shortest way to it.
type vertex struct {
	node     Node
	contents *Contents
	parent   *vertex // nil for a root
	root     int     // in graph.roots
	step     step
	depth    int
	children map[step]Node // nil until a path is followed through it
}

func explore(roots []Root, read func(Node) *Contents) *graph {
	g := &graph{roots: roots, byNode: map[Node]*vertex{}}
	for i, r := range roots {
		g.add(vertex{node: r.Value.Node, root: i, step: r.step()}, read)
	}
	for i := 0; i < len(g.vertices); i++ {
		from := g.vertices[i]
		from.contents.edges(func(s step, n Node) {
			g.add(vertex{node: n, parent: from, root: from.root, step: s, depth: from.depth + 1}, read)
		})
	}
	return g
}

// add takes a variable's value at once, so that the order does not depend on which
// constants an engine keeps in variables.
func (g *graph) add(found vertex, read func(Node) *Contents) {
	if found.node == nil || g.byNode[found.node] != nil {
		return
	}
	v := new(found)
	v.contents = read(v.node)
	g.vertices, g.byNode[v.node] = append(g.vertices, v), v
	if v.contents.Kind == Variable {
		g.add(vertex{node: v.contents.Elements[0].Node, parent: v, root: v.root, step: indexStep(viaVariable, 0), depth: v.depth}, read)
	}
}

// child returns where a step leads from v, or from the roots if v is nil. It returns nil if
// that is nowhere.
func (g *graph) child(v *vertex, s step) *vertex {
	if v == nil {
		at := slices.IndexFunc(g.roots, func(r Root) bool { return r.step() == s })
		if at < 0 {
			return nil
		}
		return g.byNode[g.roots[at].Value.Node]
	}
	if v.children == nil {
		v.children = map[step]Node{}
		v.contents.edges(func(s step, n Node) { v.children[s] = n })
	}
	return g.byNode[v.children[s]]
}

// held returns the value of v if it is a variable, and otherwise v.
func (g *graph) held(v *vertex) *vertex {
	if v == nil || v.contents.Kind != Variable {
		return v
	}
	return g.byNode[v.contents.Elements[0].Node]
}

// equal compares what can change.
func (c *Contents) equal(other *Contents) bool {
	return c == other || c.Kind == other.Kind && c.Label == other.Label && c.Closed == other.Closed &&
		c.ElementFlags == other.ElementFlags && c.Prototype.equal(other.Prototype) &&
		(c.Kind == View || value.Identical(c.Data, other.Data)) &&
		slices.EqualFunc(c.Elements, other.Elements, Value.equal) && slices.EqualFunc(c.Members, other.Members, Member.equal)
}

func (m Member) equal(other Member) bool {
	return m.Key == other.Key && m.Owner == other.Owner && m.Flags == other.Flags && m.Value.equal(other.Value) && m.Setter.equal(other.Setter)
}

func (v Value) equal(other Value) bool {
	return v.Node == other.Node && v.Absent == other.Absent &&
		(value.Identical(v.Primitive, other.Primitive) || isNaN(v.Primitive) && isNaN(other.Primitive))
}

func isNaN(v value.Value) bool { return v.Kind() == value.KindNumber && math.IsNaN(v.Float()) }

// hasIdentity reports whether c is more than a name for something that every world has.
func (c *Contents) hasIdentity() bool { return c.Kind != Builtin && c.Kind != BigInt && c.Whole == nil }

// isWritten reports whether a node of the kind has contents for [Heap.Write].
func (k Kind) isWritten() bool {
	return k >= Variable && k <= Function || k == Buffer || k == TypedArray
}
