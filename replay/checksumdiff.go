package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay/internal/sumfile"
	"github.com/molen-sim/molen/value"
)

// A checksumWalk follows a run through a fixture's checksums, and keeps the first
// difference in the state and the first in the events.
type checksumWalk struct {
	header   value.Value
	recorded *sumfile.Cursor
	now      *digester
	digests  [2]map[string]uint16 // of each part, as recorded and now
	before   []string             // the parts that differed after the tick before

	stateTick kernel.Opt[int64]
	parts     []string // that differ then
	asBuilt   bool     // they differed before the first tick

	eventTick kernel.Opt[int64]
	types     [2][]sumfile.EventType // of that tick, as recorded and now

	setupEvent *EventDifference // among those emitted while the world was built; nil if none
}

func newChecksumWalk(c *Checksums, w *kernel.World) *checksumWalk {
	walk := &checksumWalk{header: c.file.Header, recorded: c.file.Records(), now: newDigester(w), digests: [2]map[string]uint16{{}, {}}}
	walk.step(-1, true)
	return walk
}

// step compares the world after a tick. If the fixture's own hash confirms that
// state, the digests can differ only by the sign of zero or by member order, and a
// fixture passes over both.
func (c *checksumWalk) step(tick int64, confirmed bool) {
	now, then := c.now.next(), c.recorded.Next()
	if then == nil { // the fixture's "ticks" was raised, which its last hash will tell
		return
	}
	switch {
	case then.Events == now.Events:
	case tick < 0:
		c.types = [2][]sumfile.EventType{then.Types, now.Types}
		c.setupEvent = c.eventDifference(nil)
		c.setupEvent.Writer = Writer{System: playback.StageBuild}
	case !c.eventTick.Present():
		c.eventTick, c.types = kernel.Some(tick), [2][]sumfile.EventType{slices.Clone(then.Types), slices.Clone(now.Types)}
	}
	if c.stateTick.Present() {
		return
	}
	for side, record := range [...]*sumfile.Record{then, now} {
		for _, p := range record.Changed {
			c.digests[side][p.Name] = p.Digest
		}
	}
	switch {
	case then.State == now.State:
		c.before = nil
	case confirmed:
		c.before = c.differing()
	case tick == 0 && len(c.before) > 0:
		c.stateTick, c.parts, c.asBuilt = kernel.Some(tick), c.before, true
	default:
		c.stateTick, c.parts = kernel.Some(tick), c.differing()
		if fresh := slices.DeleteFunc(c.differing(), func(name string) bool { return slices.Contains(c.before, name) }); len(fresh) > 0 {
			c.parts = fresh
		}
	}
}

// differing returns, in string order, the parts whose digests differ.
func (c *checksumWalk) differing() []string {
	names := slices.Concat(slices.Sorted(maps.Keys(c.digests[0])), slices.Sorted(maps.Keys(c.digests[1])))
	slices.SortFunc(names, value.Compare)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return c.digests[0][name] == c.digests[1][name] })
}

// A partDifference is a component, or another part of the state, that differs from
// a fixture's checksums.
type partDifference struct {
	tick    int64
	name    string
	writers []Writer            // of that tick in the new run, in the order they ran
	lines   map[Writer][]string // the file:line of each one's writes
}

// explain runs the fixture once more, to find who wrote and emitted what differs.
func (c *checksumWalk) explain(ctx context.Context, f *Fixture, build Build, r *Report) error {
	run, err := f.Start(build)
	if err != nil {
		return err
	}
	w := run.World
	r.Changes = kernel.IdentityFromJSON(c.header.Get("identity")).Changes(w.Identity())
	r.compareSeeds(c.header.Get("seed"), w.Seed())
	if !value.Equal(c.header.Get("commands"), digestCommands(f.Commands)) {
		r.noteInput("the fixture's commands are not those that it was recorded with")
	}
	if ticks, _ := c.header.Get("ticks").Int(); ticks != f.Ticks {
		r.noteInput("the checksums cover %d ticks, and the fixture now asks for %d", ticks, f.Ticks)
	}
	stateTick, eventTick := c.stateTick.Or(-1), c.eventTick.Or(-1)
	for tick := range max(stateTick, eventTick) + 1 {
		if tick != stateTick && tick != eventTick {
			if err := run.Step(ctx); err != nil {
				return err
			}
			continue
		}
		traced := playback.NewLive(w, true, 1, run.Step)
		frame, err := traced.Next(ctx)
		if err != nil {
			return err
		}
		if tick == stateTick {
			r.parts = c.partDifferences(frame.Acts)
		}
		if tick == eventTick {
			r.Event = c.eventDifference(frame.Acts)
		}
		traced.Stop()
	}
	return nil
}

// partDifferences puts first the part that was written first, as the likeliest cause.
func (c *checksumWalk) partDifferences(acts []mrec.Act) []partDifference {
	differences, firstWrite := make([]partDifference, len(c.parts)), map[string]int{}
	for i, name := range c.parts {
		d := &differences[i]
		d.tick, d.name = c.stateTick.Or(0), name
		if c.asBuilt {
			d.writers = []Writer{{System: playback.StageBuild}}
			continue
		}
		firstWrite[name], d.lines = len(acts), map[Writer][]string{}
		for at, act := range acts {
			if partWritten(act) != name {
				continue
			}
			writer := playback.WriterOf(act)
			if !slices.Contains(d.writers, writer) {
				d.writers, firstWrite[name] = append(d.writers, writer), min(firstWrite[name], at)
			}
			d.lines[writer] = appendLines(d.lines[writer], act)
		}
	}
	slices.SortStableFunc(differences, func(a, b partDifference) int { return cmp.Compare(firstWrite[a.name], firstWrite[b.name]) })
	return differences
}

// partWritten returns the name of the part of the state that an act changed, or "".
func partWritten(act mrec.Act) string {
	switch {
	case act.Kind == mrec.Emitted:
		return ""
	case act.Kind == mrec.Drew:
		return worldPart + "rng"
	case act.Entity == "":
		return worldPart + act.Component
	case act.Component == "":
		return worldPart + "entityOrder"
	}
	return act.Component
}

// eventDifference describes the first type of event that differs. The checksums hold
// no payloads, so the recorded side has only a type, and a count if that is not 1.
func (c *checksumWalk) eventDifference(acts []mrec.Act) *EventDifference {
	d := &EventDifference{Tick: c.eventTick.Or(0), byType: true}
	then, now := typesOnlyIn(c.types[0], c.types[1]), typesOnlyIn(c.types[1], c.types[0])
	if len(now) > 0 {
		d.After = typeJSON(now[0])
		if i := slices.IndexFunc(acts, func(act mrec.Act) bool { return act.Kind == mrec.Emitted && act.Component == now[0].Name }); i >= 0 {
			d.Writer, d.At = playback.WriterOf(acts[i]), acts[i].Lines.At(nil)
			if now[0].Count == 1 {
				d.After = eventJSON(acts[i])
			}
		}
		if i := slices.IndexFunc(then, func(t sumfile.EventType) bool { return t.Name == now[0].Name }); i >= 0 {
			then = then[i:]
		} else { // it may have taken the place of a type that is gone
			then = slices.DeleteFunc(then, func(t sumfile.EventType) bool {
				return slices.ContainsFunc(now, func(other sumfile.EventType) bool { return other.Name == t.Name })
			})
		}
	}
	if len(then) > 0 {
		d.Before = typeJSON(then[0])
	}
	return d
}

// typesOnlyIn returns the types of which others has not the very same events.
func typesOnlyIn(types, others []sumfile.EventType) []sumfile.EventType {
	return slices.DeleteFunc(slices.Clone(types), func(t sumfile.EventType) bool { return slices.Contains(others, t) })
}

func typeJSON(t sumfile.EventType) value.Value {
	var count value.Value
	if t.Count != 1 {
		count = value.Int(t.Count)
	}
	return value.Object(value.M("type", value.String(t.Name)), value.M("count", count))
}

const shownParts = 5

func describeParts(p *printer, parts []partDifference) {
	if len(parts) == 0 {
		return
	}
	p.line("  first differing state: tick %d", parts[0].tick)
	for _, d := range parts[:min(len(parts), shownParts)] {
		var writers []string
		for _, w := range d.writers {
			writers = append(writers, playback.Describe(w, someLines(d.lines[w])))
		}
		switch {
		case len(writers) == 0:
			p.line("    %s, which nothing changes in that tick now", d.name)
		case d.writers[0].System == playback.StageBuild:
			p.line("    %s, in %s", d.name, writers[0])
		default:
			p.line("    %s, written by %s", d.name, strings.Join(writers, "; "))
		}
	}
	if more := len(parts) - shownParts; more > 0 {
		p.line("    …and %d more", more)
	}
}

// describeByType describes a difference that checksums found.
func (e *EventDifference) describeByType(p *printer) {
	if e.Writer == (Writer{}) {
		p.line("  first differing event: tick %d", e.Tick)
	} else {
		p.line("  first differing event: tick %d, from %s", e.Tick, playback.Describe(e.Writer, e.At))
	}
	if !e.Before.Defined() && !e.After.Defined() {
		p.line("      the same events come in another order")
		return
	}
	text := func(event value.Value) string {
		if count, several := event.Get("count").Int(); several {
			return fmt.Sprintf("%s, %d times", event.Get("type").Text(), count)
		}
		return eventText(event)
	}
	before := text(e.Before)
	if value.Equal(e.Before.Get("type"), e.After.Get("type")) && value.Equal(e.Before.Get("count"), e.After.Get("count")) {
		before += ", with another payload"
	}
	p.pair("      ", before, text(e.After), "")
}

func (r *Report) describeStale(p *printer) {
	switch companions := strings.Join(r.stale, " and "); {
	case r.Verdict == Stale:
		p.line("  → this build gives the hashes that the fixture expects; record it again with --record, which writes its %s too", companions)
	case companions != "":
		p.line("  note: the fixture and its %s are of different runs, so only the fixture was used; record them again", companions)
	}
}
