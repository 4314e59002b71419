package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A comparison walks two traced runs side by side, to their first difference.
type comparison struct {
	Options
	// exact counts the sign of zero and member order, as the checksum does.
	exact bool
	// toEvent goes on past a difference in state, to the first in events.
	toEvent bool
	origin  int64       // subtracted from the ticks that are reported
	total   int64       // steps, for progress
	systems [2][]string // in order, if the builds may differ

	sides     [2]playback.Mirror
	differing map[playback.Place][]keyframe.Field
	steps     int64 // that both runs had
	unchecked int64 // those for which one has no checksum

	cause    *Cause
	event    *EventDifference
	commands kernel.Opt[int64] // the first tick at which they differ
}

func (c *comparison) walk(ctx context.Context, a, b playback.Source) error {
	c.differing = map[playback.Place][]keyframe.Field{}
	for c.cause == nil || c.toEvent && c.event == nil || c.OnSpread != nil {
		frames, err := c.pair(ctx, a, b)
		if err != nil {
			if _, faulted := errors.AsType[*kernel.Fault](err); faulted {
				return nil // the frame before has said so
			}
			return playback.UnlessEOF(err)
		}
		c.steps++
		c.step(frames)
		c.progress(c.steps, c.total)
	}
	return nil
}

// pair returns the next frames of one tick. At first, one run may have to catch up.
func (c *comparison) pair(ctx context.Context, sources ...playback.Source) (frames [2]*playback.Frame, err error) {
	read := func(side int) {
		if frames[side], err = sources[side].Next(ctx); err == nil && frames[side].State != nil {
			c.sides[side] = playback.NewMirror(frames[side].State)
		}
	}
	for side := 0; side < 2 && err == nil; side++ {
		read(side)
	}
	for err == nil && c.steps == 0 && frames[0].Number != frames[1].Number {
		behind := 0
		if frames[1].Number < frames[0].Number {
			behind = 1
		}
		c.sides[behind].ApplyActs(frames[behind].Acts)
		read(behind)
	}
	return frames, err
}

func (c *comparison) step(frames [2]*playback.Frame) {
	a, b := frames[0], frames[1]
	tick := a.Number - c.origin
	if !c.commands.Present() && !sameInput(a.Tick, b.Tick) {
		c.commands = kernel.Some(tick)
	}
	if c.event == nil {
		c.event = c.firstEventDifference(a.Acts, b.Acts, tick)
	}
	if c.sides[0] == nil || c.sides[1] == nil || c.cause != nil && c.OnSpread == nil {
		return
	}
	if a.State != nil || b.State != nil {
		c.compareStates(frames, tick)
	}
	before := [2]playback.Mirror{{}, {}}
	for side, f := range frames {
		c.applyWrites(side, f.Acts, before[side])
	}
	for _, p := range playback.AllPlaces(before[0], before[1]) { // only these entities have changed
		c.compareAt(p)
	}
	for _, p := range touched(a.Acts, b.Acts) {
		c.compareAt(p)
	}
	if c.cause == nil && (len(c.differing) > 0 || c.event != nil || draws(a.Acts) != draws(b.Acts) || a.Fault != b.Fault) {
		c.cause = c.blame(frames, before, tick)
	}
	if c.cause == nil && c.exact && a.Checksum != b.Checksum {
		c.cause = &Cause{Tick: tick, Note: "every component is the same, which leaves the order in which entities were created, or the RNG's state"}
	}
	if c.OnSpread != nil {
		c.OnSpread(tick, c.largest())
	}
}

// applyWrites keeps in before each entity that it changes, as it was.
func (c *comparison) applyWrites(side int, acts []mrec.Act, before playback.Mirror) {
	for _, act := range acts {
		if act.Kind != mrec.Wrote {
			continue
		}
		if _, kept := before[act.Entity]; !kept {
			before[act.Entity] = c.sides[side][act.Entity]
		}
		c.sides[side].Apply(act.Write)
	}
}

// compareStates compares whole states: those that the runs start from, or that
// were put there from outside.
func (c *comparison) compareStates(frames [2]*playback.Frame, tick int64) {
	clear(c.differing)
	for _, p := range playback.AllPlaces(c.sides[0], c.sides[1]) {
		c.compareAt(p)
	}
	fields := c.fields()
	if a, b := frames[0].State, frames[1].State; a != nil && b != nil && a.Rand != b.Rand {
		fields = slices.Insert(fields, 0, randField(a, b))
	}
	if c.cause == nil && len(fields) > 0 {
		c.cause = &Cause{Tick: tick, Fields: fields}
		switch {
		case c.steps > 1 && (frames[0].Reset || frames[1].Reset):
			c.cause.Writer.System = playback.StageOutside
		case c.steps > 1:
			c.cause.Writer.System = playback.StageRestore
		case frames[0].Reset || frames[1].Reset:
			c.cause.Note = "the runs already differ before this tick, the first that both have"
		default:
			c.cause.Writer.System = playback.StageBuild
		}
	}
}

func randField(a, b *kernel.State) keyframe.Field {
	words := func(s *kernel.State) value.Value {
		return value.ArrayOf(len(s.Rand), func(i int) value.Value { return value.Int(s.Rand[i]) })
	}
	return keyframe.Field{Entity: keyframe.WorldEntity, Path: []string{"rng"}, Before: words(a), After: words(b)}
}

func (c *comparison) compareAt(p playback.Place) {
	if fields := c.fieldsAt(p, c.sides); len(fields) > 0 {
		c.differing[p] = fields
	} else {
		delete(c.differing, p)
	}
}

func (c *comparison) fieldsAt(p playback.Place, sides [2]playback.Mirror) []keyframe.Field {
	if a, b := sides[0][p.Entity], sides[1][p.Entity]; a.Defined() != b.Defined() {
		if p.Component != "" {
			return nil // that the entity is missing says it all
		}
		return []keyframe.Field{{Entity: p.Entity, Before: a, After: b}}
	}
	d := keyframe.Difference{Entity: cmp.Or(p.Entity, keyframe.WorldEntity), Component: p.Component, Before: sides[0].At(p), After: sides[1].At(p)}
	return slices.DeleteFunc(c.Filter.Fields(d), func(f keyframe.Field) bool { return !c.exact && value.Equal(f.Before, f.After) })
}

// fields returns all that differs now, by entity and component.
func (c *comparison) fields() (fields []keyframe.Field) {
	for _, p := range slices.SortedFunc(maps.Keys(c.differing), func(a, b playback.Place) int {
		return cmp.Or(value.Compare(a.Entity, b.Entity), value.Compare(a.Component, b.Component))
	}) {
		fields = append(fields, c.differing[p]...)
	}
	return fields
}

// largest returns the zero Field if nothing differs.
func (c *comparison) largest() (largest keyframe.Field) {
	for i, f := range c.fields() {
		if i == 0 || f.Distance() > largest.Distance() {
			largest = f
		}
	}
	return largest
}

func touched(lists ...[]mrec.Act) (places []playback.Place) {
	for _, act := range slices.Concat(lists...) {
		if act.Kind == mrec.Wrote {
			places = append(places, playback.Place{Entity: act.Entity, Component: act.Component})
		}
	}
	return places
}

func sameInput(a, b *mrec.Tick) bool {
	return slices.EqualFunc(a.Commands, b.Commands, func(x, y kernel.Command) bool {
		return x.Source == y.Source && x.Seq == y.Seq && x.Tick == y.Tick && x.Type == y.Type && value.Identical(x.Payload, y.Payload)
	})
}

func sameDigests(a, b *mrec.Tick) bool {
	if a.Fault != b.Fault || !a.Digested || !b.Digested {
		return a.Fault == b.Fault
	}
	return a.Checksum == b.Checksum && (a.Unheard || b.Unheard || sameEvents(a, b))
}

func sameEvents(a, b *mrec.Tick) bool { return a.Events == b.Events && a.EventDigest == b.EventDigest }

// fill puts what was found into a report.
func (c *comparison) fill(r *Report) {
	r.Cause, r.Event = c.cause, c.event
	if tick, differ := c.commands.Get(); differ {
		r.noteInput("the two runs were given different commands, first at tick %d", tick)
	}
}
