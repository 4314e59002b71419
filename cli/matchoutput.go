package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/molen-sim/molen/cli/internal/sweep"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// Standard output has only what the seed decides. The real clock goes to standard error.

func (m *matcher) playOne(ctx context.Context) error {
	r := m.play(ctx, m.seed)
	if m.record != "" && len(r.Recording) > 0 {
		if err := atomicfile.Write(m.record, r.Recording); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	file, unkept := m.keepReport(r)
	if err := m.printEither(m.json, m.resultJSON(r, file), r.text()+m.failureText(r, file)); err != nil {
		return err
	}
	m.sayWallTime(r.total().Worst.Wall)
	if !r.passed() {
		return cmp.Or[error](unkept, errReported)
	}
	return nil
}

func (m *matcher) playMany(ctx context.Context) (unkept error) {
	m.bots.Console = nil // the lines of many matches would mingle
	progress, finish := m.screen.Progress("playing")
	defer finish()
	var (
		done, failed int64
		slowest      time.Duration
		results      []value.Value
	)
	for r := range sweep.InOrder(ctx, m.seeds.count, func(ctx context.Context, i int64) *matchResult { return m.play(ctx, m.seeds.first+i) }) {
		if ctx.Err() != nil {
			break
		}
		file, err := m.keepReport(r)
		unkept, slowest = cmp.Or(unkept, err), max(slowest, r.total().Worst.Wall)
		if m.json {
			results = append(results, m.resultJSON(r, file))
		} else if _, err := fmt.Fprint(m.stdout, r.line()+m.failureText(r, file)); err != nil {
			return err
		}
		if done++; !r.passed() {
			failed++
		}
		progress(done, m.seeds.count)
	}
	if done < m.seeds.count {
		return ctx.Err()
	}
	summary := fmt.Sprintf("✓ %d of %d matches passed\n", done, done)
	if failed > 0 {
		summary, unkept = fmt.Sprintf("✖ %d of %d matches failed\n", failed, done), cmp.Or[error](unkept, errReported)
	}
	err := m.printEither(m.json, value.Object(value.M("passed", value.Bool(failed == 0)), value.M("matches", value.Array(results...))), summary)
	m.sayWallTime(slowest)
	return cmp.Or(err, unkept)
}

func (m *matcher) sayWallTime(slowest time.Duration) {
	m.say("the slowest frame took %v on this machine", slowest.Round(10*time.Microsecond))
}

// keepReport writes a match's report into --reports, and returns its file, or "".
func (m *matcher) keepReport(r *matchResult) (string, error) {
	if m.reportDir == "" || r.Report == nil || len(r.Report.File) == 0 || m.reports >= botReports {
		return "", nil
	}
	m.reports++
	kind := "desync"
	if r.Report.Kind == lockstep.Faulted {
		kind = "fault"
	}
	if err := os.MkdirAll(m.reportDir, 0o755); err != nil {
		return "", atomicfile.CannotWrite(m.reportDir, err)
	}
	file := filepath.Join(m.reportDir, fmt.Sprintf("%s-seed-%d-tick-%d.mrec", kind, r.seed, r.Report.Tick))
	if err := atomicfile.Write(file, r.Report.File); err != nil {
		return "", err
	}
	return file, nil
}

// total adds up the seats' counts, and takes the worst of the rest.
func (r *matchResult) total() (all netsim.Seat) {
	for _, s := range r.Seats {
		all.Rollbacks, all.Stalls = all.Rollbacks+s.Rollbacks, all.Stalls+s.Stalls
		all.MaxRollbackDepth = max(all.MaxRollbackDepth, s.MaxRollbackDepth)
		all.Worst = netsim.Frame{Steps: max(all.Worst.Steps, s.Worst.Steps), Wall: max(all.Worst.Wall, s.Worst.Wall)}
	}
	return all
}

func costOf(s netsim.Seat) string {
	return fmt.Sprintf("%s, %d deep at most; %s; worst frame %s",
		counted(s.Rollbacks, "rollback"), s.MaxRollbackDepth, counted(s.Stalls, "stall"), counted(s.Worst.Steps, "step"))
}

func (r *matchResult) text() string {
	var b strings.Builder
	all := r.total()
	fmt.Fprintln(&b, "tick:", r.Tick)
	if r.hash != "" {
		fmt.Fprintln(&b, "hash:", r.hash)
	}
	fmt.Fprintf(&b, "game time: %v\nrollbacks: %d, %d deep at most\nstalls: %d\nworst frame: %s\n",
		r.Elapsed.Round(time.Millisecond), all.Rollbacks, all.MaxRollbackDepth, all.Stalls, counted(all.Worst.Steps, "step"))
	for _, s := range r.Seats {
		fmt.Fprintf(&b, "  %s: %s\n", document.Escape(s.Name), costOf(s))
	}
	if r.assertions != nil && r.passed() {
		b.WriteString(assertion.Format(r.assertions))
	}
	return b.String()
}

// line is a match among many.
func (r *matchResult) line() string {
	if r.hash == "" {
		return fmt.Sprintf("seed %d: stopped at tick %d\n", r.seed, r.Tick)
	}
	return fmt.Sprintf("seed %d: hash: %s; %s\n", r.seed, r.hash, costOf(r.total()))
}

func (m *matcher) reproduction(r *matchResult) string {
	return fmt.Sprintf("%s --seed %d", m.again, r.seed)
}

// failureText is "" for a match that passed.
func (m *matcher) failureText(r *matchResult, reportFile string) string {
	if r.passed() {
		return ""
	}
	var b strings.Builder
	if r.Err == nil {
		b.WriteString(assertion.Format(r.assertions))
	} else {
		for line := range strings.SplitSeq("✖ "+r.Err.Error(), "\n") {
			fmt.Fprintln(&b, document.Escape(line))
		}
	}
	if reportFile != "" {
		fmt.Fprintln(&b, "report:", document.Escape(reportFile))
		fmt.Fprintln(&b, "see it:", document.Escape(m.programName()+" view "+shellWord(reportFile)+m.viewFlags))
	} else if m.reportDir == "" && r.Report != nil && len(r.Report.File) > 0 {
		b.WriteString("--reports DIR would keep the report, for molen view or replay\n")
	}
	fmt.Fprintln(&b, "reproduce:", document.Escape(m.reproduction(r)))
	return b.String()
}

func (m *matcher) resultJSON(r *matchResult, reportFile string) value.Value {
	text := func(s string) value.Value {
		if s == "" {
			return value.Null()
		}
		return value.String(s)
	}
	cost := func(s netsim.Seat) []value.Member {
		return []value.Member{
			value.M("rollbacks", value.Int(s.Rollbacks)), value.M("deepestRollback", value.Int(s.MaxRollbackDepth)),
			value.M("stalls", value.Int(s.Stalls)), value.M("worstFrameSteps", value.Int(s.Worst.Steps)),
		}
	}
	failure := ""
	if r.Err != nil {
		failure = r.Err.Error()
	}
	return value.Object(
		value.M("passed", value.Bool(r.passed())), value.M("seed", value.Int(r.seed)), value.M("tick", value.Int(r.Tick)),
		value.M("hash", text(r.hash)), value.M("gameTimeMs", value.Int(r.Elapsed.Milliseconds())),
	).With(cost(r.total())...).With(
		value.M("seats", value.ArrayOf(len(r.Seats), func(i int) value.Value {
			return value.Object(value.M("seat", value.String(r.Seats[i].Name))).With(cost(r.Seats[i])...)
		})),
		value.M("assertions", value.ArrayOf(len(r.assertions), func(i int) value.Value { return r.assertions[i].JSON() })),
		value.M("error", text(failure)), value.M("report", text(reportFile)), value.M("reproduce", value.String(m.reproduction(r))),
	)
}
