package compiled

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A callSite is one call in the code, without its callee.
type callSite struct {
	m       *machine
	args    []part
	spreads bool
	at      place
}

func (c *compiler) callSite(arguments []ast.Expression, node ast.Expression) *callSite {
	s := &callSite{m: c.m}
	s.args, s.spreads = c.parts(arguments)
	if call, ok := node.(*ast.CallExpression); ok {
		s.at = c.mark(call.LeftParenthesis)
	} else {
		s.at = c.mark(node.Idx0())
	}
	return s
}

// arguments evaluates the arguments. The caller puts m.top back.
func (s *callSite) arguments(f frame) (args []Value) {
	if s.spreads {
		args = s.m.appendParts(nil, s.args, f)
	} else {
		args = s.m.reserve(len(s.args))
		for i := range s.args {
			args[i] = s.args[i].get(f)
		}
	}
	s.m.at = s.at
	return args
}

// call evaluates the arguments, and calls.
func (s *callSite) call(f frame, callee, this Value) (result Value) {
	m := s.m
	top := m.top
	switch {
	case s.spreads || !callee.isObject():
		result = m.apply(callee, this, s.arguments(f))
	case callee.object().class == classClosure && !callee.function().code.hasRest:
		c := callee.function().code
		inner := m.newFrame(c, callee, this)
		for i := range s.args {
			if v := s.args[i].get(f); i < c.parameters {
				*inner.at(firstArgumentSlot + i) = v
			}
		}
		m.at = s.at
		result = m.run(c, inner)
	case callee.object().class == classNative:
		n, lent := callee.function().native, m.lent
		args := m.reserve(len(s.args))
		for i := range s.args {
			if p := &s.args[i]; p.borrowed != nil && (p.isArrow && n.dropsArrow && i == 0 || !p.isArrow && n.verb != nil) {
				args[i] = p.borrowed(f)
			} else {
				args[i] = p.get(f)
			}
		}
		m.at = s.at
		result = m.callNative(n, this, args)
		m.lent = lent
	default:
		result = m.apply(callee, this, s.arguments(f))
	}
	m.top = top
	return result
}

// A callee gives a function and its this. The function is empty for a member that is missing,
// and so is this if an optional chain was cut short. Key names the member.
type callee func(f frame) (function, this, key Value)

func (c *compiler) call(n *ast.CallExpression) expression {
	if super, ok := n.Callee.(*ast.SuperExpression); ok {
		return c.superCall(super, n)
	}
	if isMapOfArrow(n) {
		return c.mapCall(n).eval
	}
	if v, ok := c.constant(n.Callee); ok {
		this := undefined
		if dot, ok := n.Callee.(*ast.DotExpression); ok {
			this, _ = c.constant(dot.Left)
		}
		site := c.callSite(n.ArgumentList, n)
		if direct := site.mathCall(v); direct != nil {
			return direct
		}
		return func(f frame) Value { return site.call(f, v, this) }
	}
	if id, ok := n.Callee.(*ast.Identifier); ok && !c.isUnknownGlobal(id) {
		function, site := c.operand(id), c.callSite(n.ArgumentList, n)
		return func(f frame) Value { return site.call(f, function.get(f), undefined) }
	}
	find, site := c.callee(n.Callee), c.callSite(n.ArgumentList, n)
	_, isGlobal := n.Callee.(*ast.Identifier)
	return func(f frame) Value {
		function, this, key := find(f)
		if function.isEmpty() {
			return site.callMissing(f, this, key, isGlobal)
		}
		return site.call(f, function, this)
	}
}

// callMissing is call for a callee that gave no function.
func (s *callSite) callMissing(f frame, this, key Value, isGlobal bool) Value {
	if this.isEmpty() {
		return empty
	}
	s.arguments(f)
	if isGlobal {
		s.m.throwUndefinedName(key.text(), s.at)
	}
	s.m.throwTypeError("Object has no member '%s'", key.text())
	return undefined
}

func isMapOfArrow(n *ast.CallExpression) bool {
	dot, ok := n.Callee.(*ast.DotExpression)
	if ok = ok && dot.Identifier.Name == "map" && len(n.ArgumentList) == 1; ok {
		_, ok = n.ArgumentList[0].(*ast.ArrowFunctionLiteral)
	}
	return ok
}

// mapCall compiles list.map(x => …), which is how scripts do arithmetic on vectors.
func (c *compiler) mapCall(n *ast.CallExpression) part {
	m, find, site := c.m, c.callee(n.Callee), c.callSite(n.ArgumentList, n)
	builtin, arrow := m.get(m.arrayProto.value(), "map"), site.args[0].borrowed
	code := c.unit.functions[n.ArgumentList[0].Idx0()]
	simple := code.parameters <= 2 && !code.hasRest && code.size == code.capturesAt+len(code.captures)
	variant := func(newArray func(n int) *array) expression {
		return func(f frame) Value {
			function, list, key := find(f)
			if function.isEmpty() {
				return site.callMissing(f, list, key, false)
			} else if function != builtin || !isArray(list) {
				return site.call(f, function, list)
			}
			m.at = site.at
			m.descend()
			n := m.listLength(list)
			m.Charge(1 + int64(n/engine.ItemsPerStep))
			results := newArray(n)
			lent, top := m.lent, m.top
			if n > len(shortArray{}.room) {
				m.hold(results)
			}
			if simple && n > 0 {
				m.mapSimply(results, list, code, arrow(f))
			} else {
				m.mapInto(results, list, arrow(f), undefined)
			}
			m.lent, m.top = lent, top
			m.nesting--
			return results.value()
		}
	}
	return part{operand: operand{eval: variant(m.pooledArray)}, borrowed: variant(m.borrowArray)}
}

func (c *compiler) callee(node ast.Expression) callee {
	defer c.nest(node)()
	m := c.m
	switch n := node.(type) {
	case *ast.Optional:
		if c.isUnknownGlobal(n.Expression) {
			c.refuse(n, "an optional call of a name that is not defined")
		}
		inner := c.callee(n.Expression)
		return func(f frame) (function, this, key Value) {
			if function, this, key = inner(f); function.isEmpty() || function.isNullish() {
				return empty, empty, key
			}
			return function, this, key
		}
	case *ast.OptionalChain:
		c.refuse(n, "a call of an optional chain in parentheses")
	case *ast.Identifier:
		if c.isUnknownGlobal(n) {
			read, name := c.unknownGlobal(n), text(stringOf(n.Name))
			c.mark(n.Idx)
			return func(f frame) (Value, Value, Value) { return read(f), undefined, name }
		}
	case *ast.DotExpression:
		if _, super := n.Left.(*ast.SuperExpression); super {
			return c.targetCallee(n)
		}
		left, name := c.owner(n.Left), stringOf(n.Identifier.Name)
		c.noteName(&n.Identifier, name, n.Left)
		if slices.Contains(c.readCallees, node) {
			c.mark(n.Identifier.Idx)
		}
		site := m.newReadSite(name, c.last)
		site.isCallee = true
		return func(f frame) (Value, Value, Value) {
			this := left.get(f)
			return site.get(this), this, text(name)
		}
	case *ast.BracketExpression:
		if _, super := n.Left.(*ast.SuperExpression); super {
			return c.targetCallee(n)
		}
		left, right := c.owner(n.Left), c.operand(n.Member)
		if slices.Contains(c.readCallees, node) {
			c.mark(n.LeftBracket)
		}
		at := c.last
		return func(f frame) (function, this, key Value) {
			if this = left.get(f); this.isEmpty() {
				return empty, empty, undefined
			}
			key = right.get(f)
			m.at = at
			if !key.isPrimitive() && !this.isNullish() {
				key = m.toStringValue(key)
			}
			if function = m.lookUpComputed(this, key); function.isEmpty() {
				key = m.toStringValue(key)
			}
			return function, this, key
		}
	case *ast.PrivateDotExpression:
		return c.targetCallee(n)
	}
	function := c.owner(node)
	return func(f frame) (Value, Value, Value) {
		v := function.get(f)
		if v.isEmpty() {
			return empty, empty, undefined
		}
		return v, undefined, undefined
	}
}

// targetCallee compiles a private method, or one of super.
func (c *compiler) targetCallee(node ast.Expression) callee {
	t := c.memberTarget(node)
	*t.readAt = c.last
	_, private := node.(*ast.PrivateDotExpression)
	return func(f frame) (function, this, key Value) {
		switch this, key = t.locate(f); {
		case this.isEmpty():
			return empty, empty, key
		case private:
			return t.get(f, this, key), this, key
		}
		return t.lookUp(f, this, key), this, key
	}
}

// mathCall compiles a call of a member of Math that has just the numbers it takes. It
// returns nil for any other.
func (s *callSite) mathCall(callee Value) expression {
	if !callee.is(classNative) || s.spreads {
		return nil
	}
	m, n := s.m, callee.function().native
	converting := func(args ...Value) Value {
		m.at = s.at
		return m.call(callee, undefined, args...)
	}
	for _, form := range n.math {
		switch apply := form.(type) {
		case func(x float64) float64:
			if len(s.args) == 1 {
				x := s.args[0].operand
				return func(f frame) Value {
					a := x.get(f)
					if a.isNumber() {
						return number(apply(a.float()))
					}
					return converting(a)
				}
			}
		case func(x, y float64) float64:
			if len(s.args) == 2 {
				x, y := s.args[0].operand, s.args[1].operand
				return func(f frame) Value {
					a, b := x.get(f), y.get(f)
					if a.isNumber() && b.isNumber() {
						return number(apply(a.float(), b.float()))
					}
					return converting(a, b)
				}
			}
		case func(x, y, z float64) float64:
			if len(s.args) == 3 {
				x, y, z := s.args[0].operand, s.args[1].operand, s.args[2].operand
				return func(f frame) Value {
					a, b, c := x.get(f), y.get(f), z.get(f)
					if a.isNumber() && b.isNumber() && c.isNumber() {
						return number(apply(a.float(), b.float(), c.float()))
					}
					return converting(a, b, c)
				}
			}
		}
	}
	return nil
}

func (c *compiler) new(n *ast.NewExpression) expression {
	m, constructor, site := c.m, c.owner(n.Callee), c.callSite(n.ArgumentList, n)
	return func(f frame) Value {
		top, callee := m.top, constructor.get(f)
		result := m.construct(callee, site.arguments(f), callee)
		m.top = top
		return result
	}
}

// mapSimply is mapInto for an arrow with no variables, and no parameters but the element and
// its index. One frame serves for all its calls.
func (m *machine) mapSimply(results *array, list Value, c *code, arrow Value) {
	var data Value
	if list.isView() {
		data = list.viewed()
	}
	top := m.top
	inner := m.newFrame(c, arrow, undefined)
	for i := range results.elements {
		var v Value
		if list.isView() {
			v = list.part(data, i)
		} else if v = m.element(list, i); v.isEmpty() {
			results.elements[i] = empty
			continue
		}
		if c.parameters > 0 {
			*inner.at(firstArgumentSlot) = v
		}
		if c.parameters > 1 {
			*inner.at(firstArgumentSlot + 1) = integer(i)
		}
		results.elements[i] = m.run(c, inner)
	}
	m.top = top
}
