// Package gojafields is the only code that reaches goja's private types and fields.
//
// The sandbox needs them for two reasons. It must put a guard inside each built-in
// function: goja has no hook for that, and swapping the property would leave the original
// within reach (on an arguments object, as a default species, in goja's own calls). And
// goja's API is too slow for what hot loops do: listing one key takes ten allocations, and
// an array cannot be refilled.
//
// [Load] makes a sample of each kind of object, and checks the name of its type and the
// name and type of each field that is used. If a release of goja differs, Load returns an
// error and no script runs. A function of a type that Load has not checked is a panic, so
// no guard is ever left out in silence.
package gojafields

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
)

type (
	native      = func(goja.FunctionCall) goja.Value
	constructor = func(arguments []goja.Value, newTarget *goja.Object) *goja.Object
	memberMap   = map[unistring.String]goja.Value

	// An Advance is goja's shortcut past a call of a built-in iterator's next.
	Advance = func(sent goja.Value) (v goja.Value, more bool)
)

// A Layout says where goja keeps things. It never changes, so goroutines may share it.
type Layout struct {
	object, array, iteratorNext unsafe.Pointer // the method tables that tell these kinds
	functions                   map[unsafe.Pointer]functionFields
	base, property              reflect.Type // of an ordinary object; of a member with attributes or a getter

	names    field[[]unistring.String]         // of an ordinary object
	members  field[memberMap]                  // likewise
	elements field[[]goja.Value]               // of an array
	count    field[int]                        // likewise: how many are no holes
	advance  field[func(*goja.Object) Advance] // of an iterator's next
	value    field[goja.Value]                 // of a property
	accessor field[bool]                       // likewise

	restSource unsafe.Pointer    // the method table of what a pattern with a rest reads from
	wrapped    field[goja.Value] // of that
}

type functionFields struct {
	call      field[native]
	construct field[constructor]
}

// A field is the offset of a T in a struct.
type field[T any] uintptr

func (f field[T]) in(owner unsafe.Pointer) *T { return (*T)(unsafe.Add(owner, uintptr(f))) }

// An implementation is the interface value at the start of a goja.Object.
type implementation struct{ methods, data unsafe.Pointer }

func implementationOf(o *goja.Object) implementation { return *(*implementation)(unsafe.Pointer(o)) }

func typeOf(o *goja.Object) reflect.Type {
	return reflect.ValueOf(o).Elem().Field(0).Elem().Type().Elem()
}

// Load returns the layout, or an error that lists what this build's goja lacks.
var Load = sync.OnceValues(func() (*Layout, error) { return find(func(name string) string { return name }) })

// A finder looks names up, and collects those that are missing.
type finder struct {
	rename  func(name string) string // lets a test ask for a name that goja lacks
	missing []error
}

func (f *finder) named(t reflect.Type, name string) reflect.Type {
	if name = f.rename(name); t.Name() != name {
		f.missing = append(f.missing, fmt.Errorf("expected the type %s, got %s", name, t))
	}
	return t
}

// offset finds a field of a struct, or of one that it embeds.
func (f *finder) offset(owner reflect.Type, name string, want reflect.Type) (offset uintptr) {
	name = f.rename(name)
	found, _ := owner.FieldByName(name)
	for _, i := range found.Index {
		if owner.Kind() != reflect.Struct { // embedded by a pointer
			break
		}
		offset, owner = offset+owner.Field(i).Offset, owner.Field(i).Type
	}
	if found.Type != want || owner != want {
		f.missing = append(f.missing, fmt.Errorf("expected a field %s of type %s, got %v", name, want, found.Type))
	}
	return offset
}

func locate[T any](f *finder, into *field[T], owner reflect.Type, name string) {
	*into = field[T](f.offset(owner, name, reflect.TypeFor[T]()))
}

func (f *finder) err() error {
	if f.missing == nil {
		return nil
	}
	return fmt.Errorf("scripts cannot be guarded with this release of goja; build with the one in molen's go.mod: %w", errors.Join(f.missing...))
}

func find(rename func(name string) string) (*Layout, error) {
	f, l, vm := &finder{rename: rename}, &Layout{functions: map[unsafe.Pointer]functionFields{}}, goja.New()
	self := reflect.TypeFor[goja.Object]().Field(0)
	if name := rename("self"); self.Name != name || self.Type.Kind() != reflect.Interface {
		f.missing = append(f.missing, fmt.Errorf("expected an Object to start with the interface %s, got %s", name, self.Name))
		return nil, f.err()
	}
	sample := func(code string) *goja.Object { return must.Get(vm.RunString(code)).(*goja.Object) }
	object, array, next := sample("Object.freeze({ a: 1 })"), sample("[]"), sample("[].values().next")
	l.object, l.array, l.iteratorNext = implementationOf(object).methods, implementationOf(array).methods, implementationOf(next).methods

	l.base = f.named(typeOf(object), "baseObject")
	locate(f, &l.names, l.base, "propNames")
	locate(f, &l.members, l.base, "values")
	locate(f, &l.elements, f.named(typeOf(array), "arrayObject"), "values")
	locate(f, &l.count, typeOf(array), "objCount")
	locate(f, &l.advance, typeOf(next), "getNextResult")
	for _, kind := range [][2]string{
		{"parseInt", "nativeFuncObject"}, {"Object", "templatedFuncObject"},
		{"parseInt.bind()", "boundFuncObject"}, {"[].values().next", "iteratorNextFunction"},
	} {
		var fields functionFields
		function := sample(kind[0])
		t := f.named(typeOf(function), kind[1])
		locate(f, &fields.call, t, "f")
		locate(f, &fields.construct, t, "construct")
		l.functions[implementationOf(function).methods] = fields
	}
	l.findRestSource(f, vm)
	if err := f.err(); err != nil { // what follows reads a field
		return nil, err
	}
	l.property = reflect.TypeOf(l.Members(object)["a"])
	property := f.named(reflect.Indirect(reflect.ValueOf(l.Members(object)["a"])).Type(), "valueProperty")
	locate(f, &l.value, property, "value")
	locate(f, &l.accessor, property, "accessor")
	if err := f.err(); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Layout) function(f *goja.Object) functionFields {
	fields, ok := l.functions[implementationOf(f).methods]
	if !ok {
		panic(fmt.Sprintf("a function of the type %s cannot be guarded", typeOf(f)))
	}
	return fields
}

// Intercept changes what a built-in function does, called or constructed. Under new,
// This is new.target.
func (l *Layout) Intercept(f *goja.Object, wrap func(next native) native) {
	fields, data := l.function(f), implementationOf(f).data
	call, construct := fields.call.in(data), fields.construct.in(data)
	*call = wrap(*call)
	if original := *construct; original != nil {
		wrapped := wrap(func(c goja.FunctionCall) goja.Value { return original(c.Arguments, c.This.(*goja.Object)) })
		*construct = func(arguments []goja.Value, newTarget *goja.Object) *goja.Object {
			return wrapped(goja.FunctionCall{This: newTarget, Arguments: arguments}).(*goja.Object)
		}
	}
}

// InterceptAdvance changes the shortcut of a built-in iterator's next. The other kinds of
// built-in function have none.
func (l *Layout) InterceptAdvance(f *goja.Object, wrap func(next Advance) Advance) {
	l.function(f) // a kind that is not known might have one
	inside := implementationOf(f)
	if inside.methods != l.iteratorNext {
		return
	}
	shortcut := l.advance.in(inside.data)
	original := *shortcut
	*shortcut = func(iterator *goja.Object) Advance {
		if next := original(iterator); next != nil {
			return wrap(next)
		}
		return nil
	}
}

// AppendSimpleKeys appends the keys of an object as a literal makes it: plain
// members, under ASCII names that are no indices. For any other it returns false.
func (l *Layout) AppendSimpleKeys(keys []string, o *goja.Object) ([]string, bool) {
	inside := implementationOf(o)
	if inside.methods != l.object {
		return nil, false
	}
	members := *l.members.in(inside.data)
	for _, name := range *l.names.in(inside.data) {
		// Other names are kept as UTF-16, after a byte order mark.
		if name == "" || name[0] <= '9' || name[0] >= 0x80 || reflect.TypeOf(members[name]) == l.property {
			return nil, false
		}
		keys = append(keys, string(name))
	}
	return keys, true
}

// Elements returns the storage of a dense array. Only for an array that no script has
// held is each of them sure to be a plain value.
func (l *Layout) Elements(o *goja.Object) []goja.Value {
	inside := implementationOf(o)
	if inside.methods != l.array {
		panic(fmt.Sprintf("an object of the type %s is no dense array", typeOf(o)))
	}
	return *l.elements.in(inside.data)
}

// Members returns the members that a built-in object keeps by name. Every such object
// starts with an ordinary one, which it embeds.
func (l *Layout) Members(o *goja.Object) memberMap {
	for t := typeOf(o); t != l.base; t = t.Field(0).Type {
		if t.Kind() != reflect.Struct || t.NumField() == 0 {
			panic(fmt.Sprintf("an object of the type %s does not start with %s", typeOf(o), l.base))
		}
	}
	return *l.members.in(implementationOf(o).data)
}

// FixedValue returns the value of one of [Layout.Members], if it has attributes and is no
// accessor, and otherwise nil.
func (l *Layout) FixedValue(member goja.Value) goja.Value {
	if reflect.TypeOf(member) != l.property {
		return nil
	}
	property := reflect.ValueOf(member).UnsafePointer()
	if *l.accessor.in(property) {
		return nil
	}
	return *l.value.in(property)
}
