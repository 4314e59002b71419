package viewer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A trace is the machine that repeats recorded writes, and runs no code. So it
// shows what another build, or another computer, did.
type trace struct {
	run       *run
	recording *Recording
	canvas    *kernel.World          // only ever loaded and drawn
	entities  map[string]value.Value // "" holds the providers
	rand      [4]uint32              // at the first tick; a trace does not follow it

	reel  int // the one in ticks
	ticks []mrec.Tick
	reset *kernel.State
}

func traced(source Source, recording *Recording) (*run, error) {
	if source.Game.Build == nil {
		return nil, errors.New("a recording needs its scene; name it with --scene")
	}
	r := newRun(source)
	recording.lay(r)
	canvas, err := source.Game.Build(recording.Summary().Match)
	r.machine = &trace{run: r, recording: recording, canvas: canvas, reel: -1}
	return r, err
}

func (t *trace) restart() error {
	chunks := t.recording.file.Chunks
	if len(chunks) == 0 || chunks[0].HoldsTicks() {
		return fmt.Errorf("%w: the trace does not begin with a keyframe", replay.ErrDamaged)
	}
	k, err := t.recording.file.Keyframe(chunks[0])
	if err == nil {
		state := k.State()
		t.load(state)
		t.rand = state.Rand
	}
	return err
}

func (t *trace) load(state *kernel.State) {
	t.entities = map[string]value.Value{"": state.Providers}
	for _, e := range state.Entities {
		t.entities[e.ID] = e.Components
	}
}

func (t *trace) step(tick int64) (_ uint64, err error) {
	reels := t.recording.reels
	i := sort.Search(len(reels), func(i int) bool { return reels[i].first > tick }) - 1
	if i != t.reel {
		if t.ticks, t.reset, err = t.recording.unwind(reels[i]); err != nil {
			t.reel = -1
			return 0, err
		}
		t.reel = i
	}
	if t.reset != nil && tick == reels[i].first {
		t.load(t.reset)
		t.attribute(outside)
	}
	recorded := t.ticks[tick-reels[i].first]
	if recorded.Fault != "" && tick+1 == t.run.end && t.run.isNew(tick) {
		return 0, errors.New(recorded.Fault)
	}
	for _, c := range recorded.Commands {
		t.run.ranCommand(c)
	}
	for _, act := range recorded.Acts {
		t.repeat(act)
	}
	return recorded.Checksum, nil
}

func (t *trace) repeat(act mrec.Act) {
	switch {
	case act.Kind == mrec.Emitted:
		t.run.heardEvent(act.Component, func() value.Value { return act.Value })
	case act.Kind != mrec.Wrote || act.Entity == "" && act.Component == "nextEntitySeq":
	case act.Component != "":
		t.entities[act.Entity] = t.entities[act.Entity].With(value.M(act.Component, act.Value))
	case act.Value.Defined():
		t.entities[act.Entity] = value.Object()
	default:
		delete(t.entities, act.Entity)
	}
	if s := t.run.subject; s != nil && s.id == act.Entity {
		t.attribute(replay.Writer{System: act.Stage, Script: act.Script})
	}
}

func (t *trace) attribute(writer replay.Writer) {
	if s := t.run.subject; s != nil && s.following {
		s.note(t.entities[s.id], writer)
	}
}

func (t *trace) mark() (restore func() error, entities int) {
	kept := maps.Clone(t.entities)
	const weight = 4 // JSON is larger than a snapshot's columns
	return func() error { t.entities = maps.Clone(kept); return nil }, weight * len(kept)
}

func (t *trace) components(id string) value.Value { return t.entities[id] }

func (t *trace) state() (*kernel.State, error) {
	state := &kernel.State{Tick: t.run.tick, Providers: t.entities[""]}
	if t.run.tick == t.run.first {
		state.Rand = t.rand
	}
	for _, id := range slices.Sorted(maps.Keys(t.entities)) {
		if id != "" {
			state.Entities = append(state.Entities, kernel.Entity{ID: id, Components: t.entities[id]})
		}
	}
	return state, nil
}

func (t *trace) drawable() (*kernel.World, error) {
	state, _ := t.state()
	state.Providers, state.Rand = value.Object(), t.canvas.Rand().State()
	if err := t.canvas.Load(state); err != nil {
		return t.canvas, fmt.Errorf("the trace cannot be drawn, since its components no longer fit the game: %w", err)
	}
	return t.canvas, nil
}
