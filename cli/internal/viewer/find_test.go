package viewer

import (
	"bytes"
	"testing"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

// millionEvents has a collision in each of a million steps, and a goal in the last but one.
func millionEvents() *Viewer {
	const ticks = 1_000_000
	steps, collision := make([]playback.StepSummary, ticks), []playback.EventCount{{Type: "collision", Count: 1}}
	for i := range steps {
		steps[i].ByType = collision
	}
	steps[ticks-2].ByType = append(collision, playback.EventCount{Type: "goal", Count: 2})
	return &Viewer{runs: []*run{{Timeline: &playback.Timeline{End: ticks, Steps: steps}}}}
}

const nextShownEvent = `{"from": 1, "low": 1, "high": 2000000, "hidden": {"collision": true}}`

func TestARareEventIsFoundAmongAMillion(t *testing.T) {
	v := millionEvents()
	lanes, _ := ask(v, "timeline?buckets=4", "")
	expect(t, lanes, map[string]string{"events": "[0,0,0,2]", "types[0].noisy": "true", "types[1].noisy": "false"})
	found, _ := ask(v, "find", nextShownEvent)
	expect(t, found, map[string]string{"tick": "999999", "lines": `["goal × 2"]`})
}

func BenchmarkFindingAmongAMillionEvents(b *testing.B) {
	v := millionEvents()
	for _, request := range [][2]string{{"timeline", ""}, {"find", nextShownEvent}} {
		b.Run(request[0], func(b *testing.B) {
			for b.Loop() {
				ask(v, request[0], request[1])
			}
		})
	}
}

func TestADisputedMatchOpensAtItsDispute(t *testing.T) {
	g := &raft{}
	w := must.Get(g.build(kernel.Match{Seats: []string{"p1", "p2"}}))
	var file bytes.Buffer
	log := must.Get(matchfile.NewLog(&file, matchfile.HeaderOf(w)))
	for tick := range int64(50) {
		must.Do(w.Step())
		must.Do(log.Tick(tick, nil, map[int64]kernel.Opt[uint64]{9: kernel.Some(w.Checksum())}[tick]))
	}
	must.Do(log.Close(true))
	v := g.open(t, Source{Recording: must.Get(replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len())))})
	info, _ := ask(v, "info", "")
	expect(t, info, map[string]string{"difference.kind": "Disputed", "difference.headline": "tick 10", "difference.tick": "11"})
}

func TestNonDeterminismIsNamedAsTheCause(t *testing.T) {
	var shared float64
	build := func(match kernel.Match) (*kernel.World, error) {
		w := must.Get((&raft{}).build(match))
		return w, w.AddSystem("leak", func(*kernel.Tick) error {
			shared++
			kernel.Transforms.Edit(w, w.Find("raft")).Pos[1] = shared
			return nil
		})
	}
	fixture := &replay.Fixture{Ticks: 5, Expected: &replay.Expected{StateHash: "of another run"}}
	v := must.Get(Open(t.Context(), Options{}, Source{Game: Game{Build: build}, Fixture: fixture}))
	info, _ := ask(v, "info", "")
	expect(t, info, map[string]string{"difference.kind": "Non-deterministic", "difference.headline": "leak", "difference.entity": "raft"})
}
