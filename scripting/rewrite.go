package scripting

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// Rewritten code uses names that no script can spell.
const (
	hiddenStep  = "%step"
	hiddenPow   = "%pow"
	hiddenMend  = "%mend"
	hiddenSize  = "%size"
	hiddenText  = "%text"
	hiddenShift = "%shift"
	hiddenStore = "%store"
	hiddenRows  = "%rows"
	hiddenKey   = "%key"
	hiddenTemp  = "%temp"
	hiddenSum   = "%sum"
)

// rewrite makes every loop turn and call count a step, and sends ** to dmath.
// It then wraps the script in a function of the hidden names, which keeps its
// declarations local. Working on the tree keeps every position as it was.
func rewrite(tree *ast.Program, used features, module bool) {
	pinGlobals(tree)
	walk(tree, used.watch)
	walk(tree, rewriteNode)
	if narrowInt {
		convertKeys(tree)
	}
	start := file.Idx(tree.File.Base())
	parameters := &ast.ParameterList{Opening: start, Closing: start}
	names := []unistring.String{hiddenStep, hiddenPow, hiddenMend, hiddenSize, hiddenText, hiddenShift, hiddenStore, hiddenRows, hiddenKey}
	for _, global := range pinnedGlobals {
		names = append(names, pinned(global))
	}
	if module {
		names = append(names, hiddenLinks)
	}
	for _, name := range append(names, hiddenTemp, hiddenSum) {
		parameters.List = append(parameters.List, &ast.Binding{Target: identifier(name, start)})
	}
	tree.Body = []ast.Statement{&ast.ExpressionStatement{Expression: &ast.ArrowFunctionLiteral{
		Start:           start,
		ParameterList:   parameters,
		Body:            &ast.BlockStatement{LeftBrace: start, List: tree.Body, RightBrace: start},
		DeclarationList: tree.DeclarationList,
	}}}
	tree.DeclarationList = nil
}

func rewriteNode(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.ForStatement:
		n.Body = counted(n.Body, n.For)
	case *ast.ForInStatement:
		n.Body = counted(n.Body, n.For)
	case *ast.ForOfStatement:
		n.Body = counted(n.Body, n.For)
		if unpacks(n) {
			n.Source = call(hiddenRows, n.Source.Idx0(), n.Source)
		}
	case *ast.WhileStatement:
		n.Body = counted(n.Body, n.While)
	case *ast.DoWhileStatement:
		n.Body = counted(n.Body, n.Do)
	case *ast.FunctionLiteral:
		countFirst(n.Body, n.Function)
	case *ast.ArrowFunctionLiteral:
		switch body := n.Body.(type) {
		case *ast.BlockStatement:
			countFirst(body, n.Start)
		case *ast.ExpressionBody:
			body.Expression = &ast.SequenceExpression{Sequence: []ast.Expression{call(hiddenStep, n.Start), body.Expression}}
		}
	case *ast.TryStatement:
		if n.Catch != nil {
			n.Body = mended(n.Body, n.Try)
		}
	case *ast.BinaryExpression:
		if n.Operator == token.EXPONENT {
			return call(hiddenPow, n.Idx0(), n.Left, n.Right)
		}
	case *ast.AssignExpression:
		if n.Operator == token.EXPONENT {
			at := n.Idx0()
			write, read := splitTarget(n.Left, at)
			return assign(write, call(hiddenPow, at, read, n.Right))
		}
	}
	return node
}

// splitTarget turns the left side of **= into a place to write and a way to
// read it, evaluating its parts once. The read follows the filling of the
// temporary at once, so one temporary serves nested and recursive uses.
func splitTarget(target ast.Expression, at file.Idx) (write, read ast.Expression) {
	temp := identifier(hiddenTemp, at)
	hold := func(e ast.Expression) (first, again ast.Expression) {
		if _, ok := e.(*ast.SuperExpression); ok {
			return e, e
		}
		return assign(temp, e), temp
	}
	index := func(object, key ast.Expression) ast.Expression {
		return &ast.BracketExpression{Left: object, Member: key, LeftBracket: at, RightBracket: at}
	}
	switch t := target.(type) {
	case *ast.DotExpression:
		first, again := hold(t.Left)
		return &ast.DotExpression{Left: first, Identifier: t.Identifier}, &ast.DotExpression{Left: again, Identifier: t.Identifier}
	case *ast.PrivateDotExpression:
		first, again := hold(t.Left)
		return &ast.PrivateDotExpression{Left: first, Identifier: t.Identifier}, &ast.PrivateDotExpression{Left: again, Identifier: t.Identifier}
	case *ast.BracketExpression:
		if _, ok := t.Left.(*ast.SuperExpression); ok {
			first, again := hold(t.Member)
			return index(t.Left, first), index(t.Left, again)
		}
		// Both parts are held together, since the key may itself hold a **=.
		first, again := hold(&ast.ArrayLiteral{LeftBracket: at, RightBracket: at, Value: []ast.Expression{t.Left, t.Member}})
		zero, one := &ast.NumberLiteral{Idx: at, Value: int64(0)}, &ast.NumberLiteral{Idx: at, Value: int64(1)}
		return index(index(first, zero), index(again, one)), index(index(again, zero), index(again, one))
	}
	return target, target
}

// mended passes whatever the block throws through [realm.caught].
func mended(body *ast.BlockStatement, at file.Idx) *ast.BlockStatement {
	block := func(s ast.Statement) *ast.BlockStatement {
		return &ast.BlockStatement{LeftBrace: at, List: []ast.Statement{s}, RightBrace: at}
	}
	rethrow := &ast.ThrowStatement{Throw: at, Argument: call(hiddenMend, at, identifier(hiddenTemp, at))}
	return block(&ast.TryStatement{Try: at, Body: body,
		Catch: &ast.CatchStatement{Catch: at, Parameter: identifier(hiddenTemp, at), Body: block(rethrow)}})
}

func counted(body ast.Statement, at file.Idx) ast.Statement {
	block, ok := body.(*ast.BlockStatement)
	if !ok {
		block = &ast.BlockStatement{LeftBrace: at, List: []ast.Statement{body}, RightBrace: at}
	}
	countFirst(block, at)
	return block
}

func countFirst(block *ast.BlockStatement, at file.Idx) {
	block.List = append([]ast.Statement{&ast.ExpressionStatement{Expression: call(hiddenStep, at)}}, block.List...)
}

func identifier(name unistring.String, at file.Idx) *ast.Identifier {
	return &ast.Identifier{Name: name, Idx: at}
}

func call(name unistring.String, at file.Idx, arguments ...ast.Expression) ast.Expression {
	return &ast.CallExpression{Callee: identifier(name, at), LeftParenthesis: at, ArgumentList: arguments, RightParenthesis: at}
}

func assign(target, v ast.Expression) ast.Expression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: v}
}
