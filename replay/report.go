package replay

import (
	"fmt"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A Verdict says how a replay came out.
type Verdict string

// The verdicts.
const (
	Matched          Verdict = "match"
	NonDeterministic Verdict = "non-deterministic" // two runs of this build differ
	BehaviorDrift    Verdict = "behavior-drift"    // they agree, but not with the recording
	HiddenState      Verdict = "hidden-state"      // a run differs after a load or a rollback
	Unverified       Verdict = "unverified"        // a match was played, but its file lacks the checksums to compare with
	Desync           Verdict = "desync"            // the file is the report of two peers that disagree
	Disputed         Verdict = "disputed"          // the file is of a match whose peers stopped agreeing
	Stale            Verdict = "stale"             // the run is the fixture's, but its checksums or trace are of another
	Partial          Verdict = "partial"           // two recordings agree in the ticks that both have, but one has others
)

// Options adjust a comparison of runs. The zero Options are valid.
type Options struct {
	// Filter passes over some differences. Any but the zero one needs a trace.
	Filter keyframe.Filter
	// Trace is one of the run that a fixture expects.
	Trace *Recording
	// Progress is told how far the work is. The total can grow.
	Progress func(done, total int64)
	// OnSpread is given by [Compare] the largest difference after each tick, or
	// the zero Field if there is none.
	OnSpread func(tick int64, largest keyframe.Field)
	// Parallel lets a check build and run its worlds on all cores. Set it only if they share
	// nothing that changes, as is true of scripts: a Go plugin's global variable would be a data race.
	Parallel bool
}

func (o *Options) progress(done, total int64) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}

// A Report is the outcome of comparing two runs. Wherever it has two of a thing,
// the first or Before is the recorded run's, or the straight one's.
type Report struct {
	Verdict  Verdict
	Ticks    int64
	Hash     string // after the last of them
	Events   int64
	Expected Expected
	Filter   keyframe.Filter

	// Tick is the first that differs. For a fixture, ticks count from the start
	// of the run, even if that is a keyframe.
	Tick    kernel.Opt[int64]
	Cause   *Cause           // nil without a trace
	Event   *EventDifference // the first that differs; nil without a trace or checksums
	Diff    []keyframe.Difference
	Changes []string // in the world's identity
	Notes   []string
	// Wrong names the peers of a [Desync] that a rerun disagrees with. It is
	// empty if that cannot be told. The Cause has the fields that differ, with
	// the reporting peer's as Before, and who last wrote the first in the rerun.
	Wrong []string

	form       form
	cut        bool // the recording was cut short
	traced     bool
	eventsOnly bool  // every hash of a fixture matched
	otherInput bool  // the runs had different commands or seeds
	diffTick   int64 // of formCompare
	assertions []assertion.Result

	// Coverage is what a check ran. It is nil in other reports.
	Coverage *Coverage
	guess    *misprediction // the one that a check's [HiddenState] rests on

	// For a fixture.
	summed bool             // it was held to its checksums
	stale  []string         // its companions that are of another run
	parts  []partDifference // what the checksums tell, if there is no trace

	// For the files of a match.
	origin       string
	disputed     bool
	unchecked    int64             // how many ticks had no checksum
	uncheckedRun int64             // how many of those came after the last that had one
	shortestGap  kernel.Opt[int64] // the fewest that came before a tick with one
	missedLast   bool              // the run did not give the checksum at the end of a relay's file
	desync       *desyncAnalysis   // nil unless the file is a desync report
}

// A form says what was compared with what.
type form uint8

const (
	formFixture form = iota
	formRecording
	formCompare
	formCheck
	formRestored
	formRolledBack
)

// Passed reports whether the runs match, and no assertion failed.
func (r *Report) Passed() bool { return r.Verdict == Matched && assertion.Failed(r.assertions) == 0 }

// BrokenAt returns the first tick at which an assertion over time failed, if one did.
func (r *Report) BrokenAt() (tick kernel.Opt[int64]) {
	for _, a := range r.assertions {
		if !a.Passed {
			tick = lesser(tick, a.Tick)
		}
	}
	return tick
}

// noteInput notes a way in which the two runs were not given the same.
func (r *Report) noteInput(format string, args ...any) {
	r.otherInput, r.Notes = true, append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Report) compareSeeds(then, now value.Value) {
	if !value.Equal(then, now) {
		r.noteInput("the seed was %s, and is %s", then.Brief(), now.Brief())
	}
}

// A Cause is the first thing that one run did and the other did not.
type Cause struct {
	Tick   int64
	Writer Writer
	Fields []keyframe.Field // as that writer left them
	Draws  [2]int64         // random numbers that it took
	Faults [2]string        // that ended the tick
	Note   string

	// At has, for each of the Fields, the file:line at which a script changed it in each
	// run. That is "" if none did, or the trace does not say. At is nil if no line is known.
	// In the report of a [Desync], the second is where the rerun last changed the field.
	At [][2]string

	drawnAt [2][]string // the lines that drew, if the Draws differ
}

// An EventDifference is an event, as {type, payload}, that two runs disagree on.
// Checksums tell only of all of a tick's events of one type: the recorded side then
// has no payload, and a side with several has their count in its place.
type EventDifference struct {
	Tick          int64
	Writer        Writer
	At            string      // the file:line at which the Writer emitted it; "" if that is not known
	Before, After value.Value // undefined for the run that lacks it

	byType bool // it was found by checksums
}

// A Writer is who did something: its Script, or else its System. Outside the systems, System
// is "$commands", "$messages", "$build", "$restore" or "$outside".
type Writer = playback.Writer
