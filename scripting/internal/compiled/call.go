package compiled

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/scopes"
)

// A frame is the slots of one call on the value stack: the function, this, the arguments
// that it has parameters for, what it has captured, and then its variables.
type frame struct{ slots unsafe.Pointer }

const (
	calleeSlot = iota
	thisSlot
	firstArgumentSlot

	stackSlots = 1024 // at first
)

func (f frame) at(i int) *Value   { return slot(f.slots, i) }
func (f frame) callee() *function { return f.at(calleeSlot).function() }

// A code is a compiled function, which all its closures share.
type code struct {
	body       expression
	size       int  // of its frame
	parameters int  // before any rest parameter
	hasRest    bool // the slot after those gets an array of the other arguments
	kind       codeKind
	steps      int64              // that a call takes before it runs body
	at         place              // where a call counts its step
	start      place              // of its node
	captures   []*scopes.Variable // what a closure of it holds
	capturesAt int                // the slot that a call copies the first of those to

	name, source string
	length       int
}

type codeKind uint8

const (
	codeMethod codeKind = iota // also an arrow: not for new
	codeFunction
	codeBaseClass
	codeDerivedClass // the last slot of its frame has new.target
)

// A native is a function written in Go.
type native struct {
	name string
	path string // of a built-in: where goja has it, as in "Array.prototype.map"

	// In a built-in these return empty, or are nil, to leave the call to goja.
	call      func(this Value, args arguments) Value
	construct func(args arguments, proto *object) Value
	verb      engine.Func[Value] // in place of those

	math        []any // of a member of Math: a func of float64s for each usual number of arguments
	free        bool  // a call is no step and no level of nesting
	dropsArrow  bool  // it only calls its first argument, and keeps no hold of it
	constructor bool

	twin *goja.Object // goja's, once a call has been forwarded
}

type arguments = engine.Args[Value]

// reserve takes n slots from the stack, all undefined. The caller puts m.top back.
func (m *machine) reserve(n int) []Value {
	if m.top+n > len(m.slots) {
		// The frames below stay where they are, and this one starts at the same index of a longer stack.
		m.outgrown = append(m.outgrown, m.slots)
		m.slots = make([]Value, 2*(m.top+n))
	}
	slots := m.slots[m.top : m.top+n : m.top+n]
	m.top += n
	for i := len(slots) - 1; i >= 0; i-- { // for so few, this is quicker than clear
		slots[i] = undefined
	}
	return slots
}

// hold puts a result that a built-in is still filling on the stack, where the count of memory
// finds it. Whatever called the built-in puts m.top back.
func (m *machine) hold(a *array) *array {
	m.reserve(1)[0] = a.value()
	return a
}

func (m *machine) newFrame(c *code, callee, this Value) frame {
	f := frame{unsafe.Pointer(unsafe.SliceData(m.reserve(c.size)))}
	*f.at(calleeSlot), *f.at(thisSlot) = callee, this
	for i := range c.captures {
		*f.at(c.capturesAt + i) = callee.function().captured[i]
	}
	return f
}

// callsPerYield bounds how much of a browser's own stack a recursion takes. Go's calls use
// that, and it is small; but whenever a goroutine yields, Go unwinds all of it.
const callsPerYield = 32

// run runs a function in a frame that has its arguments.
func (m *machine) run(c *code, f frame) Value {
	depth := len(m.calls)
	m.calls = append(m.calls, m.at)
	m.at = c.at
	if depth >= m.maxCalls {
		m.checkDepth()
	}
	if runtime.GOARCH == "wasm" && depth%callsPerYield == callsPerYield-1 {
		runtime.Gosched()
	}
	m.Charge(c.steps)
	v := c.body(f)
	m.at, m.calls = m.calls[depth], m.calls[:depth]
	return v
}

// checkDepth halts if calls nest too deep. As in goja, a constructor that is not written out is
// no level, though this allows only three of those for each that is.
func (m *machine) checkDepth() {
	depth := 0
	for i, at := range m.calls {
		if at != 0 || i < 2 { // such a constructor has no place, and nor has the start of a handler
			depth++
		}
	}
	if m.at == 0 {
		depth--
	}
	if depth > m.maxCalls || len(m.calls) > 4*m.maxCalls {
		m.halt(m.CallDepthError())
	}
}

// fill returns a frame with these arguments.
func (m *machine) fill(c *code, callee, this Value, args []Value) frame {
	f := m.newFrame(c, callee, this)
	for i, v := range args[:min(len(args), c.parameters)] {
		*f.at(firstArgumentSlot + i) = v
	}
	if c.hasRest {
		*f.at(firstArgumentSlot + c.parameters) = m.arrayOf(args[min(len(args), c.parameters):]...)
	}
	return f
}

// call calls any value. It does not keep args, so a caller's may be on Go's stack.
func (m *machine) call(callee, this Value, args ...Value) (result Value) {
	top := m.top
	if callee.is(classClosure) {
		c := callee.function().code
		result = m.run(c, m.fill(c, callee, this, args))
	} else {
		copied := m.reserve(len(args))
		copy(copied, args)
		result = m.apply(callee, this, copied)
	}
	m.top = top
	return result
}

// visit calls the callback of a method such as map. It is call, made quicker for what those pass.
func (m *machine) visit(callee, this, element Value, index int, list Value) Value {
	if !callee.is(classClosure) || callee.function().code.hasRest {
		return m.call(callee, this, element, integer(index), list)
	}
	c, top := callee.function().code, m.top
	f := m.newFrame(c, callee, this)
	switch c.parameters {
	default:
		*f.at(firstArgumentSlot + 2) = list
		fallthrough
	case 2:
		*f.at(firstArgumentSlot + 1) = integer(index)
		fallthrough
	case 1:
		*f.at(firstArgumentSlot) = element
	case 0:
	}
	result := m.run(c, f)
	m.top = top
	return result
}

// apply is call with arguments that are on the value stack or the heap.
func (m *machine) apply(callee, this Value, args []Value) Value {
	m.requireObject(callee)
	switch {
	case callee.is(classNative):
		return m.callNative(callee.function().native, this, args)
	case callee.is(classClosure):
		return m.call(callee, this, args...)
	case callee.is(classBound):
		bound := callee.function().captured
		m.descend()
		m.Charge(1)
		result := m.apply(bound[0], bound[1], slices.Concat(bound[2:], args))
		m.nesting--
		return result
	case callee.is(classConstructor):
		m.throwTypeError("Class constructor cannot be invoked without 'new'")
	case callee.isView() || callee.is(classQuery):
		m.throwTypeError("Dynamic object is not callable")
	}
	m.throwTypeError("Not a function: %s", m.toString(callee))
	return undefined
}

// descend counts a built-in that has started, as the sandbox's gate does.
func (m *machine) descend() {
	m.nesting++
	if m.nesting > m.Limits.Nesting {
		m.CheckNesting("built-ins and generators", m.nesting)
	}
}

func (m *machine) callNative(n *native, this Value, args []Value) Value {
	if n.verb != nil {
		result := n.verb(args)
		if m.Halted != nil {
			panic(unwinding{})
		}
		return result
	}
	if n.free {
		return n.call(this, args)
	}
	m.descend()
	result := empty
	if n.call != nil {
		result = n.call(this, args)
	}
	if result.isEmpty() {
		result = m.bridge().call(n, this, args)
	} else {
		m.Charge(1)
	}
	m.nesting--
	return result
}

func isConstructor(v Value) bool {
	if v = unbound(v); v.is(classNative) {
		return v.function().native.constructor
	}
	return v.isFunction() && v.function().code.kind != codeMethod
}

// unbound returns the function behind any binding. It gives undefined for a chain so long
// that its names would not fit in memory, which only a damaged save can have.
func unbound(v Value) Value {
	for range 1 << 16 {
		if !v.is(classBound) {
			return v
		}
		v = v.function().captured[0]
	}
	return undefined
}

// construct is new callee(...args). The object gets the prototype of target.
func (m *machine) construct(callee Value, args []Value, target Value) Value {
	m.requireObject(callee)
	if !isConstructor(callee) {
		m.throwTypeError("Value is not a constructor")
	}
	fn := callee.function()
	switch fn.class {
	case classBound:
		if target == callee {
			target = fn.captured[0]
		}
		m.descend()
		result := m.construct(fn.captured[0], slices.Concat(fn.captured[2:], args), target)
		m.nesting--
		return result
	case classNative:
		return m.constructNative(fn.native, args, m.prototypeFor(target))
	}
	c, top, this := fn.code, m.top, empty
	if c.kind != codeDerivedClass {
		this = newObject(m.prototypeFor(target), m.noKeys).value()
	}
	f := m.fill(c, callee, this, args)
	if c.kind == codeDerivedClass {
		*f.at(c.size - 1) = target
	}
	result := m.run(c, f)
	if result.isPrimitive() {
		if this = *f.at(thisSlot); this.is(classCell) {
			this = this.cell().held
		}
		if c.kind == codeDerivedClass && !result.isUndefined() {
			m.throwTypeError("Derived constructors may only return object or undefined")
		} else if this.isEmpty() {
			m.throwError(m.referenceErrorProto, "Must call super constructor in derived class before returning from derived constructor")
		}
		result = this
	}
	m.top = top
	return result
}

func (m *machine) constructNative(n *native, args []Value, proto *object) Value {
	m.descend()
	result := empty
	if n.construct != nil {
		result = n.construct(args, proto)
	}
	if result.isEmpty() {
		result = m.bridge().construct(n, args)
	} else {
		m.Charge(1)
	}
	m.nesting--
	return result
}

func (m *machine) prototypeFor(constructor Value) *object {
	if proto := m.get(constructor, "prototype"); !proto.isPrimitive() {
		return m.asPrototype(proto)
	}
	return m.objectProto
}

// asPrototype returns an object for one that may be a view, and nil for null.
func (m *machine) asPrototype(v Value) *object {
	if v.isView() {
		view := v
		if v.isArrayView() {
			v = m.arrayOf(m.copyOfList(v)...)
		} else {
			v = m.copyMembers(newObject(nil, m.noKeys), v, nil).value()
		}
		m.add(v.object(), viewKey, view, hidden)
		v.object().lock = frozen
	}
	return v.object()
}

// viewKey is the member in which a copy made by asPrototype has its view.
const viewKey = privatePrefix + "view"

// asScriptSees is the inverse of asPrototype.
func (o *object) asScriptSees() Value {
	if i := o.shape.find(viewKey); i >= 0 {
		return o.values[i]
	}
	return o.value()
}

// newClosure returns a function whose captured variables are still to be filled in.
func (m *machine) newClosure(c *code) (fn *function) {
	if n := len(c.captures); n <= 2 {
		block := new(struct {
			function
			room [2]Value
		})
		fn, block.captured = &block.function, block.room[:n]
	} else {
		fn = &function{captured: make([]Value, n)}
	}
	fn.class, fn.shape, fn.proto, fn.code = classClosure, m.noKeys, m.functionProto, c
	return fn
}

func (m *machine) newNative(n *native) *function {
	fn := &function{object: m.header(classNative, m.functionProto), native: n}
	fn.lock, fn.state = frozen, builtIn
	return fn
}

func (m *machine) nameOf(fn *function) string {
	if fn.code != nil {
		return fn.code.name
	} else if fn.native != nil {
		return fn.native.name
	}
	return ""
}

func (m *machine) lengthOf(fn *function) Value {
	switch {
	case fn.code != nil:
		return integer(fn.code.length)
	case fn.native != nil && fn.native.path != "":
		length, _ := m.bridge().get(m.bridge().twinOf(fn.native), "length")
		return length
	}
	return integer(0)
}

// bind is Function.prototype.bind.
func (m *machine) bind(target Value, args arguments) Value {
	bound := &function{object: m.header(classBound, target.object().proto)}
	bound.captured = append([]Value{target, args.At(0)}, args[min(len(args), 1):]...)
	length, name := m.get(target, "length"), m.get(target, "name")
	if !length.isNumber() || !(length.float() > 0) {
		length = integer(0)
	}
	if !name.isString() {
		name = text("")
	}
	m.add(&bound.object, "length", number(max(dmath.Trunc(length.float())-float64(len(bound.captured)-2), 0)), hidden|readOnly)
	m.add(&bound.object, "name", m.concat(text("bound "), name), hidden|readOnly)
	return bound.value()
}
