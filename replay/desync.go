package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// maxDesyncFields is how many fields the report of a desync keeps.
const maxDesyncFields = 1000

// A hearing weighs two peers that disagree against a rerun of their last ticks.
type hearing struct {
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
	writes   map[place]Write // the last to each
}

// judge reads a desync report.
func (r *Recording) judge(ctx context.Context, build Build) (*Report, error) {
	dispute, err := matchfile.ReadDispute(r.file)
	if err != nil {
		return nil, err
	}
	h, tick := &hearing{Dispute: dispute}, max(dispute.Tick-1, 0)
	report := &Report{
		Verdict: Desync, Ticks: r.summary.Steps, Tick: kernel.Some(tick), Cause: &Cause{Tick: tick},
		form: formRecording, hearing: h, cut: !r.summary.Complete, disputed: r.summary.Disputed,
	}
	if h.doubt = h.try(ctx, r, build, report); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, p := range h.Peers {
		if h.wrong(p) {
			report.Wrong = append(report.Wrong, p.Name)
		}
	}
	h.explain(report)
	if r.summary.Steps > 1 {
		report.Notes = append(report.Notes, fmt.Sprintf("the difference may have begun as early as tick %d, where the file starts", r.summary.FirstTick))
	}
	if h.Excerpts {
		report.Notes = append(report.Notes, "to bound the file's size, its states hold only the first entities that differ")
	}
	if report.disputed {
		report.Notes = append(report.Notes, disputedNote)
	}
	return report, nil
}

func (h *hearing) wrong(p matchfile.Peer) bool {
	return h.doubt == "" && p.Checksum != h.rerun.checksum
}

// try makes the rerun, and returns what keeps it from being the judge, or "".
func (h *hearing) try(ctx context.Context, r *Recording, build Build, report *Report) (doubt string) {
	switch {
	case h.NoRun:
		return "the last agreed state and the inputs were left out, to bound the file's size"
	case r.summary.Steps == 0 && r.summary.Keyframes > 0:
		return "the file holds no tick to run"
	case build == nil:
		return "that needs the scene, given with --scene, or the game's own program"
	}
	first, err := r.rerun(ctx, build)
	if err != nil {
		return fmt.Sprintf("the rerun failed: %v", err)
	}
	h.rerun = first
	if report.Changes = r.summary.Identity.Changes(first.identity); len(report.Changes) > 0 {
		return "the rerun's world is not the one that the match was played in"
	}
	if a, b := h.Peers[0].State, h.Peers[1].State; a != nil && b != nil && b.Identity().StateFormat != 0 {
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
	now, err := r.playing(ctx, build, true)
	if err != nil {
		return nil, err
	}
	writes := map[place]Write{}
	for range r.summary.Steps {
		f, err := now.next(ctx)
		if err != nil {
			return nil, err
		}
		for _, act := range f.Acts {
			if act.Kind == mrec.Wrote {
				writes[place{act.Entity, act.Component}] = Write{Tick: f.Number, Writer: writerOf(act)}
			}
		}
	}
	if err := now.world.Fault(); err != nil {
		return nil, err
	}
	state, err := now.world.Save()
	return &rerun{now.world.Checksum(), state, now.world.Identity(), writes}, err
}

// explain gives the report's cause its fields, and the writer of the first.
func (h *hearing) explain(report *Report) {
	cause := report.Cause
	states, found := h.states()
	switch {
	case !found && h.NoStates:
		cause.Note = "no field can be named: the states were left out, to bound the file's size"
		return
	case !found:
		cause.Note = "no field can be named: the file lacks a peer's state of that tick"
		return
	case states[0].Tick != h.Tick:
		cause.Note = fmt.Sprintf("these are their states after tick %d, the first that both kept", states[0].Tick-1)
	}
	fields := stateFields(states[0], states[1])
	if h.fields = len(fields); h.fields == 0 {
		cause.Note = "no field can be named: the states are the same, so a checksum was wrong, or a state changed after its checksum was taken"
		return
	}
	if cause.Fields = fields[:min(len(fields), maxDesyncFields)]; h.rerun == nil {
		return
	}
	at := place{entity: fields[0].Entity}
	if at.entity == keyframe.WorldEntity {
		at.entity = ""
	}
	if len(fields[0].Path) > 0 {
		at.component = fields[0].Path[0]
	}
	if write, wrote := h.rerun.writes[at]; wrote {
		cause.Writer, h.written = write.Writer, kernel.Some(write.Tick)
	}
}

// states finds the best two to compare. The rerun's stands in for that of a peer
// with its checksum, and failing that speaks for itself.
func (h *hearing) states() (states [2]*kernel.State, found bool) {
	for i, p := range h.Peers {
		if h.labels[i] = p.Name; p.State != nil && p.State.Tick() == h.Tick {
			states[i] = p.State.State()
		} else if h.rerun != nil && !h.Excerpts && p.Checksum == h.rerun.checksum {
			states[i] = h.rerun.state
		}
	}
	missing := slices.Index(states[:], nil)
	if missing < 0 {
		return states, true
	}
	if a, b := h.Peers[0].State, h.Peers[1].State; a != nil && b != nil && a.Tick() == b.Tick() {
		return [2]*kernel.State{a.State(), b.State()}, true
	}
	if states[1-missing] == nil || !h.wrong(h.Peers[1-missing]) {
		return states, false
	}
	states[missing], h.labels[missing] = h.rerun.state, "the rerun"
	return states, true
}

// stateFields lists all that a checksum tells apart: first in entities, then in
// the world.
func stateFields(a, b *kernel.State) []keyframe.Field {
	c := &comparison{exact: true, sides: [2]mirror{newMirror(a), newMirror(b)}, differing: map[place][]keyframe.Field{}}
	for _, p := range allPlaces(c.sides[0], c.sides[1]) {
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

func idsAlsoIn(s *kernel.State, other mirror) (ids []string) {
	for _, e := range s.Entities {
		if other[e.ID].Defined() {
			ids = append(ids, e.ID)
		}
	}
	return ids
}
