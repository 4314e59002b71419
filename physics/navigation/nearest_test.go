package navigation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestNearestAndScanAgreeWithSorting(t *testing.T) {
	r, w, teams := rand.New(rand.NewPCG(7, 7)), newWorld(), map[kernel.ID]int{}
	enemies := Filter{Differ: kernel.Some("owner.team"), WhereNot: value.MustParse(`{"owner.team": 0}`)}
	for i := range 90 { // whole coordinates, for many ties
		id := spawn(w, fmt.Sprint("u", i), `{"transform": {"pos": [%d, 0, %d]}, "owner": {"team": %d}}`, r.IntN(14), r.IntN(14), i%4)
		if teams[id] = i % 4; i%7 == 3 {
			w.Destroy(w.ID(fmt.Sprint("u", i-2)))
		}
		must.Do(kernel.Transforms.Patch(w, w.ID("u0"), func(t *kernel.Transform) { t.Pos[0] = float64(i % 14) }))
		var sightings []Sighting
		for seeker := range w.Entities() {
			distance := func(id kernel.ID) float64 { return placeOf(w, id).Sub(placeOf(w, seeker)).Norm() }
			want := slices.DeleteFunc(slices.Collect(w.Entities()), func(id kernel.ID) bool {
				return teams[id] == 0 || teams[id] == teams[seeker] || distance(id) > 3
			})
			slices.SortStableFunc(want, func(a, b kernel.ID) int { return cmp.Compare(distance(a), distance(b)) })
			got := must.Get(Nearest(w, placeOf(w, seeker), seeker, enemies, NearestOptions{kernel.Some(3.0), kernel.Some[int32](4)}))
			if !slices.Equal(got, want[:min(4, len(want))]) {
				t.Fatalf("round %d: the nearest to %s are wrong", i, w.Name(seeker))
			}
			if len(want) > 0 {
				sightings = append(sightings, Sighting{seeker, want[0], distance(want[0])})
			}
		}
		if !slices.Equal(must.Get(Scan(w, Filter{}, enemies, ScanOptions{Range: kernel.Some(3.0)})), sightings) {
			t.Fatalf("round %d: the scan is wrong", i)
		}
	}
	turns := map[kernel.ID]int{}
	for range 5 {
		for _, s := range must.Get(Scan(w, Filter{}, Filter{}, ScanOptions{Every: kernel.Some[int32](5)})) {
			turns[s.Entity]++
		}
		run(w, 1)
	}
	for id := range w.Entities() {
		if turns[id] != 1 {
			t.Errorf("%s took %d turns in 5 ticks; expected 1", w.Name(id), turns[id])
		}
	}
}

func TestNearestSeesASpawnOnceItIsFlushed(t *testing.T) {
	w, counts := newWorld(), []int{}
	look := func(*kernel.Tick) error {
		ids, err := Nearest(w, dmath.Vec2{}, kernel.ID{}, Filter{}, NearestOptions{})
		counts = append(counts, len(ids))
		return err
	}
	must.Do(w.AddSystem("spawn", func(t *kernel.Tick) error {
		if t.Number == 0 {
			spawn(w, "a", `{"transform": {"pos": [1, 0, 0]}}`)
		} else {
			w.Destroy(w.ID("a"))
		}
		return look(t)
	}))
	must.Do(w.AddSystem("look", look))
	if run(w, 2); !slices.Equal(counts, []int{0, 1, 1, 0}) {
		t.Errorf("found %v", counts)
	}
}

func TestSpotsThatFollowChangesAreWalkedInOrder(t *testing.T) {
	r, w := rand.New(rand.NewPCG(3, 3)), newWorld()
	x, _ := kernel.Lookup[*index](w)
	for turn := range 2500 {
		id, to := w.ID(fmt.Sprint("u", r.IntN(600))), kernel.Transform{Pos: dmath.Vec3{float64(r.IntN(40)), 0, float64(turn)}}
		switch kind := r.IntN(10); {
		case !w.Exists(id):
			must.Get(w.SpawnAs(id, kernel.Transforms.With(to)))
		case kind == 0 || turn > 1500 && placeOf(w, id)[0] < 20: // which empties runs
			w.Destroy(id)
		case kind == 1:
			w.Destroy(id)
			must.Get(w.SpawnAs(id, kernel.Transforms.With(to)))
		default:
			must.Do(kernel.Transforms.Set(w, id, to))
		}
		x.refresh()
		if turn%10 != 0 {
			continue
		}
		from := float64(r.IntN(90))/2 - 2
		fresh := newIndex(w)
		fresh.relist()
		got, want, last := x.walkFrom(from), fresh.walkFrom(from), 0.0
		for range kernel.Transforms.Count(w) {
			s := got.next()
			apart := dmath.Abs(s.at[0] - from)
			if *s != *want.next() || apart < last {
				t.Fatalf("turn %d: %v is out of order", turn, s)
			}
			last = apart
		}
		if got.next() != nil || x.count != fresh.count {
			t.Fatalf("turn %d: there are too many spots", turn)
		}
	}
}
