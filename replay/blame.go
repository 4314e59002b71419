package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// blame finds who first did something else in the tick where two runs part. Up
// to that act both had the same state, so the difference is that writer's own.
// Before holds the entities that the tick changed, as they were.
func (c *comparison) blame(frames [2]*playback.Frame, before [2]playback.Mirror, tick int64) *Cause {
	cause := &Cause{Tick: tick, Faults: [2]string{frames[0].Fault, frames[1].Fault}}
	for side := range before { // complete each with what only the other side changed
		for _, entity := range slices.Sorted(maps.Keys(before[1-side])) {
			if _, has := before[side][entity]; !has {
				before[side][entity] = c.sides[side][entity]
			}
		}
	}
	for _, stage := range stagesOf(frames) {
		var acts [2][]mrec.Act
		var states [2]playback.Mirror
		for side, f := range frames {
			acts[side], states[side] = upTo(stage, f.Acts, before[side])
		}
		if c.blameInStage(cause, acts, states) {
			cause.Note = c.reordering(stage)
			return cause
		}
	}
	cause.Fields = c.fields()
	cause.findLines([2][]mrec.Act{frames[0].Acts, frames[1].Acts}, before)
	return cause
}

// reordering says so if a system has changed places with another.
func (c *comparison) reordering(system string) string {
	was, is := slices.Index(c.systems[0], system), slices.Index(c.systems[1], system)
	for then, other := range c.systems[0] {
		if now := slices.Index(c.systems[1], other); min(was, is, now) >= 0 && (was < then) != (is < now) {
			return fmt.Sprintf("it has changed places with system %q", other)
		}
	}
	return ""
}

// stagesOf lists the stages that did anything, in the second run's order.
func stagesOf(frames [2]*playback.Frame) (stages []string) {
	for _, act := range frames[1].Acts {
		if !slices.Contains(stages, act.Stage) {
			stages = append(stages, act.Stage)
		}
	}
	after := 0 // one that acted only in the first run goes where it stood there
	for _, act := range frames[0].Acts {
		if i := slices.Index(stages, act.Stage); i >= 0 {
			after = i + 1
		} else {
			stages, after = slices.Insert(stages, after, act.Stage), after+1
		}
	}
	return stages
}

// upTo returns a stage's acts, and the state that it began with.
func upTo(stage string, acts []mrec.Act, before playback.Mirror) (own []mrec.Act, state playback.Mirror) {
	state = maps.Clone(before)
	first := slices.IndexFunc(acts, func(act mrec.Act) bool { return act.Stage == stage })
	for i, act := range acts {
		if act.Stage == stage {
			own = append(own, act)
		} else if i < first && act.Kind == mrec.Wrote {
			state.Apply(act.Write)
		}
	}
	if first < 0 {
		return nil, nil
	}
	return own, state
}

// blameInStage goes through a stage by turns: the stretches of acts that one
// writer did without a break.
func (c *comparison) blameInStage(cause *Cause, acts [2][]mrec.Act, states [2]playback.Mirror) bool {
	for side := range states {
		if states[side] == nil { // idle here, it began where the other did
			states[side] = maps.Clone(states[1-side])
		}
	}
	alike := map[Writer]int64{}   // the draws that both runs have made
	var before [2]playback.Mirror // the entities that a turn writes, as they were
	for len(acts[0]) > 0 || len(acts[1]) > 0 {
		// A turn that only one run has splits another's in two there, so pass
		// over common acts one by one.
		if len(acts[0]) > 0 && len(acts[1]) > 0 && sameAct(acts[0][0], acts[1][0]) {
			alike[playback.WriterOf(acts[0][0])] += acts[0][0].Draws
			for side := range acts {
				states[side].ApplyActs(acts[side][:1])
				acts[side] = acts[side][1:]
			}
			continue
		}
		writer := nextWriter(acts)
		var turns [2][]mrec.Act
		for side := range turns {
			n := 0
			for n < len(acts[side]) && playback.WriterOf(acts[side][n]) == writer {
				n++
			}
			turns[side], acts[side] = acts[side][:n], acts[side][n:]
			before[side] = playback.Mirror{}
			for _, p := range touched(turns[side]) {
				before[side][p.Entity] = states[side][p.Entity]
			}
			states[side].ApplyActs(turns[side])
		}
		fields := c.fieldsWritten(turns, states)
		drawn := [2]int64{alike[writer] + draws(turns[0]), alike[writer] + draws(turns[1])}
		if len(fields) > 0 || drawn[0] != drawn[1] || c.firstEventDifference(turns[0], turns[1], 0) != nil {
			cause.Writer, cause.Fields, cause.Draws = writer, fields, drawn
			cause.findLines(turns, before)
			return true
		}
		alike[writer] = drawn[0]
	}
	return false
}

// findLines finds the lines of the cause's fields and draws in each run's acts.
func (c *Cause) findLines(acts [2][]mrec.Act, before [2]playback.Mirror) {
	for side := range acts {
		writes := map[string][]mrec.Act{} // by entity, so that many fields take no longer each
		for _, act := range acts[side] {
			if act.Kind == mrec.Drew && c.Draws[0] != c.Draws[1] {
				c.drawnAt[side] = appendLines(c.drawnAt[side], act)
			}
			entity := cmp.Or(act.Entity, keyframe.WorldEntity)
			writes[entity] = append(writes[entity], act)
		}
		for i, f := range c.Fields {
			_, at := playback.LastChange(writes[f.Entity], before[side], f)
			c.setLine(i, side, at)
		}
	}
}

func (c *Cause) setLine(field, side int, at string) {
	if at == "" {
		return
	}
	if c.At == nil {
		c.At = make([][2]string, len(c.Fields))
	}
	c.At[field][side] = at
}

// linesOf returns the lines of one of the fields.
func (c *Cause) linesOf(field int) (at [2]string) {
	if field < len(c.At) {
		return c.At[field]
	}
	return at
}

// appendLines appends those of an act's lines that the list lacks.
func appendLines(list []string, act mrec.Act) []string {
	for _, line := range act.Lines {
		if !slices.Contains(list, line.At) {
			list = append(list, line.At)
		}
	}
	return list
}

func sameAct(a, b mrec.Act) bool {
	return a.Kind == b.Kind && a.Script == b.Script && a.Draws == b.Draws &&
		a.Entity == b.Entity && a.Component == b.Component && value.Identical(a.Value, b.Value)
}

// nextWriter picks, where the runs disagree, the one whose turn the other lacks.
func nextWriter(acts [2][]mrec.Act) Writer {
	if len(acts[1]) == 0 {
		return playback.WriterOf(acts[0][0])
	}
	second := playback.WriterOf(acts[1][0])
	if len(acts[0]) == 0 {
		return second
	}
	first := playback.WriterOf(acts[0][0])
	waits := func(acts []mrec.Act, w Writer) uint { // never is the longest wait
		return uint(slices.IndexFunc(acts, func(act mrec.Act) bool { return playback.WriterOf(act) == w }))
	}
	if waits(acts[0], second) < waits(acts[1], first) {
		return first
	}
	return second
}

// fieldsWritten puts the world's own state last: an entity's tells more.
func (c *comparison) fieldsWritten(turns [2][]mrec.Act, states [2]playback.Mirror) (fields []keyframe.Field) {
	var ofWorld []keyframe.Field
	seen := map[playback.Place]bool{}
	for _, p := range touched(turns[1], turns[0]) {
		if seen[p] {
			continue
		}
		seen[p] = true
		if p.Entity == "" {
			ofWorld = append(ofWorld, c.fieldsAt(p, states)...)
		} else {
			fields = append(fields, c.fieldsAt(p, states)...)
		}
	}
	if slices.ContainsFunc(fields, func(f keyframe.Field) bool { return len(f.Path) == 0 }) { // the entity explains the counter
		ofWorld = slices.DeleteFunc(ofWorld, func(f keyframe.Field) bool { return f.Path[0] == playback.EntityCounter })
	}
	return append(fields, ofWorld...)
}

func draws(acts []mrec.Act) (n int64) {
	for _, act := range acts {
		n += act.Draws
	}
	return n
}

// firstEventDifference returns nil if two lists of acts hold the same events.
func (c *comparison) firstEventDifference(a, b []mrec.Act, tick int64) *EventDifference {
	for {
		a, b = skipToEvent(a), skipToEvent(b)
		switch {
		case len(a) == 0 && len(b) == 0:
			return nil
		case len(a) == 0:
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(b[0]), At: b[0].Lines.At(nil), After: eventJSON(b[0])}
		case len(b) == 0:
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(a[0]), At: a[0].Lines.At(nil), Before: eventJSON(a[0])}
		case c.sameEvent(a[0], b[0]):
			a, b = a[1:], b[1:]
		case c.followsAtOnce(a, b):
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(b[0]), At: b[0].Lines.At(nil), After: eventJSON(b[0])}
		case c.followsAtOnce(b, a):
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(a[0]), At: a[0].Lines.At(nil), Before: eventJSON(a[0])}
		default:
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(b[0]), At: b[0].Lines.At(nil), Before: eventJSON(a[0]), After: eventJSON(b[0])}
		}
	}
}

// followsAtOnce reports whether the first event of short is the second of long,
// which has more events: then long's first is an extra one.
func (c *comparison) followsAtOnce(short, long []mrec.Act) bool {
	count := func(acts []mrec.Act) (n int) {
		for acts = skipToEvent(acts); len(acts) > 0; acts = skipToEvent(acts[1:]) {
			n++
		}
		return n
	}
	return count(long) > count(short) && c.sameEvent(short[0], skipToEvent(long[1:])[0])
}

func skipToEvent(acts []mrec.Act) []mrec.Act {
	for len(acts) > 0 && acts[0].Kind != mrec.Emitted {
		acts = acts[1:]
	}
	return acts
}

// sameEvent allows payloads the tolerance. What is ignored names only components.
func (c *comparison) sameEvent(a, b mrec.Act) bool {
	return a.Component == b.Component && (value.Equal(a.Value, b.Value) ||
		len(keyframe.Filter{Tolerance: c.Filter.Tolerance}.Apply([]keyframe.Difference{{Before: a.Value, After: b.Value}})) == 0)
}

func eventJSON(act mrec.Act) value.Value {
	return value.Object(value.M("type", value.String(act.Component)), value.M("payload", act.Value))
}
