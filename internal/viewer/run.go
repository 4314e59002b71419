package viewer

import (
	"context"
	"errors"
	"maps"
	"math"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	maxTicks     = 1 << 22 // 19 hours at 60 Hz
	markSpacing  = 32      // ticks between marks, until they outgrow their budget
	markBudget   = 1 << 30 // bytes, as estimated from the next two
	bytesPerMark = 16 << 10
	bytesPerItem = 192
	maxListed    = 200 // commands, events, fields or ids in one answer
)

// A machine takes a state from tick to tick.
type machine interface {
	// restart goes to the first tick.
	restart() error
	// step runs a tick, and tells the run what happens in it.
	step(tick int64) (checksum uint64, err error)
	// mark returns a way back to this state, or nil if there is none.
	mark() (restore func() error, entities int)
	components(id string) value.Value
	state() (*kernel.State, error)
	// drawable returns a world that holds the entities.
	drawable() (*kernel.World, error)
}

type mark struct {
	restore func() error
	bytes   int64
}

// A beat sums up one step.
type beat struct {
	checksum         uint64
	commands, events uint32
}

// A run is a timeline, and a machine that stands somewhere on it. Its ticks count
// steps, so they go on upward even where a recorded world was rewound.
type run struct {
	machine
	source     Source
	first, end int64
	tick       int64
	lost       bool   // the machine is not at tick
	fault      string // of the step after end
	beats      []beat // of each step that has been run
	keyframes  []int64

	marks           map[int64]mark
	spacing, budget int64
	held            int64 // bytes in marks

	// Of the step that led to tick, if it was watched.
	watched          bool
	commands, events []value.Value
	beat             beat

	subject *subject // nil unless an entity is picked
	plot    *plot    // nil until one is asked for
}

func newRun(source Source) *run {
	return &run{source: source, marks: map[int64]mark{}, spacing: markSpacing, budget: markBudget, lost: true}
}

func (r *run) clamp(tick int64) int64 { return min(max(tick, r.first), r.end) }

// markBefore returns the latest tick, up to the one given, that needs no step.
func (r *run) markBefore(tick int64) int64 {
	for tick -= (tick - r.first) % r.spacing; tick > r.first && len(r.marks) > 0; tick -= r.spacing {
		if _, ok := r.marks[tick]; ok {
			return tick
		}
	}
	return r.first
}

func (r *run) jump(tick int64) error {
	restore := r.restart
	if m, ok := r.marks[tick]; ok {
		restore = m.restore
	}
	err := restore()
	r.tick, r.lost, r.watched, r.commands, r.events = tick, err != nil, false, nil, nil
	r.subject.lose()
	if err == nil {
		r.arrive()
	}
	return err
}

// goTo reaches a tick by the shortest way.
func (r *run) goTo(ctx context.Context, tick int64) error {
	if from := r.markBefore(tick); r.lost || r.tick > tick || r.tick < from {
		if err := r.jump(from); err != nil {
			return err
		}
	}
	return r.stepTo(ctx, tick)
}

func (r *run) stepTo(ctx context.Context, tick int64) error {
	for r.tick < tick {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.advance(false); err != nil {
			return err
		}
	}
	return nil
}

// show goes to a tick through the step that leads there, to see what that did.
func (r *run) show(ctx context.Context, tick int64) error {
	followed := r.subject == nil || r.subject.following
	if !r.lost && r.tick == tick && followed && (r.watched || tick == r.first) {
		return nil
	}
	before := max(tick-1, r.first)
	if from := r.markBefore(before); r.lost || r.tick > before || r.tick < from || !followed {
		if err := r.followFrom(ctx, from); err != nil {
			return err
		}
	}
	if err := r.stepTo(ctx, before); err != nil || tick == r.first {
		return err
	}
	return r.advance(true)
}

func (r *run) advance(watched bool) (err error) {
	r.watched, r.commands, r.events, r.beat = watched, nil, nil, beat{}
	r.subject.begin(r.tick)
	if r.beat.checksum, err = r.step(r.tick); err != nil {
		r.lost = true
		return err
	}
	if r.isNew(r.tick) {
		r.beats = append(r.beats, r.beat)
	}
	r.tick++
	r.arrive()
	return nil
}

// isNew reports whether a tick's step has never been run.
func (r *run) isNew(tick int64) bool { return tick-r.first == int64(len(r.beats)) }

func (r *run) ranCommand(c kernel.Command) {
	if r.beat.commands++; r.watched && len(r.commands) < maxListed {
		r.commands = append(r.commands, value.Object(value.M("type", value.String(c.Type)), value.M("source", value.String(c.Source)), value.M("payload", c.Payload)))
	}
}

func (r *run) heardEvent(eventType string, payload func() value.Value) {
	if r.beat.events++; r.watched && len(r.events) < maxListed {
		r.events = append(r.events, value.Object(value.M("type", value.String(eventType)), value.M("payload", payload())))
	}
}

// arrive keeps what the index and the plot want of this tick.
func (r *run) arrive() {
	r.plot.sample(r)
	if _, marked := r.marks[r.tick]; marked || (r.tick-r.first)%r.spacing != 0 {
		return
	}
	restore, entities := r.mark()
	if restore == nil {
		return
	}
	m := mark{restore, bytesPerMark + bytesPerItem*int64(entities)}
	r.marks[r.tick], r.held = m, r.held+m.bytes
	for r.held > r.budget && r.spacing < maxTicks {
		r.spacing *= 2
		r.dropMarks(func(tick int64) bool { return (tick-r.first)%r.spacing != 0 })
	}
}

func (r *run) dropMarks(drop func(tick int64) bool) {
	maps.DeleteFunc(r.marks, func(tick int64, m mark) bool {
		if drop(tick) {
			r.held -= m.bytes
		}
		return drop(tick)
	})
	if r.subject != nil {
		r.subject.forget()
	}
}

// index runs the whole timeline once. A fault ends it early.
func (r *run) index(ctx context.Context, progress func(done, total int64)) error {
	if err := r.jump(r.first); err != nil {
		return err
	}
	for r.tick < r.end {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := r.advance(false)
		if errors.Is(err, kernel.ErrInterrupted) {
			return err
		}
		if err != nil {
			r.end, r.fault = r.tick, err.Error()
		}
		if progress != nil {
			progress(r.tick-r.first, r.end-r.first)
		}
	}
	return nil
}

// cut makes a tick the end.
func (r *run) cut(tick int64) {
	r.end, r.fault, r.beats, r.plot = tick, "", r.beats[:tick-r.first], nil
	r.dropMarks(func(at int64) bool { return at > tick })
}

// never is a tick that no run reaches.
const never = math.MaxInt64
