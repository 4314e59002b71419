package scopes

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// body walks the statements of a file, a function or a static block.
func (r *resolver) body(node ast.Node, vars []*ast.VariableDeclaration, statements []ast.Statement) {
	parameters := r.block
	r.within(node, func() {
		declareVar := func(id *ast.Identifier) {
			if parameters != nil && parameters.byName[id.Name.String()] != nil {
				v := parameters.byName[id.Name.String()] // a var of a parameter's name is that parameter
				v.Assigned, v.Split = true, v.Captured
				return
			}
			r.declare(id.Name.String(), Var, id.Idx)
		}
		for _, declaration := range vars {
			for _, binding := range declaration.List {
				EachName(binding.Target, declareVar)
			}
		}
		r.statements(statements)
	})
}

// EachName calls visit for each variable that a declaration's target names.
func EachName(target ast.Node, visit func(*ast.Identifier)) {
	switch t := target.(type) {
	case *ast.Identifier:
		visit(t)
	case *ast.AssignExpression:
		EachName(t.Left, visit)
	case *ast.PropertyShort:
		visit(&t.Name)
	case *ast.PropertyKeyed:
		EachName(t.Value, visit)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			EachName(element, visit)
		}
		EachName(t.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			EachName(property, visit)
		}
		EachName(t.Rest, visit)
	}
}

func (r *resolver) declareAll(target ast.Node, kind Kind) {
	EachName(target, func(id *ast.Identifier) { r.declare(id.Name.String(), kind, id.Idx) })
}

func lexicalKind(isConst bool) Kind {
	if isConst {
		return Const
	}
	return Let
}

// hoist declares what a list of statements declares.
func (r *resolver) hoist(statements []ast.Statement) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *ast.LexicalDeclaration:
			for _, binding := range s.List {
				r.declareAll(binding.Target, lexicalKind(s.Token == token.CONST))
			}
		case *ast.FunctionDeclaration:
			r.declareAll(s.Function.Name, Var)
		case *ast.ClassDeclaration:
			r.declareAll(s.Class.Name, Let)
		}
	}
}

func (r *resolver) statements(list []ast.Statement) {
	r.hoist(list)
	walkAll(r, list)
}

func walkAll[N ast.Node](r *resolver, nodes []N) {
	for _, node := range nodes {
		r.walk(node)
	}
}

func (r *resolver) walkEach(nodes ...ast.Node) { walkAll(r, nodes) }

// target walks what is written to: by a declaration if it initialises, and otherwise by an assignment.
func (r *resolver) target(node ast.Node, initialises bool) {
	switch t := node.(type) {
	case *ast.Identifier:
		if initialises {
			v := r.find(t.Name.String())
			v.ready, r.Uses[t] = true, Use{Variable: v}
		} else if r.Uses[t] = r.use(t.Name.String()); r.Uses[t].Variable != nil {
			r.Uses[t].Assigned = true
		}
	case *ast.AssignExpression: // a default
		r.walk(t.Right)
		r.target(t.Left, initialises)
	case *ast.PropertyShort:
		r.walk(t.Initializer)
		r.target(&t.Name, initialises)
	case *ast.PropertyKeyed:
		r.key(t.Key, t.Computed)
		r.target(t.Value, initialises)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			r.target(element, initialises)
		}
		r.target(t.Rest, initialises)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			r.target(property, initialises)
		}
		r.target(t.Rest, initialises)
	default:
		r.walk(t)
	}
}

func (r *resolver) key(key ast.Expression, computed bool) {
	if computed {
		r.walk(key)
	}
}

func (r *resolver) bindings(list []*ast.Binding, initialise bool) {
	for _, binding := range list {
		r.walk(binding.Initializer)
		r.target(binding.Target, initialise)
	}
}

func (r *resolver) loopOver(loop ast.Node, into ast.ForInto, source ast.Expression, body ast.Statement) {
	r.within(loop, func() {
		if declared, ok := into.(*ast.ForDeclaration); ok {
			r.declareAll(declared.Target, lexicalKind(declared.IsConst))
		}
		r.walkEach(source, into, body)
	})
}

func (r *resolver) walk(node ast.Node) {
	switch n := node.(type) {
	case nil, *ast.BooleanLiteral, *ast.NullLiteral, *ast.NumberLiteral, *ast.StringLiteral, *ast.RegExpLiteral,
		*ast.MetaProperty, *ast.PrivateIdentifier, *ast.BranchStatement, *ast.DebuggerStatement, *ast.EmptyStatement:

	case *ast.Identifier:
		r.Uses[n] = r.use(n.Name.String())
	case *ast.ThisExpression:
		r.Uses[n] = r.use(This)
	case *ast.SuperExpression:
		r.Supers[n] = [2]Use{r.use(HomeClass), r.use(This)}
	case *ast.AssignExpression:
		r.walk(n.Right)
		r.target(n.Left, false)
	case *ast.UnaryExpression:
		if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT {
			r.target(n.Operand, false)
		} else {
			r.walk(n.Operand)
		}
	case *ast.BinaryExpression:
		r.walkEach(n.Left, n.Right)
	case *ast.ConditionalExpression:
		r.walkEach(n.Test, n.Consequent, n.Alternate)
	case *ast.SequenceExpression:
		walkAll(r, n.Sequence)
	case *ast.DotExpression:
		r.walk(n.Left)
	case *ast.PrivateDotExpression:
		r.walk(n.Left)
	case *ast.BracketExpression:
		r.walkEach(n.Left, n.Member)
	case *ast.CallExpression:
		r.walk(n.Callee)
		walkAll(r, n.ArgumentList)
	case *ast.NewExpression:
		r.walk(n.Callee)
		walkAll(r, n.ArgumentList)
	case *ast.OptionalChain:
		r.walk(n.Expression)
	case *ast.Optional:
		r.walk(n.Expression)
	case *ast.SpreadElement:
		r.walk(n.Expression)
	case *ast.YieldExpression:
		r.walk(n.Argument)
	case *ast.AwaitExpression:
		r.walk(n.Argument)
	case *ast.TemplateLiteral:
		r.walk(n.Tag)
		walkAll(r, n.Expressions)
	case *ast.ArrayLiteral:
		walkAll(r, n.Value)
	case *ast.ObjectLiteral:
		walkAll(r, n.Value)
	case *ast.PropertyShort:
		r.walk(&n.Name)
	case *ast.PropertyKeyed:
		r.key(n.Key, n.Computed)
		if method, ok := n.Value.(*ast.FunctionLiteral); ok && n.Kind != ast.PropertyKindValue {
			r.within(nil, func() {
				r.block.byName = map[string]*Variable{HomeClass: nil} // hides that of a class around it
				r.method(method)
			})
		} else {
			r.walk(n.Value)
		}
	case *ast.FunctionLiteral:
		r.functionExpression(n)
	case *ast.ArrowFunctionLiteral:
		r.arrow(n)
	case *ast.ClassLiteral:
		r.class(n)
	default:
		r.statement(node)
	}
}

func (r *resolver) statement(node ast.Node) {
	switch n := node.(type) {
	case *ast.ExpressionStatement:
		r.walk(n.Expression)
	case *ast.BlockStatement:
		r.within(n, func() { r.statements(n.List) })
	case *ast.VariableStatement:
		r.bindings(n.List, false)
	case *ast.LexicalDeclaration:
		r.bindings(n.List, true)
	case *ast.FunctionDeclaration:
		r.target(n.Function.Name, true)
		r.inFunction(n.Function, func() {
			r.function.hoisted = true
			r.parametersAndBody(n.Function)
		})
	case *ast.ClassDeclaration:
		r.class(n.Class)
		r.target(n.Class.Name, true)
	case *ast.IfStatement:
		r.walkEach(n.Test, n.Consequent, n.Alternate)
	case *ast.WhileStatement:
		r.walkEach(n.Test, n.Body)
	case *ast.DoWhileStatement:
		r.walkEach(n.Body, n.Test)
	case *ast.ForStatement:
		r.within(n, func() { r.walkEach(n.Initializer, n.Test, n.Body, n.Update) })
	case *ast.ForLoopInitializerExpression:
		r.walk(n.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		r.bindings(n.List, false)
	case *ast.ForLoopInitializerLexicalDecl:
		r.statements([]ast.Statement{&n.LexicalDeclaration})
	case *ast.ForInStatement:
		r.loopOver(n, n.Into, n.Source, n.Body)
	case *ast.ForOfStatement:
		r.loopOver(n, n.Into, n.Source, n.Body)
	case *ast.ForDeclaration:
		r.target(n.Target, true)
	case *ast.ForIntoVar:
		r.target(n.Binding.Target, false)
	case *ast.ForIntoExpression:
		r.target(n.Expression, false)
	case *ast.LabelledStatement:
		r.walk(n.Statement)
	case *ast.ReturnStatement:
		r.walk(n.Argument)
	case *ast.ThrowStatement:
		r.walk(n.Argument)
	case *ast.SwitchStatement:
		r.walk(n.Discriminant)
		r.within(n, func() {
			for _, c := range n.Body {
				r.hoist(c.Consequent)
			}
			for _, c := range n.Body {
				r.walk(c.Test)
				walkAll(r, c.Consequent)
			}
		})
	case *ast.TryStatement:
		r.walk(n.Body)
		if c := n.Catch; c != nil {
			r.within(c, func() {
				r.declareAll(c.Parameter, Let)
				r.target(c.Parameter, true)
				r.walk(c.Body)
			})
		}
		if n.Finally != nil {
			r.walk(n.Finally)
		}
	case *ast.WithStatement: // which goja goes on to refuse
	default:
		panic(fmt.Sprintf("scopes: no rule for a %T", node))
	}
}
