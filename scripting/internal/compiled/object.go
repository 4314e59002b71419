package compiled

import (
	"unsafe"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A class says which struct an object is the start of.
type class uint8

const (
	classPlain class = iota
	classArray
	classError
	classMap
	classSet
	classRegExp
	classIterator
	classQuery
	classForeign

	classCell     // a variable; scripts never hold one
	classAccessor // values has the getter and the setter; likewise

	// The rest can be called.
	classClosure
	classConstructor // of a class
	classNative
	classBound
)

// A lock is what Object.preventExtensions, seal or freeze has done.
type lock uint8

const (
	unlocked lock = iota
	closed
	sealed
	frozen
)

// An object is any value that is neither primitive nor a view.
type object struct {
	class class
	lock  lock
	state heapState
	owner uint32 // 1 + the index of the scope that keeps it; 0 if none does
	shape *shape
	proto *object
	// values has the members, by their positions in the shape.
	values []Value
	saved  *contents // what the latest snapshot has of it; see heap.go
}

type (
	// An array has empty for a hole. An index far beyond its elements is one of its members.
	array struct {
		object
		elements []Value
	}
	cell struct {
		object
		held Value
	}
	errorObject struct {
		object
		stack []place // where it was made
	}
	// A collection is a Map or a Set.
	collection struct {
		object
		table
	}
	regExp struct {
		object        // has lastIndex
		source, flags string
		twin          *goja.Object // does the matching; made when first needed
	}
	iterator struct {
		object
		cursor
	}
	query struct {
		object
		engine.Query[Value]
	}
	// A foreign object is one of goja's that has no class here, such as what new String gives.
	foreign struct {
		object
		twin *goja.Object
		// What the twin may hold, where no walk can see it.
		madeFrom []Value
		members  map[string]Value
	}
	function struct {
		object
		code   *code   // of a closure or a constructor
		native *native // of a native function
		// captured has a value or a cell for each of code.captures. In a bound function it
		// has the target, this and the arguments.
		captured []Value
	}
)

// These do not check the class.

func (o *object) array() *array           { return (*array)(unsafe.Pointer(o)) }
func (o *object) cell() *cell             { return (*cell)(unsafe.Pointer(o)) }
func (o *object) error() *errorObject     { return (*errorObject)(unsafe.Pointer(o)) }
func (o *object) collection() *collection { return (*collection)(unsafe.Pointer(o)) }
func (o *object) regExp() *regExp         { return (*regExp)(unsafe.Pointer(o)) }
func (o *object) iterator() *iterator     { return (*iterator)(unsafe.Pointer(o)) }
func (o *object) query() *query           { return (*query)(unsafe.Pointer(o)) }
func (o *object) foreign() *foreign       { return (*foreign)(unsafe.Pointer(o)) }
func (o *object) function() *function     { return (*function)(unsafe.Pointer(o)) }
func (v Value) array() *array             { return (*array)(v.ptr) }
func (v Value) cell() *cell               { return (*cell)(v.ptr) }
func (v Value) function() *function       { return (*function)(v.ptr) }

// header returns the start of an object with no members.
func (m *machine) header(c class, proto *object) object {
	return object{class: c, shape: m.noKeys, proto: proto}
}

// newObject returns an object whose members, one for each key of the shape, are undefined.
// A small one takes one allocation.
func newObject(proto *object, s *shape) (o *object) {
	switch n := len(s.keys); {
	case n == 0 || n == 3 || n == 4: // one that starts empty is about to get members
		block := new(struct {
			object
			room [4]Value
		})
		o, block.values = &block.object, block.room[:n]
	case n <= 2:
		block := new(struct {
			object
			room [2]Value
		})
		o, block.values = &block.object, block.room[:n]
	default:
		o = &object{values: make([]Value, n)}
	}
	o.shape, o.proto = s, proto
	return o
}

func (m *machine) newPlain() *object { return newObject(m.objectProto, m.noKeys) }

// newArray returns an array of n undefined elements. A short one takes one allocation.
func (m *machine) newArray(n int) (a *array) {
	if n <= len(shortArray{}.room) {
		block := new(shortArray)
		a, block.elements = &block.array, block.room[:n]
	} else {
		a = &array{elements: make([]Value, n)}
	}
	a.class, a.shape, a.proto = classArray, m.noKeys, m.arrayProto
	return a
}

// arrayOf returns an array of copies of the elements.
func (m *machine) arrayOf(elements ...Value) Value {
	a := m.newArray(len(elements))
	copy(a.elements, elements)
	return a.value()
}

func (m *machine) newCell(held Value) *cell { return &cell{m.header(classCell, nil), held} }

func (m *machine) newAccessor(get, set Value) Value {
	pair := m.header(classAccessor, nil)
	pair.values = []Value{get, set}
	return pair.value()
}

func (m *machine) setCell(c *cell, v Value) {
	m.barrier(&c.object, v)
	c.held = v
}

// add gives o a member that it lacks.
func (m *machine) add(o *object, key string, v Value, a attributes) {
	if o.owner != 0 {
		m.noteGrowth(o, v, 1)
		m.heap.bytes += stringBytes(key)
	}
	o.shape, o.values = m.extended(o.shape, key, a), append(o.values, v)
}

// define gives o a member, in place of any that it has, and calls no setter. The key must
// not be one of an array's own.
func (m *machine) define(o *object, key string, v Value, a attributes) {
	i := o.shape.find(key)
	if i < 0 {
		m.add(o, key, v, a)
		return
	}
	m.barrier(o, v)
	o.values[i] = v
	if o.shape.attributes[i] != a {
		s := o.ownShape()
		s.attributes[i], s.union = a, s.union|a
	}
}

// defineAccessor sets the getter (part 0) or the setter (part 1) of a member, and keeps the other.
func (m *machine) defineAccessor(o *object, key string, part int, f Value, a attributes) {
	var pair [2]Value
	if i := o.shape.find(key); i >= 0 && o.shape.attributes[i]&accessor != 0 {
		pair = [2]Value(o.values[i].object().values)
	}
	pair[part] = f
	m.define(o, key, m.newAccessor(pair[0], pair[1]), a|accessor)
}

// inherits reports whether proto is among the prototypes of o.
func (o *object) inherits(proto *object) bool {
	for o = o.proto; o != nil && o != proto; {
		o = o.proto
	}
	return o != nil
}

// className is the type that Object.prototype.toString names.
func (m *machine) className(v Value) string {
	if v.isArrayView() {
		return "Array"
	} else if v.isView() {
		return "Object"
	}
	o := v.object()
	if o.class == classForeign {
		return m.bridge().ClassName(o.foreign().twin)
	} else if class := m.primitiveOf(o); class != "" {
		return class
	}
	for p := o; p != nil; p = p.proto {
		if tag := m.tags[p]; tag != "" {
			return tag
		} else if p.class == classForeign && p.proto == m.iteratorProto {
			return m.bridge().ClassName(p.foreign().twin)
		}
	}
	switch o.class {
	case classArray:
		return "Array"
	case classError:
		return "Error"
	case classRegExp:
		return "RegExp"
	}
	if v.isFunction() {
		return "Function"
	}
	return "Object"
}

// primitiveOf names the type whose prototype o is, if that is a primitive one. Such a
// prototype is itself an object of that type.
func (m *machine) primitiveOf(o *object) string {
	switch o {
	case m.numberProto:
		return "Number"
	case m.stringProto:
		return "String"
	case m.booleanProto:
		return "Boolean"
	}
	return ""
}
