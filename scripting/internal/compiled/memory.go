package compiled

import (
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// What scripts hold is counted, not measured, so that they fault at the same place on every
// machine, and after a load or a rollback.

const (
	valuesPerEntry = 4 // of a Map or a Set: with its index, it takes as much memory as so many
	// stepsPerCount is how often, within a tick, what the running functions hold is counted too.
	stepsPerCount = 1 << 18
)

// stringBytes is what a string counts for beyond the value that holds it.
func stringBytes(s string) int64 {
	if len(s) <= shortString {
		return 0
	}
	return int64(len(s))
}

// leafBytes is what a value that is no object counts for beyond its slot.
func leafBytes(v Value) int64 {
	switch {
	case v.isString() && byteLength(v) > shortString:
		return int64(byteLength(v))
	case v.isView():
		root, _ := v.root()
		links := root.linked()
		if links.bytes == 0 {
			links.bytes = dataBytes(fromData(root.data))
		}
		return links.bytes
	}
	return 0
}

func dataBytes(data Value) int64 {
	if !isContainer(data) {
		return leafBytes(data)
	}
	bytes := int64(engine.BytesPerObject + engine.BytesPerValue*dataLength(data))
	for i := range dataLength(data) {
		bytes += dataBytes(dataPart(data, i))
	}
	return bytes
}

// countedLength is how many of an array's places count. One that is too long for any
// built-in has no memory behind its holes.
func (m *machine) countedLength(n uint32) uint32 { return min(n, uint32(m.Limits.ArrayLength)) }

// ownBytes is what an object counts for, without what its values lead to.
func (m *machine) ownBytes(o *object) int64 {
	bytes, values := int64(engine.BytesPerObject), len(o.values)-o.shape.gaps
	for _, key := range o.shape.keys {
		bytes += stringBytes(key)
	}
	switch o.class {
	case classArray:
		values += int(m.countedLength(o.array().length()))
	case classMap, classSet:
		values += valuesPerEntry * o.collection().size
	case classQuery:
		values += o.query().Count()
	case classError:
		values += engine.MaxFrames / 2
	case classClosure, classConstructor, classBound:
		values += len(o.function().captured)
	case classRegExp, classForeign:
		values += engine.BytesPerObject // for goja's object
	}
	return bytes + int64(values)*engine.BytesPerValue
}

// A census is one walk over objects. It counts each once, and so each long string and each read.
type census struct {
	m         *machine
	skipsKept bool
	limit     int64 // it stops once it has counted more

	bytes   int64
	found   []*object // all are marked, until end
	visited int
	leaves  map[Value]bool
	strings map[string]Value
	copies  map[Value]Value // for a string that has memory of its own, the equal one that was counted
}

func (c *census) visit(v Value) {
	if v.isObject() {
		if o := v.object(); o.state&(marked|builtIn) == 0 && (o.owner == 0 || !c.skipsKept) {
			o.state |= marked
			c.found = append(c.found, o)
		}
		return
	}
	bytes := leafBytes(v)
	if v.isView() {
		root, _ := v.root()
		v = root.view()
	}
	if bytes == 0 || c.bytes > c.limit || c.leaves[v] {
		return
	}
	if c.leaves == nil {
		c.leaves, c.strings, c.copies = map[Value]bool{}, map[string]Value{}, map[Value]Value{}
	}
	c.leaves[v] = true
	if v.isString() { // by its text, since a save does not tell which equal strings share memory
		if first, ok := c.strings[v.text()]; ok {
			c.copies[v] = first
			return
		}
		c.strings[v.text()] = v
	}
	c.bytes += bytes
}

// finish follows all that has been found.
func (c *census) finish() {
	for visit := c.visit; c.visited < len(c.found) && c.bytes <= c.limit; c.visited++ {
		o := c.found[c.visited]
		c.bytes += c.m.ownBytes(o)
		o.eachValue(visit)
	}
}

// shareStrings makes the equal strings that were counted once take memory once. No script can tell.
func (c *census) shareStrings() {
	if len(c.copies) == 0 {
		return
	}
	share := func(v *Value) (replaced bool) {
		first, replaced := c.copies[*v]
		if replaced {
			*v = first
		}
		return replaced
	}
	inList := func(values []Value) {
		for i := range values {
			share(&values[i])
		}
	}
	inTable := func(t *table) {
		for i := range t.entries {
			share(&t.entries[i].value)
			replaced := share(&t.entries[i].key)
			if replaced {
				t.index(t.entries[i].key, i)
			}
		}
	}
	for _, o := range c.found {
		inList(o.values)
		switch o.class {
		case classArray:
			inList(o.array().elements)
		case classCell:
			share(&o.cell().held)
		case classMap, classSet:
			inTable(&o.collection().table)
		case classClosure, classConstructor, classBound:
			inList(o.function().captured)
		}
		if saved := o.saved; saved != nil {
			inList(saved.values)
			inList(saved.elements)
			if saved.table != nil {
				inTable(saved.table)
			}
		}
	}
}

func (c *census) end() {
	for _, o := range c.found {
		o.state &^= marked
	}
}

// visitRoots visits the variables and the handlers of the scripts that no reload has replaced.
func (c *census) visitRoots() {
	m, live := c.m, map[engine.Scope]bool{}
	m.EachHolding(func(s engine.Scope, handler any) {
		live[s] = true
		if f, ok := handler.(Value); ok {
			c.visit(f)
		}
	})
	for _, s := range m.scopes {
		if live[s] || s == m.running {
			for _, root := range s.roots {
				c.visit(root.value())
			}
		}
	}
}

func (c *census) visitStack() {
	m := c.m
	for _, slots := range append(m.outgrown[:len(m.outgrown):len(m.outgrown)], m.slots) {
		for _, v := range slots[:min(m.top, len(slots))] {
			c.visit(v)
		}
	}
}

// holdsTooMuch reports whether the scripts, with the functions that are running, hold more than
// the limit. It counts only if the bound on that is over, and then makes the bound exact.
func (m *machine) holdsTooMuch() bool {
	limit, bound := int64(m.Limits.Memory), m.heap.bytes
	if m.top == 0 && bound <= limit {
		return false
	}
	m.heap.counting = true
	defer func() { m.heap.counting, m.heap.unpaid = false, 0 }()
	count := func(c census) int64 {
		if !c.skipsKept {
			c.visitRoots()
		}
		c.visitStack()
		c.finish()
		c.shareStrings()
		c.end()
		return c.bytes
	}
	if bound+count(census{m: m, skipsKept: true, limit: limit}) <= limit {
		return false
	}
	exact := count(census{m: m, limit: limit})
	if exact <= limit && m.top == 0 { // a running function may hold what no count sees, and store it again
		m.heap.bytes = exact
	}
	return exact > limit
}

// checkMemoryOften is called whenever the budget looks for an interrupt.
func (m *machine) checkMemoryOften() error {
	if m.heap.period != m.Meter.Period {
		m.heap.period, m.heap.countedAt = m.Meter.Period, int64(m.Limits.Steps)
	}
	if m.heap.countedAt-m.StepsLeft() < stepsPerCount {
		return nil
	}
	m.heap.countedAt = m.StepsLeft()
	if m.holdsTooMuch() {
		return m.MemoryError()
	}
	return nil
}

// noteUnpaidBytes is for an allocation that goja charges no steps for, and so this engine
// may not either. A loop of those would fill memory before the next count.
func (m *machine) noteUnpaidBytes(bytes int) {
	m.heap.unpaid += int64(bytes)
	if m.heap.unpaid > int64(m.Limits.Memory) && m.running != nil && !m.heap.counting {
		m.Require(func() error {
			if m.holdsTooMuch() {
				return m.MemoryError()
			}
			return m.Interrupted()
		})
	}
}
