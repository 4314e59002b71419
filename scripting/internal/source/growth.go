package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Features says which of BigInts and typed arrays a program's text can reach. Guarding
// them slows operators, so a program that cannot reach one does without its guards.
type Features struct {
	bigInts, buffers bool
	objectRests      bool // see getters.go
}

// Indexing or passing on the global object reaches a built-in without naming it.
var searchesGlobals = regexp.MustCompile(`globalThis\s*[^.\s]|\bthis\s*\[`)

// FeaturesOf returns the features that some files use. It looks for plain words first,
// since a regexp that starts with none is slower than parsing the script.
func FeaturesOf(files []*File) (f Features) {
	f.objectRests = slices.ContainsFunc(files, func(s *File) bool { return objectRest.MatchString(s.js) })
	for _, s := range files {
		mentions := func(words ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.Written, word) })
		}
		if mentions("globalThis", "this") && searchesGlobals.MatchString(s.Written) {
			f.bigInts, f.buffers = true, true
			return f
		}
		f.bigInts = f.bigInts || mentions("BigInt", "BigUint") || hasBigIntLiteral(s.Written)
		f.buffers = f.buffers || mentions("8Array", "16Array", "32Array", "64Array", "ClampedArray", "ArrayBuffer", "DataView")
	}
	return f
}

// hasBigIntLiteral reports whether a word starts with a digit and ends with n.
func hasBigIntLiteral(source string) bool {
	between := func(c rune) bool {
		return c != '_' && (c < '0' || c > '9') && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z')
	}
	for word := range strings.FieldsFuncSeq(source, between) {
		if word[0] <= '9' && strings.HasSuffix(word, "n") {
			return true
		}
	}
	return false
}

// watch measures the result of each operator that can double the size of a
// string or a BigInt, and redirects stores that may go to a typed array.
func (f Features) watch(node ast.Node) ast.Node {
	for _, target := range storeTargets(node) {
		f.redirect(target)
	}
	switch n := node.(type) {
	case *ast.TemplateLiteral:
		if n.Tag == nil && len(n.Expressions) > 0 {
			return call(hiddenText, n.OpenQuote, n)
		}
	case *ast.BinaryExpression:
		return f.watchOperator(n, n.Operator, n.Left, &n.Right)
	case *ast.AssignExpression:
		return f.watchOperator(n, n.Operator, n.Left, &n.Right)
	}
	return node
}

// storeTargets returns the places that a node itself assigns to.
func storeTargets(node ast.Node) (targets []ast.Expression) {
	switch n := node.(type) {
	case *ast.AssignExpression:
		return []ast.Expression{n.Left}
	case *ast.ArrayPattern:
		return n.Elements
	case *ast.ObjectPattern:
		for _, property := range n.Properties {
			if keyed, ok := property.(*ast.PropertyKeyed); ok {
				targets = append(targets, keyed.Value)
			}
		}
	case *ast.ForIntoExpression:
		return []ast.Expression{n.Expression}
	}
	return targets
}

func (f Features) redirect(target ast.Expression) {
	if index, ok := target.(*ast.BracketExpression); ok && f.buffers {
		if _, super := index.Left.(*ast.SuperExpression); !super {
			index.Left = call(hiddenStore, index.Idx0(), index.Left)
		}
	}
}

func (f Features) watchOperator(whole ast.Expression, operator token.Token, left ast.Expression, right *ast.Expression) ast.Expression {
	switch {
	case operator == token.PLUS && MayJoinStrings(left, *right), operator == token.MULTIPLY && f.bigInts:
		return sized(whole)
	case (operator == token.SHIFT_LEFT || operator == token.SHIFT_RIGHT) && f.bigInts:
		*right = call(hiddenShift, whole.Idx0(), *right)
		return sized(whole)
	}
	return whole
}

// MayJoinStrings reports whether a sum of these may be of two strings, and so has its length checked.
func MayJoinStrings(left, right ast.Expression) bool { return !numeric(left) && !numeric(right) }

// numeric reports whether e cannot be a string, so that adding it doubles nothing.
func numeric(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.NumberLiteral:
		return true
	case *ast.SequenceExpression:
		return numeric(e.Sequence[len(e.Sequence)-1])
	case *ast.UnaryExpression:
		return e.Operator == token.MINUS || e.Operator == token.PLUS
	case *ast.BinaryExpression:
		switch e.Operator {
		case token.MINUS, token.MULTIPLY, token.SLASH, token.REMAINDER:
			return true
		case token.PLUS:
			return numeric(e.Left) && numeric(e.Right)
		}
	}
	return false
}

// sized returns typeof (v = e) === 'number' ? v : size(v), which spares numbers a call.
func sized(e ast.Expression) ast.Expression {
	at := e.Idx0()
	v := identifier(hiddenSum, at)
	return &ast.ConditionalExpression{
		Test: &ast.BinaryExpression{
			Operator: token.STRICT_EQUAL, Comparison: true,
			Left:  &ast.UnaryExpression{Operator: token.TYPEOF, Idx: at, Operand: assign(v, e)},
			Right: &ast.StringLiteral{Idx: at, Value: "number"},
		},
		Consequent: v,
		Alternate:  call(hiddenSize, at, v),
	}
}
