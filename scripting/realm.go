package scripting

import (
	"math"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/text/toolchain"
)

// A native is a function that scripts can call. It throws by panicking.
type native = func(goja.FunctionCall) goja.Value

// A realm is one world's JavaScript runtime: its frozen built-ins, the budget
// of its scripts, and the conversion of values. It knows nothing of entities.
type realm struct {
	vm      *goja.Runtime
	layout  layout
	limits  Limits
	globals []member     // what every script's global object starts with
	hidden  []goja.Value // the arguments of a rewritten script

	// Built-ins that Go calls.
	freeze, entries, isArray, defineProperty, arrayValues native
	describe, concat                                      native
	objectPrototype, errorType                            *goja.Object
	typeErrorPrototype, rangeErrorPrototype               *goja.Object

	trampoline goja.Callable // runs task where JavaScript exceptions are caught
	task       func()
	running    *script    // whose top level or handler is innermost; nil if none
	subject    goja.Value // the id that it last named or was given by a query; nil if none
	steps      int64      // left in this tick
	pollBelow  int64      // when steps falls below this, it is time to look for an interrupt; at least 0
	nesting    int        // built-ins that are running
	halted     *failure   // the limit that is unwinding the stack, if one is
	refused    refusal    // the latest

	meter  *work.Meter // the world's; in a migration, one that nothing reads
	pay    func(steps int64) error
	shapes map[shapeKey]shape

	checkUnicode, checkSort func() error // of package toolchain
}

type member struct {
	name  string
	value goja.Value
}

func newRealm(p *Program) (*realm, error) {
	r := &realm{vm: goja.New(), limits: p.options.Limits, steps: math.MaxInt64, shapes: map[shapeKey]shape{}}
	r.meter, r.pay = &work.Meter{}, r.spend
	r.checkUnicode, r.checkSort = toolchain.CheckUnicode, toolchain.CheckSort
	r.vm.SetParserOptions(parser.WithDisableSourceMaps)
	r.layout = newLayout(r.vm)
	r.freeze = r.builtin("Object", "freeze")
	r.entries = r.builtin("Object", "entries")
	r.isArray = r.builtin("Array", "isArray")
	r.defineProperty = r.builtin("Object", "defineProperty")
	r.arrayValues = r.builtin("Array", "prototype", "values")
	r.describe = r.builtin("Reflect", "getOwnPropertyDescriptor")
	r.concat = r.builtin("String", "prototype", "concat")
	r.objectPrototype = r.lookUp("Object", "prototype")
	r.errorType = r.lookUp("Error")
	r.typeErrorPrototype = r.lookUp("TypeError", "prototype")
	r.rangeErrorPrototype = r.lookUp("RangeError", "prototype")
	r.trampoline, _ = goja.AssertFunction(r.function("", func(goja.FunctionCall) goja.Value {
		r.task()
		return goja.Undefined()
	}))
	prelude, err := r.vm.RunProgram(p.prelude)
	if err != nil {
		return nil, err
	}
	err = r.try(func() { r.installBuiltins(prelude.(*goja.Object)) })
	r.vm.SetMaxCallStackSize(r.limits.CallDepth)
	return r, err
}

// try runs task and returns what it throws.
func (r *realm) try(task func()) error {
	r.task = task
	_, err := r.trampoline(nil)
	return err
}

// call calls a script's function, and throws what it throws.
func (r *realm) call(f goja.Callable, arguments ...goja.Value) goja.Value {
	result, err := f(goja.Undefined(), arguments...)
	must.Do(err)
	return result
}

// must throws an exception that goja handed back as an error.
func invoke(f native, arguments ...goja.Value) goja.Value {
	return f(goja.FunctionCall{This: goja.Undefined(), Arguments: arguments})
}

// lookUp finds a built-in. It works only until the first script runs.
func (r *realm) lookUp(path ...string) *goja.Object {
	o := r.vm.GlobalObject()
	for _, name := range path {
		o = o.Get(name).(*goja.Object)
	}
	return o
}

func (r *realm) builtin(path ...string) native { return r.lookUp(path...).Export().(native) }

// function returns f as a frozen function. goja would name it after its Go symbol.
func (r *realm) function(name string, f native) *goja.Object {
	o := r.vm.ToValue(f).(*goja.Object)
	must.Do(o.DefineDataProperty("name", r.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return r.frozen(o)
}

func (r *realm) method(name string, f native) member { return member{name, r.function(name, f)} }

func (r *realm) frozen(o *goja.Object) *goja.Object {
	invoke(r.freeze, o)
	return o
}

// object returns an ordinary object with read-only members.
func (r *realm) object(members ...member) *goja.Object {
	o := r.vm.NewObject()
	for _, m := range members {
		must.Do(o.DefineDataProperty(m.name, m.value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
	return o
}

func (r *realm) getter(o *goja.Object, name string, get func() goja.Value) {
	f := r.function(name, func(goja.FunctionCall) goja.Value { return get() })
	must.Do(o.DefineAccessorProperty(name, f, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
}
