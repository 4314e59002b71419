package replay

import (
	"cmp"
	"errors"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A meter observes a world, and makes of each step the tick that a recording
// holds. Two runs are compared by comparing those.
type meter struct {
	world  *kernel.World
	tick   mrec.Tick
	stop   func()
	paused bool

	before  func() // a step or a message begins; may be nil
	settled func() // a message has ended; may be nil
	done    func(*mrec.Tick)

	tools      tooling.World
	scopes     []kernel.Scope
	events     []byte
	eventsHash *xxh3.Hasher

	// For a trace.
	tracker tooldata.Tracker
	draws   uint32
	writes  []tooldata.Write
	heard   []tooldata.Write // the events being delivered, as last noted
	deleter map[place]string // the script that asked for what the flush deletes
}

// newMeter calls done with each tick, whose slices it then reuses.
func newMeter(w *kernel.World, trace bool, done func(*mrec.Tick)) *meter {
	m := &meter{world: w, tools: tooling.Of(w), done: done, eventsHash: xxh3.New()}
	if trace {
		m.tracker, m.deleter = m.tools.Track(), map[place]string{}
	}
	m.stop = w.Observe(kernel.Observer{Enter: m.enter, Leave: m.leave, Message: m.message, Command: m.command, Event: m.event})
	return m
}

// forget drops what has been seen of the coming tick, but for the messages that
// changed a plugin, which no keyframe holds.
func (m *meter) forget() {
	messages := m.tick.Messages[:0]
	for _, message := range m.tick.Messages {
		if message.Plugin != "" {
			messages = append(messages, message)
		}
	}
	m.tick = mrec.Tick{Messages: messages, Commands: m.tick.Commands[:0], Acts: m.tick.Acts[:0]}
	m.events = m.events[:0]
	m.eventsHash.Reset()
}

func (m *meter) message(message kernel.Message) {
	if m.paused || len(m.scopes) > 0 { // a plugin that sends one will do so again
		return
	}
	if m.before != nil {
		m.before()
	}
	m.tick.Messages = append(m.tick.Messages, message)
}

func (m *meter) command(c kernel.Command) {
	if !m.paused {
		m.tick.Commands = append(m.tick.Commands, c)
	}
}

func (m *meter) enter(scope kernel.Scope) {
	outermost := len(m.scopes) == 0
	if m.paused || outermost && scope.Kind == kernel.ScopeScript { // the host emitted between steps
		return
	}
	if scope.Kind == kernel.ScopeStep {
		if m.before != nil {
			m.before()
		}
		m.tick.Number = m.world.Tick()
	}
	if outermost || len(m.scopes) > 1 || m.scopes[0].Kind == kernel.ScopeMessage {
		m.attribute()
	}
	m.scopes = append(m.scopes, scope)
}

func (m *meter) leave(scope kernel.Scope) {
	if m.paused || len(m.scopes) == 0 {
		return
	}
	if scope.Kind != kernel.ScopeStep {
		m.attribute()
	}
	m.scopes = m.scopes[:len(m.scopes)-1]
	if scope.Kind == kernel.ScopeStep {
		m.finish()
	} else if len(m.scopes) == 0 && m.settled != nil {
		m.settled()
	}
}

func (m *meter) finish() {
	t := &m.tick
	fault := m.world.Fault()
	if errors.Is(fault, kernel.ErrInterrupted) { // the tick has no result, and a run holds only whole ones
		m.forget()
		return
	}
	if fault != nil {
		t.Fault = fault.Error()
	} else {
		t.Digested, t.Checksum = true, m.world.Checksum()
	}
	if t.Events > 0 {
		_, _ = m.eventsHash.Write(m.events)
		t.EventDigest = uint32(m.eventsHash.Sum64())
	}
	m.done(t)
	t.Messages = t.Messages[:0]
	m.forget()
}

func (m *meter) event(e *kernel.Event) {
	if m.paused || len(m.scopes) == 0 {
		return
	}
	m.tick.Events++
	if m.events = m.tools.AppendEvent(m.events, e); len(m.events) >= 8<<10 {
		_, _ = m.eventsHash.Write(m.events)
		m.events = m.events[:0]
	}
	if m.tracker != nil {
		m.noteDraws()
		m.noteEvents()
		m.heard = m.heard[:len(m.heard)-1]
	}
}

// noteEvents puts an event in the trace ahead of what scripts do on hearing it,
// so that a wrong payload is blamed on its sender. It is noted again for each
// listener that changes it.
func (m *meter) noteEvents() {
	emitting := m.tools.Emitting()
	m.heard = m.heard[:min(len(m.heard), len(emitting))]
	for i := max(len(m.heard)-1, 0); i < len(emitting); i++ {
		payload, _ := emitting[i].JSON()
		now := tooldata.Write{Component: emitting[i].Type, Value: asStored(payload)}
		if i == len(m.heard) || m.heard[i].Component != now.Component || !value.Identical(m.heard[i].Value, now.Value) {
			m.heard = append(m.heard[:i], now)
			m.note(mrec.Act{Kind: mrec.Emitted, Write: now})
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
func (m *meter) attribute() {
	if m.tracker == nil {
		return
	}
	m.noteDraws()
	m.writes = m.tracker.AppendWrites(m.writes[:0])
	for _, write := range m.writes {
		act := mrec.Act{Kind: mrec.Wrote, Write: write}
		if act.Value = asStored(write.Value); !act.Value.Defined() {
			act.Script = m.deleter[place{write.Entity, write.Component}]
		}
		m.note(act)
	}
	if len(m.scopes) == 0 {
		clear(m.deleter)
	}
	m.writes = m.tracker.AppendQueued(m.writes[:0])
	for _, write := range m.writes {
		m.deleter[place{write.Entity, write.Component}] = m.writer().Script
	}
	m.noteEvents()
}

func (m *meter) noteDraws() {
	if counter := m.world.Rand().State()[3]; counter != m.draws {
		m.note(mrec.Act{Kind: mrec.Drew, Draws: int64(counter - m.draws)})
		m.draws = counter
	}
}

func (m *meter) note(act mrec.Act) {
	if w := m.writer(); w.System != "" {
		act.Stage, act.Script = w.System, cmp.Or(act.Script, w.Script)
		m.tick.Acts = append(m.tick.Acts, act)
	}
}

// writer returns who is running.
func (m *meter) writer() (w Writer) {
	w.System, w.Script = mrec.Running(m.scopes)
	return w
}
