package compiled

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

func (m *machine) installArray() {
	construct := func(args arguments, _ *object) Value {
		if len(args) != 1 || !args[0].isNumber() {
			return m.arrayOf(args...)
		}
		n, ok := args[0].index(m.Limits.ArrayLength + 1)
		if !ok {
			return empty
		}
		m.chargeItems(n)
		a := m.newArray(0)
		a.elements = appendHoles(a.elements, n)
		return a.value()
	}
	statics, methods := m.class("Array", m.arrayProto, func(_ Value, args arguments) Value { return construct(args, nil) }, construct)
	statics.method("isArray", func(_ Value, args arguments) Value { return boolean(isArray(args.At(0))) })
	statics.method("of", func(_ Value, args arguments) Value { return m.arrayOf(args...) })
	statics.method("from", m.arrayFrom)
	m.installListReaders(methods)
	m.installListVisitors(methods)
	m.installArrayWriters(methods)
	methods.forward("copyWithin lastIndexOf reduceRight toLocaleString toReversed toSpliced with")
}

func (m *machine) chargeItems(n int) { m.Charge(int64(n / engine.ItemsPerStep)) }

// toInteger converts an argument that is an index or a count.
func (m *machine) toInteger(v Value) int {
	return dmath.ClampInt(dmath.Trunc(orZero(m.toNumber(v))), -farIndex, farIndex)
}

func orZero(f float64) float64 {
	if number(f).truthy() {
		return f
	}
	return 0
}

// integerOr is toInteger, with a default for undefined.
func (m *machine) integerOr(v Value, standard int) int {
	if v.isUndefined() {
		return standard
	}
	return m.toInteger(v)
}

// within returns an index that may count from the end, as one in [0, length].
func within(i, length int) int {
	if i < 0 {
		return max(length+i, 0)
	}
	return min(i, length)
}

// copyOfList returns the elements of a list, with undefined for a hole.
func (m *machine) copyOfList(list Value) []Value {
	elements := make([]Value, m.listLength(list))
	for i := range elements {
		elements[i] = m.element(list, i).orUndefined()
	}
	return elements
}

func (m *machine) arrayFrom(_ Value, args arguments) Value {
	from, convert := args.At(0), args.At(1)
	if from.isNullish() || !convert.isUndefined() && !convert.isFunction() {
		return empty
	}
	m.checkStringAsList(from)
	a := m.hold(m.newArray(0))
	add := func(v Value) {
		if !convert.isUndefined() {
			v = m.call(convert, args.At(2), v, integer(len(a.elements)))
		}
		a.elements = append(a.elements, v)
	}
	if items, ok := m.tryToIterate(from); ok {
		for v := m.next(&items); !v.isEmpty(); v = m.next(&items) {
			if len(a.elements)%engine.ItemsPerStep == engine.ItemsPerStep-1 {
				m.Charge(items.stepsPerItem())
			}
			add(v)
		}
		return a.value()
	}
	n := m.listLength(from)
	m.chargeItems(n)
	a.elements = slices.Grow(a.elements, n)
	for i := range n {
		add(m.element(from, i).orUndefined())
	}
	return a.value()
}

// onList adds a method that works on an array, a view of one, or any object with a length.
func (ns namespace) onList(name string, call func(list Value, args arguments) Value) *native {
	return ns.method(name, func(this Value, args arguments) Value {
		if this.isPrimitive() {
			return empty
		}
		return call(this, args)
	})
}

func (m *machine) installListReaders(methods namespace) {
	for yields, name := range [...]string{yieldValues: "values", yieldKeys: "keys", yieldEntries: "entries"} {
		methods.onList(name, func(list Value, _ arguments) Value {
			m.listLength(list)
			return m.newIterator(m.arrayIteratorProto, cursor{source: list, over: overList, yields: yield(yields)})
		})
	}
	methods.onList("at", func(list Value, args arguments) Value {
		i, n := m.toInteger(args.At(0)), m.listLength(list)
		if i < -n || i >= n {
			return undefined
		}
		return m.element(list, within(i, n)).orUndefined()
	})
	methods.onList("indexOf", func(list Value, args arguments) Value {
		start, n, sought := m.toInteger(args.At(1)), m.listLength(list), args.At(0)
		for i := within(start, n); i < n; i++ {
			if strictEqual(m.element(list, i), sought) {
				m.chargeItems(i)
				return integer(i)
			}
		}
		m.chargeItems(n)
		return integer(-1)
	})
	methods.onList("includes", func(list Value, args arguments) Value {
		start, n, sought := m.toInteger(args.At(1)), m.listLength(list), args.At(0)
		m.chargeItems(n)
		for i := within(start, n); i < n; i++ {
			if sameValueZero(m.element(list, i).orUndefined(), sought) {
				return boolean(true)
			}
		}
		return boolean(false)
	})
	methods.onList("slice", func(list Value, args arguments) Value {
		start, end := m.toInteger(args.At(0)), m.integerOr(args.At(1), farIndex)
		n := m.listLength(list)
		start = within(start, n)
		part := m.newArray(max(within(end, n)-start, 0))
		m.chargeItems(len(part.elements))
		for i := range part.elements {
			part.elements[i] = m.element(list, start+i)
		}
		return part.value()
	})
	methods.onList("concat", func(list Value, args arguments) Value {
		joined := m.flattening()
		joined.add(list, 1, 1)
		for _, v := range args {
			joined.add(v, 1, 1)
		}
		return joined.into.value()
	})
	methods.onList("flat", func(list Value, args arguments) Value {
		flat := m.flattening()
		flat.dropsHoles = true
		flat.addElements(list, max(m.integerOr(args.At(0), 1), 0), 1)
		return flat.into.value()
	})
	methods.onList("toSorted", func(list Value, args arguments) Value {
		if !m.maySortWith(args.At(0)) {
			return empty
		}
		return m.arrayOf(m.sorted(m.copyOfList(list), args.At(0))...)
	})
	methods.onList("join", m.join)
	methods.onList("toString", func(list Value, _ arguments) Value {
		if join := m.get(list, "join"); join.isFunction() {
			return m.call(join, list)
		}
		return text("[object " + m.className(list) + "]")
	})
}

// A flattening gathers the elements of lists in a new array, within the limit.
type flattening struct {
	m          *machine
	into       *array
	seen       int64
	dropsHoles bool
}

func (m *machine) flattening() flattening { return flattening{m: m, into: m.hold(m.newArray(0))} }

// add adds v, or its elements if it is an array and levels is above 0.
func (f *flattening) add(v Value, levels, depth int) {
	if levels > 0 && isArray(v) {
		f.addElements(v, levels-1, depth+1)
	} else if !v.isEmpty() || !f.dropsHoles {
		f.into.elements = append(f.into.elements, v)
	}
}

func (f *flattening) addElements(list Value, levels, depth int) {
	f.m.CheckNesting("arrays", depth)
	n := f.m.listLength(list)
	f.seen += int64(n)
	f.m.CheckArray(f.seen)
	f.m.chargeItems(n)
	for i := range n {
		f.add(f.m.element(list, i), levels, depth)
	}
}

func (m *machine) join(list Value, args arguments) Value {
	if slices.Contains(m.joining, list) {
		return text("")
	}
	m.joining = append(m.joining, list)
	defer func() { m.joining = m.joining[:len(m.joining)-1] }()
	n, separator := m.listLength(list), text(",")
	if !args.At(0).isUndefined() {
		separator = m.toStringValue(args.At(0))
	}
	m.Charge(int64(n))
	var joined strings.Builder
	units := 0
	add := func(s Value) {
		length := m.length(s)
		units += length
		m.CheckString(int64(units))
		m.chargeItems(length)
		joined.WriteString(s.text())
	}
	for i := range n {
		if i > 0 {
			add(separator)
		}
		if element := m.element(list, i).orUndefined(); !element.isNullish() {
			add(m.toStringValue(element))
		}
	}
	return m.madeString(joined.String())
}

// installListVisitors adds the methods that call a function for each element.
func (m *machine) installListVisitors(methods namespace) {
	visitor := func(name string, call func(list Value, n int, f, this Value) Value) {
		methods.onList(name, func(list Value, args arguments) Value {
			if !args.At(0).isFunction() {
				return empty
			}
			n := m.listLength(list)
			m.chargeItems(n)
			return call(list, n, args[0], args.At(1))
		}).dropsArrow = true
	}
	visitor("map", func(list Value, n int, f, this Value) Value { return m.mapInto(m.hold(m.newArray(n)), list, f, this) })
	visitor("filter", func(list Value, n int, f, this Value) Value {
		results := m.newArray(0)
		for i := range n {
			if v := m.element(list, i); !v.isEmpty() && m.visit(f, this, v, i, list).truthy() {
				results.elements = append(results.elements, v)
			}
		}
		return results.value()
	})
	visitor("flatMap", func(list Value, n int, f, this Value) Value {
		flat := m.flattening()
		flat.dropsHoles = true
		for i := range n {
			if v := m.element(list, i); !v.isEmpty() {
				flat.add(m.visit(f, this, v, i, list), 1, 0)
			}
		}
		return flat.into.value()
	})
	visitor("forEach", func(list Value, n int, f, this Value) Value {
		for i := range n {
			if v := m.element(list, i); !v.isEmpty() {
				m.visit(f, this, v, i, list)
			}
		}
		return undefined
	})
	for i, name := range [...]string{"every", "some"} {
		decisive := i == 1
		visitor(name, func(list Value, n int, f, this Value) Value {
			for i := range n {
				if v := m.element(list, i); !v.isEmpty() && m.visit(f, this, v, i, list).truthy() == decisive {
					return boolean(decisive)
				}
			}
			return boolean(!decisive)
		})
	}
	for _, name := range [...]string{"find", "findIndex", "findLast", "findLastIndex"} {
		backward, ofIndex := strings.Contains(name, "Last"), strings.HasSuffix(name, "Index")
		visitor(name, func(list Value, n int, f, this Value) Value {
			for i := range n {
				if backward {
					i = n - 1 - i
				}
				if v := m.element(list, i).orUndefined(); m.visit(f, this, v, i, list).truthy() {
					return either(ofIndex, integer(i), v)
				}
			}
			return either(ofIndex, integer(-1), undefined)
		})
	}
	methods.onList("reduce", m.reduce).dropsArrow = true
}

func (m *machine) mapInto(results *array, list, f, this Value) Value {
	for i := range results.elements {
		v := m.element(list, i)
		if !v.isEmpty() {
			v = m.visit(f, this, v, i, list)
		}
		results.elements[i] = v
	}
	return results.value()
}

func either(first bool, a, b Value) Value {
	if first {
		return a
	}
	return b
}

func (m *machine) reduce(list Value, args arguments) Value {
	if !args.At(0).isFunction() {
		return empty
	}
	n, total := m.listLength(list), either(len(args) > 1, args.At(1), empty)
	m.chargeItems(n)
	for i := range n {
		if v := m.element(list, i); total.isEmpty() {
			total = v
		} else if !v.isEmpty() {
			total = m.call(args[0], undefined, total, v, integer(i), list)
		}
	}
	if total.isEmpty() {
		m.throwTypeError("No initial value")
	}
	return total
}
