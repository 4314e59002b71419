package compiled

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A part is an argument, an element or the value of a member.
type part struct {
	operand
	// borrowed is eval for when the result cannot be kept: it uses the machine's spare objects.
	// It is nil unless the part is a literal of data, an arrow, or a call of map.
	borrowed expression
	isArrow  bool
	spreads  bool
	at       place // of a spread
}

func (c *compiler) part(node ast.Expression, name string) part {
	switch n := node.(type) {
	case nil:
		return part{operand: operand{eval: constant(empty)}}
	case *ast.SpreadElement:
		return part{operand: c.operand(n.Expression), spreads: true, at: c.last}
	case *ast.ArrayLiteral, *ast.ObjectLiteral:
		defer c.nest(n)()
		return c.literal(n)
	case *ast.ArrowFunctionLiteral:
		return c.arrow(n, name)
	case *ast.CallExpression:
		if isMapOfArrow(n) {
			defer c.nest(n)()
			return c.mapCall(n)
		}
	case *ast.FunctionLiteral, *ast.ClassLiteral:
		return part{operand: operand{eval: c.named(n, name)}}
	}
	return part{operand: c.operand(node)}
}

func (c *compiler) parts(nodes []ast.Expression) (parts []part, spreads bool) {
	for _, node := range nodes {
		parts = append(parts, c.part(node, ""))
		spreads = spreads || parts[len(parts)-1].spreads
	}
	return parts, spreads
}

// getData evaluates a part of something that a verb will only copy.
func (p *part) getData(f frame) Value {
	if p.borrowed != nil && !p.isArrow {
		return p.borrowed(f)
	}
	return p.get(f)
}

// appendParts appends the values of parts, of which some are spread.
func (m *machine) appendParts(list []Value, parts []part, f frame) []Value {
	for i := range parts {
		p := &parts[i]
		v := p.get(f)
		if !p.spreads {
			list = append(list, v)
			continue
		}
		m.at = p.at
		a := m.usual(v)
		if a == nil {
			rest := m.iterate(v)
			list = m.appendRest(list, &rest)
			continue
		}
		n := int(a.length())
		m.Charge(int64(n) &^ (engine.ItemsPerStep - 1))
		list = slices.Grow(list, n+len(parts)-i-1)
		for _, element := range a.elements {
			list = append(list, element.orUndefined())
		}
		for k := len(a.elements); k < n; k++ {
			list = append(list, m.element(v, k).orUndefined())
		}
	}
	return list
}

func (c *compiler) literal(node ast.Expression) part {
	c.mark(node.Idx0())
	if n, ok := node.(*ast.ObjectLiteral); ok {
		return c.objectLiteral(n)
	}
	m := c.m
	parts, spreads := c.parts(node.(*ast.ArrayLiteral).Value)
	if spreads {
		return part{operand: operand{eval: func(f frame) Value {
			a := m.newArray(0)
			a.elements = m.appendParts(a.elements, parts, f)
			return a.value()
		}}}
	}
	return part{
		operand: operand{eval: func(f frame) Value {
			a := m.pooledArray(len(parts))
			for i := range parts {
				a.elements[i] = parts[i].get(f)
			}
			return a.value()
		}},
		borrowed: func(f frame) Value {
			a := m.borrowArray(len(parts))
			for i := range parts {
				a.elements[i] = parts[i].getData(f)
			}
			return a.value()
		},
	}
}

// A definition is one member of an object literal or a class.
type definition struct {
	part
	kind  ast.PropertyKind
	name  string
	key   expression // in place of name, if it is computed
	keyAt place
	names bool // the value is a function that takes a computed key as its name
}

// definition compiles a member whose value is node, or a method if kind says so.
func (c *compiler) definition(key ast.Expression, computed bool, kind ast.PropertyKind, node ast.Expression) definition {
	d := definition{kind: kind}
	d.name, d.key = c.propertyKey(key, computed)
	d.keyAt, d.names = c.last, d.key != nil && isAnonymous(node)
	if kind == ast.PropertyKindValue {
		d.part = c.part(node, shownKey(d.name))
	} else {
		d.eval = c.method(node.(*ast.FunctionLiteral), d.prefix()+shownKey(d.name))
	}
	return d
}

func (d *definition) prefix() string {
	if d.kind == ast.PropertyKindGet || d.kind == ast.PropertyKindSet {
		return string(d.kind) + " "
	}
	return ""
}

func isAnonymous(node ast.Expression) bool {
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		return n.Name == nil
	case *ast.ClassLiteral:
		return n.Name == nil
	}
	_, arrow := node.(*ast.ArrowFunctionLiteral)
	return arrow
}

// defineOn evaluates a definition, and gives o the member.
func (m *machine) defineOn(o *object, d *definition, f frame, a attributes) {
	name := d.name
	if d.key != nil {
		key := d.key(f)
		m.at = d.keyAt
		name = m.toString(key)
	}
	v := d.get(f)
	if d.names && v.object().shape.find("name") < 0 {
		m.add(v.object(), "name", text(d.prefix()+name), hidden|readOnly)
	}
	switch d.kind {
	case ast.PropertyKindGet:
		m.defineAccessor(o, name, 0, v, a&^readOnly)
	case ast.PropertyKindSet:
		m.defineAccessor(o, name, 1, v, a&^readOnly)
	default:
		m.define(o, name, v, a)
	}
}

func (c *compiler) objectLiteral(n *ast.ObjectLiteral) part {
	m, definitions := c.m, make([]definition, len(n.Value))
	keys, seen, fixed := make([]string, len(n.Value)), map[string]bool{}, true
	for i, node := range n.Value {
		d := &definitions[i]
		switch p := node.(type) {
		case *ast.PropertyShort:
			d.name, d.operand = stringOf(p.Name.Name), c.operand(&p.Name)
			c.checkMember(p, d.name)
		case *ast.PropertyKeyed:
			stack := c.concerns.stack // to have a member of that name is not to read an error's
			*d = c.definition(p.Key, p.Computed, p.Kind, p.Value)
			if d.name == "stack" {
				c.concerns.stack = stack
			}
		default:
			d.part = c.part(p, "")
		}
		fixed = fixed && d.key == nil && !d.spreads && d.prefix() == "" && !seen[d.name] && !isConversion(d.name)
		keys[i], seen[d.name] = d.name, true
	}
	if !fixed {
		return part{operand: operand{eval: func(f frame) Value {
			o := m.newPlain()
			for i := range definitions {
				if d := &definitions[i]; d.spreads {
					from := d.get(f)
					m.at = d.at
					m.copyMembers(o, from, nil)
				} else {
					m.defineOn(o, d, f, 0)
				}
			}
			return o.value()
		}}}
	}
	s := m.shapeOf(keys)
	p := part{operand: operand{eval: func(f frame) Value {
		o := newObject(m.objectProto, s)
		for i := range definitions {
			o.values[i] = definitions[i].get(f)
		}
		return o.value()
	}}}
	if !seen["valueOf"] && !seen["toString"] { // a verb that wants a number would call those on the object
		p.borrowed = func(f frame) Value {
			o := m.borrowObject(s)
			for i := range definitions {
				o.values[i] = definitions[i].getData(f)
			}
			return o.value()
		}
	}
	return p
}

// copyMembers gives a new object the enumerable members of from, but for some, and returns it.
func (m *machine) copyMembers(o *object, from Value, except []string) *object {
	if len(o.values) == 0 && except == nil {
		if from.is(classPlain) && from.object().shape.shared && from.object().shape.isPlain() {
			o.shape, o.values = from.object().shape, append(o.values, from.object().values...)
			return o
		}
		if from.isView() && !from.isArrayView() {
			data := from.viewed()
			o.shape = m.shapeOfData(keysOf(data))
			for i := range dataLength(data) {
				o.values = append(o.values, from.part(data, i))
			}
			m.noteUnpaidBytes(len(o.values) * engine.BytesPerValue)
			return o
		}
	}
	for _, key := range m.ownKeys(from, hidden) {
		if member, a, found := m.own(from, key); found && !slices.Contains(except, key) {
			m.define(o, key, m.read(member, a, from), 0)
		}
	}
	m.noteUnpaidBytes(len(o.values) * engine.BytesPerValue)
	return o
}

// isConversion reports whether a verb may call a member of this name, which could keep a borrowed object.
func isConversion(name string) bool { return name == "valueOf" || name == "toString" }
