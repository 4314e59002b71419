// Package lint is the analyser behind check-dmath.
//
// This file walks a package and reports. The rules are in floats.go (products and
// conversions), order.go (maps) and stdlib.go (the standard library). calls.go follows
// calls between packages, exempt.go reads exemptions, and fix.go and spell.go write barriers.
package lint

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

const doc = `report code whose result can differ between platforms or runs

It finds float products and quotients without a barrier (-fix adds it), platform
maths, the clock, unseeded randomness, map order, unchecked float-to-integer
conversions, goroutines and select, also behind calls into imported packages.

To exempt a line, write "//dmath:allow REASON" at its end or above it.`

// New returns the analyser.
func New() *analysis.Analyzer {
	a := &analysis.Analyzer{Name: "dmath", Doc: doc, FactTypes: []analysis.Fact{new(hazard)}}
	trust := a.Flags.String("trust", "", "comma-separated import `paths` into which calls are not followed, each with the packages below it")
	a.Run = func(pass *analysis.Pass) (any, error) {
		if !isStandard(pass) {
			c := checker{Pass: pass, trusted: trustedBy(pass.Pkg.Path(), *trust)}
			c.run()
		}
		return nil, nil
	}
	return a
}

// A checker holds the analysis of one package.
type checker struct {
	*analysis.Pass
	trusted    []string
	exemptions []*exemption
	findings   []finding // in source order, outer expressions first; none is exempt
}

// A finding is one place that breaks a rule.
type finding struct {
	pos     token.Pos
	message string
	cause   hazard   // what callers in other packages are told
	rewrite *rewrite // nil if -fix cannot mend it
}

func (c *checker) run() {
	var files []*ast.File
	for _, file := range c.Files {
		// Tests may time things and start goroutines: nothing in them reaches a game.
		if !strings.HasSuffix(c.Fset.File(file.Pos()).Name(), "_test.go") {
			files = append(files, file)
			c.readExemptions(file)
		}
	}
	for at := range inspector.New(files).Root().Preorder() {
		c.visit(at)
	}
	c.exportHazards(files)
	for i, f := range c.findings {
		c.Report(analysis.Diagnostic{Pos: f.pos, Message: f.message, SuggestedFixes: c.fixes(i)})
	}
	c.reportIdleExemptions()
}

func (c *checker) visit(at inspector.Cursor) {
	switch n := at.Node().(type) {
	case *ast.BinaryExpr:
		c.checkProduct(at, n)
	case *ast.AssignStmt:
		c.checkProductAssignment(n)
	case *ast.CallExpr:
		c.checkConversion(n)
	case *ast.RangeStmt:
		c.checkRange(at, n)
	case *ast.GoStmt:
		c.flag(n.Pos(), "go statement", scheduling, nil)
	case *ast.SelectStmt:
		c.flag(n.Pos(), "select statement", scheduling, nil)
	case *ast.Ident:
		if obj := c.global(n); obj != nil && obj.Pkg() != c.Pkg {
			c.checkStandard(at, obj)
			c.checkImported(n, obj)
		}
	}
}

// flag records a hazard that is written at pos itself.
func (c *checker) flag(pos token.Pos, what, advice string, fix *rewrite) {
	c.add(finding{pos, what + ": " + advice, hazard{What: what, Where: c.place(pos)}, fix})
}

func (c *checker) add(f finding) {
	if !c.exempt(f.pos) {
		c.findings = append(c.findings, f)
	}
}

// global returns the function, method or package-level variable that id uses, or nil.
func (c *checker) global(id *ast.Ident) types.Object {
	switch obj := c.TypesInfo.Uses[id].(type) {
	case *types.Func:
		if obj.Pkg() != nil {
			return obj.Origin()
		}
	case *types.Var:
		if obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() {
			return obj
		}
	}
	return nil
}

// nameOf spells obj as Name or Type.Name.
func nameOf(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		receiver := types.Unalias(fn.Signature().Recv().Type())
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = types.Unalias(pointer.Elem())
		}
		if named, ok := receiver.(*types.Named); ok {
			return named.Obj().Name() + "." + obj.Name()
		}
	}
	return obj.Name()
}

// enclosing returns the parent of at, looking through parentheses.
func enclosing(at inspector.Cursor) inspector.Cursor {
	for {
		at = at.Parent()
		if _, paren := at.Node().(*ast.ParenExpr); !paren {
			return at
		}
	}
}
