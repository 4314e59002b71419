package compiled

import (
	"github.com/molen-sim/molen/value"
)

// Most of what a script makes is garbage by the end of the tick, and allocating it would take
// as long as running the script. So the machine uses memory again wherever it knows that nothing
// can hold it any more. None of this can change a result.
//
//   - A literal that is passed straight to a function which cannot keep it is made in a spare
//     object, which is borrowed for the call.
//   - Short arrays come from a pool. The heap tells which objects were kept (heap.go), so once a
//     period of the budget is over, all the others are free.
//   - So is the record of a read that nothing has kept, for the next read of that component.

// loans counts the spare objects that are in use.
type loans struct{ objects, arrays, closures int32 }

type spares struct {
	objects  []*object
	arrays   []*array
	closures []*function
}

// resized returns a slice of n values, in the same memory unless that is too little or far too much.
func resized(values []Value, n int) []Value {
	if n > cap(values) || cap(values) > n+maxGap {
		return make([]Value, n)
	}
	if n > len(shortArray{}.room) {
		clear(values[:n]) // the count of memory may look at a longer one before it is filled
	}
	return values[:n]
}

func (m *machine) borrowObject(s *shape) *object {
	if int(m.lent.objects) == len(m.spares.objects) {
		m.spares.objects = append(m.spares.objects, m.newPlain())
	}
	o := m.spares.objects[m.lent.objects]
	m.lent.objects++
	o.shape, o.values = s, resized(o.values, len(s.keys))
	return o
}

func (m *machine) borrowArray(n int) *array {
	if int(m.lent.arrays) == len(m.spares.arrays) {
		m.spares.arrays = append(m.spares.arrays, &array{object: m.header(classArray, m.arrayProto)})
	}
	a := m.spares.arrays[m.lent.arrays]
	m.lent.arrays++
	a.elements = resized(a.elements, n)
	return a
}

func (m *machine) borrowClosure(c *code) *function {
	if int(m.lent.closures) == len(m.spares.closures) {
		m.spares.closures = append(m.spares.closures, m.newClosure(c))
	}
	fn := m.spares.closures[m.lent.closures]
	m.lent.closures++
	fn.code, fn.captured = c, resized(fn.captured, len(c.captures))
	return fn
}

// A shortArray is an array with room for a vector.
type shortArray struct {
	array
	room [3]Value
}

const maxPooledArrays = 1 << 13

type arrayPool struct {
	arrays []*shortArray
	used   int
	period uint64 // of the budget, in which they were used
}

// pooledArray returns an array of n elements, which the caller must set.
func (m *machine) pooledArray(n int) *array {
	p := &m.pool
	if n > len(shortArray{}.room) || p.used == maxPooledArrays {
		return m.newArray(n)
	}
	if p.used == len(p.arrays) {
		p.arrays = append(p.arrays, m.newShortArray())
	}
	a := p.arrays[p.used]
	p.used++
	a.elements = a.room[:n]
	return &a.array
}

func (m *machine) newShortArray() *shortArray {
	return &shortArray{array: array{object: m.header(classArray, m.arrayProto)}}
}

// freePool is called when no script is running. Objects that are not kept can pass from one
// handler to another in a payload, but not from one period to the next.
func (m *machine) freePool() {
	p := &m.pool
	if p.period == m.Meter.Period {
		return
	}
	for i, a := range p.arrays[:p.used] {
		switch {
		case a.owner != 0 || a.lock != unlocked || a.shape != m.noKeys || a.proto != m.arrayProto:
			p.arrays[i] = m.newShortArray()
		case !a.room[0].isNumber() || !a.room[1].isNumber() || !a.room[2].isNumber() || cap(a.elements) > len(a.room):
			a.room, a.elements = [3]Value{}, nil // so that it keeps nothing alive
		}
	}
	p.used, p.period = 0, m.Meter.Period
}

func (m *machine) IsHeld(view Value) bool { return !view.isView() || (*record)(view.ptr).links != nil }

func (m *machine) Review(view Value, data value.Value) { (*record)(view.ptr).data = data }
