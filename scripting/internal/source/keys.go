package source

import (
	"math"
	"math/bits"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
)

// narrowInt says whether computed keys need converting: goja puts a whole number that
// is used as a key into an int. Built-ins convert their keys on every machine.
const narrowInt = bits.UintSize == 32

// convertKeys sends every computed key through [Helpers].Key.
func convertKeys(tree *ast.Program) {
	stores := map[ast.Expression]bool{}   // their targets matter, and are never optional chains
	unplaced := map[ast.Expression]bool{} // goja notes no place at their brackets
	walk(tree, func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.CallExpression:
			unplaced[withoutOptional(n.Callee)] = true
		case *ast.UnaryExpression:
			unplaced[n.Operand] = n.Operator == token.INCREMENT || n.Operator == token.DECREMENT
		}
		for _, target := range storeTargets(node) {
			stores[target] = true
		}
		return node
	})
	// An error must have the line that it has without the call. goja notes no place for one at 0.
	convert := func(key *ast.Expression, at file.Idx, target ...ast.Expression) {
		switch literal := (*key).(type) {
		case *ast.PrivateIdentifier:
			return
		case *ast.NumberLiteral:
			if n, whole := literal.Value.(int64); whole && n <= math.MaxInt32 {
				return
			}
		}
		*key = call(hiddenKey, at, append(target, *key)...)
	}
	walk(tree, func(node ast.Node) ast.Node {
		switch n := node.(type) {
		case *ast.BracketExpression:
			_, super := n.Left.(*ast.SuperExpression)
			if unplaced[n] && !super && !stores[n] {
				convert(&n.Member, 0)
				break
			}
			if super || !stores[n] {
				convert(&n.Member, n.LeftBracket)
				break
			}
			held := identifier(hiddenSum, n.Left.Idx0())
			n.Left = assign(held, n.Left)
			convert(&n.Member, 0, identifier(hiddenSum, 0))
		case *ast.BinaryExpression:
			if n.Operator == token.IN {
				convert(&n.Left, n.Left.Idx0())
			}
		case *ast.ObjectPattern:
			for _, property := range n.Properties {
				if keyed, ok := property.(*ast.PropertyKeyed); ok {
					if _, number := keyed.Key.(*ast.NumberLiteral); keyed.Computed || number {
						before := keyed.Key
						convert(&keyed.Key, 0)
						keyed.Computed = keyed.Computed || keyed.Key != before
					}
				}
			}
		}
		return node
	})
}
