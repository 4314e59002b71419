package source

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// Links names a list of what a module's requests gave. Its member exports
// takes what the module gives.
const Links = "%links"

// A request is one import, or export from another file.
type request struct {
	specifier string
	at        file.Idx
	uses      []ast.Identifier // the exports that code reads
	all       bool             // export * from
	typesOnly bool             // so the file does not run, as in TypeScript

	target *File // set by the linker; nil if typesOnly
}

// An export is a name that a module gives. It may pass on a request's.
type export struct {
	name, original string
	from           *request
}

// findImports notes the requests and exports in the CommonJS that a
// [Transpiler] made of a module, and points that code at Links.
func (s *File) findImports(tree *ast.Program) {
	bound := map[unistring.String]*request{} // by the variable that holds the result
	var getters []ast.Property
	for _, statement := range tree.Body {
		switch n := statement.(type) {
		case *ast.VariableStatement:
			required := &n.List[0].Initializer
			if arguments := argumentsOf(*required, "__toESM"); len(arguments) > 0 {
				required = &arguments[0]
			}
			if variable, ok := n.List[0].Target.(*ast.Identifier); ok {
				if r := s.request(required); r != nil {
					bound[variable.Name] = r
				}
			}
		case *ast.ExpressionStatement:
			getters = append(getters, s.findExports(n.Expression)...)
		}
	}
	passedOn := map[ast.Node]bool{}
	for _, getter := range getters {
		if e, read := exportOf(getter, bound); e.name != "" {
			s.exports, passedOn[read] = append(s.exports, e), true
		}
	}
	if len(bound) > 0 {
		findUses(tree, bound, passedOn)
	}
}

// findExports returns the getters of a module's exports, if statement lists them.
func (s *File) findExports(statement ast.Expression) (getters []ast.Property) {
	link := func(moduleExports ast.Expression) {
		if dot, ok := moduleExports.(*ast.DotExpression); ok {
			dot.Left, s.module = identifier(Links, dot.Idx0()), true
		}
	}
	if a, ok := statement.(*ast.AssignExpression); ok && argumentsOf(a.Right, "__toCommonJS") != nil {
		link(a.Left)
	} else if arguments := argumentsOf(statement, "__reExport"); len(arguments) == 3 {
		if r := s.request(&arguments[1]); r != nil {
			r.all, r.typesOnly = true, false
			link(arguments[2])
		}
	} else if arguments := argumentsOf(statement, "__export"); len(arguments) == 2 {
		if list, ok := arguments[1].(*ast.ObjectLiteral); ok {
			return list.Value
		}
	}
	return nil
}

// argumentsOf returns the arguments of e if it calls a function of esbuild's,
// whose name has a number added where the module uses that name too.
func argumentsOf(e ast.Expression, function string) []ast.Expression {
	if c, ok := e.(*ast.CallExpression); ok {
		if callee, ok := c.Callee.(*ast.Identifier); ok && strings.TrimRight(string(callee.Name), "0123456789") == function {
			return c.ArgumentList
		}
	}
	return nil
}

// request replaces a require that stands for an import. It returns nil for
// anything else, such as a call that the author wrote.
func (s *File) request(required *ast.Expression) *request {
	arguments := argumentsOf(*required, "require")
	if len(arguments) != 1 {
		return nil
	}
	specifier, ok := arguments[0].(*ast.StringLiteral)
	if !ok {
		return nil
	}
	before := strings.TrimRightFunc(s.writtenBefore(s.position(specifier.Idx)), unicode.IsSpace)
	if strings.HasSuffix(before, "(") {
		return nil
	}
	r := &request{specifier: specifier.Value.String(), at: specifier.Idx}
	r.typesOnly = strings.HasSuffix(s.name, ".ts") && strings.HasSuffix(before, "from") // until a use is found
	*required = &ast.BracketExpression{
		Left: identifier(Links, r.at), LeftBracket: r.at, RightBracket: r.at,
		Member: &ast.NumberLiteral{Idx: r.at, Value: int64(len(s.requests))},
	}
	s.requests, s.module = append(s.requests, r), true
	return r
}

// exportOf reads name: () => value, and also returns the value.
func exportOf(getter ast.Property, bound map[unistring.String]*request) (e export, read ast.Node) {
	keyed, ok := getter.(*ast.PropertyKeyed)
	if !ok {
		return e, nil
	}
	if key, ok := keyed.Key.(*ast.StringLiteral); ok {
		e.name = key.Value.String()
	}
	if arrow, ok := keyed.Value.(*ast.ArrowFunctionLiteral); ok {
		if body, ok := arrow.Body.(*ast.ExpressionBody); ok {
			read = body.Expression
		}
	}
	if from, name := importedName(read, bound); from != nil {
		e.from, e.original = from, name.Name.String()
	}
	return e, read
}

// importedName recognises import_file.name, which stands for a name in braces or
// a default. A namespace keeps its author's name, which inner scopes may reuse.
func importedName(node ast.Node, bound map[unistring.String]*request) (*request, ast.Identifier) {
	if dot, ok := node.(*ast.DotExpression); ok {
		if owner, ok := dot.Left.(*ast.Identifier); ok && strings.HasPrefix(string(owner.Name), "import_") {
			return bound[owner.Name], dot.Identifier
		}
	}
	return nil, ast.Identifier{}
}

// findUses leaves out the names that are only passed on, which may be types.
func findUses(tree *ast.Program, bound map[unistring.String]*request, passedOn map[ast.Node]bool) {
	mentions := map[unistring.String]int{}
	walk(tree, func(node ast.Node) ast.Node {
		if name := mentioned(node); bound[name] != nil {
			mentions[name]++
			bound[name].typesOnly = bound[name].typesOnly && mentions[name] == 1 // the declaration
		}
		if r, name := importedName(node, bound); r != nil && !passedOn[node] {
			r.uses = append(r.uses, name)
		}
		return node
	})
}

// exportedNames returns what a module gives, once its requests have targets.
func (s *File) exportedNames() (names []string) {
	for _, e := range s.exports {
		if e.from == nil || e.from.target.gives(e.original) {
			names = append(names, e.name)
		}
	}
	for _, r := range s.requests {
		if r.all {
			names = append(names, slices.DeleteFunc(slices.Clone(r.target.names), func(name string) bool { return name == "default" })...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *File) gives(name string) bool {
	_, found := slices.BinarySearch(s.names, name)
	return found
}

// Requested returns the file that each import statement names; nil for one of types only.
func (s *File) Requested() []*File {
	files := make([]*File, len(s.requests))
	for i, r := range s.requests {
		files[i] = r.target
	}
	return files
}
