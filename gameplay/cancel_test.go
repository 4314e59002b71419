package gameplay

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestCancellingMatchesAScan(t *testing.T) {
	g, r := newGame(t, `{}`), rand.New(rand.NewPCG(1, 1))
	host := g.ID(timerHost)
	var want []string
	bisections := 0
	for turn := range 4000 {
		switch i := r.IntN(max(len(want), 1)); {
		case len(want) < 2*shortTimerList || r.IntN(2) == 0:
			id, err := After(g.World, 1e6, "never", value.Value{})
			must.Do(err)
			want = append(want, id)
		case turn%500 < 2: // a repeated id, which spoils the order
			Timers.Edit(g.World, host).Timers[i].ID, want[i] = want[0], want[0]
			g.steps(turn % 2)
		case turn%500 < 4: // an id that is made twice
			must.Do(TimerSequences.Set(g.World, host, TimerSequence{}))
		case turn%50 == 0:
			g.steps(1)
		default:
			if timerEditorOf(g.World).knowsSorted(host) {
				bisections++
			}
			id := want[i]
			CancelTimer(g.World, id)
			want = slices.DeleteFunc(want, func(other string) bool { return other == id })
		}
		if got := Timers.View(g.World, host).Timers; !slices.EqualFunc(got, want, func(t Timer, id string) bool { return t.ID == id }) {
			t.Fatalf("turn %d: the timers are %v, want %v", turn, got, want)
		}
	}
	if bisections < 100 {
		t.Errorf("only %d cancellations knew the order", bisections)
	}
}

func TestCancellingLeavesSnapshotsAlone(t *testing.T) {
	g := scheduled(t, 50)
	var saved kernel.Snapshot
	must.Do(g.Snapshot(&saved))
	hash := g.Hash()
	for range 2 {
		CancelTimer(g.World, "t3_0")
		CancelTimer(g.World, "t40_0")
		if n := len(Timers.View(g.World, g.ID(timerHost)).Timers); n != 48 || g.Hash() == hash {
			t.Errorf("%d timers are left", n)
		}
		if must.Do(g.Restore(&saved)); g.Hash() != hash {
			t.Error("the snapshot has changed")
		}
	}
}
