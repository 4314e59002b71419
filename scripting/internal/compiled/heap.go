package compiled

import (
	"github.com/molen-sim/molen/scripting/internal/engine"
)

// An object is kept once a top-level variable or a handler leads to it, and so may outlive the
// handler that made it. It then has an owner, and stays kept. A kept object holds only kept
// ones, because every write to it passes barrier, which keeps what is written. Objects that
// are not kept, which is most, pay one comparison for all this.
//
// Two things rest on it. What scripts hold can grow only by what is kept, so adding that up
// gives a bound, and they need counting only when the bound passes the limit (memory.go). And
// the first write to an object since the last snapshot notes it, so that the next snapshot
// copies nothing else (snapshot.go).
type heap struct {
	bytes int64     // at least what the kept objects that can be reached count for
	todo  []*object // a buffer for keep

	counting  bool
	unpaid    int64  // see noteUnpaidBytes
	period    uint64 // of the budget, at the last count within a tick
	countedAt int64  // the steps that were left then

	versions
}

type heapState uint8

const (
	builtIn heapState = 1 << iota // it and all that it holds are frozen, and are neither counted nor copied
	watched                       // the next write must be noted
	listed                        // it is in versions.listed
	ofLoad                        // it was there when its script had loaded
	marked                        // only during a walk
)

// newRoot returns a variable that the scope holds for good.
func (s *scope) newRoot(held Value) *cell {
	root := s.m.newCell(held)
	s.m.keep(root.value(), s.owner)
	s.roots = append(s.roots, root)
	return root
}

// barrier comes before every change to an object that is not new. V is what it is about to get.
func (m *machine) barrier(o *object, v Value) {
	if o.owner != 0 {
		m.noteGrowth(o, v, 0)
	}
}

// noteGrowth is barrier for a kept object, which is about to have so many more values.
func (m *machine) noteGrowth(o *object, v Value, more int) {
	if o.state&watched != 0 {
		m.noteChange(o)
	}
	m.heap.bytes += int64(more) * engine.BytesPerValue
	if !v.isNumber() {
		m.keep(v, o.owner)
	}
}

// keep gives an owner to all that v leads to and that has none.
func (m *machine) keep(v Value, owner uint32) {
	h := &m.heap
	visit := func(v Value) {
		if !v.isObject() {
			h.bytes += leafBytes(v)
		} else if o := v.object(); o.owner == 0 && o.state&builtIn == 0 {
			o.owner, h.todo = owner, append(h.todo, o)
		}
	}
	for visit(v); len(h.todo) > 0; {
		o := pop(&h.todo)
		h.bytes += m.ownBytes(o)
		o.eachValue(visit)
	}
}

func pop(list *[]*object) *object {
	last := len(*list) - 1
	o := (*list)[last]
	(*list)[last], *list = nil, (*list)[:last]
	return o
}

// eachValue calls visit with all that o holds, but for numbers.
func (o *object) eachValue(visit func(Value)) {
	all := func(values []Value) {
		for _, v := range values {
			if !v.isNumber() {
				visit(v)
			}
		}
	}
	if o.proto != nil {
		visit(o.proto.value())
	}
	all(o.values)
	switch o.class {
	case classArray:
		all(o.array().elements)
	case classCell:
		visit(o.cell().held)
	case classMap, classSet:
		for _, e := range o.collection().entries {
			visit(e.key)
			visit(e.value)
		}
	case classIterator:
		visit(o.iterator().source)
	case classForeign:
		all(o.foreign().madeFrom)
		for _, v := range o.foreign().members { //dmath:allow no walk depends on the order
			visit(v)
		}
	case classRegExp:
		visit(text(o.regExp().source))
	case classClosure, classConstructor, classBound:
		all(o.function().captured)
	}
}
