package compiled

import (
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A view shows immutable world data to a script as a deeply frozen array or object.
//
// Two views are the same object to the script if they come from one read, by one path. So a
// view is a pointer to a record, which stands for the read, and an index: 0 for the record's
// data, or 1 + the position of a part of it. Only going deeper than that needs a record for
// the part, which is made once and kept by the outer record.
type record struct {
	data  value.Value
	links *recordLinks // nil unless it may be held beyond a period; see IsHeld
}

type recordLinks struct {
	outer Value // the view that an inner record has the data of; undefined in a root
	inner map[uint32]*record
	bytes int64 // of a root's data, once counted
}

func (r *record) linked() *recordLinks {
	if r.links == nil {
		r.links = &recordLinks{}
	}
	return r.links
}

func (r *record) view() Value { return Value{unsafe.Pointer(r), viewBits} }

// viewOf returns data as a value that is no other view's equal.
func viewOf(data value.Value) Value {
	if isContainer(fromData(data)) {
		return (&record{data: data}).view()
	}
	return fromData(data)
}

// What follows reads package value's layout, which a test compares with its accessors.
// An array points at its elements. An object points at a block: a pointer to its keys, and
// then the members' values.

type dataKeys struct {
	keys   []string
	sorted []int32 // positions in keys, in string order
}

func isContainer(data Value) bool {
	return data.bits>>kindShift >= uint64(value.KindArray) && !data.isNumber()
}

func isDataArray(data Value) bool { return data.bits>>kindShift == uint64(value.KindArray) }
func dataLength(data Value) int   { return int(uint32(data.bits)) }
func keysOf(data Value) *dataKeys { return (*dataKeys)((*Value)(data.ptr).ptr) }
func slot(p unsafe.Pointer, i int) *Value {
	return (*Value)(unsafe.Add(p, uintptr(i)*unsafe.Sizeof(Value{})))
}

// dataPart returns part i of an array or an object, which must have one.
func dataPart(data Value, i int) Value {
	return *slot(data.ptr, i+int(data.bits>>kindShift-uint64(value.KindArray)))
}

// flatArrayBits are those of an array of finite primitives, but for its length.
var flatArrayBits = fromData(value.Array()).bits

// numbersAsData returns elements as an array of data that shares their memory, if there
// are some and all are finite numbers.
func numbersAsData(elements []Value) (Value, bool) {
	for _, v := range elements {
		if !v.isNumber() || !v.asData().Finite() {
			return undefined, false
		}
	}
	return Value{unsafe.Pointer(unsafe.SliceData(elements)), flatArrayBits | uint64(len(elements))}, len(elements) > 0
}

// find returns the position of a key, or -1.
func (k *dataKeys) find(key string) int {
	if len(k.keys) <= linearSearchLimit {
		return slices.Index(k.keys, key)
	}
	at, found := slices.BinarySearchFunc(k.sorted, key, func(i int32, key string) int { return value.Compare(k.keys[i], key) })
	if !found {
		return -1
	}
	return int(k.sorted[at])
}

// viewed returns the array or object that a view shows.
func (v Value) viewed() Value {
	data := fromData((*record)(v.ptr).data)
	if i := uint32(v.bits); i != 0 {
		return dataPart(data, int(i-1))
	}
	return data
}

// part returns part i of a view, given what it shows.
func (v Value) part(data Value, i int) Value {
	if part := dataPart(data, i); !isContainer(part) {
		return part
	}
	return v.innerView(i)
}

func (v Value) innerView(i int) Value {
	r := (*record)(v.ptr)
	if at := uint32(v.bits); at != 0 {
		links := r.linked()
		if r = links.inner[at]; r == nil {
			if links.inner == nil {
				links.inner = map[uint32]*record{}
			}
			r = &record{v.viewed().asData(), &recordLinks{outer: v}}
			links.inner[at] = r
		}
	}
	return Value{unsafe.Pointer(r), viewBits | uint64(i+1)}
}

// root returns the record of the read that a view comes from, and the positions that lead
// from its data to the view's.
func (v Value) root() (root *record, path []int) {
	for {
		root = (*record)(v.ptr)
		if at := uint32(v.bits); at != 0 {
			path = append(path, int(at-1))
		}
		if root.links == nil || root.links.outer.isUndefined() {
			slices.Reverse(path)
			return root, path
		}
		v = root.links.outer
	}
}

func (v Value) isArrayView() bool { return v.isView() && isDataArray(v.viewed()) }
