package value

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/molen-sim/molen/internal/state/canon"
)

// Digest returns "sha256:" and the hex SHA-256 of the canonical bytes of v.
func Digest(v Value) string {
	sum := sha256.Sum256(v.AppendCanonical(nil))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// AppendCanonical appends the bytes that the state hash digests: members in
// string order, −0 as +0, an unpaired surrogate as U+FFFD. Undefined is null.
func (v Value) AppendCanonical(b []byte) []byte {
	switch v.Kind() {
	case KindBool:
		return canon.AppendBool(b, v.Bool())
	case KindNumber:
		return canon.AppendNumber(b, v.Float())
	case KindString:
		return canon.AppendText(append(b, canon.String), v.Text())
	case KindArray:
		b = canon.AppendCount(b, canon.Array, v.Len())
		for _, element := range v.children() {
			b = element.AppendCanonical(b)
		}
		return b
	case KindObject:
		o := v.object()
		b = canon.AppendCount(b, canon.Object, len(o.keys))
		for _, i := range o.sorted {
			b = o.values[i].AppendCanonical(canon.AppendText(b, o.keys[i]))
		}
		return b
	default:
		return append(b, canon.Null)
	}
}

// AppendExact appends bytes that are equal only for [Identical] values.
func (v Value) AppendExact(b []byte) []byte {
	switch v.Kind() {
	case KindUndefined:
		return append(b, canon.Undefined)
	case KindNumber:
		return binary.LittleEndian.AppendUint64(append(b, canon.Number), v.bits)
	case KindString:
		return canon.AppendRaw(append(b, canon.String), v.Text())
	case KindArray:
		b = canon.AppendCount(b, canon.Array, v.Len())
		for _, element := range v.children() {
			b = element.AppendExact(b)
		}
		return b
	case KindObject:
		o := v.object()
		b = canon.AppendCount(b, canon.Object, len(o.keys))
		for i, key := range o.keys {
			b = o.values[i].AppendExact(canon.AppendRaw(b, key))
		}
		return b
	default:
		return v.AppendCanonical(b)
	}
}
