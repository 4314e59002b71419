package compiled

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/scripting/internal/scopes"
	"github.com/molen-sim/molen/scripting/internal/source"
)

// What code is compiled to.
type (
	expression func(f frame) Value
	condition  func(f frame) bool
	// A statement's Value is that of a return.
	statement func(f frame) (Value, flow)
)

// A flow says where to go after a statement: on, out of the function, or to a jump's target.
type flow uint32

const (
	flowOn flow = iota
	flowReturn
	firstJump
)

// maxNesting bounds how deep a function's closures call each other, so that the limit on
// calls also bounds Go's stack.
const maxNesting = 96

// A compiler compiles one file for one scope.
type compiler struct {
	m      *machine
	scope  *scope
	file   *source.File
	info   *scopes.Info
	unit   *unit
	number int // of the file in the machine

	*body
	classes []*classInfo // those around the code, innermost last

	// last is the latest place that goja would have noted. It has none for some operations,
	// whose errors it then blames on this one.
	last place

	concerns concerns
}

// A unit is one file of a scope, ready to run.
type unit struct {
	file      *source.File
	top       *code
	cells     map[*scopes.Variable]*cell // of the top-level variables
	links     *cell                      // of a module
	functions map[file.Idx]*code
	exports   Value // once it has run
}

// A body is the function that is being compiled.
type body struct {
	function    *scopes.Function
	code        *code
	slots       []int // by the Index of a variable
	jumps       []*jump
	labels      []unistring.String // of the statement that is next
	nesting     int
	blocks      int              // that are open
	class       *classInfo       // if it is a constructor
	readCallees []ast.Expression // of the optional chain that is being compiled
	static      bool             // super means the parent class, not its prototype

	inFinally bool
	unmarked  bool           // goja notes no place for the names in this pattern
	unused    ast.Expression // nothing takes its value
}

func (c *compiler) place(at file.Idx) place { return place(c.number+1)<<32 | place(uint32(at)) }

// mark returns a place at which goja notes one too.
func (c *compiler) mark(at file.Idx) place {
	c.last = c.place(at)
	return c.last
}

func (c *compiler) nest(node ast.Node) (leave func()) {
	b := c.body
	b.nesting++
	if b.nesting > maxNesting {
		c.refuse(node, "code that nests this deep")
	}
	return func() { b.nesting-- }
}

func stringOf(s unistring.String) string {
	if units := s.AsUtf16(); units != nil {
		return wtf8.FromUTF16(units[1:]) // after a byte order mark
	}
	return string(s)
}

// compileFile compiles the top level of a file, and every function in it.
func (s *scope) compileFile(f *source.File, number int) *unit {
	tree, info := f.Syntax()
	u := &unit{file: f, cells: map[*scopes.Variable]*cell{}, functions: map[file.Idx]*code{}, links: s.newRoot(undefined)}
	c := &compiler{m: s.m, scope: s, file: f, info: info, unit: u, number: number}
	for _, v := range info.Blocks[tree] {
		u.cells[v] = s.newRoot(initialValue(v))
	}
	u.top = c.inFunction(info.Top, 0, func() expression { return returning(c.block(tree, tree.Body)) })
	c.concerns.check(c)
	return u
}

// inFunction compiles a function whose frame starts with so many arguments.
func (c *compiler) inFunction(f *scopes.Function, arguments int, compile func() expression) *code {
	outer, last := c.body, c.last
	b := &body{function: f, code: &code{size: firstArgumentSlot + arguments}, slots: make([]int, len(f.Variables))}
	if outer != nil {
		b.static = outer.static
	}
	for i := range b.slots {
		b.slots[i] = -1
	}
	if f.This != nil {
		b.slots[f.This.Index] = thisSlot
	}
	if f.OwnName != nil {
		b.slots[f.OwnName.Index] = calleeSlot
	}
	for _, v := range f.Free {
		if !v.TopLevel {
			b.code.captures = append(b.code.captures, v)
		}
	}
	b.code.capturesAt = b.code.size
	b.code.size += len(b.code.captures)
	c.body = b
	b.code.body = compile()
	c.body, c.last = outer, last
	return b.code
}

// slotOf returns the slot of a variable that the function being compiled has or captures.
func (c *compiler) slotOf(v *scopes.Variable) int {
	if v.Owner != c.function {
		return c.code.capturesAt + slices.Index(c.code.captures, v)
	}
	if c.slots[v.Index] < 0 {
		c.slots[v.Index] = c.newSlot()
	}
	return c.slots[v.Index]
}

func (c *compiler) newSlot() int {
	c.code.size++
	return c.code.size - 1
}

// isBoxed reports whether a variable is in a cell. Closures copy any other that they use.
func isBoxed(v *scopes.Variable) bool {
	return v.TopLevel || v.Captured && (v.Assigned || v.UsedEarly)
}

func initialValue(v *scopes.Variable) Value {
	if v.Kind == scopes.Var {
		return undefined
	}
	return empty
}

// holder returns what gives a variable's cell, or its value if it has none.
func (c *compiler) holder(v *scopes.Variable) expression {
	if v.TopLevel {
		return constant(c.unit.cells[v].value())
	}
	i := c.slotOf(v)
	return func(f frame) Value { return *f.at(i) }
}

func constant(v Value) expression { return func(frame) Value { return v } }

func (m *machine) throwUninitialised(v *scopes.Variable, at place) {
	m.at = at
	if v.Name == scopes.This {
		m.throwError(m.referenceErrorProto, "Must call super constructor in derived class before accessing 'this'")
	}
	m.throwError(m.referenceErrorProto, "Cannot access a variable before initialization")
}

// load compiles the reading of a variable.
func (c *compiler) load(use scopes.Use, at place) expression {
	m, v := c.m, use.Variable
	if v.TopLevel {
		cell := c.unit.cells[v]
		return func(frame) Value {
			if cell.held.isEmpty() {
				m.throwUninitialised(v, at)
			}
			return cell.held
		}
	}
	read := c.holder(v)
	if holder := read; isBoxed(v) {
		read = func(f frame) Value { return holder(f).cell().held }
	}
	if !use.Early {
		return read
	}
	return func(f frame) Value {
		held := read(f)
		if held.isEmpty() {
			m.throwUninitialised(v, at)
		}
		return held
	}
}

// plainSlot returns the slot of a variable that can be used with no cell and no check, or -1.
func (c *compiler) plainSlot(use scopes.Use) int {
	if use.Variable == nil || use.Early || isBoxed(use.Variable) {
		return -1
	}
	return c.slotOf(use.Variable)
}

// initialise compiles a write to a variable that nothing can refuse.
func (c *compiler) initialise(v *scopes.Variable) func(f frame, x Value) {
	m := c.m
	switch {
	case v.TopLevel:
		cell := c.unit.cells[v]
		return func(_ frame, x Value) { m.setCell(cell, x) }
	case isBoxed(v):
		holder := c.holder(v)
		return func(f frame, x Value) { m.setCell(holder(f).cell(), x) }
	}
	i := c.slotOf(v)
	return func(f frame, x Value) { *f.at(i) = x }
}

func isConstant(v *scopes.Variable) bool { return v.Kind == scopes.Const || v.Kind == scopes.OwnName }

// store compiles an assignment to a variable. At is read when that fails, since goja blames
// the end of the value.
func (c *compiler) store(use scopes.Use, at *place) func(f frame, x Value) {
	m := c.m
	if !use.Early && !isConstant(use.Variable) {
		return c.initialise(use.Variable)
	}
	v, holder := use.Variable, c.holder(use.Variable)
	write := func(frame, Value) {
		m.at = *at
		m.throwTypeError("Assignment to constant variable.")
	}
	if !isConstant(v) {
		write = c.initialise(v)
	}
	return func(f frame, x Value) {
		held := holder(f)
		if isBoxed(v) {
			held = held.cell().held
		}
		if held.isEmpty() {
			m.throwUninitialised(v, *at)
		}
		write(f, x)
	}
}

// declare returns what makes the variables of a block anew, or nil if they need nothing.
func (c *compiler) declare(node ast.Node) statement {
	var steps []statement
	for _, v := range c.info.Blocks[node] {
		if v.TopLevel || !isBoxed(v) && !v.UsedEarly {
			continue
		}
		m, i, initial, boxed := c.m, c.slotOf(v), initialValue(v), isBoxed(v)
		steps = append(steps, func(f frame) (Value, flow) {
			if boxed {
				*f.at(i) = m.newCell(initial).value()
			} else {
				*f.at(i) = initial
			}
			return undefined, flowOn
		})
	}
	return sequence(steps...)
}
