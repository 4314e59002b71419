package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// printInSuite prints what the file would print alone, with its name first.
func (s *session) printInSuite(r replayResult, quiet bool) {
	switch {
	case r.verdict == verdictError && strings.HasPrefix(r.err.Error(), r.file+":"):
		s.printError(r.err)
	case r.verdict == verdictError:
		s.printError(fmt.Errorf("%s: %w", r.file, r.err))
	case quiet || r.verdict == verdictInterrupted:
	case r.verdict == verdictRecorded:
		fmt.Fprint(s.stdout, r.text)
	default:
		fmt.Fprintf(s.stdout, "%s %s: %s", markOf(r.passed), document.Escape(r.file), strings.TrimLeft(r.text, "✓✖ "))
	}
}

func markOf(passed bool) string {
	if passed {
		return "✓"
	}
	return "✖"
}

type suiteTally struct{ passed, failed, errors, interrupted int }

func tallyOf(results []replayResult) (t suiteTally) {
	for _, r := range results {
		switch {
		case r.passed:
			t.passed++
		case r.verdict == verdictError:
			t.errors++
		case r.verdict == verdictInterrupted:
			t.interrupted++
		default:
			t.failed++
		}
	}
	return t
}

func summarise(results []replayResult, part shard) string {
	var b strings.Builder
	t := tallyOf(results)
	fmt.Fprintf(&b, "\n%s %d of %d passed", markOf(t.passed == len(results)), t.passed, len(results))
	if part.count > 0 {
		fmt.Fprintf(&b, " in shard %v", &part)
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
		if !r.passed && r.verdict != verdictInterrupted {
			fmt.Fprintf(&b, "  %s: %s\n", document.Escape(r.file), r.brief())
		}
	}
	return b.String()
}

// suiteJSON takes its verdict and tick from the first result that did not pass.
func suiteJSON(results []replayResult) value.Value {
	first := replayResult{verdict: replay.Match}
	if len(results) > 0 {
		first = results[max(0, slices.IndexFunc(results, func(r replayResult) bool { return !r.passed }))]
	}
	t, count := tallyOf(results), func(n int) value.Value { return value.Int(int64(n)) }
	return value.Object(
		value.M("verdict", value.String(string(first.verdict))),
		value.M("tick", first.json().Get("tick")),
		value.M("passed", value.Bool(t.passed == len(results))),
		value.M("counts", value.Object(value.M("passed", count(t.passed)), value.M("failed", count(t.failed)),
			value.M("errors", count(t.errors)), value.M("interrupted", count(t.interrupted)))),
		value.M("results", value.ArrayOf(len(results), func(i int) value.Value { return results[i].json() })),
	)
}
