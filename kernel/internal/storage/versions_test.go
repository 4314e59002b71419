package storage_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/kernel/internal/storage"
	"github.com/molen-sim/molen/value"
)

// The model's worlds are too small for a snapshot or a digest to pass over anything.
func TestALargeWorldWithFewChangesIsCopiedAndDigestedWhole(t *testing.T) {
	w, r := newWorld(), rand.New(rand.NewPCG(1, 2))
	st := (*storage.Storage)(reflect.ValueOf(w).Elem().FieldByName("storage").Addr().UnsafePointer())
	validator, marked := &storage.Validator{Storage: st}, kernel.Query1(w, bodies.Write(), kernel.With(marks))
	spawn := func() kernel.ID {
		return must.Get(w.Spawn(bodies.With(Body{X: r.Float64()}), bags.With(Bag{Items: []float64{r.Float64()}}), notes.With(value.Object())))
	}
	for range 2500 {
		spawn()
	}
	change := func() {
		id := w.Find(st.Names.Name(st.IDs[len(st.IDs)-1-r.IntN(len(st.IDs)>>r.IntN(6))])) // mostly a late one
		switch choice := r.IntN(40); {
		case !w.Exists(id) || choice < 4:
			spawn()
		case choice < 6:
			must.Get(w.Spawn())
		case choice < 12:
			w.Destroy(id)
		case choice < 20:
			w.Remove(id, []string{"body", "mark", "satchel", "note"}[choice%4])
		case choice < 24:
			must.Do(bodies.Set(w, id, Body{X: r.Float64()}))
		case choice < 28:
			must.Do(marks.Set(w, id, struct{}{}))
		case choice < 32:
			must.Do(bags.Set(w, id, Bag{Items: []float64{r.Float64()}}))
		case choice < 36 && bags.Has(w, id):
			bags.Edit(w, id).Items[0]++
		case choice == 36:
			marked.Columns(func(all []Body) { all[0].X++ })
		default:
			w.Checksum()
		}
	}
	must.Do(w.AddSystem("change", func(*kernel.Tick) error { change(); change(); return nil }))
	var kept [3]struct {
		kernel.Snapshot
		hash     string
		checksum uint64
	}
	for turn := range 500 {
		for turn%200 == 100 && len(st.IDs) < 3*st.Taken { // enough for the gaps to be closed
			w.Destroy(spawn())
		}
		switch k := &kept[r.IntN(len(kept))]; {
		case turn%2 == 0:
			must.Do(w.Step())
			change()
		case k.hash == "" || r.IntN(3) > 0:
			must.Do(w.Snapshot(&k.Snapshot))
			k.hash, k.checksum = w.Hash(), w.Checksum()
		default:
			must.Do(w.Restore(&k.Snapshot))
			same(t, w.Hash(), k.hash)
			same(t, w.Checksum(), k.checksum)
			if err := validator.Validate(); err != nil || t.Failed() {
				t.Fatalf("turn %d: %v", turn, err)
			}
		}
	}
}
