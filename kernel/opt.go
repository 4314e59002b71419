package kernel

import "reflect"

// Opt is a field that may be absent. Absent and default hash differently, so
// state has to tell them apart. The zero Opt is absent.
type Opt[T any] struct {
	value   T // zero when absent
	present bool
}

// Some returns v as a present field.
func Some[T any](v T) Opt[T] { return Opt[T]{v, true} }

// Get returns the value, and whether it is present.
func (o Opt[T]) Get() (T, bool) { return o.value, o.present }

// Present reports whether there is a value.
func (o Opt[T]) Present() bool { return o.present }

// Or returns the value if it is present, and otherwise fallback.
func (o Opt[T]) Or(fallback T) T {
	if o.present {
		return o.value
	}
	return fallback
}

func (o Opt[T]) optType() reflect.Type { return reflect.TypeFor[Opt[T]]() }

func isOpt(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	o, ok := reflect.Zero(t).Interface().(interface{ optType() reflect.Type })
	return ok && o.optType() == t // not a struct that embeds one
}
