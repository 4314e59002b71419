package sandbox

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"reflect"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/gojafields"
	"github.com/molen-sim/molen/scripting/internal/source"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

// A native is a function that scripts can call. It throws by panicking.
type native = func(goja.FunctionCall) goja.Value

// A Value is a script's value in this engine. Nil stands for undefined.
type Value = goja.Value

// A realm is one world's JavaScript runtime, with its frozen built-ins. Its exported
// methods are those of [engine.Engine], which describes them.
type realm struct {
	*engine.Budget
	vm      *goja.Runtime
	fields  *gojafields.Layout
	globals []member // what every script's global object starts with
	helpers source.Helpers
	shapes  map[shapeKey]shape
	standIn reflect.Type // see NewLibrary; nil in a realm that runs scripts

	savedState
	memory memoryWatch

	queryPrototype *goja.Object
	row            []goja.Value // a buffer for the row that a query is reading

	// Built-ins that Go calls.
	freeze, entries, isArray, defineProperty, arrayValues native
	describe, concat                                      native
	objectPrototype, errorType                            *goja.Object
	typeErrorPrototype, rangeErrorPrototype               *goja.Object
	maps, sets                                            *collection

	trampoline    goja.Callable // runs task where JavaScript exceptions are caught
	task          func()
	running       *scope     // whose top level or handler is innermost; nil if none
	subject       goja.Value // the id that it last named or was given by a query; nil if none
	nesting       int        // built-ins that are running
	refused       refusal    // the latest
	sharingBuffer bool       // subarray, or a load, is making a wide array over a buffer

	hooks engine.Hooks // kept, so that entering a script allocates nothing
}

type member struct {
	name  string
	value goja.Value
}

// New returns an engine whose scripts take their steps from the budget.
func New(budget *engine.Budget) (engine.Engine[Value], error) { return newRealm(budget) }

func newRealm(budget *engine.Budget) (*realm, error) {
	fields, err := gojafields.Load()
	if err != nil {
		return nil, err
	}
	r := &realm{Budget: budget, vm: goja.New(), fields: fields, shapes: map[shapeKey]shape{}}
	r.hooks = engine.Hooks{Halt: r.halt, Pay: r.spend, Poll: r.pollMemory}
	if r.raw, err = gojafields.LoadHeap(); err != nil {
		return nil, err
	}
	r.frozenCopies, r.usualPrototypes = map[*goja.Object]variables.Contents{}, map[string]*goja.Object{}
	r.vm.SetParserOptions(parser.WithDisableSourceMaps)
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
	r.maps, r.sets = r.newCollection("Map", "set"), r.newCollection("Set", "add")
	r.trampoline, _ = goja.AssertFunction(r.function("", func(goja.FunctionCall) goja.Value {
		r.task()
		return goja.Undefined()
	}))
	err = r.try(func() { r.installBuiltins(must.Get(r.vm.RunProgram(compiledPrelude())).(*goja.Object)) })
	r.vm.SetMaxCallStackSize(r.Limits.CallDepth)
	return r, err
}

// try runs task and returns what it throws.
func (r *realm) try(task func()) (err error) {
	defer r.haltOnPanic(&err)
	r.task = task
	_, err = r.trampoline(nil)
	return err
}

// call calls a script's function, and throws what it throws.
func (r *realm) call(f goja.Callable, arguments ...goja.Value) goja.Value {
	return must.Get(f(goja.Undefined(), arguments...))
}

// invoke calls a built-in with no This.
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

func (r *realm) Function(name string, f engine.Func[Value]) Value {
	return r.function(name, func(c goja.FunctionCall) Value { return f(c.Arguments) })
}

func (r *realm) Member(object Value, key string) Value {
	if o, ok := object.(*goja.Object); ok {
		return o.Get(key)
	}
	return nil
}

func (r *realm) Object(members ...engine.Member[Value]) Value { return r.frozen(r.extensible(members)) }

// extensible returns an object with read-only members, to which more can be added.
func (r *realm) extensible(members []engine.Member[Value]) *goja.Object {
	o := r.vm.NewObject()
	for _, m := range members {
		if m.Get == nil {
			must.Do(o.DefineDataProperty(m.Name, m.Value, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
			continue
		}
		var set Value
		if m.Set != nil {
			set = r.Function(m.Name, m.Set)
		}
		must.Do(o.DefineAccessorProperty(m.Name, r.Function(m.Name, m.Get), set, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
	return o
}
