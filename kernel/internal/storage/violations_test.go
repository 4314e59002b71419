package storage

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/state/shape"
)

type (
	point struct {
		X float64 `json:"x"`
	}
	label struct {
		Text string `json:"text"`
	}
)

// A sample is a storage with a gap, a free cell, a spare row and every cache filled.
type sample struct {
	*Validator
	flat, other, sparse *Store
	table               *table // of the entities in slots 0, 2 and 3
}

func addSampleStore[T any](st *Storage, name string) *Store {
	s := must.Get(shape.Compile(reflect.TypeFor[T](), shape.Special{IsOpt: func(reflect.Type) bool { return false }}))
	return must.Get(st.AddStore(Define[T](name, s)))
}

func newSample() sample {
	st := &Storage{}
	st.Init()
	s := sample{Validator: &Validator{Storage: st}}
	s.flat, s.other, s.sparse = addSampleStore[point](st, "flat"), addSampleStore[point](st, "other"), addSampleStore[label](st, "sparse")
	for i := range 4 {
		st.Spawn(must.Get(st.Names.Intern(fmt.Sprint("n", i))), []*Store{s.flat, s.sparse})
	}
	st.Destroy(st.IDs[1])
	s.table = st.tables[st.Locations[0].Table]
	s.flat.Digests()
	s.sparse.Digests()
	st.OrderDigest()
	st.SortedSlots()
	return s
}

// spawnPending leaves a pending row in slot 4.
func (s sample) spawnPending() {
	s.Deferring = true
	s.Spawn(Numbered|7, []*Store{s.flat})
}

func TestTheValidatorNoticesEachViolation(t *testing.T) {
	for _, c := range []struct {
		want   string
		damage func(s sample)
	}{
		{"differ in length", func(s sample) { s.firstSparse = s.firstSparse[:3] }},
		{"Taken is 4", func(s sample) { s.Taken++ }},
		{"the index has 4 entries", func(s sample) { s.addToIndex(0) }},
		{"the gap at slot 1", func(s sample) { s.Locations[1] = s.Locations[0] }},
		{"does not lead to slot 0", func(s sample) { s.IDs[0] = s.IDs[2] }},
		{"above the highest", func(s sample) { s.highest-- }},
		{"published and not in use", func(s sample) { s.Published.add(1) }},

		{"flat is listed wrongly", func(s sample) { delete(s.ByName, "flat") }},
		{"present in slot 1", func(s sample) { s.sparse.Present.add(1) }},
		{"its Count is 2", func(s sample) { s.flat.Count-- }},
		{"unshared and absent", func(s sample) { s.sparse.unshared.add(1) }},

		{"more rows than arche", func(s sample) { s.table.peakRows = 2 }},
		{"not the location of its slot", func(s sample) { s.Locations[0].Row++ }},
		{"has a row for slot 0", func(s sample) { s.flat.dropMember(0) }},
		{"about having a column", func(s sample) { s.other.Columns[s.table.index] = s.other.Scratch }},
		{"arche has removed row 3", func(s sample) { s.arche.RemoveEntity(s.table.handles[3]) }},
		{"another archetype", func(s sample) { s.arche.Remove(s.table.handles[3], s.flat.archeID) }},
		{"elsewhere", func(s sample) { s.flat.Columns[s.table.index] = s.flat.Scratch }},
		{"arche has 5 entities", func(s sample) { s.arche.NewEntity() }},
		{"not its own", func(s sample) { s.table.slots = s.table.slots[:2] }},

		{"no value for slot 0", func(s sample) { s.other.addMember(0) }},
		{"neither in a table nor staged", func(s sample) { s.other.put(0); s.staged = nil }},
		{"uses one twice", func(s sample) { s.sparse.pool.free[0] = 0 }},
		{"has handed out 5", func(s sample) { s.sparse.pool.used++ }},
		{"lists page 0 wrongly", func(s sample) { s.sparse.pool.paged = nil }},
		{"wrongly leads to flat", func(s sample) { s.firstSparse[0] = s.flat.Index + 1 }},
		{"wrongly leads to sparse", func(s sample) { s.sparse.pool.next[0] = s.sparse.Index + 1 }},
		{"in 2 sparse lists", func(s sample) { s.firstSparse[0] = 0 }},

		{"3 names are listed", func(s sample) { s.Names.list = s.Names.list[1:] }},
		{"not under its id", func(s sample) { s.Names.text[s.IDs[0]] = "wrong" }},
		{"has no name", func(s sample) { s.Names.list = s.Names.list[1:]; delete(s.Names.text, s.IDs[0]) }},

		{"outside a step", func(s sample) { s.spawnPending(); s.Deferring = false }},
		{"published or queued", func(s sample) { s.Published.drop(0) }},
		{"1 pending rows", func(s sample) { s.spawnPending(); s.tablesWithPendingRows = nil }},
		{"not those of its unpublished", func(s sample) { s.spawnPending(); s.table.pendingRows++ }},
		{"no change says so", func(s sample) { s.flat.removals.add(0) }},
		{"has not ended", func(s sample) { s.flat.inPass = true }},

		{"went back", func(s sample) { s.clock-- }},
		{"of flat are out of order", func(s sample) { s.flat.latest = s.clock + 1 }},
		{"newer than the store", func(s sample) { s.flat.words[0] = s.flat.latest + 1 }},
		{"among the borrowed stores", func(s sample) { s.flat.Borrow(0); s.borrowedStores = nil }},
		{"EndBorrows would miss", func(s sample) { s.flat.borrowed.add(0) }},

		{"digest of the order", func(s sample) { s.digests.order.sum++ }},
		{"members of flat", func(s sample) { s.flat.digest.members.sum++ }},
		{"values of flat", func(s sample) { (*point)(s.flat.At(0)).X++ }},
		{"values of sparse", func(s sample) { (*label)(s.sparse.At(0)).Text = "changed" }},
		{"runs of flat", func(s sample) { s.flat.digest.runs[0].Row++ }},
		{"order of names", func(s sample) { s.nameOrder.sorted[0] = 3 }},
	} {
		s := newSample()
		if err := s.Validate(); err != nil {
			t.Fatalf("before any damage: %v", err)
		}
		c.damage(s)
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}
