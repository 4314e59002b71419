package gojafields

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

// goja takes an array to have no holes if its count of elements equals its length.

// Recount corrects the count of a dense array, which goja fails to lower when the array
// shrinks. It does nothing to any other value.
func (l *Layout) Recount(v goja.Value) {
	if count := l.countOf(v); count != nil {
		*count = 0
		for _, element := range l.Elements(v.(*goja.Object)) {
			if element != nil {
				*count++
			}
		}
	}
}

// Uncount keeps goja from its shortcuts for an array without holes, until [Layout.Recount].
func (l *Layout) Uncount(v goja.Value) {
	if count := l.countOf(v); count != nil {
		*count = -1
	}
}

// DropLastHoles ends the storage of a dense array at its last element. Its length stays.
func (l *Layout) DropLastHoles(v goja.Value) {
	if l.countOf(v) == nil {
		return
	}
	elements := l.elements.in(implementationOf(v.(*goja.Object)).data)
	for n := len(*elements); n > 0 && (*elements)[n-1] == nil; n-- {
		*elements = (*elements)[:n-1]
	}
}

// IsDenseWithout reports whether v is a dense array of plain values, none of which is unwanted.
func (l *Layout) IsDenseWithout(v goja.Value, unwanted func(goja.Value) bool) bool {
	return l.countOf(v) != nil && !slices.ContainsFunc(l.Elements(v.(*goja.Object)), func(element goja.Value) bool {
		return reflect.TypeOf(element) == l.property || unwanted(element)
	})
}

func (l *Layout) countOf(v goja.Value) *int {
	if o, ok := v.(*goja.Object); ok && implementationOf(o).methods == l.array {
		return l.count.in(implementationOf(o).data)
	}
	return nil
}
