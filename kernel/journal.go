package kernel

import (
	"unsafe"

	"github.com/molen-sim/molen/kernel/internal/storage"
)

// A Journal tells a cache in which entities some components may have changed, come or
// gone, at a cost that follows their number. Unlike a [Watch] it follows any component,
// and adds a little to each write. Like a revision, it must never decide a result.
type Journal struct {
	world   *World
	journal *storage.Journal
}

// Changes is what has been taken from a [Journal].
type Changes struct {
	IDs []ID // in no stated order, and perhaps more than once
	// Lost says that IDs is not all: at first, after a restore or a load, past the
	// journal's limit, or after [Journal.Suspend].
	Lost bool
	// Reranked says that [World.Rank] may have changed for every entity.
	Reranked bool
}

// NewJournal returns a journal of all changes to the components. Make it once, and either
// take from it in every tick or give it a limit.
func (w *World) NewJournal(components ...Component) *Journal {
	w.storage.MustBeOutsidePass()
	j := &Journal{w, w.storage.NewJournal()}
	for _, c := range components {
		j.journal.Follow(w.storage.StoreOf(c.describe()))
	}
	return j
}

// FollowPresence adds a component whose coming and going matters, and whose value does not.
func (j *Journal) FollowPresence(c Component) {
	j.journal.FollowMembers(j.world.storage.StoreOf(c.describe()))
}

// SetLimit gives the most entities that are worth listing between two takes.
func (j *Journal) SetLimit(entities int) { j.journal.Limit = entities }

// Suspend lists nothing until the next take, for a cache that is about to write much itself.
func (j *Journal) Suspend() { j.journal.Lose() }

// Take adds to c what has changed since the last take. An entity that was spawned in a
// step is given again once it exists, and one to which a writable pointer is out is given
// each time. Take panics in a column pass, whose threads must not share a cache.
func (j *Journal) Take(c *Changes) {
	bits := (*[]uint64)(unsafe.Pointer(&c.IDs)) // an ID is laid out as its bits
	var lost, reranked bool
	*bits, lost, reranked = j.journal.Take(*bits)
	c.Lost, c.Reranked = c.Lost || lost, c.Reranked || reranked
}

// Rank returns a number that is greater for each later entity, or -1 for an id that is not
// taken. Only the order of ranks may decide a result. A restore brings back the ranks of its
// snapshot, and a [Journal] tells of any other change.
func (w *World) Rank(id ID) int32 { return w.storage.SlotOf(id.bits) }
