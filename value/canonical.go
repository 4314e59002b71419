package value

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/text/wtf8"
)

// Digest returns "sha256:" and the hex SHA-256 of the canonical bytes of v.
func Digest(v Value) string {
	sum := sha256.Sum256(v.AppendCanonical(nil))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// AppendCanonical appends the bytes that the state hash digests: members in
// string order, −0 as +0, an unpaired surrogate as U+FFFD. Undefined is null.
func (v Value) AppendCanonical(b []byte) []byte { return v.streamCanonical(b, nil) }

func (v Value) streamCanonical(b []byte, sink *canon.Sink) []byte {
	switch v.Kind() {
	case KindBool:
		return canon.AppendBool(b, v.Bool())
	case KindNumber:
		return canon.AppendNumber(b, v.Float())
	case KindString:
		return canon.AppendText(append(b, canon.String), v.Text())
	case KindArray:
		b = appendArrayHead(b, v.Len(), sink)
		for _, element := range v.children() {
			if element.isNumber() { // most are, and this saves a call
				b = canon.AppendNumber(b, element.Float())
			} else {
				b = element.streamCanonical(b, sink)
			}
			b = sink.Spill(b)
		}
		return b
	case KindObject:
		o := v.object()
		b = canon.AppendCount(b, canon.Object, len(o.keys))
		for _, i := range o.sorted {
			b = sink.Spill(o.values[i].streamCanonical(canon.AppendText(b, o.keys[i]), sink))
		}
		return b
	default:
		return append(b, canon.Null)
	}
}

// appendArrayHead makes room for a long array of numbers. A buffer that grew would leave five times its size behind.
func appendArrayHead(b []byte, n int, sink *canon.Sink) []byte {
	const numberBytes, slack = 9, 1 << 10
	if n > pageValues && sink == nil && cap(b)-len(b) < numberBytes*n {
		b = slices.Grow(b, numberBytes*n+slack)
	}
	return canon.AppendCount(b, canon.Array, n)
}

// AppendExact appends bytes that are equal only for [Identical] values.
func (v Value) AppendExact(b []byte) []byte { return v.streamExact(b, nil) }

func (v Value) streamExact(b []byte, sink *canon.Sink) []byte {
	switch v.Kind() {
	case KindUndefined:
		return append(b, canon.Undefined)
	case KindNumber:
		return binary.LittleEndian.AppendUint64(append(b, canon.Number), v.bits)
	case KindString:
		return canon.AppendRaw(append(b, canon.String), v.Text())
	case KindArray:
		b = appendArrayHead(b, v.Len(), sink)
		for _, element := range v.children() {
			b = sink.Spill(element.streamExact(b, sink))
		}
		return b
	case KindObject:
		o := v.object()
		b = canon.AppendCount(b, canon.Object, len(o.keys))
		for i, key := range o.keys {
			b = sink.Spill(o.values[i].streamExact(canon.AppendRaw(b, key), sink))
		}
		return b
	default:
		return v.AppendCanonical(b)
	}
}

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
		others, sameKeys := b.children(), a.Kind() == KindArray || a.object().keySet == b.object().keySet
		for i, child := range a.children() {
			other := others[i]
			if !sameKeys && a.Key(i) != b.Key(i) {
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
