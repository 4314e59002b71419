package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// maxDesyncFields is how many fields the report of a desync keeps.
const maxDesyncFields = 1000

// A desyncAnalysis compares two peers that disagree with a rerun of their last ticks.
type desyncAnalysis struct {
	matchfile.Dispute
	rerun   *rerun    // nil if there was none
	doubt   string    // why nobody can be called wrong; "" if they can
	labels  [2]string // whose values the fields hold
	fields  int       // how many differ
	written kernel.Opt[int64]
}

// A rerun is how the ticks of a desync report come out here.
type rerun struct {
	checksum uint64
	state    *kernel.State
	identity kernel.Identity
	first    playback.Mirror // the state that it began with
	writes   map[playback.Place]*placeWrites
}

// placeWrites are the acts that wrote one component, with the tick of each.
type placeWrites struct {
	acts  []mrec.Act
	ticks []int64
}

// explainDesync reads a desync report.
func (r *Recording) explainDesync(ctx context.Context, build Build) (*Report, error) {
	dispute, err := matchfile.ReadDispute(r.chunks())
	if err != nil {
		return nil, err
	}
	d, tick := &desyncAnalysis{Dispute: dispute}, max(dispute.Tick-1, 0)
	report := &Report{
		Verdict: Desync, Ticks: r.Summary().Steps, Tick: kernel.Some(tick), Cause: &Cause{Tick: tick},
		form: formRecording, desync: d, cut: !r.Summary().Complete, disputed: r.Summary().Disputed,
	}
	d.doubt = d.try(ctx, r, build, report)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, p := range d.Peers {
		if d.wrong(p) {
			report.Wrong = append(report.Wrong, p.Name)
		}
	}
	d.explain(report)
	if r.Summary().Steps > 1 {
		report.Notes = append(report.Notes, fmt.Sprintf("the difference may have begun as early as tick %d, where the file starts", r.Summary().FirstTick))
	}
	if d.Excerpts {
		report.Notes = append(report.Notes, "to bound the file's size, its states hold only the first entities that differ")
	}
	if report.disputed {
		report.Notes = append(report.Notes, disputedNote)
	}
	return report, nil
}

func (d *desyncAnalysis) wrong(p matchfile.Peer) bool {
	return d.doubt == "" && p.Checksum != d.rerun.checksum
}

// try makes the rerun, and returns why it cannot tell which peer was wrong, or "".
func (d *desyncAnalysis) try(ctx context.Context, r *Recording, build Build, report *Report) (doubt string) {
	switch {
	case d.NoRun:
		return "the last agreed state and the inputs were left out, to bound the file's size"
	case r.Summary().Steps == 0 && r.Summary().Keyframes > 0:
		return "the file holds no tick to run"
	case build == nil:
		return "that needs the scene, given with --scene, or the game's own program"
	}
	first, err := r.rerun(ctx, build)
	if err != nil {
		return fmt.Sprintf("the rerun failed: %v", err)
	}
	d.rerun = first
	if report.Changes = r.Summary().Identity.Changes(first.identity); len(report.Changes) > 0 {
		return "the rerun's world is not the one that the match was played in"
	}
	if a, b := d.Peers[0].State, d.Peers[1].State; a != nil && b != nil && b.Identity().StateFormat != 0 {
		if report.Changes = a.Identity().Changes(b.Identity()); len(report.Changes) > 0 {
			return "the peers played in different worlds"
		}
	}
	if second, err := r.rerun(ctx, build); err != nil || second.checksum != first.checksum {
		return "two reruns differ, so the game itself is not deterministic"
	}
	return ""
}

func (r *Recording) rerun(ctx context.Context, build Build) (*rerun, error) {
	now, err := startLive(ctx, r.run(), build, true)
	if err != nil {
		return nil, err
	}
	var first playback.Mirror
	writes := map[playback.Place]*placeWrites{}
	for range r.Summary().Steps {
		f, err := now.Next(ctx)
		if err != nil {
			return nil, err
		}
		if first == nil && f.State != nil {
			first = playback.NewMirror(f.State)
		}
		for _, act := range f.Acts {
			if act.Kind != mrec.Wrote {
				continue
			}
			place := playback.Place{Entity: act.Entity, Component: act.Component}
			if writes[place] == nil {
				writes[place] = &placeWrites{}
			}
			w := writes[place]
			w.acts, w.ticks = append(w.acts, act), append(w.ticks, f.Number)
		}
	}
	if err := now.World.Fault(); err != nil {
		return nil, err
	}
	state, err := now.World.Save()
	return &rerun{now.World.Checksum(), state, now.World.Identity(), first, writes}, err
}

// explain gives the report's cause its fields, and the writer of the first.
func (d *desyncAnalysis) explain(report *Report) {
	cause := report.Cause
	states, found := d.states()
	switch {
	case !found && d.NoStates:
		cause.Note = "no field can be named: the states were left out, to bound the file's size"
		return
	case !found:
		cause.Note = "no field can be named: the file lacks a peer's state of that tick"
		return
	case states[0].Tick != d.Tick:
		cause.Note = fmt.Sprintf("these are their states after tick %d, the first that both kept", states[0].Tick-1)
	}
	fields := stateFields(states[0], states[1])
	d.fields = len(fields)
	if d.fields == 0 {
		cause.Note = "no field can be named: the states are the same, so a checksum was wrong, or a state changed after its checksum was taken"
		return
	}
	cause.Fields = fields[:min(len(fields), maxDesyncFields)]
	if d.rerun == nil {
		return
	}
	for i, f := range cause.Fields {
		writes := d.rerun.writes[playback.PlaceOf(f)]
		if writes == nil {
			continue
		}
		last, at := playback.LastChange(writes.acts, d.rerun.first, f)
		if last < 0 { // only the rest of the component changes
			last = len(writes.acts) - 1
		}
		cause.setLine(i, 1, at)
		if i == 0 {
			cause.Writer, d.written = playback.WriterOf(writes.acts[last]), kernel.Some(writes.ticks[last])
		}
	}
}

// states finds the best two to compare. The rerun's state replaces the missing one of a peer
// with the same checksum. Failing that, the wrong peer's is compared with the rerun's.
func (d *desyncAnalysis) states() (states [2]*kernel.State, found bool) {
	for i, p := range d.Peers {
		d.labels[i] = p.Name
		if p.State != nil && p.State.Tick() == d.Tick {
			states[i] = p.State.State()
		} else if d.rerun != nil && !d.Excerpts && p.Checksum == d.rerun.checksum {
			states[i] = d.rerun.state
		}
	}
	missing := slices.Index(states[:], nil)
	if missing < 0 {
		return states, true
	}
	if a, b := d.Peers[0].State, d.Peers[1].State; a != nil && b != nil && a.Tick() == b.Tick() {
		return [2]*kernel.State{a.State(), b.State()}, true
	}
	if states[1-missing] == nil || !d.wrong(d.Peers[1-missing]) {
		return states, false
	}
	states[missing], d.labels[missing] = d.rerun.state, "the rerun"
	return states, true
}

// stateFields lists all that a checksum tells apart: first in entities, then in
// the world.
func stateFields(a, b *kernel.State) []keyframe.Field {
	c := &comparison{exact: true, sides: [2]playback.Mirror{playback.NewMirror(a), playback.NewMirror(b)}, differing: map[playback.Place][]keyframe.Field{}}
	for _, p := range playback.AllPlaces(c.sides[0], c.sides[1]) {
		c.compareAt(p)
	}
	var entities, world []keyframe.Field
	for _, f := range c.fields() {
		if f.Entity == keyframe.WorldEntity {
			world = append(world, f)
		} else {
			entities = append(entities, f)
		}
	}
	if a.Rand != b.Rand {
		world = append(world, randField(a, b))
	}
	x, y := idsAlsoIn(a, c.sides[1]), idsAlsoIn(b, c.sides[0])
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			path := []string{"entityOrder"} // the first two that have changed places
			pair := func(first, second string) value.Value { return value.Array(value.String(first), value.String(second)) }
			world = append(world, keyframe.Field{Entity: keyframe.WorldEntity, Path: path, Before: pair(x[i], y[i]), After: pair(y[i], x[i])})
			break
		}
	}
	return append(entities, world...)
}

func idsAlsoIn(s *kernel.State, other playback.Mirror) (ids []string) {
	for _, e := range s.Entities {
		if other[e.ID].Defined() {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

const disputedNote = "the match was disputed: its peers disagreed, with no majority and no authority, so nobody was healed"

func (r *Report) describeDesync(p *printer) {
	d, cause := r.desync, r.Cause
	p.line("✖ desync at tick %d", cause.Tick)
	for _, peer := range d.Peers {
		p.line("  peer %q: %s on %s, checksum %016x", peer.Name, peer.Engine, peer.Platform, peer.Checksum)
	}
	if d.rerun != nil {
		p.line("  rerun of %d tick(s): checksum %016x", r.Ticks, d.rerun.checksum)
	}
	if cause.Note != "" {
		p.line("  %s", cause.Note)
	}
	p.labels = d.labels
	for i, f := range cause.Fields[:min(len(cause.Fields), shownDifferences)] {
		describeField(p, "  ", f)
		at := cause.linesOf(i)[1]
		if tick, wrote := d.written.Get(); i == 0 && wrote {
			p.line("    in the rerun, last written at tick %d by %s", tick, playback.Describe(cause.Writer, at))
		} else if at != "" {
			p.line("    in the rerun, last written at %s", at)
		} else if i == 0 && d.rerun != nil && f.Name() != "$world.rng" && f.Name() != "$world.entityOrder" { // which no trace follows
			p.line("    in the rerun, nothing changes it")
		}
	}
	if more := d.fields - shownDifferences; more > 0 {
		p.line("  …and %d more", more)
	}
	if len(r.Changes) > 0 {
		p.line("  identity: %s", strings.Join(r.Changes, "; "))
	}
	p.line("  %s", d.conclusion())
}

func (d *desyncAnalysis) conclusion() string {
	switch a, b := d.Peers[0], d.Peers[1]; {
	case d.doubt != "":
		return "cannot tell which peer was wrong: " + d.doubt
	case d.wrong(a) && d.wrong(b):
		return "both peers were wrong: the rerun agrees with neither (molen check finds state that a keyframe misses)"
	case d.wrong(a):
		return fmt.Sprintf("%q was wrong: the rerun agrees with %q", a.Name, b.Name)
	case d.wrong(b):
		return fmt.Sprintf("%q was wrong: the rerun agrees with %q", b.Name, a.Name)
	}
	return "neither peer was wrong: the rerun agrees with both"
}

func (r *Report) desyncJSON() value.Value {
	d := r.desync
	if d == nil {
		return value.Value{}
	}
	hex := func(checksum uint64) value.Value { return value.String(fmt.Sprintf("%016x", checksum)) }
	var rerun, compared value.Value
	if d.rerun != nil {
		rerun = hex(d.rerun.checksum)
	}
	if d.fields > 0 {
		compared = value.Object(pairJSON(value.String(d.labels[0]), value.String(d.labels[1]))...).With(value.M("fields", value.Int(d.fields)))
	}
	return value.Object(
		value.M("peers", list(d.Peers[:], func(p matchfile.Peer) value.Value {
			return value.Object(value.M("name", value.String(p.Name)), value.M("engine", value.String(p.Engine)),
				value.M("platform", value.String(p.Platform)), value.M("checksum", hex(p.Checksum)))
		})),
		value.M("rerunChecksum", rerun),
		value.M("compared", compared),
		value.M("wrong", list(r.Wrong, value.String)),
		value.M("undecided", optionalText(d.doubt)),
	)
}
