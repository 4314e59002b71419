package replay_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// summed records a fixture, and reads it and its checksums back from their files.
func summed(t *testing.T, f *replay.Fixture, build replay.Build) *replay.Fixture {
	t.Helper()
	must.Do(f.Record(t.Context(), build, nil, replay.Options{}))
	read := must.Get(replay.FixtureFromJSON(value.MustParse(f.JSON().String())))
	read.Expected.Checksums = must.Get(replay.ParseChecksums(f.Expected.Checksums.Bytes()))
	return read
}

// announcing emits events, given as JSON of [tick, type, payload], and changes no state.
func announcing(events string) replay.Build {
	return func(match kernel.Match) (*kernel.World, error) {
		w := must.Get(kernel.New(kernel.Config{Match: match}))
		return w, w.AddSystem("judge", func(t *kernel.Tick) error {
			for _, e := range value.MustParse(events).Elements() {
				if tick, _ := e.At(0).Int(); tick == t.Number {
					must.Do(w.Emit(e.At(1).Text(), e.At(2)))
				}
			}
			return nil
		})
	}
}

func TestChecksumsSeeEvents(t *testing.T) {
	const hits = `[2, "hit", 1], [2, "hit", 2], [2, "miss", null], `
	const played = `[` + hits + `[5, "won", {"by": "p1", "at": 5}]]`
	f := summed(t, &replay.Fixture{Ticks: 8}, announcing(played))
	verify(t, f, announcing(played), replay.Matched)
	verify(t, f, announcing(`[`+hits+`[5, "won", {"at": 5, "by": "p1"}]]`), replay.Matched)
	for name, c := range map[string]struct {
		events  string
		tick    int64
		phrases []string
	}{
		"type":    {`[` + hits + `[5, "lost", {"by": "p2"}]]`, 5, []string{`tick 5, from system "judge"`, "recorded: won\n", `now:      lost {"by":"p2"}`}},
		"payload": {`[` + hits + `[5, "won", {"by": "p2", "at": 5}]]`, 5, []string{"won, with another payload", `won {"by":"p2","at":5}`}},
		"later":   {`[` + hits + `[6, "won", {"by": "p1", "at": 5}]]`, 5, []string{"recorded: won\n", "(no such event)"}},
		"fewer":   {`[[2, "hit", 1], [2, "miss", null], [5, "won", {"by": "p1", "at": 5}]]`, 2, []string{"hit, 2 times", "now:      hit 1"}},
		"order":   {`[[2, "miss", null], [2, "hit", 1], [2, "hit", 2], [5, "won", {"by": "p1", "at": 5}]]`, 2, []string{"in another order"}},
	} {
		report := must.Get(f.Verify(t.Context(), announcing(c.events), replay.Options{}))
		if report.Verdict != replay.BehaviorDrift || report.Tick.Or(-1) != c.tick || report.Event == nil || report.Event.Tick != c.tick {
			t.Errorf("%s: want drift at tick %d, got %v", name, c.tick, report.JSON())
		}
		wantPhrases(t, report.String(), c.phrases...)
	}
}

func TestChecksumsNameTheComponent(t *testing.T) {
	f := summed(t, &replay.Fixture{Ticks: 20}, bouncing(3))
	verify(t, f, bouncing(4), replay.BehaviorDrift, "first differing state: tick 7", `transform, written by system "move"`, "every event is the same")
	f.Expected.TickHashes = nil
	verify(t, f, bouncing(4), replay.BehaviorDrift, "first differs at tick 7", "the difference dies out")
	verify(t, f, bouncing(3), replay.Matched)
}

func TestTheSignOfZeroDoesNotFailAFixtureWhoseHashesMatch(t *testing.T) {
	verify(t, summed(t, &replay.Fixture{Ticks: 20}, bouncing(0)), bouncing(math.Copysign(0, -1)), replay.Matched)
}

func TestACompanionOfAnotherRecordingIsAFailure(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, now replay.Build
		ticks        int64
		inChecksums  bool // the fixture tells that they are stale, and not that the run has drifted
	}{
		"another end":           {bouncing(3), bouncing(4), 10, true},
		"only the middle other": {bouncing(3), bouncing(4), 20, true},
		"only an event other":   {announcing(`[[5, "won", 1]]`), announcing(`[[5, "won", 2]]`), 8, false},
	} {
		var trace bytes.Buffer
		earlier := &replay.Fixture{Ticks: c.ticks}
		must.Do(earlier.Record(t.Context(), c.earlier, &trace, replay.Options{}))
		f := summed(t, &replay.Fixture{Ticks: c.ticks}, c.now)
		stale := func(what string, opts replay.Options) {
			report := must.Get(f.Verify(t.Context(), c.now, opts))
			if report.Verdict != replay.Stale || report.Passed() {
				t.Errorf("%s, stale %s: got %v", name, what, report)
			}
			wantPhrases(t, report.String(), "the fixture and its "+what, "--record")
		}
		stale("trace", replay.Options{Trace: opened(trace.Bytes())})
		if !c.inChecksums {
			continue
		}
		f.Expected.Checksums = nil
		stale("trace", replay.Options{Trace: opened(trace.Bytes())})
		f.Expected.Checksums = earlier.Expected.Checksums
		stale("checksums", replay.Options{})
	}
}

// Release 0.1.0 records a fixture and its trace again, and leaves the checksums.
func TestChecksumsAreStaleIfTheTraceHasTheRunsEvents(t *testing.T) {
	earlier, now := announcing(`[[5, "won", 1]]`), announcing(`[[5, "won", 2]]`)
	var trace bytes.Buffer
	f := &replay.Fixture{Ticks: 8}
	must.Do(f.Record(t.Context(), now, &trace, replay.Options{}))
	f.Expected.Checksums = summed(t, &replay.Fixture{Ticks: 8}, earlier).Expected.Checksums
	report := must.Get(f.Verify(t.Context(), now, replay.Options{Trace: opened(trace.Bytes())}))
	if report.Verdict != replay.Stale || report.Passed() {
		t.Errorf("got %v", report)
	}
	wantPhrases(t, report.String(), "the fixture and its checksums", "--record")
}

func TestALongLogLeavesEachTickToTheChecksums(t *testing.T) {
	withCommands := func(ticks int64) *replay.Fixture {
		f := &replay.Fixture{Ticks: ticks}
		for tick := range ticks {
			f.Commands = append(f.Commands, kernel.Command{Source: "ann", Seq: tick, Tick: tick, Type: "nudge", Payload: value.Null()})
		}
		return summed(t, f, bouncing(3))
	}
	if hashes := len(withCommands(1000).Expected.TickHashes); hashes != 1000 {
		t.Errorf("a short log has %d per-tick hashes", hashes)
	}
	long := withCommands(4000)
	if hashes := len(long.Expected.TickHashes); hashes != 0 {
		t.Errorf("a long log has %d per-tick hashes, which take quadratic time", hashes)
	}
	verify(t, long, bouncing(3), replay.Matched)
	verify(t, long, bouncing(4), replay.BehaviorDrift, "first differs at tick 7", "transform")
}

func TestChecksumsAreSmallEnoughToCommit(t *testing.T) {
	build := func(match kernel.Match) (*kernel.World, error) {
		w := must.Get(kernel.New(kernel.Config{Match: match, TickRate: 60}))
		for range 400 {
			must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{})))
		}
		all := kernel.Query1(w, kernel.Transforms.Write())
		return w, w.AddSystem("move", func(t *kernel.Tick) error {
			for row := range all.All() {
				row.A.Pos[0] += t.Rand.Next()
			}
			return w.Emit("moved", value.Int(t.Number))
		})
	}
	f := &replay.Fixture{Ticks: 100 * 60}
	must.Do(f.Record(t.Context(), build, nil, replay.Options{}))
	if size := len(f.Expected.Checksums.Bytes()); size > 200_000 {
		t.Errorf("100 s of 400 moving entities take %d bytes", size)
	}
}
