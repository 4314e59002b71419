package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// How much of a long list a report prints.
const (
	shownDifferences = 10
	shownFields      = 3
	shownCharacters  = 200
	shortEventLength = 60 // past this, the field in which two events differ is printed too
)

// A printer collects lines that are safe for a terminal.
type printer struct {
	strings.Builder
	labels [2]string // of the two runs
}

func (p *printer) line(format string, args ...any) {
	p.WriteString(document.Escape(fmt.Sprintf(format, args...)) + "\n")
}

// pair prints what each run had, one above the other.
func (p *printer) pair(indent, first, second, remark string) {
	width := max(len(p.labels[0]), len(p.labels[1])) + 1
	if remark != "" {
		second += "  (" + remark + ")"
	}
	p.line("%s%-*s %s", indent, width, p.labels[0]+":", first)
	p.line("%s%-*s %s", indent, width, p.labels[1]+":", second)
}

// places says where in a script the second run did something, or else where the first did.
func (p *printer) places(indent, done string, at [2]string) {
	if at[1] != "" {
		p.line("%s%s at %s", indent, done, at[1])
	} else if at[0] != "" {
		p.line("%s%s at %s (%s only)", indent, done, at[0], p.labels[0])
	}
}

// someLines joins the first few of a list of file:line.
func someLines(lines []string) string {
	const most = 4
	if len(lines) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(lines[:most], ", "), len(lines)-most)
	}
	return strings.Join(lines, ", ")
}

func shown(v value.Value) string {
	if !v.Defined() {
		return "(absent)"
	}
	text := v.String()
	if cut := fmt.Sprintf("%.*s", shownCharacters, text); len(cut) < len(text) {
		return cut + "…"
	}
	return text
}

// String returns the report as the command line prints it, with a final newline.
func (r *Report) String() string {
	p := &printer{labels: r.labels()}
	differs := !slices.Contains([]Verdict{Matched, Unverified, Desync, Disputed, Stale, Partial}, r.Verdict)
	if r.desync != nil {
		r.describeDesync(p)
	} else {
		r.heading(p)
	}
	if differs {
		r.differences(p)
	}
	r.describeCheck(p)
	for _, note := range r.Notes {
		p.line("  note: %s", note)
	}
	r.describeStale(p)
	if differs {
		r.advice(p)
	}
	if assertion.Failed(r.assertions) > 0 {
		p.WriteString(assertion.Format(r.assertions))
	} else if r.assertions != nil {
		summary, _, _ := strings.Cut(assertion.Format(r.assertions), "\n")
		p.line("%s", summary)
	}
	return p.String()
}

func (r *Report) labels() [2]string {
	switch {
	case r.form == formCompare:
		return [2]string{"first", "second"}
	case r.form == formRestored:
		return [2]string{"straight", "restored"}
	case r.form == formRolledBack:
		return [2]string{"straight", "rolled back"}
	case r.Verdict == NonDeterministic:
		return [2]string{"one run", "another"}
	}
	return [2]string{"recorded", "now"}
}

// ignoring says what the filter passes over, ready to follow a phrase.
func (r *Report) ignoring() string {
	passed := append([]string(nil), r.Filter.Ignore...)
	if r.Filter.Tolerance > 0 {
		passed = append(passed, "differences up to "+value.Number(r.Filter.Tolerance).String())
	}
	if len(passed) == 0 {
		return ""
	}
	return ", ignoring " + strings.Join(passed, ", ")
}

func (r *Report) heading(p *printer) {
	tick, known := r.Tick.Get()
	switch {
	case r.form == formCompare && r.Verdict == Matched:
		p.line("no differences in %d ticks%s", r.Ticks, r.ignoring())
	case r.Verdict == Partial && !known:
		p.line("✖ the recordings agree in the %d ticks that both have%s, but one was cut short", r.Ticks, r.ignoring())
	case r.form == formCompare && r.Verdict == Disputed:
		p.line("✖ the recordings have the same commands, but only one is of a disputed match")
	case r.Verdict == Partial:
		p.line("✖ the recordings agree in the %d ticks that both have%s, but only one has tick %d", r.Ticks, r.ignoring(), tick)
	case r.form == formCompare:
		p.line("✖ the recordings first differ at tick %d%s", tick, r.ignoring())
	case r.form == formCheck && r.Verdict == Matched:
		p.line("✓ check passed (%d ticks: run twice, restored into fresh worlds, and rolled back)", r.Ticks)
	case r.form == formCheck && r.Verdict == Unverified:
		p.line("✖ check unverified: no command ran in %d ticks, so what players do was not checked", r.Ticks)
	case r.form == formRestored:
		p.line("✖ hidden state: a world restored from a keyframe leaves the straight run at tick %d", tick)
	case r.form == formRolledBack:
		p.line("✖ hidden state: a world that is rolled back leaves the straight run at tick %d", tick)
	case r.Verdict == Matched:
		p.line("✓ replay matches (%d ticks, hash %s, %d events)%s", r.Ticks, r.Hash, r.Events, r.ignoring())
	case r.Verdict == Stale:
		p.line("✖ replay stale: the fixture and its %s are of different runs", strings.Join(r.stale, " and "))
	case r.Verdict == Disputed:
		p.line("✖ replay disputed: the peers of this match agreed on no state from tick %d on (%d ticks, hash %s, %d events)", tick, r.Ticks, r.Hash, r.Events)
	case r.Verdict == Unverified && known:
		p.line("✖ replay unverified: from tick %d on, no tick carries a checksum to compare with (%d ticks, hash %s, %d events)", tick, r.Ticks, r.Hash, r.Events)
	case r.Verdict == Unverified:
		p.line("✖ replay unverified: no tick carries a checksum to compare with (%d ticks, hash %s, %d events)", r.Ticks, r.Hash, r.Events)
	case r.Verdict == NonDeterministic && !known:
		p.line("✖ replay non-deterministic: the first run in a process differs from later ones")
	case r.Verdict == NonDeterministic && len(r.Diff) == 0 && r.Event != nil:
		p.line("✖ replay non-deterministic: events first diverge at tick %d", tick)
	case r.Verdict == NonDeterministic:
		p.line("✖ replay non-deterministic: state first diverges at tick %d", tick)
	default:
		r.driftHeading(p)
	}
}

func (r *Report) driftHeading(p *printer) {
	hashed := r.form == formFixture && r.Filter.IsZero()
	sameHash := hashed && r.Hash == r.Expected.StateHash
	onlyEvents := sameHash && (!r.Tick.Present() || r.eventsOnly)
	switch count := r.Expected.EventCount.Or(r.Events); {
	case onlyEvents && count != r.Events:
		p.line("✖ replay event count differs: expected %d, actual %d", count, r.Events)
	case onlyEvents:
		p.line("✖ replay emits other events than the recording, though the state is the same")
	default:
		p.line("✖ replay diverged from the recording (the build is deterministic)%s:", r.ignoring())
		if hashed {
			p.line("  expected: %s", r.Expected.StateHash)
			p.line("  actual:   %s", r.Hash)
		}
		if tick, known := r.Tick.Get(); known {
			p.line("  first differs at tick %d", tick)
			if sameHash {
				p.line("  (the final hashes are equal: the difference dies out before the end)")
			}
		} else if !r.summed {
			p.line("  (record with --record to keep every tick's hash, and the first tick that differs is named here)")
		}
	}
}

func (r *Report) differences(p *printer) {
	if r.form == formCompare && len(r.Diff) > 0 {
		p.line("  their keyframes of tick %d:", r.diffTick)
	}
	for _, d := range r.Diff[:min(len(r.Diff), shownDifferences)] {
		p.line("  %s", differenceLine(d))
	}
	if more := len(r.Diff) - shownDifferences; more > 0 {
		p.line("  …and %d more", more)
	}
	describeParts(p, r.parts)
	event := r.Event
	if r.Cause != nil {
		r.Cause.describe(p, "  ")
		if event != nil && event.Tick == r.Cause.Tick && event.Writer == r.Cause.Writer {
			p.line("    event")
			event.describe(p, "      ")
			if event.At != "" {
				p.line("      emitted at %s", event.At)
			}
			event = nil
		}
	}
	switch {
	case event != nil && event.byType:
		event.describeByType(p)
	case event != nil:
		p.line("  first differing event: tick %d, from %s", event.Tick, playback.Describe(event.Writer, event.At))
		event.describe(p, "      ")
	case r.Event != nil || r.Verdict != BehaviorDrift:
	case len(r.parts) > 0 || r.traced && r.Cause != nil && r.Cause.Faults == [2]string{}:
		p.line("  every event is the same")
	}
	if len(r.Changes) > 0 {
		p.line("  identity: %s", strings.Join(r.Changes, "; "))
	} else if r.Verdict == BehaviorDrift && r.form != formCompare && !r.otherInput && (r.traced || r.summed || r.form == formRecording) {
		p.line("  identity: no scene, script or probe has changed, so look at Go code that no probe covers")
	}
}

// String describes the cause in a few lines, calling the runs "before" and "now".
func (c *Cause) String() string {
	p := &printer{labels: [2]string{"before", "now"}}
	c.describe(p, "")
	return p.String()
}

func (c *Cause) describe(p *printer, indent string) {
	if c.Writer == (Writer{}) {
		p.line("%scause: tick %d", indent, c.Tick)
	} else {
		p.line("%scause: tick %d, %v", indent, c.Tick, c.Writer)
	}
	indent += "  "
	if c.Note != "" {
		p.line("%s%s", indent, c.Note)
	}
	if c.Draws[0] != c.Draws[1] {
		p.line("%srandom numbers drawn from the RNG", indent)
		p.pair(indent+"  ", fmt.Sprint(c.Draws[0]), fmt.Sprint(c.Draws[1]), "")
		p.places(indent+"  ", "drawn", [2]string{someLines(c.drawnAt[0]), someLines(c.drawnAt[1])})
	}
	for i, f := range c.Fields[:min(len(c.Fields), shownFields)] {
		describeField(p, indent, f)
		p.places(indent+"  ", "written", c.linesOf(i))
	}
	if more := len(c.Fields) - shownFields; more > 0 {
		p.line("%s…and %d more", indent, more)
	}
	if c.Faults[0] != c.Faults[1] {
		p.line("%sfault", indent)
		first := func(fault string) string { return strings.SplitN(cmp.Or(fault, "(none)"), "\n", 2)[0] }
		p.pair(indent+"  ", first(c.Faults[0]), first(c.Faults[1]), "")
	}
}

func describeField(p *printer, indent string, f keyframe.Field) {
	if len(f.Path) > 0 {
		p.line("%s%s", indent, f.Name())
		p.pair(indent+"  ", shown(f.Before), shown(f.After), f.Gap())
		return
	}
	p.line("%sentity %s", indent, f.Entity)
	p.pair(indent+"  ", shown(f.Before), shown(f.After), "")
}

func eventText(event value.Value) string {
	if !event.Defined() {
		return "(no such event)"
	}
	if payload := event.Get("payload"); payload.Defined() {
		return event.Get("type").Text() + " " + shown(payload)
	}
	return event.Get("type").Text()
}

func (e *EventDifference) describe(p *printer, indent string) {
	p.pair(indent, eventText(e.Before), eventText(e.After), "")
	if !value.Equal(e.Before.Get("type"), e.After.Get("type")) {
		return
	}
	// The difference can hide among many digits, or past the cut.
	for _, f := range (keyframe.Filter{}).Fields(keyframe.Difference{Entity: "payload", Before: e.Before.Get("payload"), After: e.After.Get("payload")}) {
		if value.Equal(f.Before, f.After) {
			continue
		}
		if len(f.Path) > 0 && len(eventText(e.Before)) > shortEventLength {
			describeField(p, indent, f)
		}
		return
	}
}

func (r *Report) advice(p *printer) {
	if !r.traced && r.origin == "" && (r.Verdict == BehaviorDrift || r.form == formCompare) {
		p.line("  (a trace, recorded with --trace, would name the system or script, the field and both values)")
	}
	if c := r.Cause; c != nil && r.Verdict == BehaviorDrift && c.Writer.System == playback.StageBuild && len(c.Fields) > 0 {
		if f := c.Fields[0]; f.Entity != keyframe.WorldEntity && len(f.Path) > 0 {
			p.line("  (to see whether anything else differs, add --ignore %s)", strings.Join(f.Path[:min(len(f.Path), 2)], "."))
		}
	}
	switch {
	case r.Verdict == HiddenState && r.Cause != nil && r.Cause.Writer.System == playback.StageRestore:
		p.line("  → a provider's Load does not put back all that its Save gave")
	case r.Verdict == HiddenState && r.Cause != nil && r.Cause.Writer.Script != "":
		p.line("  → that script's variables are saved, so look for a Go variable behind a verb it calls; move that into a component or a kernel.Provider")
	case r.Verdict == HiddenState:
		p.line("  → that code keeps something in a Go variable; move it into a component or a kernel.Provider")
	case r.form == formCompare && r.Verdict == NonDeterministic:
		p.line("  → identity, seed and commands are the same; if the Go code is too, run check-dmath on it, and molen check")
	case r.form == formCompare:
	case r.Verdict == NonDeterministic:
		p.line("  → look for code that reads the clock, ranges over a map or shares a variable between worlds")
	case r.form == formRecording:
		p.line("  → play the recording with the scene and the build that made it, or record it again")
	default:
		p.line("  → if the change is intended, record the fixture again with --record")
	}
}
