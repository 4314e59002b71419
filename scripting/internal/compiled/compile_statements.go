package compiled

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

func nothing(frame) (Value, flow) { return undefined, flowOn }

// sequence joins statements, of which any may be nil. It returns nil if all are.
func sequence(steps ...statement) statement {
	steps = slices.DeleteFunc(steps, func(s statement) bool { return s == nil })
	switch len(steps) {
	case 0:
		return nil
	case 1:
		return steps[0]
	}
	return func(f frame) (Value, flow) {
		for _, step := range steps {
			if v, next := step(f); next != flowOn {
				return v, next
			}
		}
		return undefined, flowOn
	}
}

func orNothing(s statement) statement {
	if s == nil {
		return nothing
	}
	return s
}

// block compiles the statements of a node that has variables of its own.
func (c *compiler) block(node ast.Node, list []ast.Statement) statement {
	c.blocks++
	defer func() { c.blocks-- }()
	steps := append([]statement{c.declare(node)}, c.hoist(list)...)
	return orNothing(sequence(append(steps, c.statements(list)...)...))
}

// hoist compiles the function declarations of a list, which run before the rest.
func (c *compiler) hoist(list []ast.Statement) (steps []statement) {
	for _, node := range list {
		if declared, ok := node.(*ast.FunctionDeclaration); ok {
			last := c.last
			steps = append(steps, c.binding(declared.Function.Name, declared.Function, true))
			c.last = last
		}
	}
	return steps
}

func (c *compiler) statements(list []ast.Statement) []statement {
	steps := make([]statement, len(list))
	for i, node := range list {
		steps[i] = c.statement(node)
	}
	return steps
}

// statement returns nil for one that does nothing.
func (c *compiler) statement(node ast.Statement) statement {
	defer c.nest(node)()
	labels := c.labels
	c.labels = nil
	switch n := node.(type) {
	case *ast.EmptyStatement, *ast.DebuggerStatement, *ast.FunctionDeclaration:
		return nil
	case *ast.ExpressionStatement:
		return effect(c.discarded(n.Expression))
	case *ast.BlockStatement:
		return c.block(n, n.List)
	case *ast.LexicalDeclaration:
		return c.bindings(n.List, true)
	case *ast.VariableStatement:
		return c.bindings(n.List, false)
	case *ast.ClassDeclaration:
		return c.binding(n.Class.Name, n.Class, true)
	case *ast.IfStatement:
		return c.ifStatement(n)
	case *ast.ReturnStatement:
		if n.Argument == nil {
			return func(frame) (Value, flow) { return undefined, flowReturn }
		}
		result := c.operand(n.Argument)
		return func(f frame) (Value, flow) { return result.get(f), flowReturn }
	case *ast.ThrowStatement:
		m, thrown, at := c.m, c.expression(n.Argument), c.mark(n.Throw)
		return effect(func(f frame) Value {
			v := thrown(f)
			m.at = at
			m.throw(v)
			return undefined
		})
	case *ast.TryStatement:
		return c.tryStatement(n)
	case *ast.BranchStatement:
		to := c.jumpTo(n)
		return func(frame) (Value, flow) { return undefined, to }
	case *ast.LabelledStatement:
		return c.labelled(n, labels)
	case *ast.SwitchStatement:
		return c.switchStatement(n)
	}
	return c.loop(node, labels)
}

func effect(e expression) statement {
	return func(f frame) (Value, flow) {
		e(f)
		return undefined, flowOn
	}
}

// bindings compiles let or const, if declares is set, or else var.
func (c *compiler) bindings(list []*ast.Binding, declares bool) statement {
	var steps []statement
	for _, b := range list {
		if b.Initializer != nil || declares {
			steps = append(steps, c.binding(b.Target, b.Initializer, declares))
		}
	}
	return sequence(steps...)
}

func (c *compiler) binding(target, initializer ast.Expression, declares bool) statement {
	right, name, slot := constant(undefined), "", -1
	if id, ok := target.(*ast.Identifier); ok {
		name, slot = stringOf(id.Name), c.plainSlot(c.info.Uses[id])
	}
	if initializer != nil {
		right = c.named(initializer, name)
	}
	last := c.last
	bind := c.pattern(target, declares)
	if initializer == nil {
		c.last = last
	}
	if slot >= 0 {
		return func(f frame) (Value, flow) {
			*f.at(slot) = right(f)
			return undefined, flowOn
		}
	}
	return func(f frame) (Value, flow) {
		bind(f, right(f))
		return undefined, flowOn
	}
}

// ifStatement compiles a whole chain of else if, so that a long one does not nest.
func (c *compiler) ifStatement(n *ast.IfStatement) statement {
	var tests []condition
	var branches []statement
	var otherwise ast.Statement
	for chained := true; chained; n, chained = otherwise.(*ast.IfStatement) {
		tests = append(tests, c.condition(n.Test))
		branches, otherwise = append(branches, orNothing(c.statement(n.Consequent))), n.Alternate
	}
	if otherwise == nil && len(tests) == 1 {
		test, branch := tests[0], branches[0]
		return func(f frame) (Value, flow) {
			if test(f) {
				return branch(f)
			}
			return undefined, flowOn
		}
	}
	last := statement(nothing)
	if otherwise != nil {
		last = orNothing(c.statement(otherwise))
	}
	return func(f frame) (Value, flow) {
		for i, test := range tests {
			if test(f) {
				return branches[i](f)
			}
		}
		return last(f)
	}
}

func (c *compiler) switchStatement(n *ast.SwitchStatement) statement {
	subject, j := c.expression(n.Discriminant), c.openJump(jumpSwitch, nil)
	prologue := []statement{c.declare(n)}
	for _, branch := range n.Body {
		prologue = append(prologue, c.hoist(branch.Consequent)...)
	}
	tests, bodies := make([]expression, len(n.Body)), make([]statement, len(n.Body))
	for i, branch := range n.Body {
		if branch.Test != nil {
			tests[i] = c.expression(branch.Test)
		}
	}
	for i, branch := range n.Body {
		bodies[i] = orNothing(sequence(c.statements(branch.Consequent)...))
	}
	c.closeJump()
	begin, fallback := orNothing(sequence(prologue...)), n.Default
	return func(f frame) (Value, flow) {
		v, first := subject(f), fallback
		begin(f)
		for i, test := range tests {
			if test != nil && strictEqual(v, test(f)) {
				first = i
				break
			}
		}
		for i := first; i >= 0 && i < len(bodies); i++ {
			if result, next := bodies[i](f); next != flowOn {
				return result, j.after(next)
			}
		}
		return undefined, flowOn
	}
}

func (c *compiler) tryStatement(n *ast.TryStatement) statement {
	m, body := c.m, c.block(n.Body, n.Body.List)
	if n.Catch != nil {
		c.concerns.errors = true
		tried, at, declare := body, c.mark(n.Try), orNothing(c.declare(n.Catch))
		bind := binding(func(frame, Value) {})
		if n.Catch.Parameter != nil {
			_, c.unmarked = n.Catch.Parameter.(*ast.Identifier)
			bind = c.pattern(n.Catch.Parameter, true)
			c.unmarked = false
		}
		handler := c.block(n.Catch.Body, n.Catch.Body.List)
		body = func(f frame) (Value, flow) {
			v, next, caught := m.try(tried, f)
			if caught == nil {
				return v, next
			}
			m.at = at
			m.Charge(engine.StepsPerCatch)
			declare(f)
			bind(f, caught.value)
			return handler(f)
		}
	}
	if n.Finally == nil {
		return body
	}
	if c.inFinally { // in goja, a return that the inner one cancels still replaces the outer one's value
		c.refuse(n, "a finally inside a finally")
	}
	c.inFinally = true
	finally := c.block(n.Finally, n.Finally.List)
	c.inFinally = false
	return func(f frame) (Value, flow) {
		v, next, caught := m.try(body, f)
		if result, jump := finally(f); jump != flowOn {
			return result, jump
		}
		if caught != nil {
			m.rethrow(caught)
		}
		return v, next
	}
}

// jumpTo returns the flow of a break or a continue.
func (c *compiler) jumpTo(n *ast.BranchStatement) flow {
	for _, j := range slices.Backward(c.jumps) {
		switch {
		case n.Label != nil && !slices.Contains(j.labels, n.Label.Name), n.Label == nil && j.kind == jumpLabel:
		case n.Token == token.BREAK:
			return j.breaks
		case j.kind == jumpLoop:
			return j.continues()
		}
	}
	c.refuse(n, "a jump with no target")
	return flowOn
}
