package scopes

import "github.com/dop251/goja/ast"

// inFunction calls inside with a new function open, and a block for its hidden variables.
func (r *resolver) inFunction(node ast.Node, inside func()) {
	f := &Function{Node: node, Outer: r.function}
	r.Functions[node], r.function = f, f
	r.within(nil, func() {
		if _, arrow := node.(*ast.ArrowFunctionLiteral); !arrow {
			f.This = r.declare(This, Parameter, node.Idx0())
			f.This.ready = true
		}
		inside()
	})
	r.function = f.Outer
}

func (r *resolver) functionExpression(f *ast.FunctionLiteral) {
	r.inFunction(f, func() {
		if f.Name != nil {
			r.function.OwnName = r.declare(f.Name.Name.String(), OwnName, f.Name.Idx)
			r.function.OwnName.ready = true
		}
		r.parametersAndBody(f)
	})
}

func (r *resolver) method(f *ast.FunctionLiteral) { r.inFunction(f, func() { r.parametersAndBody(f) }) }

func (r *resolver) parametersAndBody(f *ast.FunctionLiteral) {
	r.withParameters(f.ParameterList, func() { r.body(f.Body, f.DeclarationList, f.Body.List) })
}

func (r *resolver) arrow(f *ast.ArrowFunctionLiteral) {
	r.inFunction(f, func() {
		r.withParameters(f.ParameterList, func() {
			switch body := f.Body.(type) {
			case *ast.BlockStatement:
				r.body(body, f.DeclarationList, body.List)
			case *ast.ExpressionBody:
				r.walk(body.Expression)
			}
		})
	})
}

func (r *resolver) withParameters(parameters *ast.ParameterList, inside func()) {
	r.within(parameters, func() {
		for _, p := range parameters.List {
			r.declareAll(p.Target, Parameter)
		}
		r.declareAll(parameters.Rest, Parameter)
		r.bindings(parameters.List, true)
		r.target(parameters.Rest, true)
		inside()
	})
}

// Constructor returns a class's constructor, or nil if it has none of its own.
func Constructor(class *ast.ClassLiteral) *ast.FunctionLiteral {
	for _, element := range class.Body {
		if m, ok := element.(*ast.MethodDefinition); ok && !m.Static && !m.Computed {
			if key, ok := m.Key.(*ast.StringLiteral); ok && key.Value == "constructor" {
				return m.Body
			}
		}
	}
	return nil
}

func (r *resolver) class(class *ast.ClassLiteral) {
	r.within(class, func() {
		r.declare(HomeClass, Const, class.Class)
		if class.Name != nil {
			r.declareAll(class.Name, Const)
		}
		r.walk(class.SuperClass)
		constructor := Constructor(class)
		r.inFunction(class, func() { r.construction(class, constructor) })
		for _, element := range class.Body {
			switch e := element.(type) {
			case *ast.MethodDefinition:
				if e.Body != constructor {
					r.key(e.Key, e.Computed)
					r.method(e.Body)
				}
			case *ast.FieldDefinition:
				r.key(e.Key, e.Computed)
				if e.Static {
					r.inFunction(e, func() { r.walk(e.Initializer) })
				}
			case *ast.ClassStaticBlock:
				r.inFunction(e, func() { r.body(e.Block, e.DeclarationList, e.Block.List) })
			}
		}
	})
}

func (r *resolver) construction(class *ast.ClassLiteral, constructor *ast.FunctionLiteral) {
	r.function.This.ready = class.SuperClass == nil // otherwise the call of super gives it its value
	for _, element := range class.Body {
		if field, ok := element.(*ast.FieldDefinition); ok && !field.Static {
			r.walk(field.Initializer)
		}
	}
	if constructor != nil {
		r.parametersAndBody(constructor)
	}
}
