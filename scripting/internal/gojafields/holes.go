package gojafields

import "github.com/dop251/goja"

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
		*count = 0
	}
}

func (l *Layout) countOf(v goja.Value) *int {
	if o, ok := v.(*goja.Object); ok && implementationOf(o).methods == l.array {
		return l.count.in(implementationOf(o).data)
	}
	return nil
}
