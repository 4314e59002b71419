// Package packed holds a JSON object of very many small members, such as a keyframe's entities,
// in a fraction of the memory of a tree of values, and with little for the collector to follow.
//
// Each member is a run of bytes. Strings, sets of keys and large values stay as they are, in a
// list that the bytes refer to. A member is a [value.Value] only while it is in use, in scratch
// memory that the next one takes over. So the code that parses, writes and decodes trees does
// the same for these, and makes no garbage.
//
//   - packed.go: adding members; reader.go: getting them back
//   - text.go: from and to JSON text
package packed

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/molen-sim/molen/internal/state/valuehook"
	"github.com/molen-sim/molen/value"
)

// values is what package value keeps out of its API.
var values = valuehook.Internals.(interface {
	// Block returns the memory of an array or an object, and Keys an object's keys.
	Block(v value.Value) unsafe.Pointer
	Keys(v value.Value) unsafe.Pointer
	// Array and Object adopt a block. An object's has one spare value before the members.
	Array(block []value.Value) value.Value
	Object(keys unsafe.Pointer, block []value.Value) value.Value
	// ArrayIndex returns the number of a key that an object lists ahead of the others.
	ArrayIndex(key string) (uint64, bool)

	// These write a part of a text, at a level of indent or [Compact].
	AppendJSON(b []byte, v value.Value, level int) []byte
	AppendKey(b []byte, key string, level int) []byte
	AppendLineBreak(b []byte, level int) []byte

	// ParseStreaming is value.ParseDocument, but leaves the object under one top-level key empty.
	// It builds each of its members in memory from block, and hands it to member. Nothing points into text.
	ParseStreaming(text, key string, block func(n int) []value.Value, member func(key string, v value.Value)) (value.Value, []string, error)
})

// The first byte of a packed value, and what follows. Counts and places are varints.
const (
	tagNull   = iota
	tagFalse  //
	tagTrue   //
	tagWhole  // the number, which is not negative
	tagNumber // its 8 bytes
	tagKept   // its place in kept
	tagArray  // the count, and the elements
	tagObject // the count, the place in keySets, and the members
)

const chunkBytes = 1 << 18

// An Object is a list of members, in the order they were added. Once complete it does not change,
// and goroutines may share it. The zero Object is empty.
type Object struct {
	members list[member]
	chunks  [][]byte // a member's bytes are all in one
	kept    list[value.Value]
	keySets list[unsafe.Pointer]

	placeOfKeys map[unsafe.Pointer]int // in keySets
}

type member struct {
	key       string
	chunk, at uint32
}

// Len returns the number of members.
func (o *Object) Len() int { return o.members.len }

// Key returns the key of member i.
func (o *Object) Key(i int) string { return o.members.at(i).key }

// Add begins a member. Its value follows, from Keep, Copy or Open.
func (o *Object) Add(key string) {
	switch n := len(o.chunks); {
	case n == 0:
		o.chunks = append(o.chunks, nil)
	case len(o.chunks[n-1]) >= chunkBytes:
		o.chunks = append(o.chunks, make([]byte, 0, chunkBytes+chunkBytes/32))
	}
	last := len(o.chunks) - 1
	o.members.push(member{key, uint32(last), uint32(len(o.chunks[last]))})
}

func (o *Object) tail() *[]byte { return &o.chunks[len(o.chunks)-1] }

// Keep adds a value as it is.
func (o *Object) Keep(v value.Value) { *o.tail() = o.appendKept(*o.tail(), v) }

// Copy adds a value, and holds on to none of its arrays and objects.
func (o *Object) Copy(v value.Value) { *o.tail() = o.appendValue(*o.tail(), v) }

// Open adds an object with the keys of like. The values of its members follow, in order.
func (o *Object) Open(like value.Value) { *o.tail() = o.appendKeys(*o.tail(), like) }

func appendTagged(b []byte, tag byte, n int) []byte {
	return binary.AppendUvarint(append(b, tag), uint64(n))
}

func (o *Object) appendKept(b []byte, v value.Value) []byte {
	o.kept.push(v)
	return appendTagged(b, tagKept, o.kept.len-1)
}

func (o *Object) appendKeys(b []byte, like value.Value) []byte {
	keys := values.Keys(like)
	place, known := o.placeOfKeys[keys]
	if !known {
		if o.placeOfKeys == nil {
			o.placeOfKeys = map[unsafe.Pointer]int{}
		}
		place, o.placeOfKeys[keys] = o.keySets.len, o.keySets.len
		o.keySets.push(keys)
	}
	return binary.AppendUvarint(appendTagged(b, tagObject, like.Len()), uint64(place))
}

func (o *Object) appendValue(b []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.KindNull:
		return append(b, tagNull)
	case value.KindBool:
		if v.Bool() {
			return append(b, tagTrue)
		}
		return append(b, tagFalse)
	case value.KindNumber:
		if n, whole := v.Int(); whole && !math.Signbit(v.Float()) {
			return binary.AppendUvarint(append(b, tagWhole), uint64(n))
		}
		return binary.LittleEndian.AppendUint64(append(b, tagNumber), math.Float64bits(v.Float()))
	case value.KindArray:
		b = appendTagged(b, tagArray, v.Len())
	case value.KindObject:
		b = o.appendKeys(b, v)
	default:
		return o.appendKept(b, v)
	}
	for i := range v.Len() {
		b = o.appendValue(b, v.At(i))
	}
	return b
}

// A list grows without copying. A slice would leave five times its size behind as garbage.
type list[T any] struct {
	pages [][]T
	len   int
}

const pageItems = 1 << 10

func (l *list[T]) push(item T) {
	if l.len%pageItems == 0 {
		l.pages = append(l.pages, make([]T, 0, min(l.len, pageItems)))
	}
	last := &l.pages[len(l.pages)-1]
	*last = append(*last, item)
	l.len++
}

func (l *list[T]) at(i int) T { return l.pages[uint(i)/pageItems][uint(i)%pageItems] }
