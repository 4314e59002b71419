package value

import "github.com/molen-sim/molen/internal/text/wtf8"

// Equal reports whether a and b hash alike: it ignores member order and the
// sign of zero.
func Equal(a, b Value) bool { return equal(a, b, false) }

// Identical reports whether nothing, not even a script, can tell a from b.
func Identical(a, b Value) bool { return equal(a, b, true) }

// Same reports, in constant time, whether a and b are one and the same value in
// memory. It suits caches: same values are identical, but not the reverse.
func Same(a, b Value) bool { return a.ptr == b.ptr && a.bits == b.bits }

func equal(a, b Value, exact bool) bool {
	if Same(a, b) {
		return true
	}
	if a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}
	switch a.Kind() {
	case KindNumber:
		return !exact && a.Float() == b.Float()
	case KindString:
		return a.Text() == b.Text()
	case KindArray, KindObject:
		for i, child := range a.children() {
			other := b.At(i)
			if a.Key(i) != b.Key(i) {
				if exact {
					return false
				}
				other = b.Get(a.Key(i))
			}
			if !equal(child, other, exact) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

// Compare orders strings by UTF-16 code units, as JavaScript does. Unlike byte
// order, that puts characters above U+FFFF before U+E000.
func Compare(a, b string) int { return wtf8.Compare(a, b) }
