package playback

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Tracer observes a world, and makes of each step the tick that a recording holds: its
// inputs and digests, and for a trace also its acts. Two runs are compared by comparing those.
type Tracer struct {
	World  *kernel.World
	Stop   func() // ends the observing
	Paused bool   // what the world does meanwhile is no part of the run

	Before       func()                      // a step or a message begins; may be nil
	AfterMessage func(sent []kernel.Message) // one has ended, of those sent since the last step; may be nil

	done       func(*mrec.Tick)
	tick       mrec.Tick
	tools      tooling.World
	scopes     []kernel.Scope
	events     []byte
	eventsHash *xxh3.Hasher

	// For a trace.
	tracker    tooldata.Tracker
	draws      uint32
	writes     []tooldata.Write
	delivering []tooldata.Write // the events being delivered, as last noted
	deleter    map[Place]deleter
	lines      lineLog
}

// A deleter is the script, and the line in it, that asked for what the flush deletes.
type deleter struct{ script, at string }

// NewTracer calls done with each tick, whose slices it then reuses.
func NewTracer(w *kernel.World, trace bool, done func(*mrec.Tick)) *Tracer {
	t := &Tracer{World: w, tools: tooling.Of(w), done: done, eventsHash: xxh3.New()}
	t.Stop = w.Observe(kernel.Observer{Enter: t.enter, Leave: t.leave, Message: t.message, Command: t.command, Event: t.event})
	if trace {
		t.tracker, t.deleter = t.tools.Track(), map[Place]deleter{}
		t.watchLines()
	}
	return t
}

func (t *Tracer) watchLines() {
	scripts, ok := kernel.Lookup[tooling.Scripts](t.World)
	if !ok {
		return
	}
	t.lines = lineLog{world: t.World, scripts: scripts, tracker: t.tracker, written: map[Place][]lineValue{}, deleted: map[Place]string{}}
	stopObserving := t.Stop
	stopWatching := scripts.WatchCalls(func(call tooldata.Call) {
		if t.Paused || len(t.scopes) == 0 { // it belongs to no tick
			call = tooldata.Call{Effect: tooldata.OnlyDraws}
		}
		t.lines.begin(call, len(t.scopes))
	}, func() { t.lines.end(len(t.scopes)) })
	t.Stop = func() {
		stopObserving()
		stopWatching()
	}
}

// NameFilesFromScene makes the trace name each script's file by its path from the scene, so
// that a stored trace does not depend on the working folder.
func (t *Tracer) NameFilesFromScene() { t.lines.paths, _ = kernel.Lookup[tooling.ScriptPaths](t.World) }

// Forget drops what has been seen of the coming tick, but for the messages that
// changed a plugin, which no keyframe holds.
func (t *Tracer) Forget() {
	messages := slices.DeleteFunc(t.tick.Messages, func(m kernel.Message) bool { return !isReload(m) })
	t.tick = mrec.Tick{Messages: messages, Commands: t.tick.Commands[:0], Acts: t.tick.Acts[:0]}
	t.events = t.events[:0]
	t.eventsHash.Reset()
}

func (t *Tracer) message(message kernel.Message) {
	if t.Paused || len(t.scopes) > 0 { // a plugin that sends one will do so again
		return
	}
	if t.Before != nil {
		t.Before()
	}
	t.tick.Messages = append(t.tick.Messages, message)
}

func (t *Tracer) command(c kernel.Command) {
	if !t.Paused {
		t.tick.Commands = append(t.tick.Commands, c)
	}
}

func (t *Tracer) enter(scope kernel.Scope) {
	outermost := len(t.scopes) == 0
	if t.Paused || outermost && scope.Kind == kernel.ScopeScript { // the host emitted between steps
		return
	}
	if scope.Kind == kernel.ScopeStep {
		if t.Before != nil {
			t.Before()
		}
		t.tick.Number = t.World.Tick()
	}
	if outermost || len(t.scopes) > 1 || t.scopes[0].Kind == kernel.ScopeMessage {
		t.attribute()
	}
	t.scopes = append(t.scopes, scope)
}

func (t *Tracer) leave(scope kernel.Scope) {
	if t.Paused || len(t.scopes) == 0 {
		return
	}
	if scope.Kind != kernel.ScopeStep {
		t.attribute()
	}
	t.scopes = t.scopes[:len(t.scopes)-1]
	t.lines.resume(len(t.scopes))
	if scope.Kind == kernel.ScopeStep {
		t.finish()
	} else if len(t.scopes) == 0 && t.AfterMessage != nil {
		t.AfterMessage(t.tick.Messages)
	}
}

func (t *Tracer) finish() {
	tick := &t.tick
	fault := t.World.Fault()
	if errors.Is(fault, kernel.ErrInterrupted) { // the tick has no result, and a run holds only whole ones
		t.Forget()
		return
	}
	if fault != nil {
		tick.Fault = fault.Error()
	} else {
		tick.Digested, tick.Checksum = true, t.World.Checksum()
	}
	if tick.Events > 0 {
		_, _ = t.eventsHash.Write(t.events)
		tick.EventDigest = uint32(t.eventsHash.Sum64())
	}
	t.done(tick)
	tick.Messages = tick.Messages[:0]
	t.Forget()
}

func (t *Tracer) event(e *kernel.Event) {
	if t.Paused || len(t.scopes) == 0 {
		return
	}
	t.tick.Events++
	t.events = t.tools.AppendEvent(t.events, e)
	if len(t.events) >= 8<<10 {
		_, _ = t.eventsHash.Write(t.events)
		t.events = t.events[:0]
	}
	if t.tracker != nil {
		t.lines.settle(len(t.scopes))
		t.lines.resume(len(t.scopes))
		t.noteDraws()
		t.noteEvents()
		t.delivering = t.delivering[:len(t.delivering)-1]
	}
}

// noteEvents puts an event in the trace ahead of what scripts do in response,
// so that a wrong payload is blamed on its sender. It is noted again for each
// listener that changes it.
func (t *Tracer) noteEvents() {
	emitting := t.tools.Emitting()
	t.delivering = t.delivering[:min(len(t.delivering), len(emitting))]
	for i := max(len(t.delivering)-1, 0); i < len(emitting); i++ {
		payload, _ := emitting[i].JSON()
		now := tooldata.Write{Component: emitting[i].Type, Value: asStored(payload)}
		if i == len(t.delivering) || t.delivering[i].Component != now.Component || !value.Identical(t.delivering[i].Value, now.Value) {
			t.delivering = append(t.delivering[:i], now)
			t.note(mrec.Act{Kind: mrec.Emitted, Write: now, Lines: t.lines.runningLine(len(t.scopes))})
		}
	}
}

// asStored returns v as a file gives it back: with null for NaN and infinities.
func asStored(v value.Value) value.Value {
	if !v.Finite() {
		v, _ = value.Parse(v.String())
	}
	return v
}

// attribute gives all that has happened since it last ran to the running scope.
// What happened outside any belongs to no tick.
func (t *Tracer) attribute() {
	if t.tracker == nil {
		return
	}
	t.lines.settle(len(t.scopes))
	t.noteDraws()
	t.writes = t.tracker.AppendWrites(t.writes[:0])
	for _, write := range t.writes {
		act := mrec.Act{Kind: mrec.Wrote, Write: write}
		act.Value = asStored(write.Value)
		if place := (Place{write.Entity, write.Component}); act.Value.Defined() {
			act.Lines = t.lines.of(place)
		} else {
			act.Script, act.Lines = t.deleter[place].script, linesOf(t.deleter[place].at)
		}
		t.note(act)
	}
	if len(t.scopes) == 0 {
		clear(t.deleter)
	}
	t.writes = t.tracker.AppendQueued(t.writes[:0])
	for _, write := range t.writes {
		place := Place{write.Entity, write.Component}
		t.deleter[place] = deleter{running(t.scopes).Script, t.lines.deleted[place]}
	}
	clear(t.lines.written)
	clear(t.lines.deleted)
	t.noteEvents()
}

func (t *Tracer) noteDraws() {
	if counter := drawCounter(t.World); counter != t.draws {
		t.note(mrec.Act{Kind: mrec.Drew, Draws: int64(counter - t.draws), Lines: t.lines.drew})
		t.draws, t.lines.drew = counter, nil
	}
}

func (t *Tracer) note(act mrec.Act) {
	if w := running(t.scopes); w.System != "" {
		act.Stage, act.Script = w.System, cmp.Or(act.Script, w.Script)
		t.tick.Acts = append(t.tick.Acts, act)
	}
}

// Live is the [Source] of the frames that a world makes as it runs now.
type Live struct {
	*Tracer
	Left   int64 // steps; negative if the step function says when the run ends
	Events int64 // so far
	Last   Frame // the one being made, whose State the step function may set
	// Recorded is what a recording has for that frame; nil unless one is being played.
	Recorded *mrec.Tick

	step       func(ctx context.Context) error // takes the world through one tick
	trace      bool
	needsState bool // the next frame is the first of a trace
}

// NewLive calls step for each frame, up to some number of steps.
func NewLive(w *kernel.World, trace bool, steps int64, step func(context.Context) error) *Live {
	l := &Live{Left: steps, step: step, trace: trace, needsState: trace}
	l.Watch(w)
	return l
}

// Live returns the source of the player's remaining steps. It compares no checksums.
func (p *Player) Live(trace bool) (l *Live) {
	l = NewLive(p.World, trace, -1, func(ctx context.Context) error {
		if err := p.prepareUnseen(ctx, l.Tracer); err != nil {
			return err
		}
		if f := p.prepared; f != nil {
			l.Recorded = f.Tick
			if f.Reset && trace {
				l.Last.State, l.Last.Reset = f.keyframe.State(), true
			}
		}
		return p.play()
	})
	return l
}

// Watch moves the source to another world.
func (l *Live) Watch(w *kernel.World) {
	l.Tracer = NewTracer(w, l.trace, func(t *mrec.Tick) {
		copied := *t
		l.Last.Tick, l.Events = &copied, l.Events+t.Events
	})
}

// Next implements [Source].
func (l *Live) Next(ctx context.Context) (f *Frame, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.Left == 0 {
		return nil, io.EOF
	}
	l.Left--
	l.Last = Frame{}
	if l.needsState {
		if l.Last.State, err = l.World.Save(); err != nil {
			return nil, err
		}
		l.needsState = false
	}
	err = l.step(ctx)
	if l.Last.Tick == nil { // a fault in the step itself is part of its frame
		return nil, err
	}
	return &l.Last, nil
}
