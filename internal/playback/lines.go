package playback

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A lineLog finds the lines of scripts for a trace's acts.
//
// A tracer compares the world only when a scope begins or ends, so one act may add up several
// calls of verbs. The log notes what each of those calls left behind. When the act is made,
// each value is compared with the one before it, which gives every field to the line that
// changed it last.
type lineLog struct {
	world   *kernel.World
	scripts tooling.Scripts
	tracker tooldata.Tracker
	paths   tooling.ScriptPaths // nil to keep the names that messages show

	calls []openCall // the outermost first
	found []tooldata.Write

	// Since the tracer last made acts.
	written map[Place][]lineValue
	deleted map[Place]string
	drew    mrec.Lines
}

// An openCall is a verb that is running.
type openCall struct {
	tooldata.Call
	depth int // how many scopes are open around it
	mark  tooldata.Mark
	draws uint32
}

// A lineValue is a component as a line left it.
type lineValue struct {
	at    string
	value value.Value
}

func (l *lineLog) begin(call tooldata.Call, depth int) {
	if cut := strings.LastIndexByte(call.At, ':'); cut >= 0 && l.paths[call.At[:cut]] != "" {
		call.At = l.paths[call.At[:cut]] + call.At[cut:]
	}
	l.settle(depth) // a getter in an argument may call a verb
	l.calls = append(l.calls, openCall{Call: call, depth: depth})
	l.resume(depth)
}

func (l *lineLog) end(depth int) {
	l.settle(depth)
	l.calls = l.calls[:len(l.calls)-1]
	l.resume(depth)
}

// running returns the innermost call, or nil if there is none or it has led to a handler.
func (l *lineLog) running(depth int) *openCall {
	if n := len(l.calls); n > 0 && l.calls[n-1].depth == depth {
		return &l.calls[n-1]
	}
	return nil
}

// resume notes that the running call is to answer for what happens from now on.
func (l *lineLog) resume(depth int) {
	if call := l.running(depth); call != nil {
		call.mark, call.draws = l.tracker.Mark(call.Effect == tooldata.Anything), drawCounter(l.world)
	}
}

// settle gives the running call's line what has happened since resume.
func (l *lineLog) settle(depth int) {
	call := l.running(depth)
	if call == nil || call.At == "" {
		return
	}
	if drawCounter(l.world) != call.draws && !slices.ContainsFunc(l.drew, func(line mrec.Line) bool { return line.At == call.At }) {
		l.drew = append(l.drew, mrec.Line{At: call.At})
	}
	switch {
	case call.Effect == tooldata.OnlyDraws:
	case call.Effect == tooldata.OneComponent && call.Entity == "":
		l.wrote(Place{"", call.Component}, call.At, l.scripts.ScriptState())
	case call.Effect == tooldata.OneComponent:
		l.wrote(Place{call.Entity, call.Component}, call.At, l.world.Get(l.world.Find(call.Entity), call.Component))
	default:
		l.found = l.tracker.AppendSince(l.found[:0], call.mark, l.hasWritten)
		for _, w := range l.found {
			l.noteFound(w, call.At)
		}
	}
}

func (l *lineLog) hasWritten(entity, component string) bool {
	return l.written[Place{entity, component}] != nil
}

func (l *lineLog) noteFound(w tooldata.Write, at string) {
	place := Place{w.Entity, w.Component}
	switch {
	case !w.Value.Defined():
		l.deleted[place] = at
	case w.Component == "":
		l.wrote(place, at, w.Value)
		l.written[Place{"", EntityCounter}] = []lineValue{{at: at}}
		for name, v := range l.world.Components(l.world.Find(w.Entity)).Members() {
			l.wrote(Place{w.Entity, name}, at, v)
		}
	default:
		l.wrote(place, at, w.Value)
	}
}

func (l *lineLog) wrote(place Place, at string, v value.Value) {
	values := l.written[place]
	switch last := len(values) - 1; {
	case last >= 0 && value.Identical(values[last].value, v):
	case last >= 0 && values[last].at == at:
		values[last].value = v
	default:
		l.written[place] = append(values, lineValue{at, v})
	}
}

// of returns the lines that wrote a place. The first answers for all that no other changed.
func (l *lineLog) of(place Place) mrec.Lines {
	values := l.written[place]
	if len(values) == 0 {
		return nil
	}
	var lines mrec.Lines // the latest first
	seen := map[string]bool{}
	for i := len(values) - 1; i > 0; i-- {
		for _, f := range (keyframe.Filter{}).Fields(keyframe.Difference{Before: values[i-1].value, After: values[i].value}) {
			if key := strings.Join(f.Path, "\x00"); !seen[key] {
				seen[key], lines = true, append(lines, mrec.Line{At: values[i].at, Path: f.Path})
			}
		}
	}
	lines = append(lines, mrec.Line{At: values[0].at})
	slices.Reverse(lines)
	return lines
}

// linesOf returns one line for the whole of an act, or none for "".
func linesOf(at string) mrec.Lines {
	if at == "" {
		return nil
	}
	return mrec.Lines{{At: at}}
}

// runningLine returns the line of the running call, if there is one.
func (l *lineLog) runningLine(depth int) mrec.Lines {
	if call := l.running(depth); call != nil {
		return linesOf(call.At)
	}
	return nil
}

func drawCounter(w *kernel.World) uint32 { return w.Rand().State()[3] }

// PlaceOf returns the component that a field is in, or the entity that it is.
func PlaceOf(f keyframe.Field) (place Place) {
	if f.Entity != keyframe.WorldEntity {
		place.Entity = f.Entity
	}
	if len(f.Path) > 0 {
		place.Component = f.Path[0]
	}
	return place
}

// LastChange returns the index of the last of some acts that changed a field, or -1, and
// the line in it that did, or "". The acts begin with the state before.
func LastChange(acts []mrec.Act, before Mirror, f keyframe.Field) (last int, at string) {
	place, inside := PlaceOf(f), f.Path[min(len(f.Path), 1):]
	last, was := -1, valueAt(before.At(place), inside)
	for i, act := range acts {
		if act.Kind != mrec.Wrote || (Place{act.Entity, act.Component}) != place {
			continue
		}
		if now := valueAt(act.Value, inside); !value.Identical(was, now) {
			last, at, was = i, act.Lines.At(inside), now
		}
	}
	return last, at
}

func valueAt(v value.Value, path []string) value.Value {
	for _, key := range path {
		v = fieldOf(v, key)
	}
	return v
}
