package source

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// goja does not count an assignment to a constant as a use of it. So it misses that the
// constant has no value yet, and it may leave out the constant's scope while still counting
// that on the way to outer variables, which then panics or reads the wrong one. Such an
// assignment is given a read of the constant. Going by names is enough, since the read does
// no harm to a variable that only shares one.

// constants is what a file declares that matters to its assignments.
type constants struct {
	names    map[unistring.String]bool // of consts, and of functions and classes, which are constant inside
	defaults map[ast.Expression]bool   // in patterns; they look like assignments
}

func (c constants) note(node ast.Node) {
	add := func(id *ast.Identifier) {
		if id != nil {
			c.names[id.Name] = true
		}
	}
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		add(n.Name)
	case *ast.ClassLiteral:
		add(n.Name)
	case *ast.ForDeclaration:
		if n.IsConst {
			scopes.EachName(n.Target, add)
		}
	case *ast.ForLoopInitializerLexicalDecl:
		c.note(&n.LexicalDeclaration)
	case *ast.LexicalDeclaration:
		if n.Token == token.CONST {
			for _, binding := range n.List {
				scopes.EachName(binding.Target, add)
			}
		}
	case *ast.ArrayPattern, *ast.ObjectPattern:
		for _, target := range storeTargets(n) {
			c.defaults[target] = true
		}
	}
}

func constantsOf(tree *ast.Program) constants {
	c := constants{map[unistring.String]bool{}, map[ast.Expression]bool{}}
	walk(tree, func(node ast.Node) ast.Node {
		c.note(node)
		return node
	})
	return c
}

// in returns the constants that a target names.
func (c constants) in(target ast.Expression) (named []*ast.Identifier) {
	scopes.EachName(target, func(id *ast.Identifier) {
		if c.names[id.Name] {
			named = append(named, id)
		}
	})
	return named
}

// reads returns a read of each of those.
func (c constants) reads(target ast.Expression) (reads []ast.Expression) {
	for _, id := range c.in(target) {
		reads = append(reads, identifier(id.Name, id.Idx))
	}
	return reads
}

func (c constants) correctAssignment(n *ast.AssignExpression) ast.Expression {
	reads := c.reads(n.Left)
	if reads == nil || c.defaults[n] {
		return n
	}
	switch n.Operator {
	case token.LOGICAL_AND, token.LOGICAL_OR, token.COALESCE: // to a function's own name, goja would not throw
		return &ast.BinaryExpression{Operator: n.Operator, Left: reads[0], Right: assign(n.Left, n.Right)}
	case token.ASSIGN:
		switch n.Right.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral: // it must stay where it gets its name
			return &ast.SequenceExpression{Sequence: append(reads, n)}
		}
		n.Right = thenReading(n.Right, reads)
	}
	return n
}

// correctLoop covers for (c of list) and for (c in object).
func (c constants) correctLoop(into ast.ForInto, source *ast.Expression) {
	if target, ok := into.(*ast.ForIntoExpression); ok {
		if reads := c.reads(target.Expression); reads != nil {
			*source = thenReading(*source, reads)
		}
	}
}

// thenReading returns (t = e, reads, t). The last t stands where the first constant does, so
// that an error in assigning has that place.
func thenReading(e ast.Expression, reads []ast.Expression) ast.Expression {
	first := assign(identifier(hiddenTemp, e.Idx0()), e)
	return &ast.SequenceExpression{Sequence: append(append([]ast.Expression{first}, reads...), identifier(hiddenTemp, reads[0].Idx0()))}
}
