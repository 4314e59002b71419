package gojafields

import "github.com/dop251/goja"

// IsOrdinary reports whether o has nothing but its members, as a literal or an instance of
// a plain class has. goja's API does not tell these from an iterator or a WeakMap.
func (l *Layout) IsOrdinary(o *goja.Object) bool { return implementationOf(o).methods == l.object }
