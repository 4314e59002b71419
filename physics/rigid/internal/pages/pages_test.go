package pages

import (
	"math/rand/v2"
	"slices"
	"testing"
)

type list struct {
	at     []uint64
	stamps Stamps
}

func (l *list) copyFrom(from *list) { l.at = Copy(l.at, &l.stamps, from.at, &from.stamps) }

func TestCopiesAndSumsFollowTheSlice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var live list
	var copies [3]list
	var plain [3][]uint64
	var sum Sum
	for range 5000 {
		switch k, choice := r.IntN(3), r.IntN(8); {
		case choice < 2 || len(live.at) == 0:
			for range r.IntN(9) {
				live.at = append(live.at, r.Uint64())
				live.stamps.Add(int32(len(live.at) - 1))
			}
		case choice < 4:
			i := r.IntN(len(live.at))
			live.at[i] = r.Uint64()
			live.stamps.Touch(int32(i))
		case choice < 6:
			copies[k].copyFrom(&live)
			plain[k] = slices.Clone(live.at)
		case choice == 6 && plain[k] != nil:
			live.copyFrom(&copies[k])
			if !slices.Equal(live.at, plain[k]) {
				t.Fatal("a copy came back changed")
			}
		default:
			var want uint64
			for _, n := range live.at {
				want += n
			}
			if got := sum.Of(&live.stamps, len(live.at), func(i int) uint64 { return live.at[i] }); got != want {
				t.Fatalf("the sum is %d, not %d", got, want)
			}
		}
	}
	asked := 0
	count := func(int) uint64 { asked++; return 0 }
	sum.Of(&live.stamps, len(live.at), count)
	live.stamps.Touch(0)
	asked = 0
	if sum.Of(&live.stamps, len(live.at), count); asked != size || len(live.at) < 10*size {
		t.Errorf("after one write it asked about %d of %d", asked, len(live.at))
	}
}
