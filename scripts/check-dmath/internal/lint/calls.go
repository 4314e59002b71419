package lint

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

const molen = "github.com/molen-sim/molen"

// A hazard is the fact that using a function or variable leads to a finding.
type hazard struct {
	Chain []string // the names on the way, starting with the object's own
	What  string
	Where string
}

func (*hazard) AFact() {}

func (h *hazard) String() string {
	return fmt.Sprintf("%s -> %s (%s)", strings.Join(h.Chain, " -> "), h.What, h.Where)
}

// trustedBy returns the import paths into which calls from a package are not followed.
func trustedBy(path, flag string) []string {
	trusted := strings.FieldsFunc(flag, func(r rune) bool { return r == ',' || r == ' ' })
	for i, pattern := range trusted {
		trusted[i] = strings.TrimSuffix(strings.TrimSuffix(pattern, "..."), "/")
	}
	if !within(path, molen) {
		// Molen is checked at its source, and its command line keeps the clock from state.
		return append(trusted, molen)
	}
	// Molen confines these libraries, and compares their results across platforms.
	// A game that calls them itself has no such cover.
	return append(trusted, "github.com/dop251/goja", "github.com/evanw/esbuild", "github.com/dlclark/regexp2",
		"github.com/santhosh-tekuri/jsonschema", molen+"/cli")
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func (c *checker) checkImported(id *ast.Ident, obj types.Object) {
	var h hazard
	if c.ImportObjectFact(obj, &h) && !slices.ContainsFunc(c.trusted, func(root string) bool { return within(obj.Pkg().Path(), root) }) {
		c.add(finding{pos: id.Pos(), message: h.Chain[0] + " can differ between platforms or runs: " + h.String(), cause: h})
	}
}

// place spells pos by import path, which is the same on every machine.
func (c *checker) place(pos token.Pos) string {
	at := c.Fset.Position(pos)
	return fmt.Sprintf("%s/%s:%d", c.Pkg.Path(), filepath.Base(at.Filename), at.Line)
}

// A definition is the code that gives a function or package-level variable its meaning.
type definition struct {
	obj  types.Object
	code ast.Node
}

// exportHazards gives each exported name a shortest chain to a finding, if it has one.
func (c *checker) exportHazards(files []*ast.File) {
	hazards := map[types.Object]hazard{}
	var queue []types.Object
	reach := func(obj types.Object, via hazard) {
		if _, known := hazards[obj]; !known {
			via.Chain = append([]string{c.Pkg.Name() + "." + nameOf(obj)}, via.Chain...)
			hazards[obj] = via
			queue = append(queue, obj)
		}
	}
	definitions := c.definitions(files)
	users := map[types.Object][]types.Object{}
	uses := map[types.Object][]types.Object{}
	for _, d := range definitions {
		if i := slices.IndexFunc(c.findings, func(f finding) bool { return d.code.Pos() <= f.pos && f.pos < d.code.End() }); i >= 0 {
			reach(d.obj, c.findings[i].cause)
		}
		for _, used := range c.ownGlobals(d.code) {
			users[used] = append(users[used], d.obj)
			uses[d.obj] = append(uses[d.obj], used)
		}
	}
	// A table that init fills depends on the function that fills it.
	starting := reachedFromInit(definitions, uses)
	for _, d := range definitions {
		if starting[d.obj] {
			users[d.obj] = append(users[d.obj], c.assignedIn(d.code)...)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		h := hazards[queue[0]]
		for _, user := range users[queue[0]] {
			reach(user, h)
		}
		if queue[0].Exported() {
			c.ExportObjectFact(queue[0], &h)
		}
	}
}

func (c *checker) definitions(files []*ast.File) (all []definition) {
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && c.TypesInfo.Defs[fn.Name] != nil {
				all = append(all, definition{c.TypesInfo.Defs[fn.Name], fn})
			}
		}
	}
	for _, initialiser := range c.TypesInfo.InitOrder {
		for _, variable := range initialiser.Lhs {
			all = append(all, definition{variable, initialiser.Rhs})
		}
	}
	return all
}

func reachedFromInit(definitions []definition, uses map[types.Object][]types.Object) map[types.Object]bool {
	var queue []types.Object
	for _, d := range definitions {
		if nameOf(d.obj) == "init" {
			queue = append(queue, d.obj)
		}
	}
	reached := map[types.Object]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, uses[queue[0]]...)
		}
	}
	return reached
}

// ownGlobals returns the functions and variables of this package that code names.
func (c *checker) ownGlobals(code ast.Node) (named []types.Object) {
	for n := range ast.Preorder(code) {
		if id, ok := n.(*ast.Ident); ok {
			if obj := c.global(id); obj != nil && obj.Pkg() == c.Pkg {
				named = append(named, obj)
			}
		}
	}
	return named
}

// assignedIn returns what code names on the left of an assignment.
func (c *checker) assignedIn(code ast.Node) (assigned []types.Object) {
	for n := range ast.Preorder(code) {
		if assign, ok := n.(*ast.AssignStmt); ok {
			for _, target := range assign.Lhs {
				assigned = append(assigned, c.ownGlobals(target)...)
			}
		}
	}
	return slices.DeleteFunc(assigned, func(obj types.Object) bool {
		_, function := obj.(*types.Func)
		return function
	})
}
