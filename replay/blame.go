package replay

import (
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/mrec"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// blame finds who first did something else in the tick where two runs part. Up
// to that act both had the same state, so the difference is that writer's own.
// Before holds the entities that the tick changed, as they were.
func (c *comparison) blame(frames [2]*frame, before [2]mirror, tick int64) *Cause {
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
		var states [2]mirror
		for side, f := range frames {
			acts[side], states[side] = upTo(stage, f.Acts, before[side])
		}
		if c.blameInStage(cause, acts, states) {
			return cause
		}
	}
	cause.Fields = c.fields()
	return cause
}

// stagesOf lists the stages that did anything, in the second run's order.
func stagesOf(frames [2]*frame) (stages []string) {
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
func upTo(stage string, acts []mrec.Act, before mirror) (own []mrec.Act, state mirror) {
	state = maps.Clone(before)
	first := slices.IndexFunc(acts, func(act mrec.Act) bool { return act.Stage == stage })
	for i, act := range acts {
		if act.Stage == stage {
			own = append(own, act)
		} else if i < first && act.Kind == mrec.Wrote {
			state.apply(act.Write)
		}
	}
	if first < 0 {
		return nil, nil
	}
	return own, state
}

// blameInStage goes through a stage by turns: the stretches of acts that one
// writer did without a break.
func (c *comparison) blameInStage(cause *Cause, acts [2][]mrec.Act, states [2]mirror) bool {
	for side := range states {
		if states[side] == nil { // idle here, it began where the other did
			states[side] = maps.Clone(states[1-side])
		}
	}
	for len(acts[0]) > 0 || len(acts[1]) > 0 {
		writer := nextWriter(acts)
		var turns [2][]mrec.Act
		for side := range turns {
			n := 0
			for n < len(acts[side]) && writerOf(acts[side][n]) == writer {
				n++
			}
			turns[side], acts[side] = acts[side][:n], acts[side][n:]
			for _, act := range turns[side] {
				if act.Kind == mrec.Wrote {
					states[side].apply(act.Write)
				}
			}
		}
		fields := c.fieldsWritten(turns, states)
		drawn := [2]int64{draws(turns[0]), draws(turns[1])}
		if len(fields) > 0 || drawn[0] != drawn[1] || firstEventDifference(turns[0], turns[1], 0) != nil {
			cause.Writer, cause.Fields, cause.Draws = writer, fields, drawn
			return true
		}
	}
	return false
}

// nextWriter picks, where the runs disagree, the one whose turn the other lacks.
func nextWriter(acts [2][]mrec.Act) Writer {
	if len(acts[1]) == 0 {
		return writerOf(acts[0][0])
	}
	second := writerOf(acts[1][0])
	if len(acts[0]) == 0 {
		return second
	}
	first := writerOf(acts[0][0])
	waits := func(acts []mrec.Act, w Writer) uint { // never is the longest wait
		return uint(slices.IndexFunc(acts, func(act mrec.Act) bool { return writerOf(act) == w }))
	}
	if waits(acts[0], second) < waits(acts[1], first) {
		return first
	}
	return second
}

// fieldsWritten puts the world's own state last: an entity's tells more.
func (c *comparison) fieldsWritten(turns [2][]mrec.Act, states [2]mirror) (fields []keyframe.Field) {
	var ofWorld []keyframe.Field
	seen := map[place]bool{}
	for _, p := range touched(turns[1], turns[0]) {
		if seen[p] {
			continue
		}
		if seen[p] = true; p.entity == "" {
			ofWorld = append(ofWorld, c.fieldsAt(p, states)...)
		} else {
			fields = append(fields, c.fieldsAt(p, states)...)
		}
	}
	return append(fields, ofWorld...)
}

func draws(acts []mrec.Act) (n int64) {
	for _, act := range acts {
		n += act.Draws
	}
	return n
}

func firstEventDifference(a, b []mrec.Act, tick int64) *EventDifference {
	for {
		a, b = skipToEvent(a), skipToEvent(b)
		switch {
		case len(a) == 0 && len(b) == 0:
			return nil
		case len(a) == 0:
			return &EventDifference{Tick: tick, Writer: writerOf(b[0]), After: eventJSON(b[0])}
		case len(b) == 0:
			return &EventDifference{Tick: tick, Writer: writerOf(a[0]), Before: eventJSON(a[0])}
		case sameEvent(a[0], b[0]):
			a, b = a[1:], b[1:]
		case followsAtOnce(a, b):
			return &EventDifference{Tick: tick, Writer: writerOf(b[0]), After: eventJSON(b[0])}
		case followsAtOnce(b, a):
			return &EventDifference{Tick: tick, Writer: writerOf(a[0]), Before: eventJSON(a[0])}
		default:
			return &EventDifference{tick, writerOf(b[0]), eventJSON(a[0]), eventJSON(b[0])}
		}
	}
}

// followsAtOnce reports whether the first event of short is the second of long,
// which has more events: then long's first is an extra one.
func followsAtOnce(short, long []mrec.Act) bool {
	count := func(acts []mrec.Act) (n int) {
		for acts = skipToEvent(acts); len(acts) > 0; acts = skipToEvent(acts[1:]) {
			n++
		}
		return n
	}
	return count(long) > count(short) && sameEvent(short[0], skipToEvent(long[1:])[0])
}

func skipToEvent(acts []mrec.Act) []mrec.Act {
	for len(acts) > 0 && acts[0].Kind != mrec.Emitted {
		acts = acts[1:]
	}
	return acts
}

func sameEvent(a, b mrec.Act) bool {
	return a.Component == b.Component && value.Equal(a.Value, b.Value)
}

func eventJSON(act mrec.Act) value.Value {
	return value.Object(value.M("type", value.String(act.Component)), value.M("payload", act.Value))
}
