package source

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// A Captured is a variable that a function uses from outside itself.
type Captured struct {
	Name     string
	Assigned bool
}

// A Closure says what a function of the compiled code captures.
type Closure struct {
	At file.Idx
	// Named says that goja keeps the names of Free. It does for every function that is
	// likely to be made while the script loads, and kept.
	Named bool
	Free  []Captured // without the top-level ones

	// A class has the names of its private fields, with their #, in order.
	Fields, StaticFields []string
}

// closures is what saving needs to know of a file's compiled code.
type closures struct {
	topLevel []Captured
	bySource map[uintptr]*Closure
}

// TopLevelVariables returns those that functions use, in the order of their declarations.
func (s *File) TopLevelVariables() []Captured { return s.closures.topLevel }

// Closure returns the function whose source text this is, or nil. The text must be goja's
// own string, since its address tells two functions that read alike apart.
func (s *File) Closure(text string) *Closure { return s.closures.bySource[address(text)] }

func address(text string) uintptr { return reflect.ValueOf(text).Pointer() }

// passingCallbacks are the built-in methods that do not keep the function they are given.
var passingCallbacks = strings.Fields(`every filter find findIndex findLast findLastIndex flatMap forEach from map
	reduce reduceRight replace replaceAll some sort toSorted`)

// keepNames has goja keep the names of the variables that a script's lasting closures use.
// goja does that for each scope around a call of eval, even one that is never run. Such a
// scope is slower, so the ones that only run in handlers or only have passing callbacks are
// left as they are.
func keepNames(tree *ast.Program) closures {
	info := scopes.Resolve(tree)
	found := closures{bySource: map[uintptr]*Closure{}}
	for _, v := range info.Top.Variables {
		if v.TopLevel && v.Captured {
			found.topLevel = append(found.topLevel, Captured{v.Name, v.Assigned})
		}
	}
	n := newNamer(tree, info)
	for _, f := range n.functions {
		text := sourceOf(f.Node)
		closure := &Closure{At: f.Node.Idx0(), Named: n.mayLast(f)}
		found.bySource[address(text)] = closure
		if class, ok := f.Node.(*ast.ClassLiteral); ok {
			closure.Fields, closure.StaticFields = privateFields(class, false), privateFields(class, true)
		}
		if !closure.Named {
			continue
		}
		for _, v := range f.Free {
			if !v.TopLevel && v.Name != scopes.HomeClass && !n.topLevelClasses[n.blockOf[v]] {
				closure.Free = append(closure.Free, Captured{v.Name, v.Assigned})
				n.name(v, f)
			}
		}
		if _, arrow := f.Node.(*ast.ArrowFunctionLiteral); arrow && strings.Contains(text, "arguments") {
			closure.Free = append(closure.Free, Captured{Name: "arguments"})
			n.addEval(f.Node)
		}
	}
	n.addEval(tree)
	return found
}

func privateFields(class *ast.ClassLiteral, static bool) (names []string) {
	for _, element := range class.Body {
		if field, ok := element.(*ast.FieldDefinition); ok && field.Static == static {
			if key, private := field.Key.(*ast.PrivateIdentifier); private {
				names = append(names, "#"+key.Name.String())
			}
		}
	}
	return names
}

type namer struct {
	functions       []*scopes.Function // that have a source text
	blockOf         map[*scopes.Variable]ast.Node
	handlers        map[ast.Node]bool // written in a call of molen.on or molen.onCommand
	passing         map[ast.Node]bool // written in a call of one of passingCallbacks
	topLevelClasses map[ast.Node]bool // their name means the same inside and outside
	inSwitch        map[ast.Node]bool // that declares something: goja miscounts its stack if it holds an eval
	hasEval         map[ast.Node]bool
}

func newNamer(tree *ast.Program, info *scopes.Info) *namer {
	n := &namer{blockOf: map[*scopes.Variable]ast.Node{}, handlers: map[ast.Node]bool{}, passing: map[ast.Node]bool{},
		topLevelClasses: map[ast.Node]bool{}, inSwitch: map[ast.Node]bool{}, hasEval: map[ast.Node]bool{}}
	for _, statement := range tree.Body {
		if declared, ok := statement.(*ast.ClassDeclaration); ok {
			n.topLevelClasses[declared.Class] = true
		}
	}
	walk(tree, func(node ast.Node) ast.Node {
		for _, v := range info.Blocks[node] {
			n.blockOf[v] = node
		}
		if f := info.Functions[node]; f != nil && sourceOf(node) != "" {
			n.functions = append(n.functions, f)
		}
		if s, ok := node.(*ast.SwitchStatement); ok && len(info.Blocks[node]) > 0 {
			walkValue(reflect.ValueOf(s.Body), func(inside ast.Node) ast.Node {
				n.inSwitch[inside] = true
				return inside
			})
		}
		if called, ok := node.(*ast.CallExpression); ok {
			n.noteCallbacks(called, info)
		}
		return node
	})
	return n
}

func (n *namer) noteCallbacks(called *ast.CallExpression, info *scopes.Info) {
	method, ok := called.Callee.(*ast.DotExpression)
	if !ok {
		return
	}
	name := method.Identifier.Name.String()
	registers := mentioned(method.Left) == "molen" && info.Uses[method.Left].Variable == nil && (name == "on" || name == "onCommand")
	for _, argument := range called.ArgumentList {
		if info.Functions[argument] != nil {
			n.handlers[argument], n.passing[argument] = registers, slices.Contains(passingCallbacks, name)
		}
	}
}

func (n *namer) mayLast(f *scopes.Function) bool {
	for outer := f.Outer; outer != nil; outer = outer.Outer {
		if n.handlers[outer.Node] {
			return false
		}
	}
	return !n.passing[f.Node] && !n.inSwitch[f.Node]
}

// name puts an eval in the scope of v. Where that has no statements, it goes in user.
func (n *namer) name(v *scopes.Variable, user *scopes.Function) {
	switch block := n.blockOf[v].(type) {
	case *ast.ClassLiteral:
		n.addEval(user.Node)
	case *ast.ParameterList, nil:
		if !n.addEval(v.Owner.Node) {
			n.addEval(user.Node)
		}
	default:
		n.addEval(block)
	}
}

// addEval puts if (false) eval() into a node, and reports whether it could.
func (n *namer) addEval(node ast.Node) bool {
	if n.hasEval[node] {
		return true
	}
	var at file.Idx = 1
	var statements *[]ast.Statement
	inLoop := func(body *ast.Statement) *[]ast.Statement {
		block, ok := (*body).(*ast.BlockStatement)
		if !ok {
			block = &ast.BlockStatement{LeftBrace: at, List: []ast.Statement{*body}, RightBrace: at}
			*body = block
		}
		return &block.List
	}
	switch node := node.(type) {
	case *ast.Program:
		statements = &node.Body
	case *ast.BlockStatement:
		statements = &node.List
	case *ast.FunctionLiteral:
		statements = &node.Body.List
	case *ast.ArrowFunctionLiteral:
		if body, ok := node.Body.(*ast.ExpressionBody); ok {
			result := &ast.ReturnStatement{Return: body.Idx0(), Argument: body.Expression}
			node.Body = &ast.BlockStatement{LeftBrace: body.Idx0(), List: []ast.Statement{result}, RightBrace: body.Idx1() - 1}
		}
		statements = &node.Body.(*ast.BlockStatement).List
	case *ast.CatchStatement:
		statements = &node.Body.List
	case *ast.ForStatement:
		statements = inLoop(&node.Body)
	case *ast.ForInStatement:
		statements = inLoop(&node.Body)
	case *ast.ForOfStatement:
		statements = inLoop(&node.Body)
	default:
		return false
	}
	never := &ast.IfStatement{If: at, Test: &ast.BooleanLiteral{Idx: at, Literal: "false"},
		Consequent: &ast.ExpressionStatement{Expression: call("eval", at)}}
	*statements, n.hasEval[node] = append([]ast.Statement{never}, *statements...), true
	return true
}

func sourceOf(function ast.Node) string {
	switch f := function.(type) {
	case *ast.FunctionLiteral:
		return f.Source
	case *ast.ArrowFunctionLiteral:
		return f.Source
	case *ast.ClassLiteral:
		return f.Source
	}
	return ""
}

// returnClosure ends a top level with return () => {}, through which its variables are reached.
func returnClosure(tree *ast.Program) {
	at := file.Idx(tree.File.Base())
	closure := &ast.ArrowFunctionLiteral{Start: at, ParameterList: &ast.ParameterList{Opening: at, Closing: at},
		Body: &ast.BlockStatement{LeftBrace: at, RightBrace: at}}
	tree.Body = append(tree.Body, &ast.ReturnStatement{Return: at, Argument: closure})
}
