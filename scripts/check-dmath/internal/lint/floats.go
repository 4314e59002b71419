package lint

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

const inexact = types.IsFloat | types.IsComplex

func (c *checker) checkProduct(at inspector.Cursor, n *ast.BinaryExpr) {
	tv := c.TypesInfo.Types[n]
	if n.Op != token.MUL && n.Op != token.QUO || tv.Value != nil || !mayBe(tv.Type, inexact) {
		return
	}
	if call, ok := enclosing(at).Node().(*ast.CallExpr); ok && c.convertsTo(call, inexact) && !fusesWithin(tv.Type, n.Op) {
		return
	}
	var replaced ast.Node = n
	if paren, ok := at.Parent().Node().(*ast.ParenExpr); ok {
		replaced = paren
	}
	c.flagProduct(n.OpPos, n.Op, tv.Type, c.rewriteProduct(replaced, n, tv.Type))
}

func (c *checker) checkProductAssignment(n *ast.AssignStmt) {
	op := token.MUL
	if n.Tok == token.QUO_ASSIGN {
		op = token.QUO
	} else if n.Tok != token.MUL_ASSIGN {
		return
	}
	if t := c.TypesInfo.TypeOf(n.Lhs[0]); mayBe(t, inexact) {
		c.flagProduct(n.TokPos, op, t, c.rewriteAssignment(n, op, t))
	}
}

func (c *checker) flagProduct(pos token.Pos, op token.Token, t types.Type, fix *rewrite) {
	noun := "product"
	if op == token.QUO {
		noun = "quotient"
	}
	if fusesWithin(t, op) {
		c.flag(pos, "complex "+noun, "some CPUs fuse the steps inside it; work on the real and imaginary parts, with barriers", fix)
		return
	}
	barrier := types.TypeString(t, c.qualifier) + "(a " + op.String() + " b)"
	c.flag(pos, "float "+noun+" without a barrier", "some CPUs fuse it with an addition; write "+barrier, fix)
}

// fusesWithin reports whether op is made of steps that no outer conversion keeps apart.
// A complex64 product is not: its partial products are exact in the float64 that Go uses.
func fusesWithin(t types.Type, op token.Token) bool {
	return slices.ContainsFunc(underlyingTypes(t), func(u types.Type) bool {
		return u == types.Typ[types.Complex128] || u == types.Typ[types.Complex64] && op == token.QUO
	})
}

func (c *checker) checkConversion(call *ast.CallExpr) {
	if !c.convertsTo(call, types.IsInteger) {
		return
	}
	// T(x*y) converts nothing, though T may be an integer in one place and a float in another.
	from := c.TypesInfo.Types[call.Args[0]]
	if from.Value == nil && mayBe(from.Type, types.IsFloat) && !types.Identical(from.Type, c.TypesInfo.TypeOf(call)) {
		c.flag(call.Pos(), "unchecked float-to-integer conversion",
			"NaN and values out of range convert differently on each CPU; use dmath.Int64, Int32, Uint32 or ClampInt", nil)
	}
}

func (c *checker) convertsTo(call *ast.CallExpr, kind types.BasicInfo) bool {
	tv := c.TypesInfo.Types[call.Fun]
	return tv.IsType() && mayBe(tv.Type, kind)
}

// mayBe reports whether t, or a type that it stands for, is a number of that kind.
func mayBe(t types.Type, kind types.BasicInfo) bool {
	return slices.ContainsFunc(underlyingTypes(t), func(u types.Type) bool {
		basic, ok := u.(*types.Basic)
		return ok && basic.Info()&kind != 0
	})
}

// underlyingTypes returns t's underlying type or, for a type parameter, those it allows.
func underlyingTypes(t types.Type) []types.Type {
	switch t := types.Unalias(t).(type) {
	case nil:
		return nil
	case *types.TypeParam:
		return allowedBy(t.Constraint())
	default:
		return []types.Type{t.Underlying()}
	}
}

// allowedBy returns the underlying types in a constraint, or nil if it names none.
func allowedBy(constraint types.Type) (allowed []types.Type) {
	switch u := constraint.Underlying().(type) {
	case *types.Union:
		for term := range u.Terms() {
			allowed = append(allowed, allowedBy(term.Type())...)
		}
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if next := allowedBy(embedded); allowed == nil {
				allowed = next
			} else if next != nil {
				allowed = slices.DeleteFunc(allowed, func(a types.Type) bool {
					return !slices.ContainsFunc(next, func(b types.Type) bool { return types.Identical(a, b) })
				})
			}
		}
	default:
		allowed = []types.Type{u}
	}
	return allowed
}
