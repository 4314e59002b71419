package gameplay

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestTimersFireInListOrder(t *testing.T) {
	g := loggedGame(t, `{}`)
	g.do("every", `2, "beat", null`)
	g.do("after", `1.5, "late", {"n": 1}`)
	g.do("after", `-3, "now"`)
	g.want("$timers", "timer", `{"timers":[{"id":"t0_0","ticksLeft":2,"event":"beat","payload":null,"repeatEvery":2},`+
		`{"id":"t1_0","ticksLeft":1.5,"event":"late","payload":{"n":1}},{"id":"t2_0","ticksLeft":1,"event":"now"}]}`)
	g.steps(4)
	g.wantLog(`0 now {"entity":"$timers","timerId":"t2_0"}`, `1 beat {"entity":"$timers","timerId":"t0_0"}`,
		`1 late {"entity":"$timers","timerId":"t1_0","payload":{"n":1}}`, `3 beat {"entity":"$timers","timerId":"t0_0"}`)
	g.do("cancelTimer", ``)
	g.do("cancelTimer", `"t0_0"`)
	g.want("$timers", "timer", "undefined")
	if id := g.do("after", `1, "x"`).Text(); id != "t3_4" {
		t.Errorf("the next id is %q", id)
	}
}

const twoTimed = `{
	"a": {"timer": {"timers": [{"id": "1", "ticksLeft": 1, "event": "first"}, {"id": "2", "ticksLeft": 1, "event": "second", "repeatEvery": 1}]}},
	"b": {"timer": {"timers": [{"id": "3", "ticksLeft": 5, "event": "third"}]}}}`

func TestListenerCannotStopDueTimer(t *testing.T) {
	g := loggedGame(t, twoTimed)
	g.when("first", func() {
		g.do("cancelTimer", `"2", "a"`)
		Timers.Remove(g.World, g.ID("b")) // which the system's write cancels
	})
	g.steps(2)
	g.wantLog(`0 first {"entity":"a","timerId":"1"}`, `0 second {"entity":"a","timerId":"2"}`)
	g.want("a", "timer", "undefined")
	g.want("b", "timer", `{"timers":[{"id":"3","ticksLeft":3,"event":"third"}]}`)
}

func TestSchedulingKeepsEmptiedList(t *testing.T) {
	g := newGame(t, `{}`)
	g.do("after", `1, "again"`)
	g.do("after", `9, "never"`)
	g.when("again", func() {
		CancelTimer(g.World, "t1_0")
		g.do("after", `1, "again"`)
	})
	g.steps(2)
	g.want("$timers", "timer", `{"timers":[{"id":"t3_1","ticksLeft":1,"event":"again"}]}`)
}

func TestBadTimerIsRefusedAtOnce(t *testing.T) {
	g := newGame(t, `{}`)
	g.do("after", `5, "good"`)
	_, err := After(g.World, 1, "bad", value.Numbers(math.NaN()))
	g.wantError(err, "payload[0]")
	_, err = Every(g.World, math.Inf(1), "bad", value.Value{})
	g.wantError(err, "ticks")
	g.steps(1)
}

func TestSchedulingDoesNotCopyTheList(t *testing.T) {
	g := newGame(t, `{}`)
	g.do("after", `5, "x"`)
	var saved kernel.Snapshot
	must.Do(g.Snapshot(&saved))
	moves := 0
	for range 100_000 {
		before := &Timers.View(g.World, g.ID(timerHost)).Timers[0]
		_, err := After(g.World, 2, "x", value.Value{})
		if must.Do(err); before != &Timers.View(g.World, g.ID(timerHost)).Timers[0] {
			moves++
		}
	}
	fired := 0
	g.when("x", func() { fired++ })
	if g.steps(2); moves > 50 || fired != 100_000 {
		t.Errorf("the list moved %d times, and %d timers fired", moves, fired)
	}
	must.Do(g.Restore(&saved))
	g.want("$timers", "timer", `{"timers":[{"id":"t0_0","ticksLeft":5,"event":"x"}]}`)
}

// A long list is left with gaps, which nothing that reads it may see.
func TestCancellingAtRandomAgreesWithAPlainList(t *testing.T) {
	g, r := newGame(t, `{}`), rand.New(rand.NewPCG(4, 4))
	var saved kernel.Snapshot
	var ids, savedIDs []string
	must.Do(g.Snapshot(&saved))
	for turn := range 20_000 {
		switch kind := r.IntN(100); {
		case kind < 20 || kind < 60 && turn%4000 < 2000:
			ids = append(ids, must.Get(After(g.World, 1e6, "late", value.Value{})))
		case kind < 93 && len(ids) > 0:
			i := r.IntN(len(ids))
			CancelTimer(g.World, ids[i])
			CancelTimer(g.World, ids[i])
			ids = slices.Delete(ids, i, i+1)
		case kind == 93:
			must.Do(g.Snapshot(&saved))
			savedIDs = slices.Clone(ids)
		case kind == 94:
			must.Do(g.Restore(&saved))
			ids = slices.Clone(savedIDs)
		case kind == 95:
			g.steps(1)
		case kind == 96:
			sum := g.Checksum()
			must.Do(g.Load(must.Get(g.Save())))
			if g.Checksum() != sum {
				t.Fatalf("turn %d: the checksum saw a gap", turn)
			}
		case kind == 97:
			hash := g.Hash()
			list, _ := Timers.Get(g.World, g.ID(timerHost))
			if !slices.EqualFunc(list.Timers, ids, func(t Timer, id string) bool { return t.ID == id }) || g.Hash() != hash {
				t.Fatalf("turn %d: the timers are %v, want %v", turn, list.Timers, ids)
			}
		}
	}
}

func TestAViewAcrossACancellationIsTheSameAfterALoad(t *testing.T) {
	for count := 2; count < 2*shortTimerList; count++ {
		straight, loaded := newGame(t, `{}`), newGame(t, `{}`)
		var ids []string
		for range 2 * shortTimerList {
			ids = append(ids, must.Get(After(straight.World, 9, "late", value.Value{})))
		}
		for _, id := range ids[count:] {
			CancelTimer(straight.World, id)
		}
		must.Do(loaded.Load(must.Get(straight.Save())))
		seen := func(w *kernel.World) int {
			list := Timers.View(w, w.ID(timerHost))
			CancelTimer(w, ids[0])
			return len(list.Timers)
		}
		if a, b := seen(straight.World), seen(loaded.World); a != b || count <= shortTimerList && a != count-1 {
			t.Errorf("of %d timers, %d are left, and %d after a load", count, a, b)
		}
	}
}
