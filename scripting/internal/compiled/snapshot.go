package compiled

import (
	"slices"

	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/variables"
)

// A snapshot lists each object that has changed, or has been kept, since its script loaded,
// with a copy of its contents. An object that has not been written to since the last snapshot
// shares that one's copy. One that is as it was after loading is not listed at all.
type snapshot struct {
	objects []version
	bytes   int64 // the heap's bound
	scopes  int   // that the machine had
}

type version struct {
	of       *object
	contents *contents
}

// versions is what a heap needs for snapshots.
type versions struct {
	listed   []*object             // what the next snapshot lists, beside what changed leads to
	changed  []*object             // since the last snapshot or restore
	original map[*object]*contents // as it was after loading, of each such object that has changed
	latest   *snapshot             // what the heap equals, but for changed

	listedBytes, prunedBytes int64 // of all that has been listed; of what the last pruning left
}

// contents are all that can change in an object. They never change themselves.
type contents struct {
	lock   lock
	shape  *shape
	proto  *object
	values []Value

	elements []Value // of an array; or the value of a cell; or the source and flags of a regular expression
	table    *table
	cursor   *cursor
}

func contentsOf(o *object) *contents {
	c := &contents{lock: o.lock, shape: o.shape.copied(), proto: o.proto, values: slices.Clone(o.values)}
	switch o.class {
	case classArray:
		c.elements = slices.Clone(o.array().elements)
	case classCell:
		c.elements = []Value{o.cell().held}
	case classRegExp:
		c.elements = []Value{text(o.regExp().source), text(o.regExp().flags)}
	case classMap, classSet:
		c.table = new(o.collection().packed())
	case classIterator:
		c.cursor = new(o.iterator().cursor)
	}
	return c
}

func refilled(values, from []Value) []Value {
	clear(values)
	return append(values[:0], from...)
}

// putBack gives an object contents that it has had.
func putBack(o *object, c *contents) {
	if o.saved == c && o.state&watched != 0 {
		return
	}
	o.lock, o.shape, o.proto, o.values = c.lock, c.shape.copied(), c.proto, refilled(o.values, c.values)
	switch o.class {
	case classArray:
		o.array().elements = refilled(o.array().elements, c.elements)
	case classCell:
		o.cell().held = c.elements[0]
	case classRegExp:
		if re := o.regExp(); re.source != c.elements[0].text() || re.flags != c.elements[1].text() {
			re.source, re.flags, re.twin = c.elements[0].text(), c.elements[1].text(), nil
		}
	case classMap, classSet:
		o.collection().table = c.table.packed()
	case classIterator:
		o.iterator().cursor = *c.cursor
	}
	o.saved = c
	o.state |= watched
}

// watch is called when the script has loaded, if its variables are saved.
func (s *scope) watch(handlers []Value) {
	c := census{m: s.m, limit: 1 << 62}
	for _, root := range s.roots {
		c.visit(root.value())
	}
	for _, handler := range handlers {
		c.visit(handler)
	}
	c.finish()
	c.end()
	for _, o := range c.found {
		if o.owner == s.owner {
			o.state |= ofLoad | watched
		}
	}
	s.m.heap.latest = nil
}

// noteChange is called before the first write to an object since the last snapshot.
func (m *machine) noteChange(o *object) {
	h := &m.heap
	o.state &^= watched
	h.changed = append(h.changed, o)
	if o.state&ofLoad != 0 && h.original[o] == nil {
		if h.original == nil {
			h.original = map[*object]*contents{}
		}
		h.original[o], m.scopes[o.owner-1].changed = contentsOf(o), true
	}
}

func (m *machine) Snapshot(_ any, handlers []variables.Node) (any, error) {
	h := &m.heap
	discover := func(v Value) {
		if v.isObject() && v.object().state&(ofLoad|listed|builtIn) == 0 {
			h.list(m, v.object())
			h.changed = append(h.changed, v.object())
		}
	}
	for _, handler := range handlers {
		discover(valueOfNode(handler))
	}
	if len(h.changed) == 0 && h.latest != nil && h.latest.bytes == h.bytes {
		return h.latest, nil
	}
	for len(h.changed) > 0 {
		o := pop(&h.changed)
		if o.class == classForeign {
			h.changed = append(h.changed, o) // so that the next snapshot fails too, unless it has gone
			m.prune()
			if slices.Contains(h.changed, o) {
				return nil, &variables.Unsaveable{Node: o.value(), What: m.describe(o)}
			}
			continue
		}
		h.list(m, o)
		o.saved = contentsOf(o)
		o.state |= watched
		o.eachValue(discover)
	}
	if h.listedBytes > 2*h.prunedBytes+leastPruned {
		m.prune()
	}
	h.latest = &snapshot{objects: make([]version, len(h.listed)), bytes: h.bytes, scopes: len(m.scopes)}
	for i, o := range h.listed {
		h.latest.objects[i] = version{o, o.saved}
	}
	return h.latest, nil
}

// leastPruned is how many bytes of objects are listed before any are looked at again.
const leastPruned = 1 << 16

func (h *heap) list(m *machine, o *object) {
	if o.state&listed == 0 {
		o.state |= listed
		h.listed = append(h.listed, o)
		h.listedBytes += m.ownBytes(o)
	}
}

// prune drops the listed objects that nothing leads to any more. It costs a walk over all
// that scripts hold, and so waits until as much has been listed again.
func (m *machine) prune() {
	h, c := &m.heap, census{m: m, limit: 1 << 62}
	c.visitRoots()
	for _, o := range h.listed {
		if o.state&ofLoad != 0 {
			c.visit(o.value())
		}
	}
	c.finish()
	isGone := func(o *object) bool {
		if o.state&(marked|ofLoad) == 0 {
			o.state &^= listed
		}
		return o.state&(marked|ofLoad) == 0
	}
	h.listed, h.changed = slices.DeleteFunc(h.listed, isGone), slices.DeleteFunc(h.changed, isGone)
	c.end()
	h.listedBytes, h.prunedBytes = c.bytes, c.bytes
}

func (m *machine) Restore(saved any) {
	h, s := &m.heap, saved.(*snapshot)
	if s == h.latest && len(h.changed) == 0 {
		h.bytes = s.bytes
		return
	}
	before := append(h.changed, h.listed...) //nolint:gocritic // both lists are about to be replaced
	for _, o := range h.listed {
		o.state &^= listed
	}
	clear(h.listed)
	h.listed = h.listed[:0]
	for _, v := range s.objects {
		putBack(v.of, v.contents)
		v.of.state |= listed
		h.listed = append(h.listed, v.of)
	}
	h.changed = slices.DeleteFunc(before, func(o *object) bool {
		if o.state&(ofLoad|listed) == ofLoad {
			if o.class == classForeign {
				return false // it cannot be put back, so the next snapshot fails
			}
			putBack(o, h.original[o])
		}
		return true
	})
	h.latest, h.bytes = s, s.bytes
	if s.scopes != len(m.scopes) {
		h.bytes = int64(m.Limits.Memory) + 1 // it lacks a script that was loaded later, so count again
	}
}

func (m *machine) SnapshotSize(saved any) (bytes int64) {
	for _, v := range saved.(*snapshot).objects {
		values := len(v.contents.values) + len(v.contents.elements) + 1
		if v.contents.table != nil {
			values += valuesPerEntry * v.contents.table.size
		}
		bytes += 2*engine.BytesPerObject + int64(values)*engine.BytesPerValue
	}
	return bytes
}
