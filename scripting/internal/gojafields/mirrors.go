package gojafields

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/molen-sim/molen/internal/must"
)

// Saving reads and writes many of goja's fields, so it declares structs that begin as
// goja's of the same name do. [LoadHeap] compares each with its original.
//
//nolint:unused // some fields only hold a place
type (
	baseObject struct {
		_                               string
		val, prototype                  *goja.Object
		extensible                      bool
		values                          memberMap
		propNames                       []unistring.String
		lastSortedPropLen, idxPropCount int
		symValues                       *orderedMap
		privateElements                 map[*privateEnvType]*privateElements
	}
	valueProperty struct {
		value                                        goja.Value
		writable, configurable, enumerable, accessor bool
		getterFunc, setterFunc                       *goja.Object
	}
	privateEnvType  struct{ numFields, numMethods uint32 }
	privateElements struct{ methods, fields []goja.Value }
	privateEnv      struct{ _, staticType *privateEnvType }
	orderedMap      struct {
		_, _      unsafe.Pointer
		iterFirst *mapEntry
	}
	mapEntry struct {
		key, value  goja.Value
		_, iterNext *mapEntry
	}
	mapObject struct { // also a setObject
		baseObject
		m *orderedMap
	}
	arrayObject struct {
		baseObject
		values                   []goja.Value
		length                   uint32
		objCount, propValueCount int
		lengthProp               valueProperty
	}
	sparseArrayObject struct {
		baseObject
		items  []sparseArrayItem
		length uint32
	}
	sparseArrayItem struct {
		idx   uint32
		value goja.Value
	}
	stash struct {
		values, _ []goja.Value
		names     map[unistring.String]uint32
		_         *goja.Object
		outer     *stash
	}
	baseFuncObject struct {
		baseObject
		_ valueProperty
	}
	baseJsFuncObject struct {
		baseFuncObject
		stash   *stash
		privEnv *privateEnv
		_       unsafe.Pointer
		src     string
		_       bool
	}
	methodFuncObject struct {
		baseJsFuncObject
		homeObject *goja.Object
	}
	classFuncObject struct {
		baseJsFuncObject
		_              unsafe.Pointer
		_              []goja.Value
		privateEnvType *privateEnvType
		privateMethods []goja.Value
	}
	arrayBufferObject struct {
		baseObject
		detached bool
		data     []byte
	}
	typedArrayObject struct {
		baseObject
		viewedArrayBuf           *arrayBufferObject
		defaultCtor              *goja.Object
		length, offset, elemSize int
	}
	dataViewObject struct {
		baseObject
		viewedArrayBuf      *arrayBufferObject
		byteLen, byteOffset int
	}
)

// A Class is a kind of goja object.
type Class uint8

// The classes. An Other keeps state where reflection cannot reach it, as in a Go closure.
const (
	Other Class = iota
	Plain
	Array
	sparseArray
	Map
	Set
	Error
	RegExp
	Function
	Method
	Constructor // of a class
	Native
	Bound
	Dynamic // made by NewDynamicObject or NewDynamicArray
	Buffer
	TypedArray
	DataView
	Generator
	Iterator // of an array, a Map, a Set or matchAll
	Proxy
	Wrapper // a boxed primitive, or arguments
	Weak    // a WeakMap or a WeakSet
)

// samples has code that makes each type of object, and its mirror if it has one.
var samples = []struct {
	class  Class
	code   string
	mirror any
}{
	{Plain, "({})", baseObject{}}, {Array, "[]", arrayObject{}}, {sparseArray, "Object.assign([], { 1e6: 0 })", sparseArrayObject{}},
	{Map, "new Map", mapObject{}}, {Set, "new Set", mapObject{}}, {Error, "new Error", baseObject{}}, {RegExp, "/a/", baseObject{}},
	{Function, "(function () {})", baseJsFuncObject{}}, {Function, "() => {}", baseJsFuncObject{}}, {Function, "(function* () {})", baseJsFuncObject{}},
	{Method, "({ m() {} }).m", methodFuncObject{}}, {Method, "({ *m() {} }).m", methodFuncObject{}}, {Constructor, "(class {})", classFuncObject{}},
	{Native, "parseInt", baseObject{}}, {Bound, "parseInt.bind()", baseObject{}}, {Buffer, "new ArrayBuffer", arrayBufferObject{}},
	{TypedArray, "new Int8Array", typedArrayObject{}}, {DataView, "new DataView(new ArrayBuffer)", dataViewObject{}},
	{Generator, "(function* () {})()", baseObject{}}, {Iterator, "[].values()", baseObject{}}, {Iterator, "new Map().values()", baseObject{}},
	{Iterator, "new Set().values()", baseObject{}}, {Iterator, "''.matchAll(/a/g)", baseObject{}}, {Proxy, "new Proxy({}, {})", baseObject{}},
	{Wrapper, "Object(1)", baseObject{}}, {Wrapper, "Object('')", baseObject{}}, {Wrapper, "(function () { return arguments })(1)", baseObject{}},
	{Weak, "new WeakMap", baseObject{}}, {Weak, "new WeakSet", baseObject{}},
}

// A Heap reads and writes the insides of goja's objects. Goroutines may share it.
type Heap struct {
	classes   map[unsafe.Pointer]Class // by method table
	property  goja.Value               // a valueProperty, for its method table
	arrayType reflect.Type
	plans     sync.Map // of []slot, by reflect.Type
}

// LoadHeap returns the heap, or an error that lists how this build's goja differs.
var LoadHeap = sync.OnceValues(func() (*Heap, error) {
	h, f, vm := &Heap{classes: map[unsafe.Pointer]Class{}}, &finder{}, goja.New()
	compared := map[[2]reflect.Type]bool{}
	for _, sample := range samples {
		o := must.Get(vm.RunString(sample.code)).(*goja.Object)
		h.classes[implementationOf(o).methods] = sample.class
		f.compare(reflect.TypeOf(sample.mirror), typeOf(o), compared)
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	h.classes[implementationOf(vm.NewDynamicObject(nil)).methods] = Dynamic
	h.classes[implementationOf(vm.NewDynamicArray(nil)).methods] = Dynamic
	array := vm.NewArray()
	h.property, h.arrayType = base(array).values["length"], typeOf(array)
	f.compare(reflect.TypeFor[valueProperty](), reflect.TypeOf(h.property).Elem(), compared)
	return h, f.err()
})

// compare notes where a mirror differs from the start of goja's type.
func (f *finder) compare(mirror, original reflect.Type, compared map[[2]reflect.Type]bool) {
	if mirror == original || compared[[2]reflect.Type{mirror, original}] {
		return
	}
	compared[[2]reflect.Type{mirror, original}] = true
	differs := func() { f.missing = append(f.missing, fmt.Errorf("expected %s to begin as %s does", original, mirror)) }
	switch kind := mirror.Kind(); {
	case kind != original.Kind():
		differs()
	case kind == reflect.Map:
		f.compare(mirror.Key(), original.Key(), compared)
		f.compare(mirror.Elem(), original.Elem(), compared)
	case kind == reflect.Pointer, kind == reflect.Slice && mirror.Elem().Size() == original.Elem().Size():
		f.compare(mirror.Elem(), original.Elem(), compared)
	case kind != reflect.Struct:
		differs()
	case original.NumField() > 0 && original.Field(0).Anonymous && original.Field(0).Name != mirror.Field(0).Name:
		f.compare(mirror, original.Field(0).Type, compared)
	default:
		for i := range mirror.NumField() {
			field := mirror.Field(i)
			if field.Name == "_" {
				continue
			}
			if i >= original.NumField() || field.Name != original.Field(i).Name || field.Offset != original.Field(i).Offset {
				differs()
				return
			}
			f.compare(field.Type, original.Field(i).Type, compared)
		}
	}
}

// ClassOf returns the kind of an object.
func (h *Heap) ClassOf(o *goja.Object) Class {
	if class := h.classes[implementationOf(o).methods]; class != sparseArray {
		return class
	}
	return Array
}

// inside returns an object's implementation, whose class the caller has checked.
func inside[T any](o *goja.Object) *T { return (*T)(implementationOf(o).data) }

// base is for any class but Dynamic and Other.
func base(o *goja.Object) *baseObject { return inside[baseObject](o) }

// words returns the two words of an interface value.
func words(v *goja.Value) *implementation { return (*implementation)(unsafe.Pointer(v)) }
