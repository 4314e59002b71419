package variables

import (
	"strconv"

	"github.com/molen-sim/molen/value"
)

// A step is one edge of the graph. In JSON, a root or a member is its name, an element is
// its index, and any other is an object of one member, such as {"captured": "count"}.
type step struct {
	via   string // "" for a root, a member or an element
	key   string
	index int // -1 if the step has a key
}

// The values of via.
const (
	viaCaptured  = "captured"
	viaEntry     = "entry" // the value under a string in a Map
	viaGetter    = "get"
	viaSetter    = "set"
	viaPrivate   = "private"
	viaOwned     = "owned" // the value of a member that has a symbol as its key
	viaOwner     = "owner"
	viaPrototype = "prototype"
	viaWhole     = "whole"
	viaVariable  = "variable" // from a variable to its value; paths leave it out
)

func keyStep(via, key string) step         { return step{via, key, -1} }
func indexStep(via string, index int) step { return step{via, "", index} }

func (r Root) step() step {
	if r.File == 0 {
		return keyStep("", r.Name)
	}
	return keyStep("", strconv.Itoa(r.File)+":"+r.Name)
}

func (s step) json() value.Value {
	v := value.String(s.key)
	if s.index >= 0 {
		v = value.Int(s.index)
	}
	if s.via == "" {
		return v
	}
	return value.Object(value.M(s.via, v))
}

func parseStep(v value.Value) (step, error) {
	via := ""
	if v.Kind() == value.KindObject && v.Len() == 1 {
		via, v = v.Key(0), v.At(0)
	}
	if v.Kind() == value.KindString {
		return keyStep(via, v.Text()), nil
	}
	index, ok := below(v, 1<<31-1)
	if !ok {
		return step{}, value.Mismatch("a name or an index", v)
	}
	return indexStep(via, index), nil
}

// below returns v if it is a whole number from 0 up to, but not including, limit.
func below(v value.Value, limit int) (int, bool) {
	n, ok := v.Int()
	return int(n), ok && n >= 0 && n < int64(limit)
}

// edges calls visit for each node that c refers to.
func (c *Contents) edges(visit func(step, Node)) {
	follow := func(s step, n Node) {
		if n != nil {
			visit(s, n)
		}
	}
	for i, v := range c.Elements {
		switch {
		case v.Node == nil:
		case c.Kind == Variable:
			visit(indexStep(viaVariable, 0), v.Node)
		case c.Kind == Map && i%2 == 1 && c.Elements[i-1].Primitive.Kind() == value.KindString:
			visit(keyStep(viaEntry, c.Elements[i-1].Primitive.Text()), v.Node)
		default:
			visit(indexStep("", i), v.Node)
		}
	}
	for i, m := range c.Members {
		switch {
		case m.Owner != nil && m.Key != "":
			follow(keyStep(viaPrivate, m.Key), m.Value.Node)
		case m.Owner != nil:
			follow(indexStep(viaOwned, i), m.Value.Node)
		case m.Flags&Accessor != 0:
			follow(keyStep(viaGetter, m.Key), m.Value.Node)
		default:
			follow(keyStep("", m.Key), m.Value.Node)
		}
		follow(keyStep(viaSetter, m.Key), m.Setter.Node)
		follow(indexStep(viaOwner, i), m.Owner)
	}
	for _, m := range c.Captured {
		follow(keyStep(viaCaptured, m.Key), m.Value.Node)
	}
	follow(indexStep(viaPrototype, 0), c.Prototype.Node)
	follow(indexStep(viaWhole, 0), c.Whole)
}
