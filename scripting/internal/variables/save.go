package variables

import (
	"math"
	"slices"

	"github.com/molen-sim/molen/value"
)

// kindNames are the kinds as they are saved.
var kindNames = [...]string{
	Variable: "variable", Object: "object", Array: "array", Map: "map", Set: "set", Error: "error", RegExp: "regexp",
	Function: "function", View: "view", Builtin: "builtin", Native: "native", BigInt: "bigint", Symbol: "symbol",
	Buffer: "buffer", TypedArray: "typedArray",
}

// maxPathSteps is the length from which a path starts at another node of the list, so that
// the paths to a long chain do not take quadratic room.
const maxPathSteps = 16

// Saved is the result of [Script.Save].
type Saved struct {
	Handlers []int // the index in Nodes of each handler
	saver
}

// Nodes returns an array, which is empty if nothing has changed.
func (s *Saved) Nodes() value.Value { return value.Array(s.nodes...) }

// Reaches reports whether the script can reach a node.
func (s *Saved) Reaches(n Node) bool { return s.present.byNode[n] != nil }

type saver struct {
	*Script
	host    Host
	present *graph
	listed  []Node
	indexOf map[Node]int
	nodes   []value.Value // of those listed, so far
	made    []Node        // those listed that a load makes anew
}

// Save returns what has changed since loading. Handlers are the functions that the script
// has registered since then.
func (s *Script) Save(handlers []Node, host Host) (*Saved, error) {
	w := &Saved{saver: saver{Script: s, host: host, present: s.present(handlers), indexOf: map[Node]int{}}}
	for _, v := range w.present.vertices {
		if w.hasChanged(v.node) {
			w.index(v.node)
		}
	}
	for _, h := range handlers {
		w.Handlers = append(w.Handlers, w.index(h))
	}
	return w, w.encodeListed()
}

// encodeListed encodes the nodes that have been listed since the last call, and all that they list.
func (w *saver) encodeListed() error {
	for len(w.nodes) < len(w.listed) {
		node, err := w.node(w.listed[len(w.nodes)])
		if err != nil {
			return err
		}
		w.nodes = append(w.nodes, node)
	}
	return nil
}

// hasChanged reports whether n is a node of the baseline that can be reached, and differs.
func (w *saver) hasChanged(n Node) bool {
	was, now := w.baseline().byNode[n], w.present.byNode[n]
	return was != nil && now != nil && !was.contents.equal(now.contents)
}

// index lists a node, unless it is listed.
func (w *saver) index(n Node) int {
	i, listed := w.indexOf[n]
	if !listed {
		i = len(w.listed)
		w.listed, w.indexOf[n] = append(w.listed, n), i
	}
	return i
}

func (w *saver) node(n Node) (value.Value, error) {
	was, now := w.baseline().byNode[n], w.present.byNode[n]
	if was != nil && was.contents.hasIdentity() {
		if !w.hasChanged(n) {
			return value.Object(w.path(was)...), nil
		}
		if now.contents.Kind == Opaque {
			return value.Value{}, w.refuse(w.present, now, now.contents.Label+" that has changed since loading")
		}
		changed := *now.contents
		changed.Captured = nil
		return value.Object(append(w.path(was), w.contents(&changed)...)...), nil
	}
	c := now.contents
	var described value.Value
	switch {
	case c.Kind == Opaque:
		return described, w.refuse(w.present, now, c.Label)
	case c.Kind == Native:
		if described = w.host.Describe(n, c); !described.Defined() {
			return described, w.refuse(w.present, now, "a function of the engine")
		}
		c = &Contents{Kind: Native}
	case c.Kind == View && c.Whole != nil:
		c = &Contents{Kind: View, Whole: c.Whole, Path: c.Path}
	case c.Kind == View:
		described = w.host.Describe(n, c)
	default:
		if err := w.heap.CanRemake(*c); err != nil {
			return described, w.refuse(w.present, now, err.Error())
		}
	}
	if c.hasIdentity() && (c.Kind != View || !described.Defined()) { // the host makes a current view only once
		w.made = append(w.made, n)
	}
	return value.Object(append(w.contents(c), value.M("host", described))...), nil
}

// path returns the members that name a node of the baseline.
func (w *saver) path(to *vertex) []value.Member {
	var steps []value.Value
	var from, variable value.Value
	if to.contents.Kind == Variable {
		variable = value.Bool(true)
	}
	for v := to; v != nil; v = v.parent {
		if v.depth < to.depth && v.depth > 0 && v.depth%maxPathSteps == 0 && v.contents.hasIdentity() && v.contents.Kind != Variable {
			from = value.Int(w.index(v.node))
			break
		}
		if v.step.via != viaVariable {
			steps = append(steps, v.step.json())
		}
	}
	slices.Reverse(steps)
	return []value.Member{value.M("from", from), value.M("at", value.Array(steps...)), value.M("variable", variable)}
}

func (w *saver) contents(c *Contents) []value.Member {
	members := []value.Member{value.M("kind", value.String(kindNames[c.Kind]))}
	add := func(key string, present bool, v func() value.Value) {
		if present {
			members = append(members, value.M(key, v()))
		}
	}
	add("label", c.Label != "", func() value.Value { return value.String(c.Label) })
	add("prototype", !c.Prototype.equal(Value{}), func() value.Value { return w.value(c.Prototype) })
	add("elements", len(c.Elements) > 0, func() value.Value { return w.elements(c.Elements) })
	add("members", len(c.Members) > 0, func() value.Value { return w.members(c.Members) })
	add("captured", len(c.Captured) > 0, func() value.Value { return w.members(c.Captured) })
	add("closed", c.Closed, func() value.Value { return value.Bool(true) })
	add("elementFlags", c.ElementFlags != 0, func() value.Value { return value.Int(int(c.ElementFlags)) })
	add("data", c.Data.Defined(), func() value.Value { return c.Data })
	add("whole", c.Whole != nil, func() value.Value { return value.Int(w.index(c.Whole)) })
	add("path", len(c.Path) > 0, func() value.Value {
		return value.ArrayOf(len(c.Path), func(i int) value.Value { return value.String(c.Path[i]) })
	})
	return members
}

// elements writes a run of holes as one element.
func (w *saver) elements(elements []Value) value.Value {
	list := make([]value.Value, 0, len(elements))
	for len(elements) > 0 {
		holes := 0
		for holes < len(elements) && elements[holes].Absent {
			holes++
		}
		if holes > 0 {
			list = append(list, value.Object(value.M("holes", value.Int(holes))))
		} else {
			list = append(list, w.value(elements[0]))
		}
		elements = elements[max(holes, 1):]
	}
	return value.Array(list...)
}

// members writes [key, value], or [key, value, flags, setter, owner].
func (w *saver) members(members []Member) value.Value {
	list := make([]value.Value, len(members))
	for i, m := range members {
		parts := []value.Value{value.String(m.Key), w.value(m.Value)}
		if m.Flags != 0 || m.Owner != nil {
			parts = append(parts, value.Int(int(m.Flags)), w.value(m.Setter), w.value(Value{Node: m.Owner}))
		}
		list[i] = value.Array(parts...)
	}
	return value.Array(list...)
}

// specials are the values that JSON cannot hold.
var specials = [...]struct {
	name  string
	value Value
}{
	{"undefined", Value{}},
	{"absent", Value{Absent: true}},
	{"NaN", Value{Primitive: value.Number(math.NaN())}},
	{"Infinity", Value{Primitive: value.Number(math.Inf(1))}},
	{"-Infinity", Value{Primitive: value.Number(math.Inf(-1))}},
	{"-0", Value{Primitive: value.Number(math.Copysign(0, -1))}},
}

func (w *saver) value(v Value) value.Value {
	if v.Node != nil {
		return value.Object(value.M("node", value.Int(w.index(v.Node))))
	}
	if p := v.Primitive; !p.Defined() || p.Kind() == value.KindNumber && (!p.Finite() || p.Float() == 0) {
		for _, special := range specials {
			if special.value.equal(v) {
				return value.Object(value.M("is", value.String(special.name)))
			}
		}
	}
	return v.Primitive
}
