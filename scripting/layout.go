package scripting

import (
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
)

// A layout says where goja keeps the contents of ordinary objects and arrays.
// Listing one key through its API takes ten allocations, and it has no way to
// refill an array.
type layout struct {
	object, array          unsafe.Pointer // the method tables that tell the two kinds
	names, members, values uintptr        // offsets
	property               reflect.Type   // of a member that has attributes or a getter
}

// An implementor is the field of a goja.Object that holds what it really is.
type implementor struct{ methods, data unsafe.Pointer }

func implementorOf(o *goja.Object) implementor { return *(*implementor)(unsafe.Pointer(o)) }

// newLayout panics if a goja lacks the fields, as intercept does.
func newLayout(vm *goja.Runtime) layout {
	if self := reflect.TypeFor[goja.Object]().Field(0); self.Name != "self" || self.Type.Kind() != reflect.Interface {
		panic("goja.Object does not start with its implementation")
	}
	object, array := vm.NewObject(), vm.NewArray()
	must.Do(object.DefineDataProperty("sample", goja.Null(), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	return layout{
		object:   implementorOf(object).methods,
		array:    implementorOf(array).methods,
		names:    offset[[]unistring.String](object, "propNames"),
		members:  offset[map[unistring.String]goja.Value](object, "values"),
		values:   offset[[]goja.Value](array, "values"),
		property: reflect.TypeOf((*private[map[unistring.String]goja.Value](implementation(object), "values"))["sample"]),
	}
}

func offset[T any](o *goja.Object, name string) uintptr {
	return uintptr(unsafe.Pointer(private[T](implementation(o), name))) - uintptr(implementorOf(o).data)
}

// appendSimpleKeys appends the keys of an object as a literal makes it: plain
// members, under ASCII names that are no indices. For any other it returns false.
func (l *layout) appendSimpleKeys(keys []string, o *goja.Object) ([]string, bool) {
	inside := implementorOf(o)
	if inside.methods != l.object {
		return nil, false
	}
	members := *(*map[unistring.String]goja.Value)(unsafe.Add(inside.data, l.members))
	for _, name := range *(*[]unistring.String)(unsafe.Add(inside.data, l.names)) {
		// Other names are kept as UTF-16, after a byte order mark.
		if name == "" || name[0] <= '9' || name[0] >= 0x80 || reflect.TypeOf(members[name]) == l.property {
			return nil, false
		}
		keys = append(keys, string(name))
	}
	return keys, true
}

// elements returns the storage of a dense array, or nil. Only for an array that
// no script has held is each of them sure to be a plain value.
func (l *layout) elements(o *goja.Object) []goja.Value {
	inside := implementorOf(o)
	if inside.methods != l.array {
		return nil
	}
	return *(*[]goja.Value)(unsafe.Add(inside.data, l.values))
}

// membersOf returns the members that a built-in object keeps by name.
func membersOf(o *goja.Object) map[unistring.String]goja.Value {
	inside := implementation(o)
	if base := inside.FieldByName("baseObject"); base.IsValid() {
		inside = base
	}
	return *private[map[unistring.String]goja.Value](inside, "values")
}

// fixedValue returns the value of such a member, if it has attributes and is no
// accessor, and otherwise nil.
func (l *layout) fixedValue(member goja.Value) goja.Value {
	if reflect.TypeOf(member) != l.property {
		return nil
	}
	property := reflect.ValueOf(member).Elem()
	if property.FieldByName("accessor").Bool() {
		return nil
	}
	return *private[goja.Value](property, "value")
}
