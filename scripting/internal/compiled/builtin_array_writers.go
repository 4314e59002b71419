package compiled

import (
	"slices"
	"sort"

	"github.com/molen-sim/molen/internal/text/wtf8"
)

// installArrayWriters adds the methods that change an array. They work on the elements of a
// usual one directly. For any other, goja goes through its members one by one.
func (m *machine) installArrayWriters(methods namespace) {
	endWriter := func(name string, call func(a *array, args arguments) Value) *native {
		return methods.method(name, func(this Value, args arguments) Value {
			a := m.usual(this)
			if a == nil || a.lock != unlocked {
				return empty
			}
			m.barrier(&a.object, undefined)
			return call(a, args)
		})
	}
	// Each of these is charged by the array's length, which pays for gathering a tail.
	writer := func(name string, call func(a *array, args arguments) Value) *native {
		return endWriter(name, func(a *array, args arguments) Value {
			if a.shape.tail != 0 {
				m.gatherTail(a)
			}
			return call(a, args)
		})
	}
	endWriter("push", func(a *array, args arguments) Value {
		m.CheckArray(int64(a.length()) + int64(len(args)))
		for _, v := range args {
			if a.shape.tail == 0 {
				m.push(a, v)
			} else {
				m.putElement(a, a.length(), v)
			}
		}
		return integer(int(a.length()))
	})
	endWriter("pop", func(a *array, _ arguments) Value {
		n := int(a.length())
		if n == 0 {
			return undefined
		}
		last := m.element(a.value(), n-1)
		m.resize(a, uint32(n-1))
		return last.orUndefined()
	})
	writer("shift", func(a *array, _ arguments) (first Value) {
		m.chargeItems(len(a.elements))
		if len(a.elements) > 0 {
			first, a.elements[0], a.elements = a.elements[0], undefined, a.elements[1:]
		}
		return first.orUndefined()
	})
	writer("unshift", func(a *array, args arguments) Value {
		m.CheckArray(int64(len(a.elements) + len(args)))
		m.replaceElements(a, 0, 0, args)
		return integer(len(a.elements))
	})
	writer("splice", func(a *array, args arguments) Value {
		if !args.At(0).isPrimitive() || !args.At(1).isPrimitive() { // converting one could change the array
			return empty
		}
		n := len(a.elements)
		start := within(m.toInteger(args.At(0)), n)
		end := start + min(max(m.toInteger(args.At(1)), 0), n-start)
		if len(args) == 1 {
			end = n
		}
		taken := m.arrayOf(a.elements[start:end]...)
		m.replaceElements(a, start, end, args[min(len(args), 2):])
		return taken
	})
	writer("fill", func(a *array, args arguments) Value {
		if !args.At(1).isPrimitive() || !args.At(2).isPrimitive() {
			return empty
		}
		n := len(a.elements)
		m.chargeItems(n)
		m.barrier(&a.object, args.At(0))
		for i, end := within(m.toInteger(args.At(1)), n), within(m.integerOr(args.At(2), n), n); i < end; i++ {
			a.elements[i] = args.At(0)
		}
		return a.value()
	})
	writer("reverse", func(a *array, _ arguments) Value {
		m.chargeItems(len(a.elements))
		slices.Reverse(a.elements)
		return a.value()
	})
	writer("sort", func(a *array, args arguments) Value {
		if !m.maySortWith(args.At(0)) || slices.Contains(a.elements, empty) {
			return empty
		}
		for i, v := range m.sorted(slices.Clone(a.elements), args.At(0)) {
			m.setComputed(a.value(), integer(i), v) // the comparator may have done anything to the array
		}
		return a.value()
	}).dropsArrow = true
}

// replaceElements puts others in place of the elements [start, end).
func (m *machine) replaceElements(a *array, start, end int, others []Value) {
	m.chargeItems(len(a.elements))
	for _, v := range others {
		if a.owner != 0 {
			m.noteGrowth(&a.object, v, 1)
		}
	}
	a.elements = slices.Replace(a.elements, start, end, others...)
}

func (m *machine) maySortWith(comparator Value) bool {
	return comparator.isUndefined() || comparator.isFunction()
}

// sorted sorts a copy of a list's elements. A comparator can see the order of the comparisons,
// so they are those of sort.Stable, as in goja.
func (m *machine) sorted(elements []Value, comparator Value) []Value {
	m.Require(m.CheckSort)
	m.Charge(int64(len(elements)))
	sort.Stable(&sorting{m, elements, comparator})
	return elements
}

type sorting struct {
	m          *machine
	elements   []Value
	comparator Value
}

func (s *sorting) Len() int      { return len(s.elements) }
func (s *sorting) Swap(i, j int) { s.elements[i], s.elements[j] = s.elements[j], s.elements[i] }

func (s *sorting) Less(i, j int) bool {
	switch m, x, y := s.m, s.elements[i], s.elements[j]; {
	case x.isUndefined() || y.isUndefined():
		return !x.isUndefined()
	case s.comparator.isUndefined():
		return wtf8.Compare(m.toString(x), m.toString(y)) < 0
	default:
		return m.toNumber(m.call(s.comparator, undefined, x, y)) < 0
	}
}
