package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Named returns the text of a report with its file's name first, as it stands among others.
func (r Result) Named() string {
	return fmt.Sprintf("%s %s: %s", markOf(r.Passed), document.Escape(r.File), strings.TrimLeft(r.Text, "✓✖ "))
}

func markOf(passed bool) string {
	if passed {
		return "✓"
	}
	return "✖"
}

type tally struct {
	passed, failed, errors, interrupted int

	unsummed int // fixtures that passed with nothing to hold their events to
}

func tallyOf(results []Result) (t tally) {
	for _, r := range results {
		switch {
		case r.Passed:
			t.passed++
			if r.Data.Get("eventsOnlyCounted").Bool() {
				t.unsummed++
			}
		case r.Verdict == Error:
			t.errors++
		case r.Verdict == Interrupted:
			t.interrupted++
		default:
			t.failed++
		}
	}
	return t
}

// Summary counts the results, and lists those that did not pass. Shard is "" for a whole suite.
func Summary(results []Result, shard string) string {
	var b strings.Builder
	t := tallyOf(results)
	fmt.Fprintf(&b, "\n%s %d of %d passed", markOf(t.passed == len(results)), t.passed, len(results))
	if shard != "" {
		fmt.Fprintf(&b, " in shard %s", shard)
	}
	clause := func(n int, what string) {
		if n > 0 {
			fmt.Fprintf(&b, ", %d %s", n, what)
		}
	}
	clause(t.failed, "failed")
	clause(t.errors, "could not run")
	clause(t.interrupted, "interrupted")
	b.WriteString("\n")
	for _, r := range results {
		if !r.Passed && r.Verdict != Interrupted {
			fmt.Fprintf(&b, "  %s: %s\n", document.Escape(r.File), r.brief())
		}
	}
	if t.unsummed > 0 {
		fmt.Fprintf(&b, "  note: in %d of them events were only counted; --record adds the checksums that compare events\n", t.unsummed)
	}
	return b.String()
}

// JSON lists the results. It takes its verdict and tick from the first result that did not pass.
func JSON(results []Result) value.Value {
	first := Result{Verdict: replay.Matched}
	if len(results) > 0 {
		first = results[max(0, slices.IndexFunc(results, func(r Result) bool { return !r.Passed }))]
	}
	t, count := tallyOf(results), func(n int) value.Value { return value.Int(int64(n)) }
	return value.Object(
		value.M("verdict", value.String(string(first.Verdict))),
		value.M("tick", first.JSON().Get("tick")),
		value.M("passed", value.Bool(t.passed == len(results))),
		value.M("counts", value.Object(value.M("passed", count(t.passed)), value.M("failed", count(t.failed)),
			value.M("errors", count(t.errors)), value.M("interrupted", count(t.interrupted)))),
		value.M("results", value.ArrayOf(len(results), func(i int) value.Value { return results[i].JSON() })),
	)
}
