package compiled

import (
	"github.com/dop251/goja/ast"

	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// named compiles an expression. If that is a function or a class with no name, it gets this one.
func (c *compiler) named(node ast.Expression, name string) expression {
	switch n := node.(type) {
	case *ast.ArrowFunctionLiteral:
		return c.arrow(n, name).eval
	case *ast.ClassLiteral:
		return c.classLiteral(n, name)
	case *ast.FunctionLiteral:
		if n.Name != nil {
			name = stringOf(n.Name.Name)
		}
		m, method := c.m, c.method(n, name)
		c.unit.functions[n.Idx0()].kind = codeFunction
		return func(f frame) Value {
			fn := method(f)
			m.linkPrototype(fn.object(), m.objectProto, 0)
			return fn
		}
	}
	return c.expression(node)
}

// linkPrototype gives a new constructor its member prototype, and returns that.
func (m *machine) linkPrototype(constructor, parent *object, a attributes) *object {
	proto := newObject(parent, m.noKeys)
	m.add(proto, "constructor", constructor.value(), hidden)
	m.add(constructor, "prototype", proto.value(), a|hidden|permanent)
	return proto
}

func (c *compiler) method(n *ast.FunctionLiteral, name string) expression {
	if n.Generator {
		c.refuse(n, "a generator")
	}
	return c.closure(c.functionCode(n, nil, n.ParameterList, name, n.Source, func() expression {
		return returning(c.block(n.Body, n.Body.List))
	})).eval
}

func (c *compiler) arrow(n *ast.ArrowFunctionLiteral, name string) part {
	p := c.closure(c.functionCode(n, nil, n.ParameterList, name, n.Source, func() expression {
		if body, ok := n.Body.(*ast.BlockStatement); ok {
			return returning(c.block(body, body.List))
		}
		return c.expression(n.Body.(*ast.ExpressionBody).Expression)
	}))
	p.isArrow = true
	return p
}

// returning makes a function's body of its statements.
func returning(body statement) expression {
	return func(f frame) Value {
		v, _ := body(f)
		return v
	}
}

// functionCode compiles a function, an arrow, or a class if that is given. Parameters may be nil.
func (c *compiler) functionCode(node ast.Node, class *classInfo, parameters *ast.ParameterList, name, source string, compileBody func() expression) *code {
	if parameters == nil {
		parameters = &ast.ParameterList{}
	}
	arguments := len(parameters.List)
	if parameters.Rest != nil {
		arguments++
	}
	compiled := c.inFunction(c.info.Functions[node], arguments, func() expression {
		start := c.mark(node.Idx0())
		c.code.at, c.code.start, c.code.parameters, c.code.hasRest = start, start, len(parameters.List), parameters.Rest != nil
		c.class, c.code.steps = class, 1
		prologue := c.parameters(parameters)
		c.last = start
		body := compileBody()
		if prologue == nil {
			return body
		}
		m, code, steps := c.m, c.code, c.code.steps
		c.code.steps = 0 // as in goja, a call counts once it has its parameters
		return func(f frame) Value {
			prologue(f)
			m.at = code.at
			m.Charge(steps)
			return body(f)
		}
	})
	compiled.name, compiled.source = name, source
	for _, p := range parameters.List {
		if p.Initializer != nil {
			break
		}
		compiled.length++
	}
	c.unit.functions[node.Idx0()] = compiled
	return compiled
}

// parameters returns what takes the arguments from their slots into the variables, or nil
// if those are the same.
func (c *compiler) parameters(list *ast.ParameterList) statement {
	m, bindings := c.m, list.List
	if list.Rest != nil {
		bindings = append(bindings[:len(bindings):len(bindings)], &ast.Binding{Target: list.Rest.(ast.BindingTarget)})
	}
	inPlace := func(p *ast.Binding) *scopes.Variable {
		if id, ok := p.Target.(*ast.Identifier); ok && p.Initializer == nil {
			if v := c.info.Uses[id].Variable; !isBoxed(v) && !v.UsedEarly {
				return v
			}
		}
		return nil
	}
	for i, p := range bindings {
		if v := inPlace(p); v != nil {
			c.slots[v.Index] = firstArgumentSlot + i
		}
	}
	steps := []statement{c.declare(list)}
	if this := c.function.This; this != nil && isBoxed(this) {
		steps = append(steps, func(f frame) (Value, flow) {
			*f.at(thisSlot) = m.newCell(*f.at(thisSlot)).value()
			return undefined, flowOn
		})
	}
	for _, v := range c.function.Variables {
		if v.Split {
			c.refuse(c.function.Node, "a var that repeats a parameter which a default uses")
		}
	}
	if own := c.function.OwnName; own != nil && isBoxed(own) {
		c.refuse(c.function.Node, "an assignment to a function's own name")
	}
	if c.class != nil && !c.class.derived {
		steps = append(steps, c.fields())
	}
	for i, p := range bindings {
		if inPlace(p) == nil {
			_, isName := p.Target.(*ast.Identifier)
			c.unmarked = isName && i < len(list.List)
			e := c.element(p.Target, p.Initializer, true)
			c.unmarked = false
			steps = append(steps, func(f frame) (Value, flow) {
				e.take(f, undefined, undefined, *f.at(firstArgumentSlot + i))
				return undefined, flowOn
			})
		}
	}
	return sequence(steps...)
}

// closure compiles the making of a function from its code.
func (c *compiler) closure(code *code) part {
	m, slots := c.m, make([]int, len(code.captures))
	for i, v := range code.captures {
		slots[i] = c.slotOf(v)
	}
	capture := func(fn *function, f frame) Value {
		for i, slot := range slots {
			fn.captured[i] = *f.at(slot)
		}
		return fn.value()
	}
	return part{
		operand:  operand{eval: func(f frame) Value { return capture(m.newClosure(code), f) }},
		borrowed: func(f frame) Value { return capture(m.borrowClosure(code), f) },
	}
}
