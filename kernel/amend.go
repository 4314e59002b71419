package kernel

import (
	"unsafe"

	"github.com/molen-sim/molen/kernel/internal/storage"
)

// An Amender changes one component in place, for a system that checks what
// it writes itself. Unlike [ComponentOf.Edit] it leaves no pointer out, so revisions stay good
// and a [Watch] can name the entity. Unlike [ComponentOf.Set] it copies nothing.
type Amender[T any] struct {
	store *storage.Store
	next  int32 // the slot after the last one amended
}

// Amender returns an amender. Make it once, in a plugin's Setup.
func (t *ComponentOf[T]) Amender(w *World) *Amender[T] {
	return &Amender[T]{store: w.storage.StoreOf(t.def)}
}

// Amend returns the entity's component, or nil, and cancels a queued removal of
// it. The caller must finish writing before it next calls the world, and must
// leave no NaN or infinity: nothing checks. It is quickest in creation order.
func (a *Amender[T]) Amend(id ID) *T { return (*T)(a.store.Amend(id.bits, &a.next)) }

// AmendLazily is [Amender.Amend] for a run of changes to one large value, which are cheaper
// to finish together. The caller may leave the value unfinished: finish is called before the
// world next reads or writes it, other than through AmendLazily. Finish must change nothing
// else in the world. A pointer that was taken earlier shows the unfinished value. T must not be flat.
func (a *Amender[T]) AmendLazily(id ID, finish func(*T)) *T {
	if a.store.Flat {
		panic("AmendLazily is for a component that is not flat")
	}
	return (*T)(a.store.AmendLazily(id.bits, &a.next, func(p unsafe.Pointer) { finish((*T)(p)) }))
}

// A Watch tells a cache which entities' values of a flat component may have
// changed. Like a revision, it must never decide a result.
type Watch struct{ watch storage.Watch }

// Watch returns a watch that has not looked yet.
func (t *ComponentOf[T]) Watch(w *World) *Watch {
	return &Watch{storage.Watch{Store: w.storage.StoreOf(t.def)}}
}

// Skip passes over all writes so far, for a cache that made them itself.
func (c *Watch) Skip() { c.watch.Skip() }

// AppendChanged appends the entities written to since the last call. It reports
// false if it cannot name them all: at the first call, past the limit, after a
// restore, if the component came or went, or if a writable pointer was out.
// It panics in a column pass, whose threads must not share a cache.
func (c *Watch) AppendChanged(ids []ID, limit int) (_ []ID, complete bool) {
	bits := (*[]uint64)(unsafe.Pointer(&ids)) // an ID is laid out as its bits
	*bits, complete = c.watch.AppendChanged(*bits, limit)
	return ids, complete
}
