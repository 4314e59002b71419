package compiled

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/molen-sim/molen/scripting/internal/source"
)

func (c *compiler) binary(n *ast.BinaryExpression) expression {
	switch n.Operator {
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE:
		left := c.expression(n.Left)
		c.mark(n.Idx0())
		right, decides := c.expression(n.Right), deciders[n.Operator]
		return func(f frame) Value {
			if v := left(f); decides(v) {
				return v
			}
			return right(f)
		}
	}
	if n.Operator != token.PLUS && arithmetic[n.Operator] == nil {
		test := c.comparison(n)
		return func(f frame) Value { return boolean(test(f)) }
	}
	c.markIfWrapped(n, n.Operator, n.Left, n.Right)
	left, right := c.operand(n.Left), c.operand(n.Right)
	k, _ := c.constant(n.Right)
	at := c.mark(n.Idx0())
	if m := c.m; k.isNumber() && n.Operator == token.MULTIPLY {
		return func(f frame) Value {
			a := left.get(f)
			if !a.isNumber() {
				m.at = at
				a = number(m.toNumber(a))
			}
			return number(float64(a.float() * k.float()))
		}
	}
	return c.m.operation(n.Operator, left, right, at)
}

// markIfWrapped comes before an operation. For goja, some are rewritten as an argument or an
// assignment, whose start it notes.
func (c *compiler) markIfWrapped(n ast.Node, operator token.Token, left, right ast.Expression) {
	if operator == token.EXPONENT || operator == token.PLUS && source.MayJoinStrings(left, right) {
		c.mark(n.Idx0())
	}
}

// deciders say whether the left side of a logical operator is its result.
var deciders = map[token.Token]func(Value) bool{
	token.LOGICAL_AND: func(v Value) bool { return !v.truthy() },
	token.LOGICAL_OR:  Value.truthy,
	token.COALESCE:    func(v Value) bool { return !v.isNullish() },
}

// operation compiles + or one of the arithmetic operators.
func (m *machine) operation(operator token.Token, left, right operand, at place) expression {
	apply := arithmetic[operator]
	converting := func(a, b Value) Value { return number(apply(m.toNumbers(at, a, b))) }
	switch operator {
	case token.PLUS:
		return func(f frame) Value {
			a, b := left.get(f), right.get(f)
			if a.isNumber() && b.isNumber() {
				return number(a.float() + b.float())
			}
			return m.plus(at, a, b)
		}
	case token.MINUS:
		return func(f frame) Value {
			a, b := left.get(f), right.get(f)
			if a.isNumber() && b.isNumber() {
				return number(a.float() - b.float())
			}
			return converting(a, b)
		}
	case token.MULTIPLY:
		return func(f frame) Value {
			a, b := left.get(f), right.get(f)
			if a.isNumber() && b.isNumber() {
				return number(float64(a.float() * b.float()))
			}
			return converting(a, b)
		}
	case token.SLASH:
		return func(f frame) Value {
			a, b := left.get(f), right.get(f)
			if a.isNumber() && b.isNumber() {
				return number(float64(a.float() / b.float()))
			}
			return converting(a, b)
		}
	}
	return func(f frame) Value {
		a, b := left.get(f), right.get(f)
		if a.isNumber() && b.isNumber() {
			return number(apply(a.float(), b.float()))
		}
		return converting(a, b)
	}
}

// condition compiles an expression of which only the truth matters.
func (c *compiler) condition(node ast.Expression) condition {
	defer c.nest(node)()
	switch n := node.(type) {
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			operand := c.condition(n.Operand)
			return func(f frame) bool { return !operand(f) }
		}
	case *ast.BinaryExpression:
		if n.Operator == token.LOGICAL_AND || n.Operator == token.LOGICAL_OR {
			left := c.condition(n.Left)
			c.mark(n.Idx0())
			right := c.condition(n.Right)
			if n.Operator == token.LOGICAL_AND {
				return func(f frame) bool { return left(f) && right(f) }
			}
			return func(f frame) bool { return left(f) || right(f) }
		}
		if n.Operator != token.PLUS && n.Operator != token.COALESCE && arithmetic[n.Operator] == nil {
			return c.comparison(n)
		}
	}
	operand := c.operand(node)
	return func(f frame) bool { return operand.get(f).truthy() }
}

// comparison compiles a binary operator that gives a boolean.
func (c *compiler) comparison(n *ast.BinaryExpression) condition {
	m := c.m
	if private, ok := n.Left.(*ast.PrivateIdentifier); ok {
		key, right, at := c.privateKey(private), c.expression(n.Right), c.last
		return func(f frame) bool {
			v := right(f)
			m.at = at
			m.requirePrivateOwner(v)
			return v.object().shape.find(key) >= 0
		}
	}
	left := c.operand(n.Left)
	var right operand
	if n.Operator == token.INSTANCEOF {
		right = c.owner(n.Right)
	} else {
		right = c.operand(n.Right)
	}
	at := c.mark(n.Idx0())
	switch n.Operator {
	case token.STRICT_EQUAL:
		return func(f frame) bool { return strictEqual(left.get(f), right.get(f)) }
	case token.STRICT_NOT_EQUAL:
		return func(f frame) bool { return !strictEqual(left.get(f), right.get(f)) }
	case token.EQUAL:
		return func(f frame) bool { return m.looseEqual(at, left.get(f), right.get(f)) }
	case token.NOT_EQUAL:
		return func(f frame) bool { return !m.looseEqual(at, left.get(f), right.get(f)) }
	case token.INSTANCEOF:
		return func(f frame) bool {
			v, constructor := left.get(f), right.get(f)
			m.at = at
			return m.instanceOf(v, constructor)
		}
	case token.IN:
		return func(f frame) bool {
			key, v := left.get(f), right.get(f)
			m.at = at
			m.requireObject(v)
			return m.has(v, m.toString(key))
		}
	}
	return m.ordering(n.Operator, left, right, at)
}

func (m *machine) ordering(operator token.Token, left, right operand, at place) condition {
	// Each operator is true for some of the three ways in which two numbers that are not NaN can stand.
	less := operator == token.LESS || operator == token.LESS_OR_EQUAL
	equal := operator == token.LESS_OR_EQUAL || operator == token.GREATER_OR_EQUAL
	return func(f frame) bool {
		a, b := left.get(f), right.get(f)
		x, y := a.float(), b.float()
		if !a.isNumber() || !b.isNumber() {
			x, y = m.toComparable(at, a, b)
		}
		if less {
			return x < y || equal && x == y
		}
		return x > y || equal && x == y
	}
}

func (c *compiler) unary(n *ast.UnaryExpression) expression {
	m := c.m
	switch n.Operator {
	case token.INCREMENT, token.DECREMENT:
		return c.increment(n)
	case token.DELETE:
		return c.delete(n)
	case token.NOT:
		test := c.condition(n)
		return func(f frame) Value { return boolean(test(f)) }
	case token.VOID:
		operand := c.expression(n.Operand)
		return func(f frame) Value {
			operand(f)
			return undefined
		}
	case token.TYPEOF:
		var operand operand
		if c.isUnknownGlobal(n.Operand) {
			c.mark(n.Operand.Idx0())
			operand.eval = c.unknownGlobal(n.Operand.(*ast.Identifier))
		} else {
			operand = c.owner(n.Operand)
		}
		return func(f frame) Value { return text(typeOf(operand.get(f).orUndefined())) }
	}
	operand, at, operator := c.operand(n.Operand), c.last, n.Operator
	return func(f frame) Value {
		v := operand.get(f)
		m.at = at
		switch x := m.toNumber(v); operator {
		case token.MINUS:
			return number(-x)
		case token.BITWISE_NOT:
			return number(float64(^toInt32(x)))
		default:
			return number(x)
		}
	}
}

func (c *compiler) delete(n *ast.UnaryExpression) expression {
	var owner, key expression
	switch target := n.Operand.(type) {
	case *ast.DotExpression:
		owner, key = c.expression(target.Left), constant(text(stringOf(target.Identifier.Name)))
		c.noteName(&target.Identifier, target.Identifier.Name.String(), target.Left)
		c.mark(target.Identifier.Idx)
	case *ast.BracketExpression:
		owner, key = c.expression(target.Left), c.expression(target.Member)
		c.mark(target.LeftBracket)
	default:
		c.refuse(n, "this form of delete")
	}
	m, at := c.m, c.last
	return func(f frame) Value {
		v, k := owner(f), key(f)
		m.at = at
		m.requireObjectCoercible(v)
		m.remove(v, m.toString(k))
		return boolean(true)
	}
}

func (c *compiler) increment(n *ast.UnaryExpression) expression {
	m, postfix, by := c.m, n.Postfix, 1.0
	if n.Operator == token.DECREMENT {
		by = -1
	}
	used := c.unused != n
	t := c.target(n.Operand)
	*t.readAt = c.last
	if used {
		c.mark(n.Idx0())
	}
	at := c.last
	t.finish(c)
	change := func(old Value) (result, changed Value) {
		m.at = at
		x := m.toNumber(old)
		if changed = number(x + by); postfix {
			return number(x), changed
		}
		return changed, changed
	}
	if i := t.slot; i >= 0 {
		return func(f frame) (result Value) {
			old := f.at(i)
			if !old.isNumber() {
				result, changed := change(*old)
				*old = changed
				return result
			}
			result = *old
			if old.bits = number(old.float() + by).bits; postfix {
				return result
			}
			return *old
		}
	}
	return func(f frame) Value {
		owner, key := t.locate(f)
		result, changed := change(t.get(f, owner, key))
		t.set(f, owner, key, changed)
		return result
	}
}

func (c *compiler) assignment(n *ast.AssignExpression) expression {
	if setup := c.setupAssignment(n); setup != nil {
		return setup
	}
	name := ""
	if id, ok := n.Left.(*ast.Identifier); ok && !n.ParenthesizedLeft {
		name = stringOf(id.Name)
	}
	switch n.Left.(type) {
	case *ast.ArrayPattern, *ast.ObjectPattern:
		right := c.assignedValue(n)
		bind := c.assignedPattern(n.Left)
		return func(f frame) Value {
			v := right(f)
			bind(f, v)
			return v
		}
	}
	c.markIfWrapped(n, n.Operator, n.Left, n.Right)
	before := c.last
	t := c.target(n.Left)
	*t.readAt = c.last
	if n.Operator == token.ASSIGN {
		if c.file.ConstantsIn(n.Left) != nil && !isFunctionOrClass(n.Right) {
			c.mark(n.Right.Idx0()) // where goja's code holds the value while it reads the constant
		}
		right := c.named(n.Right, name)
		if c.file.ConstantsIn(n.Left) != nil {
			c.mark(n.Left.Idx0())
		}
		t.finish(c)
		return t.assigning(right)
	}
	if decides := deciders[n.Operator]; decides != nil {
		if t.isMember {
			c.byReference(t)
		} else if c.file.ConstantsIn(n.Left) == nil {
			c.last = before
			t = c.unmarkedTarget(n.Left)
		}
		right := c.named(n.Right, name)
		*t.at = c.last
		return c.m.logicalAssignment(t, decides, right)
	}
	right := c.operand(n.Right)
	if n.Operator == token.EXPONENT { // which goja gets as a read, a call and a write
		if _, computed := n.Left.(*ast.BracketExpression); computed {
			t.idx = n.Idx0()
		}
		c.mark(n.Idx0())
		if t.isMember {
			*t.readAt = c.place(t.idx)
		}
	}
	at := c.last
	t.finish(c)
	if n.Operator == token.PLUS && source.MayJoinStrings(n.Left, n.Right) {
		c.mark(n.Idx0())
	}
	combine := func(old int) expression {
		if n.Operator == token.PLUS {
			return c.m.appending(inSlot(old), right, at, c.last)
		}
		return c.m.operation(n.Operator, inSlot(old), right, at)
	}
	if t.slot >= 0 {
		return t.assigning(combine(t.slot))
	}
	old := c.newSlot()
	operation := combine(old)
	return func(f frame) Value {
		owner, key := t.locate(f)
		*f.at(old) = t.get(f, owner, key)
		v := operation(f)
		t.set(f, owner, key, v)
		return v
	}
}

// appending compiles the sum of +=, which blames a conversion and too long a string on different places.
func (m *machine) appending(left, right operand, at, measuredAt place) expression {
	return func(f frame) Value {
		a, b := left.get(f), right.get(f)
		if a.isNumber() && b.isNumber() {
			return number(a.float() + b.float())
		}
		m.at = at
		return m.plus(measuredAt, m.toOperand(a), m.toOperand(b))
	}
}

func (m *machine) logicalAssignment(t *target, decides func(Value) bool, right expression) expression {
	return func(f frame) Value {
		owner, key := t.locate(f)
		if !key.isPrimitive() {
			m.at = *t.readAt
			key = m.toStringValue(key)
		}
		v := t.get(f, owner, key)
		if !decides(v) {
			v = right(f)
			t.set(f, owner, key, v)
		}
		return v
	}
}

// setupAssignment compiles globalThis.setup = …, the one use of the global object that this
// engine has. It returns nil for any other assignment.
func (c *compiler) setupAssignment(n *ast.AssignExpression) expression {
	dot, ok := n.Left.(*ast.DotExpression)
	if !ok || n.Operator != token.ASSIGN || dot.Identifier.Name != "setup" {
		return nil
	}
	if id, ok := dot.Left.(*ast.Identifier); !ok || id.Name != "globalThis" || c.info.Uses[id].Variable != nil {
		return nil
	}
	m, setup, right := c.m, c.scope.setup, c.expression(n.Right)
	return func(f frame) Value {
		v := right(f)
		m.setCell(setup, v)
		return v
	}
}
