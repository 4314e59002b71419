package compiled

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/dop251/goja/ast"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/source"
)

func (c *compiler) expression(node ast.Expression) expression {
	defer c.nest(node)()
	if id, ok := node.(*ast.Identifier); ok && c.info.Uses[id].Variable == nil {
		c.checkGlobalUse(id)
	}
	if v, ok := c.constant(node); ok {
		return constant(v)
	}
	switch n := node.(type) {
	case *ast.Identifier:
		return c.identifier(n)
	case *ast.ThisExpression:
		if c.info.Uses[n].Variable == nil {
			c.refuse(n, "this, outside a function")
		}
		return c.load(c.info.Uses[n], c.mark(n.Idx))
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		return c.member(n)
	case *ast.CallExpression:
		return c.call(n)
	case *ast.NewExpression:
		return c.new(n)
	case *ast.BinaryExpression:
		return c.binary(n)
	case *ast.UnaryExpression:
		return c.unary(n)
	case *ast.AssignExpression:
		return c.assignment(n)
	case *ast.ConditionalExpression:
		test, yes, no := c.condition(n.Test), c.expression(n.Consequent), c.expression(n.Alternate)
		return func(f frame) Value {
			if test(f) {
				return yes(f)
			}
			return no(f)
		}
	case *ast.SequenceExpression:
		parts := c.expressions(n.Sequence)
		return func(f frame) (last Value) {
			for _, part := range parts {
				last = part(f)
			}
			return last
		}
	case *ast.Optional:
		left := c.expression(n.Expression)
		return func(f frame) Value { return cutIfNullish(left(f)) }
	case *ast.OptionalChain:
		outer := c.readCallees
		c.readCallees = source.ReadCallees(n)
		chain := c.expression(n.Expression)
		c.readCallees = outer
		return func(f frame) Value { return chain(f).orUndefined() }
	case *ast.TemplateLiteral:
		return c.template(n)
	case *ast.ArrayLiteral, *ast.ObjectLiteral:
		return c.literal(n).eval
	case *ast.RegExpLiteral:
		m, pattern, flags := c.m, n.Pattern, n.Flags
		return func(frame) Value { return m.newRegExp(pattern, flags).value() }
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		return c.named(n, "")
	case *ast.NumberLiteral:
		c.refuse(n, "a BigInt")
	case *ast.MetaProperty:
		c.refuse(n, "new.target")
	}
	c.refuse(node, "this syntax")
	return nil
}

func (c *compiler) expressions(nodes []ast.Expression) []expression {
	compiled := make([]expression, len(nodes))
	for i, node := range nodes {
		compiled[i] = c.expression(node)
	}
	return compiled
}

// discarded compiles an expression whose value nothing takes.
func (c *compiler) discarded(node ast.Expression) expression {
	c.unused = node
	return c.expression(node)
}

func cutIfNullish(v Value) Value {
	if v.isNullish() {
		return empty
	}
	return v
}

// constant returns the value of a literal, a global, or a member of a frozen one.
func (c *compiler) constant(node ast.Expression) (v Value, ok bool) {
	switch n := node.(type) {
	case *ast.NullLiteral:
		return null, true
	case *ast.BooleanLiteral:
		return boolean(n.Value), true
	case *ast.StringLiteral:
		c.noteName(n, n.Value.String(), nil)
		return text(stringOf(n.Value)), true
	case *ast.NumberLiteral:
		if whole, ok := n.Value.(int64); ok {
			return number(float64(whole)), true
		}
		f, ok := n.Value.(float64)
		return number(f), ok
	case *ast.Identifier:
		if c.info.Uses[n].Variable != nil {
			return undefined, false
		}
		name := n.Name.String()
		c.concerns.errors = c.concerns.errors || strings.HasSuffix(name, "Error")
		if v, ok = c.scope.globals[name]; !ok {
			v, ok = c.m.globals[name]
		}
		if ok {
			c.mark(n.Idx)
		}
		return v, ok
	case *ast.DotExpression:
		if owner, ok := c.constant(n.Left); ok && owner.isObject() && owner.object().lock == frozen {
			name := stringOf(n.Identifier.Name)
			if i := owner.object().shape.find(name); i >= 0 && owner.object().shape.attributes[i]&accessor == 0 {
				c.noteName(&n.Identifier, name, n.Left)
				c.mark(n.Identifier.Idx)
				return owner.object().values[i], true
			}
		}
	}
	return undefined, false
}

// noteName is called for each string or name that may be the key of a member of owner.
func (c *compiler) noteName(node ast.Node, name string, owner ast.Expression) {
	c.checkMember(node, name)
	if _, ofThis := owner.(*ast.ThisExpression); name == "stack" && !ofThis {
		c.concerns.stack = node
	}
}

// identifier compiles a name that is no constant.
func (c *compiler) identifier(id *ast.Identifier) expression {
	m, use, at, name := c.m, c.info.Uses[id], c.mark(id.Idx), stringOf(id.Name)
	switch {
	case use.Variable != nil:
		return c.load(use, at)
	case name == source.Links:
		links := c.unit.links
		return func(frame) Value { return links.held }
	}
	read := c.unknownGlobal(id)
	return func(f frame) Value {
		v := read(f)
		if v.isEmpty() {
			m.throwUndefinedName(name, at)
		}
		return v
	}
}

// unknownGlobal compiles a global that is not there from the start. It gives empty if there is none.
func (c *compiler) unknownGlobal(id *ast.Identifier) expression {
	switch name := id.Name.String(); {
	case name == "setup":
		setup := c.scope.setup
		return func(frame) Value { return setup.held }
	case name == "arguments", slices.Contains(lackedGlobals, name),
		c.scope.code.BuiltIn && (name == "Float32Array" || name == "Float64Array"): // which only a setup module has
		c.refuse(id, name)
	}
	return constant(empty)
}

// isUnknownGlobal reports whether node is a name that neither a variable nor a constant has.
func (c *compiler) isUnknownGlobal(node ast.Expression) bool {
	id, ok := node.(*ast.Identifier)
	if !ok || c.info.Uses[id].Variable != nil || id.Name == source.Links {
		return false
	}
	_, known := c.constant(id)
	return !known
}

func (m *machine) throwUndefinedName(name string, at place) {
	m.at = at
	m.throwError(m.referenceErrorProto, "%s is not defined", name)
}

// owner compiles what is left of a dot, a bracket, a call or instanceof.
func (c *compiler) owner(node ast.Expression) operand {
	if v, ok := c.constant(node); ok {
		return operand{eval: constant(v)}
	}
	return c.operand(node)
}

// An operand is an expression that is cheaper to evaluate if it is a local variable.
type operand struct {
	eval   expression // nil for a variable
	offset uintptr    // of that in its frame
}

func inSlot(i int) operand { return operand{offset: uintptr(i) * unsafe.Sizeof(Value{})} }

func (o operand) get(f frame) Value {
	if o.eval != nil {
		return o.eval(f)
	}
	return *(*Value)(unsafe.Add(f.slots, o.offset)) // written out, so that this is inlined
}

func (c *compiler) operand(node ast.Expression) operand {
	switch node.(type) {
	case *ast.Identifier, *ast.ThisExpression:
		if i := c.plainSlot(c.info.Uses[node]); i >= 0 {
			c.mark(node.Idx0())
			return inSlot(i)
		}
	}
	return operand{eval: c.expression(node)}
}

// member compiles the reading of a member.
func (c *compiler) member(node ast.Expression) expression {
	m := c.m
	switch n := node.(type) {
	case *ast.DotExpression:
		if _, super := n.Left.(*ast.SuperExpression); !super {
			return c.dot(c.owner(n.Left), n)
		}
	case *ast.BracketExpression:
		if _, super := n.Left.(*ast.SuperExpression); super {
			break
		}
		left := c.owner(n.Left)
		if k, ok := c.constant(n.Member); ok {
			if i, ok := k.index(farIndex); ok {
				at := c.mark(n.LeftBracket)
				return func(f frame) Value {
					v := left.get(f)
					if v.isView() {
						if data := v.viewed(); isDataArray(data) && i < dataLength(data) && slot(data.ptr, i).isNumber() {
							return *slot(data.ptr, i)
						}
					} else if v.is(classArray) && i < len(v.array().elements) && !v.array().elements[i].isEmpty() {
						return v.array().elements[i]
					}
					return m.elementAt(at, v, i)
				}
			}
		}
		right := c.operand(n.Member)
		at := c.mark(n.LeftBracket)
		return func(f frame) Value {
			v := left.get(f)
			if v.isEmpty() {
				return empty
			}
			key := right.get(f)
			if v.is(classArray) {
				if i, ok := key.index(len(v.array().elements)); ok && !v.array().elements[i].isEmpty() {
					return v.array().elements[i]
				}
			}
			return m.index(at, v, key)
		}
	}
	t := c.memberTarget(node)
	*t.readAt = c.mark(t.idx)
	return func(f frame) Value {
		owner, key := t.locate(f)
		if owner.isEmpty() {
			return empty
		}
		return t.get(f, owner, key)
	}
}

func (c *compiler) dot(left operand, n *ast.DotExpression) expression {
	name := stringOf(n.Identifier.Name)
	c.noteName(&n.Identifier, name, n.Left)
	site := c.m.newReadSite(name, c.mark(n.Identifier.Idx))
	if name != "length" {
		return func(f frame) Value { return site.get(left.get(f)) }
	}
	return func(f frame) Value {
		switch v := left.get(f); {
		case v.is(classArray):
			return number(float64(v.array().length()))
		case v.isArrayView():
			return integer(dataLength(v.viewed()))
		default:
			return site.get(v)
		}
	}
}

// index is v[key].
func (m *machine) index(at place, v, key Value) Value {
	if i, ok := key.index(farIndex); ok {
		return m.elementAt(at, v, i)
	}
	m.at = at
	return m.lookUpComputed(v, key).orUndefined()
}

// elementAt is v[i].
func (m *machine) elementAt(at place, v Value, i int) Value {
	if v.isView() {
		if data := v.viewed(); isDataArray(data) && i < dataLength(data) {
			return v.part(data, i)
		}
	} else if v.is(classArray) {
		if elements := v.array().elements; i < len(elements) && !elements[i].isEmpty() {
			return elements[i]
		}
	} else if v.isEmpty() {
		return empty
	}
	m.at = at
	return m.lookUpComputed(v, integer(i)).orUndefined()
}

func (c *compiler) template(n *ast.TemplateLiteral) expression {
	if n.Tag != nil {
		c.refuse(n, "a tagged template")
	}
	texts := make([]string, len(n.Elements))
	for i, element := range n.Elements {
		texts[i] = stringOf(element.Parsed)
	}
	if len(n.Expressions) == 0 {
		return constant(text(strings.Join(texts, "")))
	}
	c.mark(n.OpenQuote)
	parts, places := make([]expression, len(n.Expressions)), make([]place, len(n.Expressions))
	for i, e := range n.Expressions {
		parts[i] = c.expression(e)
		places[i] = c.last
	}
	m, at := c.m, c.mark(n.OpenQuote)
	return func(f frame) Value {
		var room [shortString]byte
		b := append(room[:0], texts[0]...)
		for i, part := range parts {
			v := part(f)
			m.at = places[i]
			b = append(append(b, m.toString(v)...), texts[i+1]...)
			m.at = at
			m.CheckString(int64(len(b) / maxBytesPerUnit))
		}
		filled := m.madeString(string(b))
		if len(b) >= engine.ItemsPerStep {
			m.Charge(int64(m.length(filled) / engine.ItemsPerStep))
		}
		return filled
	}
}

// maxBytesPerUnit is the most WTF-8 that one unit of UTF-16 takes.
const maxBytesPerUnit = 3
