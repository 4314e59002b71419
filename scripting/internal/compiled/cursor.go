package compiled

import (
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// A cursor is a place in something that can be iterated. Scripts here have no symbols, so
// only built-in things can be.
type cursor struct {
	source Value
	over   iterable
	yields yield
	at     int
	serial uint64 // in a table: no entry before this one is left to visit
}

type iterable uint8

const (
	overNothing iterable = iota // it has ended
	overList
	overString
	overTable
	overQuery
	overIterator // one of ours, which has a cursor of its own
	overForeign  // one of goja's
)

// A yield says what a cursor over a list or a table gives.
type yield uint8

const (
	yieldValues yield = iota
	yieldKeys
	yieldEntries
)

// iterate returns a cursor at the start of v, as for-of and spreading do.
func (m *machine) iterate(v Value) cursor {
	c, ok := m.tryToIterate(v)
	if !ok {
		m.requireObjectCoercible(v)
		m.throwTypeError("object is not iterable")
	}
	return c
}

func (m *machine) tryToIterate(v Value) (c cursor, ok bool) {
	c.source = v
	switch {
	case v.isArrayView():
		c.over = overList
	case v.isString():
		c.over = overString
	case !v.isObject():
	case v.object() == m.stringProto:
		c.source, c.over = text(""), overString
	case v.object().inherits(m.arrayProto), v.object() == m.arrayProto:
		c.over = overList
	case v.is(classQuery) && v.object().inherits(m.queryProto):
		c.over = overQuery
	case v.is(classSet) && v.object().inherits(m.setProto):
		c.over = overTable
	case v.is(classMap) && v.object().inherits(m.mapProto):
		c.over, c.yields = overTable, yieldEntries
	case v.is(classIterator) && v.object().inherits(m.iteratorProto):
		c.over = overIterator
	case v.object() == m.setProto, v.object().inherits(m.setProto):
		m.throwTypeError("Object is not a Set")
	case v.object() == m.mapProto, v.object().inherits(m.mapProto):
		m.throwTypeError("Object is not a Map")
	case v.is(classForeign):
		if c.source = m.bridge().iterator(v.object().foreign().twin); !c.source.isUndefined() {
			c.over = overForeign
		}
	}
	if c.over == overList {
		m.listLength(v)
	}
	return c, c.over != overNothing
}

// next returns the next value, or empty at the end.
func (m *machine) next(c *cursor) Value {
	var key, v Value
	switch c.over {
	case overList:
		if c.at >= m.iteratedLength(c.source) {
			return c.end()
		}
		key = integer(c.at)
		if c.yields != yieldKeys {
			v = m.element(c.source, c.at).orUndefined()
		}
		c.at++
	case overTable:
		t := c.source.object().collection()
		i := t.next(c.serial, c.at)
		if i < 0 {
			return c.end()
		}
		key, v = t.entries[i].key, t.entries[i].value
		if t.class == classSet {
			v = key
		}
		c.at, c.serial = i+1, t.entries[i].serial+1
	case overString:
		rest := c.source.text()[c.at:]
		if rest == "" {
			return c.end()
		}
		_, size := wtf8.DecodeRune(rest)
		c.at += size
		return text(rest[:size])
	case overQuery:
		row := m.newArray(0)
		if !m.nextRow(c, row) {
			return c.end()
		}
		return row.value()
	case overIterator:
		m.barrier(c.source.object(), undefined)
		return m.next(&c.source.object().iterator().cursor)
	case overForeign:
		result := m.call(m.get(c.source, "next"), c.source)
		if m.get(result, "done").truthy() {
			return c.end()
		}
		return m.get(result, "value")
	default:
		return empty
	}
	switch c.yields {
	case yieldKeys:
		return key
	case yieldEntries:
		return m.arrayOf(key, v)
	}
	return v
}

// stepsPerItem is what there is to charge for each value. goja charges for those of its own iterators.
func (c *cursor) stepsPerItem() int64 {
	if c.over == overForeign {
		return 0
	}
	return 1
}

// nextAt is next for a loop or a pattern. There goja throws again what a callback of its
// iterator throws, and so loses where anything but an Error came from.
func (m *machine) nextAt(at place, c *cursor) Value {
	m.at = at
	if c.over != overForeign {
		return m.next(c)
	}
	from := *c
	item, _, caught := m.try(func(frame) (Value, flow) { return m.next(&from), flowOn }, frame{})
	*c = from
	if caught != nil {
		m.at = at
		m.throw(caught.value)
	}
	return item
}

// close tells an iterator that has not ended that nothing more is wanted. Only goja's can tell.
func (m *machine) close(c *cursor) {
	if c.over == overForeign {
		if method := m.get(c.source, "return"); method.isFunction() {
			m.call(method, c.source)
		}
	}
}

func (c *cursor) end() Value {
	*c = cursor{}
	return empty
}

// iteratedLength is listLength without its limit, which the steps of the turns make needless.
func (m *machine) iteratedLength(list Value) int {
	if list.is(classArray) {
		return int(min(list.array().length(), farIndex))
	}
	return m.listLength(list)
}

// nextRow makes row the next row of a query, if there is one.
func (m *machine) nextRow(c *cursor, row *array) bool {
	for q := c.source.object().query(); c.at < q.Count(); {
		c.at++
		if elements := q.AppendRow(row.elements[:0], c.at-1); elements != nil {
			row.elements = elements
			return true
		}
	}
	return false
}

// appendRest appends the values that a cursor has left.
func (m *machine) appendRest(list []Value, c *cursor) []Value {
	for n := 1; ; n++ {
		v := m.next(c)
		if v.isEmpty() {
			return list
		}
		if n%engine.ItemsPerStep == 0 {
			m.Charge(engine.ItemsPerStep * c.stepsPerItem())
		}
		list = append(list, v)
	}
}

func (m *machine) newIterator(proto *object, c cursor) Value {
	return (&iterator{m.header(classIterator, proto), c}).value()
}
