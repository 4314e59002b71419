package compiled

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// builtins are a machine's globals. All that they lead to is frozen.
type builtins struct {
	globals map[string]Value
	tags    map[*object]string // what Symbol.toStringTag would give

	objectProto, functionProto, arrayProto, stringProto, numberProto, booleanProto *object
	mapProto, setProto, regExpProto, queryProto                                    *object
	errorProto, typeErrorProto, rangeErrorProto, referenceErrorProto               *object
	iteratorProto, arrayIteratorProto, mapIteratorProto, setIteratorProto          *object

	foreignProtos map[string]*object // what a script sees as the prototype of one of goja's iterators, by its type

	regExpShape *shape
	unfinished  []*object // are frozen once all have been made
}

type nativeFunc = func(this Value, args arguments) Value

// A namespace is a built-in object that is being given its members.
type namespace struct {
	m *machine
	*object
	path string // an expression that gives goja's
}

func (m *machine) namespace(o *object, path string) namespace {
	o.shape = o.shape.dictionary() // so that it leaves no shared shapes behind
	m.unfinished = append(m.unfinished, o)
	return namespace{m, o, path}
}

func (m *machine) newNamespace(proto *object, path string) namespace {
	return m.namespace(newObject(proto, m.noKeys), path)
}

func (ns namespace) constant(name string, v Value) { ns.m.add(ns.object, name, v, hidden) }

// method adds a method. Where call is nil, or returns empty, goja's does the work.
func (ns namespace) method(name string, call nativeFunc) *native {
	n := &native{name: name, path: ns.path + "." + name, call: call}
	ns.constant(name, ns.m.newNative(n).value())
	return n
}

// forward adds methods that are wholly goja's.
func (ns namespace) forward(names string) {
	for name := range strings.FieldsSeq(names) {
		ns.method(name, nil)
	}
}

// lack adds methods that a script can reach only by a computed name, since [Check] refuses
// one that spells them.
func (ns namespace) lack(names string) {
	for name := range strings.FieldsSeq(names) {
		ns.method(name, func(Value, arguments) Value {
			ns.m.lacks(ns.path + "." + name)
			return undefined
		})
	}
}

func (m *machine) lacks(what string) {
	m.halt(fmt.Errorf("a compiled script cannot call %s by a computed name; write the name out, and the script is interpreted", what))
}

func (ns namespace) getter(name string, get, set nativeFunc) {
	function := func(part string, call nativeFunc) Value {
		path := fmt.Sprintf("Object.getOwnPropertyDescriptor(%s, %q).%s", ns.path, name, part)
		return ns.m.newNative(&native{name: part + " " + name, path: path, call: call}).value()
	}
	var setter Value
	if set != nil {
		setter = function("set", set)
	}
	ns.m.add(ns.object, name, ns.m.newAccessor(function("get", get), setter), hidden|accessor)
}

// allowOverrides lets heirs assign to the members that it has so far, although it is frozen.
func (ns namespace) allowOverrides() {
	for i, a := range ns.shape.attributes {
		if a&accessor == 0 {
			ns.shape.attributes[i] |= overridable
		}
	}
}

// class adds a global constructor for a prototype, and returns both.
func (m *machine) class(name string, proto *object, call nativeFunc, construct func(arguments, *object) Value) (statics, methods namespace) {
	constructor := m.newNative(&native{name: name, path: name, call: call, construct: construct, constructor: true})
	statics, methods = m.namespace(&constructor.object, name), m.namespace(proto, name+".prototype")
	m.add(statics.object, "prototype", proto.value(), hidden|permanent)
	methods.constant("constructor", constructor.value())
	m.globals[name] = constructor.value()
	return statics, methods
}

func (m *machine) globalFunction(name string, call nativeFunc) {
	m.globals[name] = m.newNative(&native{name: name, path: name, call: call}).value()
}

func (m *machine) installBuiltins() {
	m.tags, m.globals = map[*object]string{}, map[string]Value{
		"undefined": undefined, "NaN": number(math.NaN()), "Infinity": number(math.Inf(1)),
		"Date": undefined, "Intl": undefined, "Promise": undefined,
	}
	m.objectProto = newObject(nil, m.noKeys)
	m.functionProto = &m.newNative(&native{call: func(Value, arguments) Value { return undefined }}).object
	m.functionProto.proto = m.objectProto
	m.arrayProto = &m.newArray(0).object
	m.arrayProto.proto = m.objectProto
	m.installObject()
	m.installFunction()
	m.installErrors()
	m.installIterators()
	m.installArray()
	m.installString()
	m.installNumbers()
	m.installCollections()
	m.installJSON()
	m.installQuery()
	m.globalFunction("structuredClone", m.structuredClone)
	for _, o := range m.unfinished {
		o.fix().state |= builtIn
	}
	m.unfinished = nil
}

// callBuiltin calls one of goja's built-ins that has no function here.
func (m *machine) callBuiltin(path string, this Value, args ...Value) Value {
	return m.bridge().call(&native{path: path}, this, args)
}

func (m *machine) installFunction() {
	_, methods := m.class("Function", m.functionProto, nil, nil)
	delete(m.globals, "Function")
	onFunction := func(name string, call nativeFunc) {
		methods.method(name, func(this Value, args arguments) Value {
			if !this.isFunction() {
				return empty
			}
			return call(this, args)
		})
	}
	onFunction("call", func(this Value, args arguments) Value { return m.apply(this, args.At(0), args[min(len(args), 1):]) })
	onFunction("bind", m.bind)
	onFunction("apply", func(this Value, args arguments) Value {
		var list []Value
		if from := args.At(1); !from.isNullish() {
			m.checkStringAsList(from)
			m.requireObject(from)
			list = m.copyOfList(from)
			m.chargeItems(len(list))
		}
		return m.apply(this, args.At(0), list)
	})
	onFunction("toString", func(this Value, _ arguments) Value {
		if fn := this.function(); fn.code != nil {
			return m.String(fn.code.source)
		}
		return text("function " + m.toString(m.get(this, "name")) + "() { [native code] }")
	})
	methods.allowOverrides()
	poisoned := func(Value, arguments) Value { return empty }
	methods.getter("caller", poisoned, poisoned)
	methods.getter("arguments", poisoned, poisoned)
}

func (m *machine) installErrors() {
	construct := func(args arguments, proto *object) Value {
		e := m.newError(proto, args.At(0))
		if options := args.At(1); !options.isPrimitive() && m.has(options, "cause") {
			m.add(e, "cause", m.get(options, "cause"), hidden)
		}
		return e.value()
	}
	protos := map[string]*object{}
	for _, name := range engine.ErrorClasses {
		proto := newObject(protos["Error"], m.noKeys)
		protos[name] = proto
		statics, methods := m.class(name, proto, func(_ Value, args arguments) Value { return construct(args, proto) }, construct)
		methods.constant("name", text(name))
		methods.constant("message", text(""))
		if name == "Error" {
			proto.proto = m.objectProto
			methods.method("toString", m.errorToString)
			statics.method("isError", func(_ Value, args arguments) Value { return boolean(args.At(0).is(classError)) })
		} else {
			statics.proto = m.globals["Error"].object()
		}
		methods.allowOverrides()
	}
	m.errorProto, m.typeErrorProto = protos["Error"], protos["TypeError"]
	m.rangeErrorProto, m.referenceErrorProto = protos["RangeError"], protos["ReferenceError"]
}

func (m *machine) errorToString(this Value, _ arguments) Value {
	m.requireObject(this)
	parts := []string{"Error", ""}
	for i, key := range [...]string{"name", "message"} {
		if member := m.get(this, key); !member.isUndefined() {
			parts[i] = m.toString(member)
		}
	}
	return m.madeString(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": "))
}

func (m *machine) installIterators() {
	helpers := m.newNamespace(m.objectProto, "Iterator.prototype")
	helpers.forward("drop every filter find flatMap forEach map reduce some take toArray")
	m.iteratorProto, m.tags[helpers.object] = helpers.object, "Iterator"
	results := m.shapeOf([]string{"value", "done"})
	kind := func(name, sample string) *object {
		methods := m.newNamespace(m.iteratorProto, sample+".values()")
		methods.method("next", func(this Value, _ arguments) Value {
			if !this.is(classIterator) {
				return empty
			}
			v, result := m.next(&cursor{source: this, over: overIterator}), newObject(m.objectProto, results)
			result.values[0], result.values[1] = v.orUndefined(), boolean(v.isEmpty())
			return result.value()
		})
		m.tags[methods.object] = name + " Iterator"
		return methods.object
	}
	m.arrayIteratorProto, m.mapIteratorProto, m.setIteratorProto = kind("Array", "[]"), kind("Map", "new Map()"), kind("Set", "new Set()")
	m.foreignProtos = map[string]*object{}
	for _, k := range [...]struct{ name, sample, methods string }{
		{"RegExp String Iterator", "''.matchAll(/a/g)", "next"}, {"Iterator Helper", "[].values().drop(0)", "next return"},
	} {
		methods := m.newNamespace(m.iteratorProto, k.sample)
		methods.forward(k.methods)
		m.foreignProtos[k.name], m.tags[methods.object] = methods.object, k.name
	}
}

func (m *machine) installQuery() {
	methods := m.newNamespace(m.objectProto, "")
	m.queryProto = methods.object
	method := func(name string, call func(q *query, args arguments) Value) {
		m.add(methods.object, name, m.newNative(&native{name: name, free: true, call: func(this Value, args arguments) Value {
			if !this.is(classQuery) {
				engine.RefuseArgument(m, "query", "a query before ."+name+"()", this)
			}
			return call(this.object().query(), args)
		}}).value(), 0)
	}
	method("ids", func(q *query, _ arguments) Value { return q.IDs() })
	method("count", func(q *query, _ arguments) Value { return integer(q.Count()) })
	method("first", func(q *query, _ arguments) Value {
		rows := m.iterate(q.value())
		return m.next(&rows).orUndefined()
	})
	method("without", func(q *query, names arguments) Value { return q.Without(names) })
}
