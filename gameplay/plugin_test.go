package gameplay

import (
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestProbeHasItsDigest(t *testing.T) {
	p := Plugin()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Errorf("got %q, %v; want %q", got, err, p.Probe.Digest)
	}
}

func TestSystemOrder(t *testing.T) {
	if got := newGame(t, `{}`).Systems(); !slices.Equal(got, []string{"timers", "tweens", "hierarchy", "lifetime"}) {
		t.Errorf("got %v", got)
	}
}

func TestRollbackRepeatsEveryTick(t *testing.T) {
	g := newGame(t, `{}`)
	must.Do(startProbe(g.World))
	snapshots, hashes := make([]kernel.Snapshot, probeTicks), make([]string, probeTicks)
	for tick := range probeTicks {
		must.Do(g.Snapshot(&snapshots[tick]))
		g.steps(1)
		hashes[tick] = g.Hash()
	}
	g.want("ring", "parent", "undefined") // the arm expired, and took the hand with it
	for _, from := range []int{3, 3, 11, 0, 9} {
		must.Do(g.Restore(&snapshots[from]))
		for tick := from; tick < probeTicks; tick++ {
			if g.steps(1); g.Hash() != hashes[tick] {
				t.Fatalf("after a restore to tick %d, tick %d differs", from, tick)
			}
		}
	}
}

func TestSteadyStepAllocatesNothing(t *testing.T) {
	g := newGame(t, `{
		"a": {"transform": {}, "lifetime": {"ticksLeft": 1e6}, "tween": {"tweens": [
			{"component": "transform", "path": "pos", "to": [1, 2, 3], "ticks": 2, "loop": "pingpong", "emitOnComplete": "flip"},
			{"component": "transform", "path": "rot[1]", "to": 1, "ticks": 1e6}]}},
		"b": {"parent": {"id": "a"},
			"timer": {"timers": [{"id": "t", "ticksLeft": 1, "event": "flip", "repeatEvery": 1, "payload": {}}]},
			"fsm": {"state": "x", "transitions": [{"from": "x", "event": "flip", "to": "y"}, {"from": "y", "event": "flip", "to": "x"}]}},
		"c": {"parent": {"id": "c"}}}`)
	must.Do(g.AddSystem("broadcast", func(*kernel.Tick) error { return g.Emit("flip", value.Value{}) }))
	g.steps(10_000) // Go fills its caches of type assertions at random, and that allocates
	if n := testing.AllocsPerRun(1, func() { g.steps(20) }); n != 0 {
		t.Errorf("20 steps allocate %v times", n)
	}
}

func TestLifetime(t *testing.T) {
	g := loggedGame(t, `{"a": {"lifetime": {"ticksLeft": -1}}, "b": {"lifetime": {"ticksLeft": 1}}, "c": {"lifetime": {"ticksLeft": 1.5}}}`)
	g.when(Expiries.Name(), func() {
		if g.Tick() == 0 {
			must.Do(Lifetimes.Set(g.World, g.ID("b"), Lifetime{9}))
			Lifetimes.Remove(g.World, g.ID("c")) // which the system's write cancels
		}
	})
	g.steps(1)
	g.want("a", "lifetime", "undefined")
	g.want("b", "lifetime", `{"ticksLeft":8}`)
	g.want("c", "lifetime", `{"ticksLeft":0.5}`)
	g.steps(1)
	g.wantLog(`0 lifetime-expired {"entity":"a"}`, `1 lifetime-expired {"entity":"c"}`)
}

func TestTweensAllocateOnceForEachChangedValue(t *testing.T) {
	for _, c := range []struct {
		component, data, path, to string
		want                      float64
	}{
		{"lifetime", `{"ticksLeft": 500}`, "ticksLeft", "900", 0},
		{"glow", `{"level": 0, "hue": 3}`, "level", "1", 1},
		{"glow", `{"halo": {"level": 0}}`, "halo.level", "1", 2}, // halo changes too
		{"glow", `{"rgb": [0, 0, 0]}`, "rgb", "[1, 1, 1]", 2},
	} {
		g := newGame(t, `{"a": {"`+c.component+`": `+c.data+`, "tween": {"tweens": [
			{"component": "`+c.component+`", "path": "`+c.path+`", "to": `+c.to+`, "ticks": 400}]}}}`)
		g.steps(2)
		if n := testing.AllocsPerRun(20, g.step); n > c.want {
			t.Errorf("a tween of %s.%s allocates %v times, want %v", c.component, c.path, n, c.want)
		}
	}
}
