package navigation_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/value"
)

func TestScanMatchesBruteForce(t *testing.T) {
	a, r := newArea("."), rand.New(rand.NewPCG(3, 15))
	var ids []kernel.ID
	for i := range 120 { // on a lattice, for ties
		ids = append(ids, a.put(middle(r.IntN(400), 20), `"side": {"team": %d}`, i%4))
	}
	var want []navigation.Sighting
	for i, seeker := range ids {
		best := navigation.Sighting{Distance: 3}
		for j, target := range ids {
			apart := a.at(target).Sub(a.at(seeker))
			if d := dmath.Sqrt(apart.Dot(apart)); i%4 != 0 && j%4 != i%4 && j%4 != 3 && d <= 2 && d < best.Distance {
				best = navigation.Sighting{Entity: seeker, Target: target, Distance: d}
			}
		}
		if !best.Target.IsZero() {
			want = append(want, best)
		}
	}
	got := must.Get(navigation.Scan(a.World,
		navigation.Filter{WhereNot: value.MustParse(`{"side.team": 0}`)},
		navigation.Filter{WhereNot: value.MustParse(`{"side.team": 3}`), Differ: kernel.Some("side.team")},
		navigation.ScanOptions{Range: kernel.Some(2.0)}))
	if len(want) < 20 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryGivesEachSeekerOneTurnAndSpreadsThem(t *testing.T) {
	const seekers, every = 240, 8
	a, turns := newArea("."), map[kernel.ID]int{}
	for i := range seekers {
		a.put(middle(i, 20), `"side": {"team": 1}`)
	}
	for range every {
		seen := must.Get(navigation.Scan(a.World, navigation.Filter{}, navigation.Filter{}, navigation.ScanOptions{Every: kernel.Some[int32](every)}))
		if len(seen) > 2*seekers/every {
			t.Errorf("tick %d has %d of the seekers", a.Tick(), len(seen))
		}
		for _, s := range seen {
			turns[s.Entity]++
		}
		a.run(t, 1)
	}
	for _, id := range a.Select([]string{"side"}, nil) {
		if turns[id] != 1 {
			t.Fatalf("%s had %d turns", a.Name(id), turns[id])
		}
	}
}
