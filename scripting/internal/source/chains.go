package source

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// When goja cuts an optional chain short, it jumps to the end without taking off its stack
// what the calls further along had put there: the marker of a call with a spread, and the
// This of a call such as a?.b()(). Such chains become conditionals:
//
//	a?.b(...c)    (t = a) == null ? void 0 : t.b(...c)
//	a.b?.(...c)   (t = method(t = a, t.b)) == null ? void 0 : t(...c)
//
// Each read of t follows its assignment at once, so one temporary serves nested chains.

// A chainUse is what is done with an optional chain, if more than taking its value.
type chainUse uint8

const (
	called chainUse = iota + 1 // as in (a?.b)()
	deleted
)

type chainUses map[ast.Expression]chainUse

func (uses chainUses) note(node ast.Node) {
	var operand ast.Expression
	use := called
	switch n := node.(type) {
	case *ast.CallExpression:
		operand = withoutOptional(n.Callee)
	case *ast.TemplateLiteral:
		operand = n.Tag
	case *ast.UnaryExpression:
		if n.Operator == token.DELETE {
			operand, use = n.Operand, deleted
		}
	}
	if _, ok := operand.(*ast.OptionalChain); ok {
		uses[operand] = use
	}
}

// correct returns the chain, or a conditional that has the same use.
func (uses chainUses) correct(chain *ast.OptionalChain) ast.Expression {
	links, use, at := linksOf(chain), uses[chain], chain.Idx0()
	if use != called && !leavesStack(links) {
		return chain
	}
	temp := func() ast.Expression { return identifier(hiddenTemp, at) }
	var tests []ast.Expression
	for i, link := range slices.Backward(links) {
		optional, ok := (*link).(*ast.Optional)
		if !ok {
			continue
		}
		tested := optional.Expression
		if _, isCall := (*links[i-1]).(*ast.CallExpression); isCall {
			tested = withThis(tested)
		}
		tests = append(tests, &ast.BinaryExpression{Operator: token.EQUAL, Comparison: true, Left: assign(temp(), tested), Right: &ast.NullLiteral{Idx: at}})
		*link = temp()
	}
	result := chain.Expression
	var short ast.Expression = &ast.UnaryExpression{Operator: token.VOID, Idx: at, Operand: &ast.NullLiteral{Idx: at}}
	switch use {
	case called:
		result = withThis(result)
	case deleted:
		result, short = &ast.UnaryExpression{Operator: token.DELETE, Idx: at, Operand: result}, &ast.BooleanLiteral{Idx: at, Value: true}
	}
	for _, test := range slices.Backward(tests) {
		result = &ast.ConditionalExpression{Test: test, Consequent: short, Alternate: result}
	}
	uses[result] = use
	return result
}

// ReadCallees returns the members of a chain that are tested and then called. Where the chain is
// corrected, goja reads each as it does any other member, and so blames another place.
func ReadCallees(chain *ast.OptionalChain) (members []ast.Expression) {
	links := linksOf(chain)
	if !leavesStack(links) {
		return nil
	}
	for _, link := range links {
		if c, ok := (*link).(*ast.CallExpression); ok && withoutOptional(c.Callee) != c.Callee {
			members = append(members, withoutOptional(c.Callee))
		}
	}
	return members
}

// linksOf returns where each link of a chain is held, from the last to the first.
func linksOf(chain *ast.OptionalChain) (links []*ast.Expression) {
	for link := &chain.Expression; link != nil; link = linkBefore(*link) {
		links = append(links, link)
	}
	return links
}

func linkBefore(link ast.Expression) *ast.Expression {
	switch n := link.(type) {
	case *ast.Optional:
		return &n.Expression
	case *ast.CallExpression:
		return &n.Callee
	}
	return ownerOf(link)
}

// ownerOf returns where a member's object is held, or nil if e is no member.
func ownerOf(e ast.Expression) *ast.Expression {
	switch n := e.(type) {
	case *ast.DotExpression:
		return &n.Left
	case *ast.PrivateDotExpression:
		return &n.Left
	case *ast.BracketExpression:
		return &n.Left
	}
	return nil
}

// leavesStack reports whether a call in a chain has a spread, or calls the result of another.
func leavesStack(links []*ast.Expression) bool {
	return slices.ContainsFunc(links, func(link *ast.Expression) bool {
		c, ok := (*link).(*ast.CallExpression)
		if !ok {
			return false
		}
		_, ofResult := withoutOptional(c.Callee).(*ast.CallExpression)
		return ofResult || slices.ContainsFunc(c.ArgumentList, func(argument ast.Expression) bool {
			_, spread := argument.(*ast.SpreadElement)
			return spread
		})
	})
}

func withoutOptional(e ast.Expression) ast.Expression {
	if optional, ok := e.(*ast.Optional); ok {
		return optional.Expression
	}
	return e
}

// withThis sends a member that will be called through [Helpers].Method.
func withThis(callee ast.Expression) ast.Expression {
	owner, at := ownerOf(callee), callee.Idx0()
	if owner == nil {
		return callee
	}
	if _, super := (*owner).(*ast.SuperExpression); super {
		return call(hiddenMethod, at, &ast.ThisExpression{Idx: at}, callee)
	}
	this := assign(identifier(hiddenTemp, at), *owner)
	*owner = identifier(hiddenTemp, at)
	return call(hiddenMethod, at, this, callee)
}
