package viewer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A difference says why a run fails, or two runs part. Its Tick is the first that shows it: the
// tick after the step that molen replay names.
type difference struct {
	Tick     int64    `json:"tick"`
	Kind     string   `json:"kind"` // as the page labels it
	Headline string   `json:"headline"`
	Facts    []string `json:"facts,omitempty"`
	Source   *excerpt `json:"source,omitempty"`
	Entity   string   `json:"entity,omitempty"` // to pick
	Text     string   `json:"text"`             // the whole report
}

func (d *difference) addFact(format string, args ...any) {
	d.Facts = append(d.Facts, fmt.Sprintf(format, args...))
}

// explainError is for a run that did not get to its end.
func explainError(game Game, tick int64, text string) *difference {
	headline, _, _ := strings.Cut(text, "\n")
	return &difference{Tick: tick, Kind: "Fault", Headline: headline, Source: game.firstPlace(text), Text: text}
}

// explain puts the cause of a failed report first. The labels name the two runs that it compares.
func explain(source Source, tick int64, report *replay.Report, labels [2]string) *difference {
	text, data := strings.TrimSpace(report.String()), report.JSON()
	heading, _, _ := strings.Cut(strings.TrimPrefix(text, "✖ "), "\n")
	d := &difference{Tick: tick, Kind: "Drift", Headline: strings.TrimSuffix(heading, ":"), Text: text, Source: source.Game.firstPlace(text)}
	switch report.Verdict {
	case replay.Matched:
		d.explainAssertions(source, data.Get("assertions"))
		return d
	case replay.NonDeterministic:
		d.Kind, labels = "Non-deterministic", [2]string{"one run", "another"}
	case replay.Desync:
		compared := data.Get("desync").Get("compared")
		d.Kind, labels = "Desync", [2]string{compared.Get("before").Text(), compared.Get("after").Text()}
	case replay.Disputed:
		d.Kind, d.Headline = "Disputed", fmt.Sprintf("The players agreed on no state from tick %d on", report.Tick.Or(0))
		d.addFact("This file holds their commands, and not their states. To see the field and the line, view a player's desync report.")
	case replay.Stale:
		d.Kind = "Stale"
		d.addFact("Record the fixture again, with molen replay --record.")
	}
	switch {
	case report.Cause != nil:
		d.explainCause(report.Cause, labels)
	case data.Get("components").Len() > 0:
		part := data.Get("components").At(0)
		d.Headline = fmt.Sprintf("The component %s first differs in the step of tick %v", part.Get("name"), part.Get("tick"))
		d.addFact("The line shown is one that writes it then. A trace (molen replay --record --trace) would name the field and both values.")
	case report.Event != nil:
		event := value.Merge(report.Event.Before, report.Event.After)
		d.Headline = fmt.Sprintf("The event %s first differs in the step of tick %d", event.Get("type"), report.Event.Tick)
	case report.Verdict == replay.BehaviorDrift && report.Tick.Present():
		d.Headline = fmt.Sprintf("The runs part in the step of tick %d", report.Tick.Or(0))
	}
	if report.Verdict == replay.Desync {
		d.Facts = append([]string{blame(report.Wrong, data.Get("desync").Get("undecided").Text())}, d.Facts...)
		d.Facts = append(d.Facts, report.Notes...)
	}
	const mostChanges = 3
	if changes := report.Changes; len(changes) > mostChanges {
		d.addFact("%s; and %d more", strings.Join(changes[:mostChanges], "; "), len(changes)-mostChanges)
	} else if len(changes) > 0 {
		d.addFact("%s", strings.Join(changes, "; "))
	}
	return d
}

func blame(wrong []string, doubt string) string {
	if doubt != "" {
		return "Who was wrong is not known: " + doubt + "."
	}
	return "A rerun here disagrees with " + cmp.Or(strings.Join(wrong, " and "), "neither") + "."
}

func (d *difference) explainCause(c *replay.Cause, labels [2]string) {
	const mostFields = 2
	what := "The runs part"
	switch {
	case len(c.Fields) > 0:
		what = c.Fields[0].Name() + " differs"
		if c.Fields[0].Entity != keyframe.WorldEntity {
			d.Entity = c.Fields[0].Entity
		}
	case c.Draws[0] != c.Draws[1]:
		what = "The count of random draws differs"
		d.addFact("%s: %d, %s: %d", labels[0], c.Draws[0], labels[1], c.Draws[1])
	case c.Faults[0] != c.Faults[1]:
		what = "A fault differs"
		for i, fault := range c.Faults {
			line, _, _ := strings.Cut(cmp.Or(fault, "none"), "\n")
			d.addFact("%s: %s", labels[i], line)
		}
	}
	d.Headline = fmt.Sprintf("%s in the step of tick %d", what, c.Tick)
	if c.Writer != (replay.Writer{}) {
		d.Headline += ", by " + playback.Describe(c.Writer, "")
	}
	for _, f := range c.Fields[:min(len(c.Fields), mostFields)] {
		d.addFact("%s: %s (%s), %s (%s)", f.Name(), briefly(f.Before), labels[0], briefly(f.After), labels[1])
	}
	if c.Note != "" {
		d.addFact("%s", c.Note)
	}
}

func briefly(v value.Value) string {
	if !v.Defined() {
		return "absent"
	}
	return v.Brief()
}

func describeAssertion(result value.Value) string {
	test := strings.TrimSpace(result.Get("when").Text() + " " + result.Get("op").Text())
	return fmt.Sprintf("%s [%s] fails: %s", result.Get("target").Text(), test, result.Get("message").Text())
}

// explainAssertions leads with the one that fails first.
func (d *difference) explainAssertions(source Source, results value.Value) {
	d.Kind = "Assertion"
	lead, leadTick := -1, int64(never)
	for i := range results.Len() {
		tick, timed := results.At(i).Get("tick").Int()
		if !results.At(i).Get("passed").Bool() && (lead < 0 || timed && tick < leadTick) {
			lead = i
			if timed {
				leadTick = tick
			}
		}
	}
	target, earlier := results.At(lead).Get("target").Text(), 0
	for i := range results.Len() {
		result := results.At(i)
		if i < lead && result.Get("target").Text() == target {
			earlier++
		}
		if i == lead {
			d.Headline = describeAssertion(result)
		} else if !result.Get("passed").Bool() && len(d.Facts) < maxListed {
			d.addFact("Also %s", describeAssertion(result))
		}
	}
	if selected, ok := strings.CutPrefix(target, "#"); ok {
		d.Entity, _, _ = strings.Cut(selected, " ")
	}
	d.Source = source.Assertions.assertion(target, earlier)
}
