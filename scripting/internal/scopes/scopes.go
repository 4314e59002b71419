// Package scopes finds out which variable each name in a strict-mode syntax tree means.
//
// [Resolve] walks the tree once, in the order in which its parts run. On the way it learns
// which variables are assigned, which are used by an inner function, and which uses may
// come before the declaration has run. The tree must be one that goja compiles, since no
// redeclaration is checked here.
//
// Two things are treated as variables, although a script cannot declare them: [This] in
// each function that is no arrow, and [HomeClass] in each class, through which super finds
// the parent. A class's constructor and the initialisers of its instance fields count as
// one function, whose node is the class. Each static field and block is a function too.
package scopes

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// The names of the two hidden variables.
const (
	This      = "this"
	HomeClass = "%class"
)

// A Kind says how a variable was declared.
type Kind uint8

// The kinds.
const (
	Var       Kind = iota // also a function declaration: it has a value from the start of its block
	Let                   // also a class declaration, and the parameter of a catch
	Const                 // also a class's name inside the class
	Parameter             // also This
	OwnName               // a function expression's name, inside it
)

// A Variable is one declaration.
type Variable struct {
	Name     string
	Kind     Kind
	At       file.Idx
	Owner    *Function
	Index    int  // in Owner.Variables
	TopLevel bool // declared in the file itself, outside every block

	Used      bool // anywhere but in its declaration
	Assigned  bool // it may change after it first has a value; true of every Var
	Captured  bool // an inner function uses it
	UsedEarly bool // one of its uses is [Use].Early
	Split     bool // a parameter that a default captures and a var repeats; to the language those are two

	ready    bool // the walk has passed its initialisation
	inSwitch bool // a case can jump over its initialisation
}

// A Use is one mention of a variable. Variable is nil for a global.
type Use struct {
	*Variable
	Early bool // the variable may not be initialised yet
}

// A Function is a unit of code with variables of its own, or the top level.
type Function struct {
	Node      ast.Node
	Outer     *Function
	Variables []*Variable // of all its blocks
	Free      []*Variable // of outer functions, that it or one inside it uses, by first use
	This      *Variable   // nil in an arrow and at the top level
	OwnName   *Variable   // nil unless it is a function expression with a name

	hoisted bool // it is made at the start of its block
	isFree  map[*Variable]bool
}

// Info is what [Resolve] found. It does not change afterwards, so goroutines may share it.
type Info struct {
	Top *Function

	// Functions has each function and arrow, each class, and each static field and block.
	Functions map[ast.Node]*Function
	// Uses has each identifier that names a variable, also where it is declared, and each this.
	Uses map[ast.Node]Use
	// Supers has the HomeClass and the This of each super. The first is nil in an object literal.
	Supers map[*ast.SuperExpression][2]Use
	// Blocks has the variables that begin with a node: the program, a parameter list, a
	// block, a for statement, a switch, a catch or a class.
	Blocks map[ast.Node][]*Variable
}

// A block is the names that one node declares.
type block struct {
	outer  *block
	node   ast.Node
	byName map[string]*Variable
}

type resolver struct {
	*Info
	function *Function
	block    *block
}

// Resolve resolves the names of a file.
func Resolve(tree *ast.Program) *Info {
	r := resolver{Info: &Info{
		Top: &Function{Node: tree}, Functions: map[ast.Node]*Function{}, Uses: map[ast.Node]Use{},
		Supers: map[*ast.SuperExpression][2]Use{}, Blocks: map[ast.Node][]*Variable{},
	}}
	r.function = r.Top
	r.body(tree, tree.DeclarationList, tree.Body)
	for _, v := range r.Blocks[tree] {
		v.TopLevel = true
	}
	return r.Info
}

// within calls inside with a new block open.
func (r *resolver) within(node ast.Node, inside func()) {
	r.block = &block{outer: r.block, node: node}
	inside()
	r.block = r.block.outer
}

// declare adds a variable to the open block, unless it is a var that is there already.
func (r *resolver) declare(name string, kind Kind, at file.Idx) *Variable {
	b := r.block
	if v := b.byName[name]; v != nil {
		return v
	}
	_, inSwitch := b.node.(*ast.SwitchStatement)
	v := &Variable{
		Name: name, Kind: kind, At: at, Owner: r.function, Index: len(r.function.Variables),
		Assigned: kind == Var, ready: kind == Var, inSwitch: inSwitch && kind != Var,
	}
	if b.byName == nil {
		b.byName = map[string]*Variable{}
	}
	b.byName[name] = v
	r.function.Variables = append(r.function.Variables, v)
	if b.node != nil {
		r.Blocks[b.node] = append(r.Blocks[b.node], v)
	}
	return v
}

func (r *resolver) find(name string) *Variable {
	for b := r.block; b != nil; b = b.outer {
		if v, ok := b.byName[name]; ok {
			return v
		}
	}
	return nil
}

// use notes a mention of a name in the code that the walk has reached.
func (r *resolver) use(name string) Use {
	v := r.find(name)
	if v == nil {
		return Use{}
	}
	early := !v.ready || v.inSwitch
	for f := r.function; f != v.Owner; f = f.Outer {
		v.Captured = true
		early = early || f.Outer == v.Owner && f.hoisted && (v.Kind == Let || v.Kind == Const)
		if !f.isFree[v] {
			if f.isFree == nil {
				f.isFree = map[*Variable]bool{}
			}
			f.isFree[v], f.Free = true, append(f.Free, v)
		}
	}
	v.Used, v.UsedEarly = true, v.UsedEarly || early
	return Use{v, early}
}
