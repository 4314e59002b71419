package gojafields

import (
	"cmp"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

var (
	valueType  = reflect.TypeFor[goja.Value]()
	stringType = reflect.TypeFor[goja.String]()
	objectType = reflect.TypeFor[goja.Object]()
	memberType = reflect.TypeFor[memberMap]()
	bigIntType = reflect.TypeFor[*big.Int]()
)

// unwalked are goja's structs that belong to the runtime, or never change.
var unwalked = map[string]bool{
	"Runtime": true, "vm": true, "Program": true, "objectTemplate": true, "regexpPattern": true,
	"privateEnv": true, "privateEnvType": true, "Symbol": true, "weakMap": true, "profTracker": true,
}

// A Walker visits all the memory that some of a script's values keep alive. It goes by
// reflection, so it knows no kind of object, and misses none but for what Go closures hold.
type Walker struct {
	// Enter says whether to go into an object. It is asked once for each.
	Enter func(*goja.Object) bool
	// Foreign says the same of a pointer that was given to goja, as for a dynamic object.
	Foreign func(pointer any) bool

	heap  *Heap
	visit func(region reflect.Value) // a struct, a variable, a slice or a map
	// counted is told of each string and BigInt. If it is set, weak maps are walked too.
	counted func(bytes int)
	ordered bool // the same memory must give the same walk
	seen    map[unsafe.Pointer]struct{}
	waiting []reflect.Value // addressable structs
}

// NewWalker returns a walker for one walk.
func (h *Heap) NewWalker(enter func(*goja.Object) bool, foreign func(any) bool) *Walker {
	return &Walker{Enter: enter, Foreign: foreign, heap: h, seen: map[unsafe.Pointer]struct{}{}}
}

// A slot is a field that may lead somewhere.
type slot struct {
	offset uintptr
	t      reflect.Type
}

func (h *Heap) plan(t reflect.Type) []slot {
	if known, ok := h.plans.Load(t); ok {
		return known.([]slot)
	}
	var slots []slot
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			for _, s := range h.plan(t.Field(i).Type) {
				slots = append(slots, slot{t.Field(i).Offset + s.offset, s.t})
			}
		}
	case reflect.Pointer:
		if isWalked(t) {
			slots = []slot{{0, t}}
		}
	case reflect.Interface, reflect.Slice, reflect.Map:
		slots = []slot{{0, t}}
	}
	h.plans.Store(t, slots)
	return slots
}

func isWalked(pointer reflect.Type) bool {
	t := pointer.Elem()
	return t.Kind() == reflect.Struct && t.PkgPath() == objectType.PkgPath() && !unwalked[t.Name()]
}

// first reports whether the walk meets an address for the first time.
func (w *Walker) first(p unsafe.Pointer) bool {
	before := len(w.seen)
	w.seen[p] = struct{}{}
	return len(w.seen) > before
}

func (w *Walker) value(v goja.Value) {
	switch held := v.(type) {
	case nil:
	case *goja.Object:
		w.pointer(unsafe.Pointer(held), objectType)
	case goja.String:
		if w.counted != nil && held.Length() < 64 { // it is counted for each place that holds it
			w.counted(min(held.Length(), bytesPerElement/2))
		} else if w.counted != nil && w.first(words(&v).data) {
			w.counted(held.Length())
		}
	default:
		if p := w.heap.asProperty(v); p != nil {
			w.pointer(unsafe.Pointer(p), reflect.TypeOf(v).Elem())
		} else if w.counted != nil && v.ExportType() == bigIntType && w.first(words(&v).data) {
			w.counted((*big.Int)(words(&v).data).BitLen() / 8)
		}
	}
}

func (w *Walker) pointer(p unsafe.Pointer, to reflect.Type) {
	if p != nil && w.first(p) && (to != objectType || w.Enter((*goja.Object)(p))) {
		w.waiting = append(w.waiting, reflect.NewAt(to, p).Elem())
	}
}

// finish walks what is waiting. A list takes the place of recursion, for long chains.
func (w *Walker) finish() {
	for len(w.waiting) > 0 {
		next := w.waiting[len(w.waiting)-1]
		w.waiting = w.waiting[:len(w.waiting)-1]
		if next.Type().Name() == "weakMapRefs" {
			w.weakValues(next)
			continue
		}
		w.visit(next)
		w.scan(next.Addr().UnsafePointer(), next.Type())
	}
}

// weakValues walks what weak maps hold for one key. The collector changes that, under a lock.
func (w *Walker) weakValues(refs reflect.Value) {
	if w.counted == nil {
		return
	}
	lock := (*sync.Mutex)(refs.FieldByName("Mutex").Addr().UnsafePointer())
	lock.Lock()
	defer lock.Unlock()
	w.scan(refs.Addr().UnsafePointer(), refs.Type())
}

func (w *Walker) scan(at unsafe.Pointer, t reflect.Type) {
	for _, s := range w.heap.plan(t) {
		p := unsafe.Add(at, s.offset)
		switch kind := s.t.Kind(); {
		case *(*unsafe.Pointer)(p) == nil:
		case s.t == valueType:
			w.value(*(*goja.Value)(p))
		case s.t == stringType: // of a boxed string, or of matchAll
			w.value(*(*goja.String)(p))
		case kind == reflect.Pointer:
			w.pointer(*(*unsafe.Pointer)(p), s.t.Elem())
		case kind == reflect.Interface:
			w.boxed(reflect.NewAt(s.t, p).Elem().Elem())
		case kind == reflect.Slice:
			w.slice(reflect.NewAt(s.t, p).Elem())
		default:
			w.table(reflect.NewAt(s.t, p).Elem())
		}
	}
}

// boxed walks a value that has no address.
func (w *Walker) boxed(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer && isWalked(v.Type()):
		w.pointer(v.UnsafePointer(), v.Type().Elem())
	case v.Kind() == reflect.Pointer && v.Type().Elem().PkgPath() != objectType.PkgPath():
		if w.first(v.UnsafePointer()) && w.Foreign(v.Interface()) {
			w.waiting = append(w.waiting, v.Elem())
		}
	case v.Kind() == reflect.Struct && v.Type().PkgPath() == objectType.PkgPath():
		copied := reflect.New(v.Type())
		copied.Elem().Set(v)
		w.scan(copied.UnsafePointer(), v.Type())
	}
}

func (w *Walker) slice(s reflect.Value) {
	w.visit(s)
	element := s.Type().Elem()
	if element == valueType {
		for _, v := range unsafe.Slice((*goja.Value)(s.UnsafePointer()), s.Len()) {
			w.value(v)
		}
	} else if len(w.heap.plan(element)) > 0 {
		for i := range s.Len() {
			w.scan(s.Index(i).Addr().UnsafePointer(), element)
		}
	}
}

func (w *Walker) table(m reflect.Value) {
	element := m.Type().Elem()
	if len(w.heap.plan(element)) == 0 { // a scope's names, which are the program's
		return
	}
	w.visit(m)
	if w.ordered {
		w.inOrder(m)
		return
	}
	if m.Type() == memberType {
		for _, v := range m.Interface().(memberMap) { //dmath:allow a walk has no order
			w.value(v)
		}
		return
	}
	for entries := m.MapRange(); entries.Next(); { //dmath:allow a walk has no order
		w.boxed(entries.Value())
	}
}

// inOrder walks a map by its keys, and visits the values too.
func (w *Walker) inOrder(m reflect.Value) {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		switch a.Kind() {
		case reflect.String:
			return cmp.Compare(a.String(), b.String())
		case reflect.Pointer:
			return cmp.Compare(a.Pointer(), b.Pointer())
		}
		return cmp.Compare(a.Uint(), b.Uint())
	})
	for _, key := range keys {
		held := reflect.New(m.Type().Elem()).Elem()
		held.Set(m.MapIndex(key))
		w.visit(held)
		w.scan(held.Addr().UnsafePointer(), held.Type())
	}
}

// Walk enters every object that some values lead to.
func (w *Walker) Walk(roots []goja.Value) {
	w.counted, w.visit = func(int) {}, func(reflect.Value) {}
	for _, v := range roots {
		w.value(v)
	}
	w.finish()
}

// What [Walker.Count] takes things for. They are about what goja needs on a 64-bit machine.
const (
	bytesPerStruct  = 64
	bytesPerElement = 16
	bytesPerTable   = 256
	bytesPerEntry   = 48
)

// Count returns the bytes that some values and the stacks of a runtime hold, by a count that
// is the same on every platform, but for the spare room in lists.
func (w *Walker) Count(vm *goja.Runtime, roots []goja.Value) (bytes int64) {
	w.counted = func(n int) { bytes += int64(n) }
	w.visit = func(region reflect.Value) {
		switch {
		case region.Kind() == reflect.Map:
			bytes += bytesPerTable + int64(region.Len())*bytesPerEntry
		case region.Kind() != reflect.Slice:
			bytes += bytesPerStruct
		case region.Type().Elem().Size() == 1:
			bytes += int64(region.Len())
		default:
			bytes += int64(max(region.Len(), region.Cap()/2)) * bytesPerElement // goja keeps the room of an array that was cut short
			if names, ok := region.Interface().([]unistring.String); ok {
				for _, name := range names {
					if len(name) >= 64 && w.first(unsafe.Pointer(unsafe.StringData(string(name)))) {
						bytes += int64(len(name))
					}
				}
			}
		}
	}
	for _, v := range roots {
		w.value(v)
	}
	machine := reflect.ValueOf(vm).Elem().FieldByName("vm")
	w.scan(machine.UnsafePointer(), machine.Type().Elem())
	w.finish()
	return bytes
}
