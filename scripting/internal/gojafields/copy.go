package gojafields

import (
	"bytes"
	"maps"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// A Copy is what some of goja's memory held at one time. Restoring it writes each part back
// where it was, so every object keeps its identity, whatever its kind. It never changes.
type Copy struct {
	heap    *Heap
	regions []*region
	size    int64
}

// A region is a struct, a variable, the elements of a slice, or a map. Copies share those
// that are unchanged.
type region struct{ live, saved reflect.Value }

func address(v reflect.Value) unsafe.Pointer {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.UnsafePointer()
	}
	return v.Addr().UnsafePointer()
}

// raw returns the bytes of anything but a map.
func raw(v reflect.Value) []byte {
	if v.Kind() == reflect.Slice {
		return unsafe.Slice((*byte)(v.UnsafePointer()), uintptr(v.Len())*v.Type().Elem().Size())
	}
	return unsafe.Slice((*byte)(address(v)), v.Type().Size())
}

func newRegion(live reflect.Value) *region {
	switch live.Kind() {
	case reflect.Slice:
		saved := reflect.MakeSlice(live.Type(), live.Len(), live.Len())
		reflect.Copy(saved, live)
		return &region{live.Slice(0, live.Len()), saved} // no longer tied to the field that holds it
	case reflect.Map:
		live = reflect.ValueOf(live.Interface()) // likewise
		saved := reflect.MakeMapWithSize(live.Type(), live.Len())
		copyMap(saved, live)
		return &region{live, saved}
	}
	saved := reflect.New(live.Type()).Elem()
	saved.Set(live)
	return &region{live, saved}
}

func copyMap(to, from reflect.Value) {
	if members, ok := from.Interface().(memberMap); ok {
		maps.Copy(to.Interface().(memberMap), members)
		return
	}
	for entries := from.MapRange(); entries.Next(); { //dmath:allow a copy has no order
		to.SetMapIndex(entries.Key(), entries.Value())
	}
}

func (r *region) changed() bool {
	if r.live.Kind() != reflect.Map {
		return !bytes.Equal(raw(r.live), raw(r.saved))
	}
	if members, ok := r.live.Interface().(memberMap); ok {
		return !maps.EqualFunc(members, r.saved.Interface().(memberMap), func(a, b goja.Value) bool { return *words(&a) == *words(&b) })
	}
	if r.live.Len() != r.saved.Len() {
		return true
	}
	for entries := r.saved.MapRange(); entries.Next(); { //dmath:allow a comparison has no order
		if !entries.Value().Equal(r.live.MapIndex(entries.Key())) {
			return true
		}
	}
	return false
}

func (r *region) size() int64 {
	if r.saved.Kind() == reflect.Map {
		return bytesPerTable + int64(r.saved.Len())*bytesPerEntry
	}
	return bytesPerStruct + int64(len(raw(r.saved)))
}

// Copy copies some variables, and all that they and some values reach. It shares what is
// unchanged with an earlier copy, which may be nil.
func (w *Walker) Copy(variables []*goja.Value, values []goja.Value, earlier *Copy) *Copy {
	c, known := &Copy{heap: w.heap}, map[unsafe.Pointer]*region{}
	if earlier != nil {
		known = make(map[unsafe.Pointer]*region, len(earlier.regions))
		for _, r := range earlier.regions {
			known[address(r.live)] = r
		}
	}
	w.visit = func(live reflect.Value) {
		r := known[address(live)]
		if r == nil || r.live.Type() != live.Type() || live.Kind() == reflect.Slice && r.live.Len() != live.Len() || r.changed() {
			r = newRegion(live)
			c.size += r.size()
		}
		c.regions, c.size = append(c.regions, r), c.size+8
	}
	for _, v := range variables {
		w.visit(reflect.ValueOf(v).Elem())
		w.value(*v)
	}
	for _, v := range values {
		w.value(v)
	}
	w.finish()
	return c
}

// Size estimates the bytes that the copy added to the earlier one.
func (c *Copy) Size() int64 { return c.size }

// Changed reports whether any of the memory differs from the copy.
func (c *Copy) Changed() bool {
	for _, r := range c.regions {
		if r.changed() {
			return true
		}
	}
	return false
}

// Restore writes the copy back.
func (c *Copy) Restore() {
	for _, r := range c.regions {
		switch {
		case !r.changed():
		case r.live.Kind() == reflect.Slice:
			reflect.Copy(r.live, r.saved)
		case r.live.Kind() == reflect.Map:
			r.live.Clear()
			copyMap(r.live, r.saved)
		default:
			r.live.Set(r.saved)
		}
		if r.live.Type() == c.heap.arrayType { // goja takes the room beyond the elements for holes
			elements := (*arrayObject)(address(r.live)).values
			clear(elements[len(elements):cap(elements)])
		}
	}
}

// While calls read with the copy restored, and then undoes that.
func (c *Copy) While(read func()) {
	undo := &Copy{heap: c.heap}
	for _, r := range c.regions {
		undo.regions = append(undo.regions, newRegion(r.live))
		if r.live.Type() == c.heap.arrayType {
			was := (*arrayObject)(address(r.saved)).values
			undo.regions = append(undo.regions, newRegion(reflect.ValueOf(was[:cap(was)])))
		}
	}
	defer undo.Restore()
	c.Restore()
	read()
}

// Fingerprint returns the objects that o refers to, and bytes that differ whenever anything
// else in it does. They hold addresses, so they mean nothing to another process. The walker's
// Enter is not used.
func (w *Walker) Fingerprint(o *goja.Object) (objects []*goja.Object, state []byte) {
	w.Enter = func(other *goja.Object) bool {
		if other != o {
			objects = append(objects, other)
		}
		return other == o
	}
	w.visit = func(live reflect.Value) {
		if live.Kind() != reflect.Map {
			state = append(state, raw(live)...)
		}
	}
	w.ordered = true
	w.value(o)
	w.finish()
	return objects, state
}
