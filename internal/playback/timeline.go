package playback

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// MaxTimelineSteps is the most that a timeline holds: 19 hours at 60 Hz.
const MaxTimelineSteps = 1 << 22

const (
	snapshotSpacing  = 32      // steps between snapshots, until they outgrow their budget
	snapshotBudget   = 1 << 30 // bytes, as estimated from the next two
	bytesPerSnapshot = 16 << 10
	bytesPerEntity   = 192
	maxListed        = 200 // commands, or events, of one step
)

// An engine takes a state from step to step: by running the game, or by repeating a trace.
type engine interface {
	// restart goes to the first position.
	restart() error
	// step runs a step, tells the timeline what happens in it, and makes the next step's reset.
	step(step int64) (checksum uint64, err error)
	// snapshot returns a way back to this state, or nil if there is none.
	snapshot() (restore func() error, entities int)

	// Components returns those of an entity; they are undefined if it does not exist.
	Components(id string) value.Value
	State() (*kernel.State, error)
	// World returns a world that holds the entities, to be read and not changed.
	World() (*kernel.World, error)
}

type snapshot struct {
	restore func() error
	bytes   int64
}

// A StepSummary says how one step came out.
type StepSummary struct {
	Checksum uint64
	Commands uint32
	ByType   []EventCount // of the events, in the order of each type's first
}

// A Timeline can go to any position in a run. A position is the first tick plus a count of
// steps, so it is the world's tick unless the run was rewound. Callers only read the fields,
// but for the two hooks.
type Timeline struct {
	engine
	First, End, Position int64
	Fault                string        // of the step after End
	Steps                []StepSummary // of each step that has been run

	// Commands and Events are those of the step that led to Position, after Show or Extend.
	Commands, Events []value.Value

	OnPosition func()           // is called at each position reached; may be nil
	OnNewStep  func(begin bool) // is called before and after a step runs for the first time; may be nil

	lost    bool // the engine is not at Position
	listing bool // the latest step fills Commands, Events and pickedBefore
	summary StepSummary

	eventSlots map[string]int // where in a summary's ByType each type last was

	snapshots       map[int64]snapshot // by position
	spacing, budget int64
	held            int64 // bytes in snapshots

	fromKeyframe bool
	picked       string       // the entity whose writers are wanted, or ""
	pickedBefore value.Value  // its components before the latest step
	writers      *writerIndex // nil until an entity is picked
	tracing      bool         // the running step is to be added to writers
}

func newTimeline(first, steps int64, fromKeyframe bool) *Timeline {
	return &Timeline{
		First: first, End: first + steps, fromKeyframe: fromKeyframe, lost: true,
		snapshots: map[int64]snapshot{}, eventSlots: map[string]int{}, spacing: snapshotSpacing, budget: snapshotBudget,
	}
}

// CheckLength refuses a run that is too long for a timeline.
func CheckLength(steps int64) error {
	if steps > MaxTimelineSteps {
		return fmt.Errorf("the run has %d ticks, and the viewer takes at most %d", steps, MaxTimelineSteps)
	}
	return nil
}

// Index plays the whole run once, which must come before any other call. A fault ends the
// timeline early. Progress may be nil.
func (t *Timeline) Index(ctx context.Context, progress func(done, total int64)) error {
	if err := t.jump(t.First); err != nil {
		return err
	}
	for t.Position < t.End {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.endAtFault(t.advance(false)); err != nil {
			return err
		}
		if progress != nil {
			progress(t.Position-t.First, t.End-t.First)
		}
	}
	return nil
}

// endAtFault takes the error of a new step, and returns it only if it is an interrupt.
func (t *Timeline) endAtFault(err error) error {
	if err == nil || errors.Is(err, kernel.ErrInterrupted) {
		return err
	}
	t.End, t.Fault = t.Position, err.Error()
	return nil
}

// Clamp returns the nearest position that there is.
func (t *Timeline) Clamp(position int64) int64 { return min(max(position, t.First), t.End) }

// GoTo reaches a position in as few steps as it can.
func (t *Timeline) GoTo(ctx context.Context, position int64) error {
	if from := t.snapshotBefore(position); t.lost || t.Position > position || t.Position < from {
		if err := t.jump(from); err != nil {
			return err
		}
	}
	return t.stepTo(ctx, position)
}

// Show goes to a position through the step that leads there, to see what that did.
func (t *Timeline) Show(ctx context.Context, position int64) error {
	before := max(position-1, t.First)
	if err := t.indexWriters(ctx, before); err != nil {
		return err
	}
	if !t.lost && t.Position == position && t.listing {
		return nil
	}
	if err := t.GoTo(ctx, before); err != nil || position == t.First {
		return err
	}
	return t.advance(true)
}

// snapshotBefore returns the latest position, up to the one given, that needs no step.
func (t *Timeline) snapshotBefore(position int64) int64 {
	for position -= (position - t.First) % t.spacing; position > t.First && len(t.snapshots) > 0; position -= t.spacing {
		if _, ok := t.snapshots[position]; ok {
			return position
		}
	}
	return t.First
}

// jump goes to a snapshot, or to the first position.
func (t *Timeline) jump(position int64) error {
	restore := t.restart
	if s, ok := t.snapshots[position]; ok {
		restore = s.restore
	}
	err := restore()
	t.Position, t.lost, t.listing, t.Commands, t.Events = position, err != nil, false, nil, nil
	if err == nil {
		t.arrive()
	}
	return err
}

func (t *Timeline) stepTo(ctx context.Context, position int64) error {
	for t.Position < position {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.advance(false); err != nil {
			return err
		}
	}
	return nil
}

// advance runs one step.
func (t *Timeline) advance(list bool) (err error) {
	t.listing, t.Commands, t.Events, t.summary = list, nil, nil, StepSummary{}
	if list && t.picked != "" {
		t.pickedBefore = t.Components(t.picked)
	}
	t.tracing = t.picked != "" && t.writers != nil && t.writers.end == t.Position
	if t.tracing {
		t.writers.end++
	}
	t.summary.Checksum, err = t.step(t.Position - t.First)
	if err != nil {
		t.lost = true
		if t.tracing { // it holds a part of a step that did not finish
			t.writers = nil
		}
		return err
	}
	if t.stepIsNew() {
		t.Steps = append(t.Steps, t.summary)
	}
	t.Position++
	t.arrive()
	return nil
}

// stepIsNew reports whether the step at Position has never been run.
func (t *Timeline) stepIsNew() bool { return t.Position-t.First == int64(len(t.Steps)) }

func (t *Timeline) noteCommand(c kernel.Command) {
	t.summary.Commands++
	if t.listing && len(t.Commands) < maxListed {
		t.Commands = append(t.Commands, value.Object(value.M("type", value.String(c.Type)), value.M("source", value.String(c.Source)), value.M("payload", c.Payload)))
	}
}

func (t *Timeline) noteEvent(eventType string, payload func() value.Value) {
	t.countEvent(eventType)
	if t.listing && len(t.Events) < maxListed {
		t.Events = append(t.Events, value.Object(value.M("type", value.String(eventType)), value.M("payload", payload())))
	}
}

// arrive takes the snapshot that is due at this position, if any.
func (t *Timeline) arrive() {
	if t.OnPosition != nil {
		t.OnPosition()
	}
	if _, taken := t.snapshots[t.Position]; taken || (t.Position-t.First)%t.spacing != 0 {
		return
	}
	restore, entities := t.snapshot()
	if restore == nil {
		return
	}
	s := snapshot{restore, bytesPerSnapshot + bytesPerEntity*int64(entities)}
	t.snapshots[t.Position], t.held = s, t.held+s.bytes
	for t.held > t.budget && t.spacing < MaxTimelineSteps {
		t.spacing *= 2
		t.dropSnapshots(func(position int64) bool { return (position-t.First)%t.spacing != 0 })
	}
}

func (t *Timeline) dropSnapshots(drop func(position int64) bool) {
	maps.DeleteFunc(t.snapshots, func(position int64, s snapshot) bool {
		if drop(position) {
			t.held -= s.bytes
		}
		return drop(position)
	})
}
