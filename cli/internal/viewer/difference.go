package viewer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

var recordedAndNow = [2]string{"recorded", "now"}

func (v *Viewer) findDifference(ctx context.Context) (err error) {
	for _, r := range v.runs {
		d, err := r.drift(ctx)
		if err != nil {
			return err
		}
		if d != nil && len(v.runs) == 1 {
			v.difference = d
		} else if d != nil {
			v.notify(fmt.Sprintf("From tick %d, %s is drawn as it plays here, which is not as it was recorded. Record it with --trace to see that.", d.Tick, r.source.Name))
		}
	}
	switch source := v.runs[0].source; {
	case len(v.runs) > 1:
		err = v.compare(ctx)
	case source.Fixture != nil && source.Fixture.Expected != nil:
		err = v.verifyFixture(ctx, source)
	case source.Recording != nil && (v.difference != nil || source.Recording.Summary().Disputed):
		err = v.verifyRecording(ctx, source)
	case v.runs[0].Fault != "":
		v.tick = v.runs[0].End
	}
	if err != nil || v.difference == nil {
		return err
	}
	v.moveTo(v.difference.Tick - 1)
	err = v.seekRuns(ctx)
	if len(v.fields()) == 0 { // else they differ before their first step
		v.moveTo(v.difference.Tick)
	}
	v.difference.Tick = v.tick
	return err
}

// drift says where a recording no longer plays as it did.
func (r *run) drift(ctx context.Context) (*difference, error) {
	if r.simulation == nil || r.source.Recording == nil {
		return nil, nil
	}
	frames := (*playback.Recording)(r.source.Recording).Frames()
	for i, step := range r.Steps {
		recorded, err := frames.Next(ctx)
		if err != nil {
			return nil, err
		}
		if recorded.Digested && recorded.Checksum != step.Checksum {
			tick := r.First + int64(i)
			text := fmt.Sprintf("The step of tick %d does not give what was recorded.", tick)
			for _, change := range r.source.Recording.Summary().Identity.Changes(r.world().Identity()) {
				text += "\nThe recording was made with a different world: " + change
			}
			lines := strings.Split(text, "\n")
			return &difference{Tick: tick + 1, Kind: "Drift", Headline: lines[0], Facts: lines[1:], Text: text}, nil
		}
	}
	return nil, nil
}

// verifyRecording explains one that has drifted or is disputed, and puts its trace beside it.
func (v *Viewer) verifyRecording(ctx context.Context, source Source) error {
	report, err := source.Recording.Verify(ctx, source.Game.Build, replay.Options{})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && v.difference == nil:
		v.difference = explainError(source.Game, v.runs[0].End, err.Error())
	case err != nil || report.Passed():
	case v.difference != nil && report.Cause == nil: // the report knows no more
	case v.difference != nil:
		v.difference = explain(source, v.difference.Tick, report, recordedAndNow)
	default:
		v.difference = explain(source, stepOf(report, v.runs[0].End)+1, report, recordedAndNow)
	}
	if !source.Recording.Summary().Trace {
		return nil
	}
	return v.addTrace(ctx, source, source.Recording)
}

// verifyFixture finds where a fixture fails, if it does, and then puts its trace beside it.
func (v *Viewer) verifyFixture(ctx context.Context, source Source) error {
	r := v.runs[0]
	report, err := source.Fixture.Verify(ctx, source.Game.Build, replay.Options{Trace: source.Trace})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		v.difference = explainError(source.Game, r.End, err.Error())
		if r.Fault == "" {
			v.difference.Kind = "Error"
		}
	case report.Passed():
		return nil
	case report.Verdict == replay.Matched: // only an assertion fails, so the trace is the same run
		v.difference = explain(source, report.BrokenAt().Or(r.End), report, recordedAndNow)
		return nil
	default:
		v.difference = explain(source, r.First+stepOf(report, r.End-r.First)+1, report, recordedAndNow)
	}
	if t := source.Trace; t == nil || !t.Summary().Trace || t.Summary().StateHash != source.Fixture.Expected.StateHash {
		return nil
	}
	if err := v.addTrace(ctx, source, source.Trace); err != nil {
		return err
	}
	switch tick := v.firstUnequal(); {
	case report == nil: // the run may have diverged before it faulted
		v.difference.Tick = min(v.difference.Tick, tick)
	case report.Tick.Present() && tick != never: // a hash can differ sooner, by a command that is still queued
		v.difference.Tick = tick
	}
	return nil
}

func stepOf(report *replay.Report, fallback int64) int64 {
	if report.Event != nil {
		fallback = report.Event.Tick
	}
	return report.Tick.Or(fallback)
}

func (v *Viewer) addTrace(ctx context.Context, source Source, trace *replay.Recording) error {
	return v.add(ctx, Source{Name: "as recorded", Game: source.Game, Recording: trace}, true)
}

func (v *Viewer) compare(ctx context.Context) error {
	a, b := v.runs[0], v.runs[1]
	if max(a.First, b.First) > min(a.End, b.End) {
		return fmt.Errorf("the runs have no tick in common: one goes from %d to %d, and the other from %d to %d", a.First, a.End, b.First, b.End)
	}
	if a.source.Recording != nil && b.source.Recording != nil {
		report, err := replay.Compare(ctx, a.source.Recording, b.source.Recording, replay.Options{})
		if err == nil && !report.Passed() {
			v.difference = explain(a.source, stepOf(report, min(a.End, b.End))+1, report, [2]string{a.source.Name, b.source.Name})
			return nil
		}
	}
	if tick := v.firstUnequal(); tick != never {
		text := fmt.Sprintf("The runs part in the step of tick %d", tick-1)
		v.difference = &difference{Tick: tick, Kind: "Two runs", Headline: text, Text: text}
	} else {
		v.notify("The runs are the same in every tick that both have.")
	}
	return ctx.Err()
}

func (v *Viewer) firstUnequal() int64 {
	a, b := v.runs[0], v.runs[1]
	for tick := max(a.First, b.First); tick < min(a.End, b.End); tick++ {
		if a.Steps[tick-a.First].Checksum != b.Steps[tick-b.First].Checksum {
			return tick + 1
		}
	}
	return never
}

type fieldView struct {
	Entity string      `json:"entity"`
	Path   string      `json:"path"`
	A      value.Value `json:"a,omitzero"`
	B      value.Value `json:"b,omitzero"`
}

// fields lists what differs between the runs now: in entities, then in the world.
func (v *Viewer) fields() (fields []fieldView) {
	if len(v.runs) < 2 {
		return nil
	}
	sides := map[string][2]value.Value{}
	var providers [2]value.Value
	for i, r := range v.runs {
		state, err := r.State()
		if err != nil {
			return nil // a faulted world has none
		}
		providers[i] = withRand(state)
		for _, e := range state.Entities {
			pair := sides[e.ID]
			pair[i] = e.Components
			sides[e.ID] = pair
		}
	}
	add := func(id string, pair [2]value.Value) {
		for _, f := range differing(id, pair[0], pair[1]) {
			if len(fields) < maxListed {
				fields = append(fields, fieldView{id, value.FormatPath(f.Path), f.Before, f.After})
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(sides)) {
		add(id, sides[id])
	}
	for name, data := range providers[0].Members() {
		if other := providers[1].Get(name); other.Defined() {
			add(keyframe.WorldEntity, [2]value.Value{value.Object(value.M(name, data)), value.Object(value.M(name, other))})
		}
	}
	return fields
}

// withRand adds the RNG to a state's providers, if it is known.
func withRand(state *kernel.State) value.Value {
	if state.Rand == [4]uint32{} {
		return state.Providers
	}
	var words []value.Value
	for _, word := range state.Rand {
		words = append(words, value.Int(int64(word)))
	}
	return state.Providers.With(value.M("rng", value.Array(words...)))
}
