package kernel_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

// A copy that looks only where a journal says stays equal to the world, however that is written.
func TestJournalMissesNothing(t *testing.T) {
	type number struct{ N float64 }
	type entry struct {
		n    float64
		rank int32
	}
	numbers := kernel.Define[number]("number")
	w := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "test", Components: []kernel.Component{numbers}}))
	journal, r := w.NewJournal(numbers), rand.New(rand.NewPCG(1, 2))
	placed := kernel.Query1(w, numbers.Write(), kernel.With(kernel.Transforms))
	cache, wholes, reranks := map[kernel.ID]entry{}, 0, 0
	read := func(into map[kernel.ID]entry, id kernel.ID) {
		delete(into, id)
		if v := numbers.View(w, id); v != nil && w.Exists(id) {
			into[id] = entry{v.N, w.Rank(id)}
		}
	}
	check := func() {
		want, changes := map[kernel.ID]entry{}, kernel.Changes{}
		for id := range w.Entities() {
			read(want, id)
		}
		journal.Take(&changes)
		for _, id := range changes.IDs {
			read(cache, id)
		}
		if changes.Lost {
			cache, wholes = want, wholes+1
		} else if changes.Reranked {
			reranks++
			for id, e := range cache {
				cache[id] = entry{e.n, w.Rank(id)}
			}
		}
		if !maps.Equal(cache, want) {
			t.Fatalf("tick %d: the copy is %v, not %v", w.Tick(), cache, want)
		}
	}
	meddle := func(*kernel.Tick) error {
		var held *number
		for range 6 {
			id := w.ID(fmt.Sprint("n", r.IntN(12)))
			switch choice := r.IntN(12); {
			case !w.Taken(id):
				must.Get(w.SpawnAs(id, numbers.With(number{r.Float64()})))
			case choice < 3:
				w.Destroy(id)
			case choice == 3:
				numbers.Remove(w, id)
			case choice == 4:
				must.Do(numbers.Set(w, id, number{r.Float64()}))
			case choice == 5:
				must.Do(kernel.Transforms.Set(w, id, kernel.Transform{}))
			case choice == 6:
				held = numbers.Edit(w, id)
			case choice == 7:
				placed.Columns(func(all []number) { all[0].N++ })
			case choice == 8:
				for row := range placed.All() {
					row.A.N++
				}
			default:
				check()
			}
			if held != nil {
				held.N++
			}
		}
		return nil
	}
	must.Do(w.AddSystem("meddle", meddle))
	var s kernel.Snapshot
	for range 1000 {
		must.Do(w.Step())
	}
	must.Do(w.Snapshot(&s))
	must.Do(w.Step())
	check()
	must.Do(w.Restore(&s))
	check()
	if wholes != 2 || reranks == 0 {
		t.Errorf("the journal was lost %d times, and reranked %d; want 2, and some", wholes, reranks)
	}
}
