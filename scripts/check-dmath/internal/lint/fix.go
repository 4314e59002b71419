package lint

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"
)

// A rewrite replaces a node with a format, whose operands are parts of that node.
type rewrite struct {
	node    ast.Node
	format  string
	parts   []ast.Node
	imports []analysis.TextEdit
}

// complexProduct is a function literal that multiplies as Go does, with barriers inside.
const complexProduct = `func(x, y TYPE) TYPE {
return TYPE(complex(float64(real(x)*real(y))-float64(imag(x)*imag(y)), float64(real(x)*imag(y))+float64(imag(x)*real(y))))
}`

// guarded returns the text of x op y with its barrier, or "" if none can be written.
func (c *checker) guarded(r *rewrite, t types.Type, op token.Token, x, y string) string {
	name := c.spell(r, t)
	switch {
	case name == "":
		return ""
	case !fusesWithin(t, op):
		return name + "(" + x + op.String() + y + ")"
	case op == token.MUL && t.Underlying() == types.Typ[types.Complex128] && c.predeclared(r.node.Pos(), "complex", "real", "imag", "float64"):
		return strings.ReplaceAll(complexProduct, "TYPE", name) + "(" + x + ", " + y + ")"
	}
	return ""
}

func (c *checker) rewriteProduct(replaced ast.Node, n *ast.BinaryExpr, t types.Type) *rewrite {
	// The parts meet at the operator, so that comments and line breaks beside it stay.
	r := &rewrite{node: replaced, parts: []ast.Node{span{n.Pos(), n.OpPos}, span{n.OpPos + 1, n.End()}}}
	if paren, ok := replaced.(*ast.ParenExpr); ok {
		r.parts = []ast.Node{span{paren.Lparen + 1, n.OpPos}, span{n.OpPos + 1, paren.Rparen}}
	}
	r.format = c.guarded(r, t, n.Op, "%[1]s", "%[2]s")
	if r.format == "" {
		return nil
	}
	return r
}

func (c *checker) rewriteAssignment(n *ast.AssignStmt, op token.Token, t types.Type) *rewrite {
	target, operand := n.Lhs[0], span{n.TokPos + token.Pos(len("*=")), n.End()}
	r := &rewrite{node: n, parts: []ast.Node{target, operand}}
	if c.guarded(r, t, op, "", "") == "" {
		return nil
	}
	index, _ := ast.Unparen(target).(*ast.IndexExpr)
	switch name := c.spell(r, t); {
	case !c.hasEffects(target):
		y := "%[2]s"
		if _, binary := n.Rhs[0].(*ast.BinaryExpr); binary {
			y = "(" + y + ")"
		}
		r.format = "%[1]s = " + c.guarded(r, t, op, "%[1]s", " "+y)
	// A target with a call in it must be evaluated once, so it becomes an argument.
	case index == nil || !c.isMap(index.X):
		r.format = fmt.Sprintf("func(p *%s, by %[1]s) { *p = %s }(&%%[1]s, %%[2]s)", name, c.guarded(r, t, op, "*p", "by"))
	default:
		m, ok := c.TypesInfo.TypeOf(index.X).Underlying().(*types.Map)
		if !ok || c.spell(r, m) == "" {
			return nil
		}
		r.parts = []ast.Node{index.X, index.Index, operand}
		r.format = fmt.Sprintf("func(m %s, key %s, by %s) { m[key] = %s }(%%[1]s, %%[2]s, %%[3]s)",
			c.spell(r, m), c.spell(r, m.Key()), name, c.guarded(r, t, op, "m[key]", "by"))
	}
	return r
}

// hasEffects reports whether evaluating e twice could differ from evaluating it once.
func (c *checker) hasEffects(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if !c.TypesInfo.Types[n.Fun].IsType() && c.callee(n) != "len" && c.callee(n) != "cap" {
				return true
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}

type span struct{ from, to token.Pos }

func (s span) Pos() token.Pos { return s.from }
func (s span) End() token.Pos { return s.to }

func contains(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// fixes returns the fix for finding i. The outermost rewrite carries those inside it,
// since a driver would take the two "float64(" that open a*b*c for one edit.
func (c *checker) fixes(i int) []analysis.SuggestedFix {
	r := c.findings[i].rewrite
	if r == nil || slices.ContainsFunc(c.findings[:i], func(f finding) bool { return f.rewrite != nil && contains(f.rewrite.node, r.node) }) {
		return nil
	}
	file := c.Fset.File(r.node.Pos())
	source, err := c.ReadFile(file.Name())
	if err != nil || len(source) != file.Size() { // cgo's output is not the file that the user edits
		return nil
	}
	w := writer{file: file, source: source}
	var edits []analysis.TextEdit
	for _, f := range c.findings[i:] {
		if f.rewrite != nil && contains(r.node, f.rewrite.node) {
			w.rewrites = append(w.rewrites, f.rewrite)
			for _, edit := range f.rewrite.imports {
				if !slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return string(e.NewText) == string(edit.NewText) }) {
					edits = append(edits, edit)
				}
			}
		}
	}
	edits = append(edits, analysis.TextEdit{Pos: r.node.Pos(), End: r.node.End(), NewText: []byte(w.text(r.node))})
	return []analysis.SuggestedFix{{Message: "Add the barrier", TextEdits: edits}}
}

// A writer copies source with rewrites applied. They are ordered outer first.
type writer struct {
	file     *token.File
	source   []byte
	rewrites []*rewrite
}

func (w writer) text(n ast.Node) string {
	var out strings.Builder
	done := n.Pos()
	for _, r := range w.rewrites {
		if !contains(span{done, n.End()}, r.node) {
			continue
		}
		start := w.file.Offset(r.node.Pos())
		out.Write(w.source[w.file.Offset(done):start])
		if unicode.IsLetter(rune(w.source[start-1])) { // return(a*b)
			out.WriteByte(' ')
		}
		parts := make([]any, len(r.parts))
		for i, part := range r.parts {
			parts[i] = w.text(part)
		}
		fmt.Fprintf(&out, r.format, parts...)
		done = r.node.End()
	}
	out.Write(w.source[w.file.Offset(done):w.file.Offset(n.End())])
	return out.String()
}
