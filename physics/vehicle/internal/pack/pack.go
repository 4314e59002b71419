// Package pack writes the value of a flat component as bytes, with every bit of its
// numbers. Each value is a tag; then 8 bytes for a number, or a count and the
// contents for an array or an object.
package pack

import (
	"encoding/binary"
	"math"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

const (
	tagFalse byte = iota
	tagTrue
	tagNumber
	tagArray
	tagObject
)

const maxDepth = 8

// Append packs booleans, numbers, and arrays and objects of them. No count or key
// may be longer than 255.
func Append(b []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.KindNumber:
		return binary.LittleEndian.AppendUint64(append(b, tagNumber), math.Float64bits(v.Float()))
	case value.KindArray:
		b = append(b, tagArray, byte(v.Len()))
		for _, element := range v.Elements() {
			b = Append(b, element)
		}
		return b
	case value.KindObject:
		b = append(b, tagObject, byte(v.Len()))
		for key, member := range v.Members() {
			b = Append(append(append(b, byte(len(key))), key...), member)
		}
		return b
	}
	if v.Bool() {
		return append(b, tagTrue)
	}
	return append(b, tagFalse)
}

// Read is the inverse of Append. It reports false unless the bytes are exactly one finite value.
func Read(b []byte) (value.Value, bool) {
	r := reader{rest: b}
	v := r.value(0)
	return v, !r.bad && len(r.rest) == 0 && v.Finite()
}

type reader struct {
	rest []byte
	bad  bool
}

// take gives zeros past the end.
func (r *reader) take(n int) (b []byte) {
	if r.bad = r.bad || n > len(r.rest); r.bad {
		return make([]byte, n)
	}
	b, r.rest = r.rest[:n], r.rest[n:]
	return b
}

func (r *reader) count() int { return int(r.take(1)[0]) }

func (r *reader) value(depth int) value.Value {
	r.bad = r.bad || depth > maxDepth
	switch tag := r.take(1)[0]; tag {
	case tagFalse, tagTrue:
		return value.Bool(tag == tagTrue)
	case tagNumber:
		return value.Number(math.Float64frombits(binary.LittleEndian.Uint64(r.take(8))))
	case tagArray:
		return value.ArrayOf(r.count(), func(int) value.Value { return r.value(depth + 1) })
	case tagObject:
		members := make([]value.Member, r.count())
		for i := range members {
			key := wtf8.Clean(string(r.take(r.count())))
			members[i] = value.M(key, r.value(depth+1))
		}
		return value.Object(members...)
	}
	r.bad = true
	return value.Null()
}
