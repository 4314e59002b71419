package packed

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A scratch is memory for the arrays and objects of one member at a time.
type scratch struct {
	memory []value.Value
	used   int // may be more than there is
}

// block returns room for n values, from the heap if the scratch is full.
func (s *scratch) block(n int) []value.Value {
	s.used += n
	if s.used > len(s.memory) {
		return make([]value.Value, n)
	}
	return s.memory[s.used-n : s.used : s.used]
}

// A Reader unpacks the members of one object, for one goroutine.
type Reader struct {
	object  *Object
	bytes   []byte // the chunk that is being read
	at      int
	scratch scratch
}

// Reader returns a reader of the members.
func (o *Object) Reader() *Reader { return &Reader{object: o} }

// At returns the value of member i.
func (r *Reader) At(i int) value.Value { return r.Keep(r.Borrow(i)) }

// Borrow returns the value of member i. Its arrays and objects are overwritten by the next call.
func (r *Reader) Borrow(i int) value.Value {
	for m := r.object.members.at(i); ; r.scratch.memory = make([]value.Value, 2*r.scratch.used) {
		r.bytes, r.at, r.scratch.used = r.object.chunks[m.chunk], int(m.at), 0
		if v := r.value(); r.scratch.used <= len(r.scratch.memory) { // Keep needs all of it there
			return v
		}
	}
}

// Keep returns the borrowed value, or a part of it, as one that stays good.
func (r *Reader) Keep(v value.Value) value.Value {
	if v.Kind() < value.KindArray {
		return v
	}
	memory := r.scratch.memory
	offset := uintptr(values.Block(v)) - uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	if offset >= uintptr(len(memory))*unsafe.Sizeof(v) {
		return v
	}
	if v.Kind() == value.KindArray {
		return value.ArrayOf(v.Len(), func(i int) value.Value { return r.Keep(v.At(i)) })
	}
	block := make([]value.Value, 1+v.Len())
	for i := range v.Len() {
		block[1+i] = r.Keep(v.At(i))
	}
	return values.Object(values.Keys(v), block)
}

func (r *Reader) varint() uint64 {
	var n uint64
	for shift := 0; ; shift += 7 {
		c := r.bytes[r.at]
		r.at++
		n |= uint64(c&0x7F) << shift
		if c < 0x80 {
			return n
		}
	}
}

func (r *Reader) value() value.Value {
	tag := r.bytes[r.at]
	r.at++
	switch tag {
	case tagNull:
		return value.Null()
	case tagFalse, tagTrue:
		return value.Bool(tag == tagTrue)
	case tagWhole:
		return value.Int(int64(r.varint()))
	case tagNumber:
		bits := binary.LittleEndian.Uint64(r.bytes[r.at:])
		r.at += 8
		return value.Number(math.Float64frombits(bits))
	case tagKept:
		return r.object.kept.at(int(r.varint()))
	case tagArray:
		block := r.scratch.block(int(r.varint()))
		r.fill(block)
		return values.Array(block)
	default:
		block := r.scratch.block(1 + int(r.varint()))
		keys := r.object.keySets.at(int(r.varint()))
		r.fill(block[1:])
		return values.Object(keys, block)
	}
}

func (r *Reader) fill(block []value.Value) {
	for i := range block {
		block[i] = r.value()
	}
}
