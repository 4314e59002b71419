package compiled

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/sandbox"
)

// The bridge lets a script call the built-ins of a goja realm in which no script runs.
//
// A primitive is converted each way. An object goes to goja as a stand-in, which passes every
// read and write back here, and a function as one that calls back. What goja makes is copied
// if it has a class here, and is otherwise held as a foreign object. A halt, or an exception
// from a callback, is a Go panic that passes straight through goja.
type bridge struct {
	*sandbox.Library
	m        *machine
	original *goja.Symbol // the member through which a copy, a twin or a wrapper leads back to its Value

	// These last until the outermost call ends.
	depth    int
	standIns map[Value]*goja.Object
	regExps  []*regExp // whose twins may have another lastIndex
	holdsOn  bool      // a foreign object may hold the stand-ins, where the heap cannot see them
	long     Value     // the latest long string that went to goja
	longTwin goja.Value

	symbols    map[symbols]*goja.Object // see symbolsOf
	prototypes map[*goja.Object]Value   // goja's own, which stand for ours since its methods treat them specially
	patterns   map[[2]string]goja.Value // a compiled regular expression for each source and flags
}

const maxPatterns = 256

func (m *machine) bridge() *bridge {
	if m.toGoja == nil {
		library, err := sandbox.NewLibrary(m.Budget, reflect.TypeFor[standIn]())
		if err != nil {
			m.halt(err)
		}
		m.toGoja = &bridge{
			Library: library, m: m, original: goja.NewSymbol(""),
			standIns: map[Value]*goja.Object{}, symbols: map[symbols]*goja.Object{}, prototypes: map[*goja.Object]Value{},
		}
	}
	return m.toGoja
}

// do runs task on goja, and returns its result or throws what it throws.
func (b *bridge) do(task func() goja.Value) Value {
	b.depth++
	defer b.finish()
	var result goja.Value
	before, at := b.m.checkpoint(), b.m.at
	thrown := b.Try(func() { result = task() })
	if b.m.Halted != nil {
		panic(unwinding{})
	}
	if b.m.thrown != nil { // goja has put an object into a message, and package fmt has stopped what its toString threw
		b.m.returnTo(before)
		b.m.thrown, b.m.at = nil, at
	}
	if thrown != nil {
		b.m.throw(b.fromGoja(thrown))
	}
	return b.fromGoja(result)
}

func (b *bridge) finish() {
	b.takeLastIndexes()
	b.depth--
	if b.depth == 0 {
		for v := range b.standIns { //dmath:allow the order of keeping has no effect
			if b.holdsOn && b.m.running != nil {
				b.m.keep(v, b.m.running.owner)
			}
		}
		b.holdsOn, b.long, b.longTwin = false, undefined, nil
		for _, re := range b.regExps {
			if len(re.values) > 1 { // its twin has copies of members, which may go
				re.twin = nil
			}
		}
		clear(b.standIns)
		clear(b.regExps)
		b.regExps = b.regExps[:0]
	}
}

func (b *bridge) takeLastIndexes() {
	for _, re := range b.regExps {
		if last := b.fromGoja(re.twin.Get("lastIndex")); last != re.values[0] {
			b.m.barrier(&re.object, last)
			re.values[0] = last
		}
	}
}

func (b *bridge) twinOf(n *native) *goja.Object {
	if n.twin == nil {
		n.twin = b.Evaluate(n.path).(*goja.Object)
	}
	return n.twin
}

func (b *bridge) call(n *native, this Value, args []Value) Value {
	result := b.do(func() goja.Value {
		f, _ := goja.AssertFunction(b.twinOf(n))
		receiver := b.toGoja(this)
		if (isArray(this) || this.isFunction() || this.is(classRegExp)) && strings.HasPrefix(n.path, "Array.prototype.") {
			receiver = b.standIn(this, nil) // as an object with a length, since goja's dynamic arrays have no holes
		} else if this.is(classSet) && strings.HasPrefix(n.path, "Set.prototype.") {
			receiver = b.copyOfSet(this.object().collection())
		} else if this.is(classMap) && strings.HasPrefix(n.path, "Map.prototype.") {
			receiver = b.NewCollection(true, nil) // only a call that fails for its arguments is forwarded
		}
		return must.Get(f(receiver, b.allToGoja(args)...))
	})
	noteMadeFrom(result, this, args)
	return result
}

func (b *bridge) construct(n *native, args []Value) Value {
	result := b.do(func() goja.Value { return must.Get(b.VM.New(b.twinOf(n), b.allToGoja(args)...)) })
	noteMadeFrom(result, undefined, args)
	return result
}

// noteMadeFrom takes a new foreign object to hold all that the call which made it was given.
func noteMadeFrom(result, this Value, args []Value) {
	if result.is(classForeign) && result.object().owner == 0 && result.object().foreign().madeFrom == nil {
		result.object().foreign().madeFrom = append([]Value{this}, args...)
	}
}

func (b *bridge) get(o *goja.Object, key string) (member Value, found bool) {
	member = b.do(func() goja.Value {
		v := o.Get(key)
		found = v != nil
		return v
	})
	return member, found
}

func (b *bridge) hasOwn(v Value, key string) (has bool) {
	b.m.Unpaid(func() { has = b.m.callBuiltin("Object.hasOwn", undefined, v, text(key)).truthy() })
	return has
}

func (b *bridge) set(o *foreign, key string, v Value) {
	b.do(func() goja.Value {
		must.Do(o.twin.Set(key, b.toGoja(v)))
		return nil
	})
	b.m.barrier(&o.object, v)
	if o.members == nil {
		o.members = map[string]Value{}
	}
	o.members[key] = v
}

func (b *bridge) remove(o *foreign, key string) {
	b.do(func() goja.Value {
		must.Do(o.twin.Delete(key))
		return nil
	})
	b.m.barrier(&o.object, undefined)
	delete(o.members, key)
}

// iterator returns what o[Symbol.iterator]() does, or undefined if it has no such method.
func (b *bridge) iterator(o *goja.Object) Value {
	return b.do(func() goja.Value {
		if f, ok := goja.AssertFunction(o.GetSymbol(goja.SymIterator)); ok {
			return must.Get(f(o))
		}
		return nil
	})
}

func (b *bridge) allToGoja(values []Value) []goja.Value {
	converted := make([]goja.Value, len(values))
	for i, v := range values {
		converted[i] = b.toGoja(v)
	}
	return converted
}

func (b *bridge) toGoja(v Value) goja.Value {
	switch {
	case v.isEmpty():
		return nil
	case v.isNumber():
		return b.VM.ToValue(v.float())
	case v.isString() && byteLength(v) > shortString:
		known := b.m.long(v.text())
		if known.twin == nil {
			known.twin = b.String(v.text())
		}
		b.long, b.longTwin = v, known.twin
		return known.twin
	case v.isString():
		return b.String(v.text())
	case v.isBoolean():
		return b.VM.ToValue(v.truthy())
	case v.isUndefined():
		return goja.Undefined()
	case v == null:
		return goja.Null()
	case v.is(classForeign):
		if v.object().proto == b.m.iteratorProto { // goja may advance it
			b.m.barrier(v.object(), undefined)
		}
		b.holdsOn = true
		return v.object().foreign().twin
	case v.is(classRegExp):
		return b.regExpTwin(v.object().regExp())
	}
	if b.standIns[v] == nil {
		b.standIns[v] = b.objectToGoja(v)
	}
	return b.standIns[v]
}

func (b *bridge) objectToGoja(v Value) *goja.Object {
	switch {
	case isArray(v):
		list := b.VM.NewDynamicArray(listStandIn{standIn{b, v}})
		if proto := b.m.protoOf(v); proto != b.m.arrayProto && v != b.m.arrayProto.value() {
			must.Do(list.SetPrototype(b.standIn(v, b.symbolsOf(v))))
		}
		return list
	case v.isObject() && (b.m.primitiveOf(v.object()) != "" || v.object() == b.m.regExpProto):
		proto := b.Evaluate(cmp.Or(b.m.primitiveOf(v.object()), "RegExp") + ".prototype").(*goja.Object)
		b.prototypes[proto] = v
		return proto
	case v.is(classIterator):
		b.holdsOn = true
	case v.isFunction():
		wrapper := b.VM.ToValue(b.callingBack(v)).(*goja.Object)
		must.Do(wrapper.Delete("name"))
		must.Do(wrapper.Delete("length"))
		must.Do(wrapper.SetPrototype(b.standIn(v, wrapper.Prototype())))
		return b.leadingBack(wrapper, v)
	}
	return b.standIn(v, b.symbolsOf(v))
}

// symbols says which members an object would have under symbols, if this engine had those.
type symbols struct {
	tag                          string
	iterable, iterator, matching bool
}

// symbolsOf returns the prototype that gives a stand-in its symbols, or nil if it needs none.
func (b *bridge) symbolsOf(v Value) *goja.Object {
	if !v.isObject() {
		return nil
	}
	m, o := b.m, v.object()
	s := symbols{
		tag:      m.className(v),
		iterable: o.inherits(m.queryProto) || o.inherits(m.mapProto) || o.inherits(m.setProto) || o.inherits(m.arrayProto),
		iterator: o.inherits(m.iteratorProto),
		matching: o.inherits(m.regExpProto),
	}
	if s == (symbols{tag: "Object"}) {
		return nil
	}
	if b.symbols[s] == nil {
		proto := b.VM.CreateObject(nil)
		must.Do(proto.SetSymbol(goja.SymToStringTag, s.tag))
		switch {
		case s.iterable:
			must.Do(proto.SetSymbol(goja.SymIterator, func(c goja.FunctionCall) goja.Value {
				return b.toGoja(m.newIterator(m.arrayIteratorProto, m.iterate(b.fromGoja(c.This))))
			}))
		case s.iterator:
			must.Do(proto.SetPrototype(b.IteratorPrototype))
		case s.matching:
			must.Do(proto.SetPrototype(b.Evaluate("RegExp.prototype").(*goja.Object)))
		}
		b.symbols[s] = proto
	}
	return b.symbols[s]
}

// copyOfSet returns a real Set, for a method that takes no other.
func (b *bridge) copyOfSet(set *collection) *goja.Object {
	b.m.noteUnpaidBytes(set.size * engine.BytesPerObject)
	pairs := make([][2]goja.Value, 0, set.size)
	for _, e := range set.entries {
		if !e.key.isEmpty() {
			pairs = append(pairs, [2]goja.Value{b.toGoja(e.key), goja.Undefined()})
		}
	}
	return b.NewCollection(false, pairs)
}

func (b *bridge) callingBack(f Value) func(goja.FunctionCall) goja.Value {
	return func(c goja.FunctionCall) goja.Value {
		args := make([]Value, len(c.Arguments))
		for i, argument := range c.Arguments {
			args[i] = b.fromGoja(argument)
		}
		b.takeLastIndexes()
		return b.toGoja(b.m.apply(f, b.fromGoja(c.This), args))
	}
}

func (b *bridge) leadingBack(o *goja.Object, v Value) *goja.Object {
	must.Do(o.DefineDataPropertySymbol(b.original, b.standIn(v, nil), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return o
}

func (b *bridge) regExpTwin(re *regExp) *goja.Object {
	if re.twin == nil {
		key := [2]string{re.source, re.flags}
		if b.patterns == nil || len(b.patterns) == maxPatterns {
			b.patterns = map[[2]string]goja.Value{}
		}
		if b.patterns[key] == nil {
			b.patterns[key] = b.NewRegExp(b.String(re.source), b.String(re.flags))
		}
		re.twin = b.leadingBack(b.NewRegExp(b.patterns[key]), re.value())
	}
	twin := re.twin
	if re.lock == frozen { // which a restore may undo, so the twin that is kept stays writable
		twin = b.leadingBack(b.NewRegExp(twin), re.value())
	} else if b.standIns[re.value()] == nil {
		b.standIns[re.value()], b.regExps = twin, append(b.regExps, re)
	}
	for i, key := range re.shape.keys {
		a := re.lock.apply(re.shape.attributes[i])
		if a&(removed|accessor) != 0 || isPrivate(key) {
			continue
		}
		var member goja.Value
		if re.values[i].is(classRegExp) {
			member = b.standIn(re.values[i], nil) // a chain of twins could have no end
		} else {
			member = b.toGoja(re.values[i])
		}
		if mayHoldSurrogate(key) {
			b.Put(twin, key, member)
			continue
		}
		must.Do(twin.DefineDataProperty(key, member, goja.ToFlag(a&readOnly == 0), goja.ToFlag(i > 0), goja.ToFlag(a&hidden == 0)))
	}
	return twin
}

// A standIn shows one of this engine's objects to goja.
type standIn struct {
	b *bridge
	v Value
}

type listStandIn struct{ standIn }

func (b *bridge) standIn(v Value, proto *goja.Object) *goja.Object {
	o := b.VM.NewDynamicObject(standIn{b, v})
	must.Do(o.SetPrototype(proto))
	return o
}

func (s standIn) Get(key string) goja.Value { return s.b.toGoja(s.b.m.lookUp(s.v, key, s.v)) }
func (s standIn) Has(key string) bool       { return s.b.m.hasOwn(s.v, key) }
func (s standIn) Keys() []string            { return s.b.m.ownKeys(s.v, hidden) }

func (s standIn) Set(key string, v goja.Value) bool {
	s.b.m.set(s.v, key, s.b.fromGoja(v))
	return true
}

func (s standIn) Delete(key string) bool {
	s.b.m.remove(s.v, key)
	return true
}

func (s listStandIn) Len() int             { return s.b.m.iteratedLength(s.v) }
func (s listStandIn) SetLen(n int) bool    { return s.standIn.Set("length", s.b.VM.ToValue(n)) }
func (s listStandIn) Get(i int) goja.Value { return s.b.toGoja(s.b.m.lookUpComputed(s.v, integer(i))) }

func (s listStandIn) Set(i int, v goja.Value) bool {
	s.b.m.setComputed(s.v, integer(i), s.b.fromGoja(v))
	return true
}
