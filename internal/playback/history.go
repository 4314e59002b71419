package playback

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// ErrNoTrace is the error for asking of a recording what only a trace holds.
var ErrNoTrace = errors.New("this needs a trace, which is recorded with --trace")

// A Write is one change in a trace.
type Write struct {
	Tick   int64
	Writer Writer
	// Entity is "" for the world itself, whose components are "nextEntitySeq" and
	// its providers.
	Entity string
	// Component is "" when the entity itself came, with the value {}, or went.
	Component string
	Value     value.Value // undefined for what is gone

	lines mrec.Lines
}

// At returns the file:line of the script that last changed a field in this write, given
// the path to it inside the component. It is "" if no script did, or the trace does not say.
func (w Write) At(path ...string) string { return w.lines.At(path) }

// A history turns states and acts into writes, and keeps the state that those add up to.
type history struct {
	state Mirror
	visit func(Write) error // called before the write is made
	err   error             // the first of visit's; none is made after it
}

// load visits the writes that lead to a state: that of a world as built, or one from outside.
func (h *history) load(s *kernel.State, outside bool) {
	writer := Writer{System: StageBuild}
	if outside {
		writer.System = StageOutside
	}
	for _, w := range h.state.writesToBecome(s) {
		h.write(Write{s.Tick, writer, w.Entity, w.Component, w.Value, nil})
	}
	h.state = NewMirror(s)
}

// step visits the writes of one step.
func (h *history) step(t *mrec.Tick) {
	for _, act := range t.Acts {
		if act.Kind == mrec.Wrote {
			h.write(Write{t.Number, WriterOf(act), act.Entity, act.Component, act.Value, act.Lines})
			h.state.Apply(act.Write)
		}
	}
}

func (h *history) write(w Write) {
	if h.err == nil {
		h.err = h.visit(w)
	}
}

// History visits every change in a trace. First come the entities and components
// that it starts with, and those come again after each change from outside.
func (r *Recording) History(ctx context.Context, visit func(Write) error) error {
	if !r.summary.Trace {
		return ErrNoTrace
	}
	h, frames := history{visit: visit}, r.Frames()
	for h.err == nil {
		f, err := frames.Next(ctx)
		if err != nil {
			return UnlessEOF(err)
		}
		if f.State != nil {
			h.load(f.State, f.Reset)
		}
		h.step(f.Tick)
	}
	return h.err
}

// History is [Recording.History] for a run that has to be played, from its start. It visits the
// writes of a step that fails too, since they may say why. Progress may be nil.
func (p *Player) History(ctx context.Context, visit func(Write) error, progress func(done, total int64)) error {
	state, err := p.World.Save()
	if err != nil {
		return err
	}
	h := history{visit: visit}
	h.load(state, p.fromKeyframe)
	tracer := NewTracer(p.World, true, h.step)
	defer tracer.Stop()
	for done, total := int64(0), p.steps; done < total && h.err == nil; done++ {
		err := p.prepareUnseen(ctx, tracer)
		if err == nil && p.input.Reset != nil {
			h.load(p.input.Reset, true)
		}
		if err == nil {
			err = p.Advance(ctx, 1, nil)
		}
		if err != nil {
			return cmp.Or(h.err, err)
		}
		if progress != nil {
			progress(done+1, total)
		}
	}
	return h.err
}

// TracedState adds up a trace's writes before a tick, and so needs no game. It is not for a
// recording that was rewound.
func (r *Recording) TracedState(ctx context.Context, tick int64) (*kernel.State, error) {
	if !r.summary.Trace {
		return nil, ErrNoTrace
	}
	var state Mirror
	for frames := r.Frames(); ; {
		f, err := frames.Next(ctx)
		if err != nil {
			return state.State(tick), UnlessEOF(err)
		}
		if f.State != nil {
			state = NewMirror(f.State)
		}
		if f.Number >= tick {
			return state.State(tick), nil
		}
		state.ApplyActs(f.Acts)
	}
}

// A Writer is who did something: a script, or else a system.
type Writer struct {
	// System is the one that was running. Outside the systems it is "$commands",
	// "$messages", "$build", "$restore" or "$outside".
	System string
	Script string
}

// What stands for [Writer].System outside the systems.
const (
	stageCommands = "$commands"
	stageMessages = "$messages"
	StageBuild    = "$build"
	StageOutside  = "$outside"
	StageRestore  = "$restore"
)

// WriterOf returns who did an act of a trace.
func WriterOf(act mrec.Act) Writer { return Writer{act.Stage, act.Script} }

func (w Writer) String() string {
	where, special := map[string]string{
		stageCommands: "a command handler",
		stageMessages: "a rejected command or a reload",
		StageBuild:    "the world as built",
		StageOutside:  "a change from outside",
		StageRestore:  "the restore itself",
		"":            "no system",
	}[w.System]
	if !special {
		where = fmt.Sprintf("system %q", w.System)
	}
	switch {
	case w.Script == "":
		return where
	case w.System == "scripts":
		return fmt.Sprintf("script %q", w.Script)
	}
	if w.System == stageCommands {
		return fmt.Sprintf("script %q, handling a command", w.Script)
	}
	return fmt.Sprintf("script %q, called from %s", w.Script, where)
}

// Describe names a writer and the file:line of what it did, which may be "".
func Describe(w Writer, at string) string {
	if at == "" {
		return w.String()
	}
	return w.String() + ", at " + at
}

// running returns who acts inside the open scopes.
func running(scopes []kernel.Scope) (w Writer) {
	for _, scope := range scopes {
		switch scope.Kind {
		case kernel.ScopeMessage:
			w.System = stageMessages
		case kernel.ScopeCommands:
			w.System = stageCommands
		case kernel.ScopeSystem:
			w.System = scope.Name
		case kernel.ScopeScript:
			w.Script = scope.Name
		}
	}
	return w
}
