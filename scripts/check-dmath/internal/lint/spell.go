package lint

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// spell returns the name of t where r applies, adding to r the import that it needs.
// It returns "" if t cannot be named there.
func (c *checker) spell(r *rewrite, t types.Type) string {
	pos := r.node.Pos()
	for _, file := range c.Files {
		if !contains(file, r.node) {
			continue
		}
		imported := map[*types.Package]string{c.Pkg: ""}
		for _, spec := range file.Imports {
			if name := c.TypesInfo.PkgNameOf(spec); name != nil && name.Name() != "_" {
				imported[name.Imported()] = strings.TrimPrefix(name.Name(), ".")
			}
		}
		for _, spelling := range []types.Type{t, types.Unalias(t)} {
			name := types.TypeString(spelling, func(p *types.Package) string { return imported[p] })
			if tv, err := types.Eval(c.Fset, c.Pkg, pos, name); err == nil && tv.IsType() && types.Identical(tv.Type, t) {
				return name
			}
		}
		if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Exported() && named.TypeArgs() == nil {
			if pkg := named.Obj().Pkg(); pkg != c.Pkg && c.mayImport(pkg.Path()) && c.lookup(pos, pkg.Name()) == nil {
				clause := fmt.Appendf(nil, "import %q\n\n", pkg.Path())
				at := c.Fset.File(pos).LineStart(c.Fset.PositionFor(file.Name.End(), false).Line + 1)
				r.imports = append(r.imports, analysis.TextEdit{Pos: at, End: at, NewText: clause})
				return pkg.Name() + "." + named.Obj().Name()
			}
		}
	}
	return ""
}

func (c *checker) mayImport(path string) bool {
	i := strings.LastIndex(path+"/", "/internal/")
	return i < 0 || within(c.Pkg.Path(), path[:i])
}

func (c *checker) lookup(pos token.Pos, name string) types.Object {
	_, obj := c.Pkg.Scope().Innermost(pos).LookupParent(name, pos)
	return obj
}

// predeclared reports whether the names all have Go's own meaning at pos.
func (c *checker) predeclared(pos token.Pos, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return c.lookup(pos, name) != types.Universe.Lookup(name) })
}

// qualifier names packages for a message.
func (c *checker) qualifier(p *types.Package) string {
	if p == c.Pkg {
		return ""
	}
	return p.Name()
}
