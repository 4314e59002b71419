package replay

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A Verdict says how a replay came out.
type Verdict string

// The verdicts.
const (
	Match            Verdict = "match"
	NonDeterministic Verdict = "non-deterministic" // two runs of this build differ
	BehaviorDrift    Verdict = "behavior-drift"    // they agree, but not with the recording
)

// shownDifferences is how many lines of a diff a report prints.
const shownDifferences = 10

// A Report is the outcome of a replay.
type Report struct {
	Verdict  Verdict
	Ticks    int64
	Hash     string // after the last of them
	Events   int64
	Expected Expected

	// Tick is the first that differs, counted from the start of the run.
	Tick kernel.Opt[int64]
	Diff []keyframe.Difference // between two runs, if they differ
}

func (r *Report) stateMatches() bool { return r.Hash == r.Expected.StateHash && !r.Tick.Present() }

// String returns the report as the command line prints it, with a final newline.
func (r *Report) String() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(document.Escape(fmt.Sprintf(format, args...)) + "\n") }
	switch r.Verdict {
	case Match:
		line("✓ replay matches (%d ticks, hash %s, %d events)", r.Ticks, r.Hash, r.Events)
	case NonDeterministic:
		r.describeNonDeterminism(line)
	default:
		r.describeDrift(line)
	}
	return b.String()
}

func (r *Report) describeNonDeterminism(line func(string, ...any)) {
	tick, known := r.Tick.Get()
	switch {
	case !known:
		line("✖ replay non-deterministic: the first run in a process differs from later ones")
	case len(r.Diff) == 0:
		line("✖ replay non-deterministic: the number of events first diverges at tick %d", tick)
	default:
		line("✖ replay non-deterministic: state first diverges at tick %d", tick)
	}
	for _, d := range r.Diff[:min(len(r.Diff), shownDifferences)] {
		line("  %v", d)
	}
	if more := len(r.Diff) - shownDifferences; more > 0 {
		line("  …and %d more", more)
	}
	line("  → look for a system that reads the clock, ranges over a map or shares a variable between worlds")
}

func (r *Report) describeDrift(line func(string, ...any)) {
	if r.stateMatches() {
		line("✖ replay event count differs: expected %d, actual %d", r.Expected.EventCount.Or(0), r.Events)
	} else {
		line("✖ replay diverged from the recording (the build is deterministic):")
		line("  expected: %s", r.Expected.StateHash)
		line("  actual:   %s", r.Hash)
		if tick, known := r.Tick.Get(); known {
			line("  first differs at tick %d", tick)
		} else {
			line("  (record with --record to keep every tick's hash, and the first tick that differs is named here)")
		}
	}
	line("  → if the change is intended, record the fixture again with --record")
}
