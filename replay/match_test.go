package replay_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func opened(file []byte) *replay.Recording {
	return must.Get(replay.Open(bytes.NewReader(file), int64(len(file))))
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

// relayed plays 300 ticks, with an invalid command, one whose handler fails and
// one that the world queued itself, and logs what agreed makes of each checksum.
func relayed(disputed bool, agreed func(tick int64, sum uint64) kernel.Opt[uint64]) (replay.Build, *kernel.World, []byte) {
	build := func(m kernel.Match) (*kernel.World, error) {
		w := must.Get(till()(m))
		return w, w.SubmitLog([]kernel.Command{{Source: "scene", Tick: 9, Type: "pay", Payload: value.Int(50)}})
	}
	w := must.Get(build(kernel.Match{Seed: value.Int(7), Seats: []string{"ann", "bob"}, RejectFaults: true}))
	var file bytes.Buffer
	log := must.Get(matchfile.NewLog(&file, matchfile.HeaderOf(w)))
	handed := map[int64][]kernel.Command{
		2: {payment(1, 2, 5), {Source: "bob", Seq: 1, Tick: 2, Type: "steal", Payload: value.Null()}},
		4: {payment(2, 4, 13), payment(3, 4, 1)},
	}
	for tick := range int64(300) {
		must.Do(w.Step(handed[tick]...))
		must.Do(log.Tick(tick, handed[tick], agreed(tick, w.Checksum())))
	}
	must.Do(log.Close(disputed))
	return build, w, file.Bytes()
}

func everyTick(_ int64, sum uint64) kernel.Opt[uint64] { return kernel.Some(sum) }

func TestRelayRecordingVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		checked, wrong int64 // the ticks with a checksum, and the first with a bad one
		disputed       bool
		verdict        replay.Verdict
		phrases        []string
	}{
		"whole":                    {300, 300, false, replay.Matched, []string{"300 ticks"}},
		"disputed":                 {20, 300, true, replay.Disputed, []string{"from tick 20 on", "was disputed", "280 of the 300 ticks", "is tick 19"}},
		"killed after a dispute":   {20, 300, false, replay.Unverified, []string{"from tick 20 on, no tick carries"}},
		"last checksums in flight": {290, 300, false, replay.Matched, []string{"10 of the 300 ticks"}},
		"bare":                     {0, 300, false, replay.Unverified, []string{"no tick carries a checksum"}},
		"wrong":                    {300, 41, false, replay.BehaviorDrift, []string{"first differs at tick 41"}},
	} {
		build, w, file := relayed(c.disputed, func(tick int64, sum uint64) (none kernel.Opt[uint64]) {
			if tick >= c.wrong {
				sum++
			}
			if tick >= c.checked {
				return none
			}
			return kernel.Some(sum)
		})
		report := must.Get(opened(file).Verify(t.Context(), build, replay.Options{}))
		if report.Verdict != c.verdict || report.Passed() != (c.verdict == replay.Matched) || c.wrong == 300 && report.Hash != w.Hash() {
			t.Errorf("%s: want %s and hash %s, got:\n%v", name, c.verdict, w.Hash(), report)
		}
		wantPhrases(t, report.String(), c.phrases...)
	}
}

func TestRelayRecordingIsCutSoughtAndRetraced(t *testing.T) {
	build, w, file := relayed(false, everyTick)
	cut := must.Get(opened(file[:len(file)-100]).Verify(t.Context(), build, replay.Options{}))
	if !cut.Passed() || cut.Ticks != 256 {
		t.Errorf("cut short: %v", cut)
	}
	if p := must.Get(opened(file).Seek(t.Context(), build, 300)); p.World.Hash() != w.Hash() {
		t.Error("a seek to the end gives another state")
	}
	var trace bytes.Buffer
	must.Do(opened(file).Retrace(t.Context(), build, &trace))
	if report := must.Get(opened(trace.Bytes()).Verify(t.Context(), build, replay.Options{})); !report.Passed() || report.Hash != w.Hash() {
		t.Errorf("its trace: %v", report)
	}
	if report := must.Get(replay.Compare(t.Context(), opened(file), opened(trace.Bytes()), replay.Options{})); !report.Passed() || len(report.Notes) > 0 {
		t.Errorf("compared with its trace: %v", report)
	}
	_, _, bare := relayed(false, func(int64, uint64) (none kernel.Opt[uint64]) { return none })
	if report, err := replay.Compare(t.Context(), opened(bare), opened(trace.Bytes()), replay.Options{}); err == nil {
		t.Errorf("nothing could be compared, and yet: %v", report)
	}
}

func TestFaultFileFaultsAgain(t *testing.T) {
	w := must.Get(till()(kernel.Match{}))
	must.Do(w.Step(payment(1, 0, 2)))
	run := matchfile.Run{Header: matchfile.HeaderOf(w), Start: taken(w), Ticks: [][]kernel.Command{nil, {payment(2, 2, 13)}}}
	must.Do(w.Step())
	fault := w.Step(run.Ticks[1]...)
	for _, recorded := range []error{fault, errors.New("in other words")} {
		_, err := opened(must.Get(matchfile.Fault(run, recorded))).Verify(t.Context(), till(), replay.Options{})
		if again, ok := errors.AsType[*kernel.Fault](err); !ok || again.Tick != 2 {
			t.Fatalf("got %v, want %v", err, fault)
		}
		wantPhrases(t, err.Error(), "unlucky", recorded.Error())
	}
	run.Ticks[1] = nil
	if report := must.Get(opened(must.Get(matchfile.Fault(run, fault))).Verify(t.Context(), till(), replay.Options{})); report.Passed() {
		t.Errorf("a fault that did not happen again passed: %v", report)
	}
}

func TestARecordingThatWasCutDiffersFromTheWholeOne(t *testing.T) {
	_, _, file := relayed(false, everyTick)
	for lost, tick := range map[int]int64{1: -1, 100: 256} { // only the end's chunk, or ticks too
		report := must.Get(replay.Compare(t.Context(), opened(file), opened(file[:len(file)-lost]), replay.Options{}))
		if report.Verdict != replay.Partial || report.Passed() || report.Tick.Or(-1) != tick {
			t.Errorf("without its last %d bytes: %v", lost, report)
		}
	}
}
