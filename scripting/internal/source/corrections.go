package source

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// correct replaces what goja's compiler gets wrong with code of the same meaning that it
// gets right (chains.go, constants.go, parameters.go). None of the new code counts a step.
func correct(tree *ast.Program) {
	chains, fixed := chainUses{}, constants{map[unistring.String]bool{}, map[ast.Expression]bool{}}
	walk(tree, func(node ast.Node) ast.Node {
		chains.note(node)
		fixed.note(node)
		return node
	})
	walk(tree, func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.OptionalChain:
			return chains.correct(n)
		case *ast.AssignExpression:
			return fixed.correctAssignment(n)
		case *ast.IfStatement:
			n.Test = unfolded(n.Test)
		case *ast.WhileStatement:
			n.Test = unfolded(n.Test)
		case *ast.ForStatement:
			n.Test = unfolded(n.Test)
		case *ast.BinaryExpression:
			if isLiteral(n.Left) && (isLiteral(n.Right) || isLogical(n.Operator)) {
				n.Left = unfolded(n.Left)
			}
		case *ast.DotExpression:
			if name := n.Identifier; name.Name.AsUtf16() != nil { // goja would put its raw bytes in a message
				key := unfolded(&ast.StringLiteral{Idx: name.Idx, Value: name.Name})
				return &ast.BracketExpression{Left: n.Left, Member: key, LeftBracket: name.Idx, RightBracket: name.Idx}
			}
		case *ast.BracketExpression:
			if key, ok := n.Member.(*ast.StringLiteral); ok && key.Value.AsUtf16() != nil { // likewise
				n.Member = unfolded(key)
			}
		case *ast.CallExpression:
			if member, ok := withoutOptional(n.Callee).(*ast.BracketExpression); ok && isLiteral(member.Member) {
				member.Member = unfolded(member.Member)
			}
		case *ast.ParameterList:
			correctParameters(n)
		case *ast.ForInStatement:
			fixed.correctLoop(n.Into, &n.Source)
		case *ast.ForOfStatement:
			fixed.correctLoop(n.Into, &n.Source)
		case *ast.UnaryExpression:
			if n.Operator == token.DELETE {
				return correctDelete(n, chains)
			}
		}
		return node
	})
}

// correctDelete makes delete evaluate an operand that is no member, which goja skips.
func correctDelete(n *ast.UnaryExpression, chains chainUses) ast.Expression {
	switch n.Operand.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.PrivateDotExpression, *ast.BracketExpression, *ast.OptionalChain:
		return n
	}
	if chains[n.Operand] == deleted { // it was a chain, and now does the deleting
		return n.Operand
	}
	return &ast.SequenceExpression{Sequence: []ast.Expression{n.Operand, &ast.BooleanLiteral{Idx: n.Idx, Value: true}}}
}

// unfolded hides from goja that a test may be constant. It would compile the
// branch that never runs apart, and then write that branch's jumps over the real code.
func unfolded(test ast.Expression) ast.Expression {
	if test == nil {
		return nil
	}
	return &ast.SequenceExpression{Sequence: []ast.Expression{test}}
}

// isLiteral reports whether goja would work e out while compiling. An operation on such
// values is unfolded too, so that the place and the words of an error do not depend on that.
func isLiteral(e ast.Expression) bool {
	switch n := e.(type) {
	case *ast.NumberLiteral, *ast.StringLiteral, *ast.BooleanLiteral, *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return isLiteral(n.Operand)
	}
	return false
}

func isLogical(operator token.Token) bool {
	return operator == token.LOGICAL_AND || operator == token.LOGICAL_OR || operator == token.COALESCE
}
