package source

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// Rewritten code uses names that no script can spell.
const (
	hiddenStep   = "%step"
	hiddenPow    = "%pow"
	hiddenCaught = "%caught"
	hiddenSize   = "%size"
	hiddenText   = "%text"
	hiddenShift  = "%shift"
	hiddenStore  = "%store"
	hiddenRows   = "%rows"
	hiddenListed = "%listed"
	hiddenKey    = "%key"
	hiddenMethod = "%method"
	hiddenThis   = "%this"
	hiddenTemp   = "%temp"
	hiddenSum    = "%sum"
)

// Helpers are the functions that rewritten code calls. Each but Step and Pow returns its
// last argument, or something that stands for it.
type Helpers struct {
	Step   goja.Value // on each loop turn and function entry
	Pow    goja.Value // in place of **
	Caught goja.Value // on what was thrown, before a catch block gets it
	Size   goja.Value // on the result of an operator that can double a value's size
	Text   goja.Value // on the result of a template literal
	Shift  goja.Value // on the right side of << and >>
	Store  goja.Value // on o in o[key] = v
	Rows   goja.Value // on what a loop such as for (const [a, b] of …) runs over
	Listed goja.Value // on what for-in runs over
	Key    goja.Value // on a computed key, after its target if that is known
	Method goja.Value // on a member that is called apart from its object, after that object
	This   goja.Value // on this in a getter, if a pattern with a rest may call that
}

// Arguments returns what to call a file's compiled function with. Links is an array of
// the exports of each of [File.Requested]; the file sets its member "exports".
func (h *Helpers) Arguments(s *File, global, links *goja.Object) []goja.Value {
	arguments := []goja.Value{h.Step, h.Pow, h.Caught, h.Size, h.Text, h.Shift, h.Store, h.Rows, h.Listed, h.Key, h.Method, h.This}
	for _, name := range pinnedGlobals {
		arguments = append(arguments, global.Get(string(name)))
	}
	if s.module {
		arguments = append(arguments, links)
	}
	return arguments
}

// rewrite makes every loop turn and call count a step, and sends ** to dmath.
// It then wraps the script in a function of the hidden names, which keeps its
// declarations local. Working on the tree keeps every position as it was.
func rewrite(tree *ast.Program, used Features, module bool) {
	pinGlobals(tree)
	correct(tree)
	if used.objectRests {
		walk(tree, correctGetter)
	}
	walk(tree, used.watch)
	walk(tree, rewriteNode)
	if narrowInt {
		convertKeys(tree)
	}
	returnClosure(tree)
	start := file.Idx(tree.File.Base())
	parameters := &ast.ParameterList{Opening: start, Closing: start}
	names := []unistring.String{hiddenStep, hiddenPow, hiddenCaught, hiddenSize, hiddenText, hiddenShift, hiddenStore, hiddenRows, hiddenListed, hiddenKey, hiddenMethod, hiddenThis}
	for _, global := range pinnedGlobals {
		names = append(names, pinned(global))
	}
	if module {
		names = append(names, Links)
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
		n.Body, n.Source = counted(n.Body, n.For), call(hiddenListed, 0, n.Source) // goja notes no place for a call at 0
	case *ast.ForOfStatement:
		n.Body = counted(n.Body, n.For)
		if Unpacks(n) {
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
			n.Body = rethrowing(n.Body, n.Try)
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

// rethrowing passes whatever the block throws through [Helpers].Caught.
func rethrowing(body *ast.BlockStatement, at file.Idx) *ast.BlockStatement {
	block := func(s ast.Statement) *ast.BlockStatement {
		return &ast.BlockStatement{LeftBrace: at, List: []ast.Statement{s}, RightBrace: at}
	}
	rethrow := &ast.ThrowStatement{Throw: at, Argument: call(hiddenCaught, at, identifier(hiddenTemp, at))}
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

// pinnedGlobals can never change, and are read in every hot loop. goja would
// search each scope for them by name, so a script also gets them as parameters.
var pinnedGlobals = [...]unistring.String{"molen", "config", "Math"}

// pinGlobals sends a global to its parameter if the script only ever takes
// members of that name, and so cannot have declared it.
func pinGlobals(tree *ast.Program) {
	mentions, owners := map[unistring.String]int{}, map[unistring.String][]*ast.Identifier{}
	walk(tree, func(node ast.Node) ast.Node {
		mentions[mentioned(node)]++
		if n, ok := node.(*ast.DotExpression); ok {
			if owner, ok := n.Left.(*ast.Identifier); ok {
				owners[owner.Name] = append(owners[owner.Name], owner)
			}
		}
		return node
	})
	for _, name := range pinnedGlobals {
		if mentions[name] == len(owners[name]) {
			for _, owner := range owners[name] {
				owner.Name = pinned(name)
			}
		}
	}
}

// pinned returns a name that no script can spell. It is as long as the global's,
// since a node's end is worked out from its name.
func pinned(global unistring.String) unistring.String { return "%" + global[1:] }

// Unpacks reports whether a loop takes each element apart, as in const [a, b],
// and so never holds the element itself.
func Unpacks(loop *ast.ForOfStatement) bool {
	declared, ok := loop.Into.(*ast.ForDeclaration)
	if ok {
		_, ok = declared.Target.(*ast.ArrayPattern)
	}
	return ok
}
