package kernel

import (
	"slices"
	"unsafe"

	"github.com/molen-sim/molen/kernel/internal/storage"
)

// A Term is a component as a query uses it, from [ComponentOf.Read] or [ComponentOf.Write].
type Term[T any] struct {
	def      *storage.Definition
	writable bool
}

// Read gives a query pointers that it must not write through.
func (t *ComponentOf[T]) Read() Term[T] { return Term[T]{t.def, false} }

// Write gives a query pointers like those of [ComponentOf.Edit].
func (t *ComponentOf[T]) Write() Term[T] { return Term[T]{t.def, true} }

// A Condition narrows a query by components that it does not fetch.
type Condition func(*filter)

// With requires more components.
func With(components ...Component) Condition {
	return func(f *filter) { f.match.With = f.appendStores(f.match.With, components) }
}

// Without excludes the entities that have any of the components.
func Without(components ...Component) Condition {
	return func(f *filter) { f.match.Without = f.appendStores(f.match.Without, components) }
}

// A filter is the part of a query that knows no Go types.
type filter struct {
	world *World
	match storage.Filter
}

func newFilter(w *World) filter { return filter{w, w.storage.NewFilter()} }

func (f *filter) appendStores(stores []*storage.Store, components []Component) []*storage.Store {
	for _, c := range components {
		stores = append(stores, f.world.storage.StoreOf(c.describe()))
	}
	return stores
}

func (f *filter) narrow(conditions []Condition) {
	for _, condition := range conditions {
		condition(f)
	}
}

// Count returns how many entities match now.
func (f *filter) Count() int { return f.match.Count() }

// AppendIDs appends the entities that match now, in creation order.
func (f *filter) AppendIDs(ids []ID) []ID {
	st, slots := &f.world.storage, f.match.Match()
	ids = slices.Grow(ids, slots.Count())
	for slot := range slots.All() {
		ids = append(ids, ID{st.IDs[slot]})
	}
	st.Recycle(slots)
	return ids
}

// pass runs a column pass, in which the generator refuses to draw.
func (f *filter) pass(v storage.Visitor) {
	w := f.world
	w.storage.MustBeOutsidePass()
	w.rand.inPass = true
	defer func() { w.rand.inPass = false }()
	f.match.Pass(v, w.config.Threads)
}

// nth indexes a slice that is given without its length. A query's loop knows its indexes to be in
// range, and has no registers to spare for lengths.
func nth[T any](first *T, n int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(n)*unsafe.Sizeof(*first)))
}
