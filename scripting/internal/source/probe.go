package source

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// Probe names the global function that a watched line calls before it runs:
//
//	%at(site)            site is an index in the script's Sites
//	%at(site, i, value)  for each of the site's variables that has a value by then
//	%at()
//
// The calls go into the trees of both engines. They name only variables that the function
// has or already captures, so its closures hold what they would without them.
const Probe = "%at"

// A Site is a place on a watched line at which code begins to run.
type Site struct {
	Place     string // file:line:column
	Variables []SiteVariable
}

// A SiteVariable is a variable that a site shows.
type SiteVariable struct {
	Name  string // as written
	Outer bool   // it belongs to a function around the site's, or to the top level

	variable *scopes.Variable
}

// Name returns what messages call the file.
func (s *File) Name() string { return s.name }

// Watch makes a line of one of a script's files call [Probe], and sets the script's Sites.
// It must come before [File.Compile], and only for text that is known to compile.
func (s *File) Watch(name string, line int) {
	for _, f := range s.Files() {
		if f.name == name && f.tree != nil {
			f.watched = line
			s.Sites = f.insertProbes(f.tree)
			return
		}
	}
}

// LinesThatRun returns the lines of a compiled file on which a statement or the body of an
// arrow begins, in order.
func (s *File) LinesThatRun() (lines []int) {
	if s.Data.Defined() {
		return nil
	}
	tree, _ := s.Syntax()
	eachStart(tree, func(_ []ast.Node, node ast.Node) []ast.Statement {
		lines = append(lines, s.linesOf(node)...)
		return nil
	})
	slices.Sort(lines)
	return slices.Compact(lines)
}

// insertProbes puts the calls before the first statement on the watched line, and again
// in each function and loop whose body begins there too.
func (s *File) insertProbes(tree *ast.Program) (sites []Site) {
	info, probed := scopes.Resolve(tree), map[ast.Node]bool{}
	eachStart(tree, func(path []ast.Node, node ast.Node) []ast.Statement {
		unit := repeatedUnit(path)
		if probed[unit] || !slices.Contains(s.linesOf(node), s.watched) {
			return nil
		}
		probed[unit] = true
		at := s.startOf(node)
		sites = append(sites, Site{s.Place(at), s.variablesAt(info, path, at)})
		return probeCalls(len(sites)-1, sites[len(sites)-1], at)
	})
	return sites
}

// repeatedUnit returns the innermost function or loop on a path, or else the program.
func repeatedUnit(path []ast.Node) ast.Node {
	for _, node := range slices.Backward(path) {
		switch node.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassStaticBlock, *ast.CaseStatement, *ast.CatchStatement,
			*ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement, *ast.WhileStatement, *ast.DoWhileStatement:
			return node
		}
	}
	return path[0]
}

func probeCalls(index int, site Site, at file.Idx) []ast.Statement {
	number := func(n int) ast.Expression { return &ast.NumberLiteral{Idx: at, Value: int64(n)} }
	probe := func(arguments ...ast.Expression) ast.Statement {
		return &ast.ExpressionStatement{Expression: call(Probe, at, arguments...)}
	}
	calls := []ast.Statement{probe(number(index))}
	for i, v := range site.Variables {
		var read ast.Expression = identifier(unistring.NewFromString(v.variable.Name), at)
		if v.variable.Name == scopes.This {
			read = &ast.ThisExpression{Idx: at}
		}
		show := probe(number(index), number(i), read)
		if v.variable.MayBeUnset() {
			show = &ast.TryStatement{Try: at, Body: blockOf(at, show), Catch: &ast.CatchStatement{Catch: at, Body: blockOf(at)}}
		}
		calls = append(calls, show)
	}
	return append(calls, probe())
}

// variablesAt returns the function's own variables whose declarations come before a place,
// and then those of outer functions that it uses, each in the order of declaration.
func (s *File) variablesAt(info *scopes.Info, path []ast.Node, at file.Idx) (shown []SiteVariable) {
	function := info.Top
	for _, node := range path {
		if f := info.Functions[node]; f != nil {
			function = f
		}
	}
	var visible []*scopes.Variable // the innermost first
	for _, node := range slices.Backward(path) {
		visible = append(visible, info.Blocks[node]...)
		if f := info.Functions[node]; f != nil && f.This != nil {
			visible = append(visible, f.This)
		}
		if parameters := parametersOf(node); parameters != nil {
			visible = append(visible, info.Blocks[parameters]...)
		}
	}
	hidden := map[string]bool{scopes.HomeClass: true}
	for _, v := range visible {
		name, own := s.writtenName(v), v.Owner == function
		switch {
		case hidden[name], s.module && v.TopLevel && strings.HasPrefix(name, "import_"): // esbuild's
		case v.Name == scopes.This && !v.Used:
		case own && (v.Kind == scopes.Var || v.At < at), !own && slices.Contains(function.Free, v):
			shown = append(shown, SiteVariable{name, !own, v})
		}
		hidden[name] = true
	}
	slices.SortStableFunc(shown, func(a, b SiteVariable) int {
		if a.Outer == b.Outer {
			return int(a.variable.At - b.variable.At)
		} else if a.Outer {
			return 1
		}
		return -1
	})
	return shown
}

func parametersOf(node ast.Node) *ast.ParameterList {
	switch f := node.(type) {
	case *ast.FunctionLiteral:
		return f.ParameterList
	case *ast.ArrowFunctionLiteral:
		return f.ParameterList
	}
	return nil
}

// writtenName takes off the number that esbuild adds to a name that shadows another.
func (s *File) writtenName(v *scopes.Variable) string {
	if s.positions == nil || v.Name == scopes.This {
		return v.Name
	}
	written := s.Written[len(s.writtenBefore(s.position(v.At))):]
	for name := v.Name; ; name = name[:len(name)-1] {
		if strings.HasPrefix(written, name) {
			return name
		}
		if last := name[len(name)-1]; last < '0' || last > '9' {
			return v.Name
		}
	}
}

// linesOf returns the line, as written, on which a node begins, and for a label also that of
// its statement. Code that esbuild has added has none.
func (s *File) linesOf(node ast.Node) (lines []int) {
	if labelled, ok := node.(*ast.LabelledStatement); ok {
		lines = s.linesOf(labelled.Statement)
	}
	at := s.position(s.startOf(node))
	if s.positions == nil {
		return append(lines, at.Line)
	}
	before := lineOf(s.js, at.Line)
	before = before[:min(max(at.Column-1, 0), len(before))]
	if line, _, ok := original(s.positions, at.Line, len(utf16.Encode([]rune(before)))); ok {
		lines = append(lines, line)
	}
	return lines
}

// startOf returns where a node begins. A source map has no entry for the if of an else if,
// so that begins with its test.
func (s *File) startOf(node ast.Node) file.Idx {
	if n, ok := node.(*ast.IfStatement); ok && s.positions != nil && strings.HasSuffix(s.js[:int(n.If)-s.lines.Base()], "else ") {
		return n.Test.Idx0()
	}
	return node.Idx0()
}

func blockOf(at file.Idx, statements ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: at, List: statements, RightBrace: at}
}
