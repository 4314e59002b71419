package compiled

import (
	"slices"
	"strconv"

	"github.com/molen-sim/molen/dmath"
)

const (
	// farIndex is beyond any length that a built-in takes, and fits a 32-bit int.
	farIndex = 1 << 29
	// maxGap is how many holes one write may add to an array's elements.
	maxGap = 256
)

func (a *array) length() uint32 { return uint32(len(a.elements)) + a.shape.tail }

// usual returns the array that v is, if its holes read as undefined and its length is within the
// limit. It may have a tail. That depends on its history, which a save forgets, so it must
// never decide what an operation is charged.
func (m *machine) usual(v Value) *array {
	if v.is(classArray) && v.object().proto == m.arrayProto && v.array().length() <= uint32(m.Limits.ArrayLength) {
		return v.array()
	}
	return nil
}

func (m *machine) push(a *array, v Value) {
	if a.owner != 0 {
		m.noteGrowth(&a.object, v, 1)
	}
	a.elements = append(a.elements, v)
}

// putElement sets an element, and lengthens the array if need be.
func (m *machine) putElement(a *array, i uint32, v Value) {
	if i >= a.length() {
		m.resize(a, i+1)
	}
	if i < uint32(len(a.elements)) {
		m.barrier(&a.object, v)
		a.elements[i] = v
		return
	}
	m.define(&a.object, strconv.FormatUint(uint64(i), 10), v, 0)
	if n := a.length(); n <= uint32(m.Limits.ArrayLength) && uint32(len(a.values)) > n/16 {
		m.gatherTail(a)
	}
}

// gatherTail moves the indices among an array's members into its elements.
func (m *machine) gatherTail(a *array) {
	s, values, n := a.shape, a.values, a.length()
	a.elements = appendHoles(a.elements, int(n)-len(a.elements))
	a.shape, a.values = m.noKeys, nil
	for k, key := range s.keys {
		if i, ok := arrayIndex(key); ok {
			a.elements[i] = values[k]
		} else if s.attributes[k] != removed {
			m.add(&a.object, key, values[k], s.attributes[k])
		}
	}
}

func appendHoles(elements []Value, n int) []Value {
	elements = slices.Grow(elements, n)
	for range n {
		elements = append(elements, empty)
	}
	return elements
}

// setLength is a.length = v.
func (m *machine) setLength(a *array, v Value) {
	f := m.toNumber(v)
	n := dmath.Uint32(f)
	if !v.isPrimitive() { // the language converts it twice
		f = m.toNumber(v)
	}
	switch {
	case float64(n) != f:
		m.throwError(m.rangeErrorProto, "Invalid array length")
	case a.lock == frozen:
		m.throwTypeError("length is not writable")
	case a.lock == sealed && n < a.length():
		for _, key := range slices.Backward(m.ownKeys(a.value(), 0)) { // only holes can go
			if i, ok := arrayIndex(key); ok && i >= n {
				m.resize(a, i+1)
				m.throwTypeError("Cannot redefine property: length")
			}
		}
	}
	m.resize(a, n)
}

func (m *machine) resize(a *array, n uint32) {
	was, dense := a.length(), uint32(len(a.elements))
	if a.owner != 0 {
		m.noteGrowth(&a.object, undefined, int(m.countedLength(n)-min(m.countedLength(n), m.countedLength(was))))
	}
	if n < was && a.shape.hasIndex {
		for _, key := range a.shape.appendKeys(nil, 0) {
			if i, ok := arrayIndex(key); ok && i >= n {
				a.remove(a.shape.find(key))
			}
		}
	}
	switch {
	case n <= dense:
		clear(a.elements[n:])
		a.elements = a.elements[:n]
		if cap(a.elements) > 4*int(n)+maxGap {
			a.elements = slices.Clone(a.elements)
		}
	case was == dense && n-dense <= maxGap:
		a.elements = appendHoles(a.elements, int(n-dense))
	}
	if tail := n - uint32(len(a.elements)); tail != a.shape.tail {
		a.ownShape().tail = tail
	}
}

// listLength returns the length of anything that a built-in takes as a list, which must be within the limit.
func (m *machine) listLength(list Value) (n int) {
	switch {
	case list.is(classArray):
		n = int(min(list.array().length(), farIndex))
	case list.isArrayView():
		n = dataLength(list.viewed())
	default:
		n = dmath.ClampInt(m.toNumber(m.get(list, "length")), 0, farIndex)
	}
	m.CheckArray(int64(n))
	return n
}

// checkStringAsList holds a string to the limit on arrays, where a built-in would list its characters.
func (m *machine) checkStringAsList(v Value) {
	if v.isString() {
		m.CheckArray(int64(m.length(v)))
	}
}

func isArray(v Value) bool { return v.is(classArray) || v.isArrayView() }
