package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/bridge/mouse"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

const (
	maxAdvance  = 1000 // ticks in one frame
	maxKeys     = 256
	maxGestures = 64
)

type frameRequest struct {
	Seek    *int64 `json:"seek"`
	Advance int64  `json:"advance"`
	Keys    []struct {
		Code string `json:"code"`
		Down bool   `json:"down"`
	} `json:"keys"`
	Gestures   []mouse.Gesture `json:"gestures"`
	ReleaseAll bool            `json:"releaseAll"`
	Selected   string          `json:"selected"`
	Have       []string        `json:"have"`
	Tab        *tab            `json:"tab"`
	Orbit      *orbit          `json:"orbit"`
}

type frame struct {
	Tick     int64           `json:"tick"`
	First    int64           `json:"first"`
	End      int64           `json:"end"`
	Live     bool            `json:"live"`
	Indexed  int64           `json:"indexed"`
	Revision int64           `json:"revision"`
	Set      json.RawMessage `json:"set"`
	Other    json.RawMessage `json:"other,omitempty"`
	Loading  bool            `json:"loading,omitempty"` // terrain tiles are on their way
	HUD      *hudView        `json:"hud,omitempty"`
	Fields   []fieldView     `json:"fields,omitempty"`
	Commands value.Value     `json:"commands"`
	Events   value.Value     `json:"events"`
	Entity   *entityView     `json:"entity,omitempty"`
	Fault    string          `json:"fault,omitempty"`
	Notices  []string        `json:"notices,omitempty"`
	Passed   []passedStep    `json:"passed,omitempty"`
	Problems []string        `json:"problems,omitempty"`
}

func (v *Viewer) frame(ctx context.Context, request frameRequest) (any, error) {
	if request.Advance < -maxAdvance || request.Advance > maxAdvance {
		return nil, fmt.Errorf("advance is %d; expected at most %d ticks either way", request.Advance, maxAdvance)
	}
	if len(request.Keys) > maxKeys {
		return nil, fmt.Errorf("the frame has %d keys; expected at most %d", len(request.Keys), maxKeys)
	}
	if len(request.Gestures) > maxGestures {
		return nil, fmt.Errorf("the frame has %d gestures; expected at most %d", len(request.Gestures), maxGestures)
	}
	if err := v.admit(request.Tab); err != nil {
		return nil, err
	}
	v.runs[0].Pick(request.Selected)
	if request.Seek != nil {
		v.moveTo(*request.Seek)
	}
	if err := v.press(ctx, request); err != nil {
		return nil, err
	}
	passed, err := v.advance(ctx, request.Advance)
	if err != nil {
		return nil, err
	}
	if err := v.seekRuns(ctx); err != nil {
		return nil, err
	}
	f := v.describe(request)
	f.Passed, f.Problems = passed, v.listProblems()
	return f, nil
}

func (v *Viewer) describe(request frameRequest) *frame {
	r := v.runs[0]
	f := &frame{
		Tick: v.tick, Live: v.live(), Revision: v.revision, Fields: v.fields(), Entity: r.entity(request.Selected),
		Commands: value.Array(r.Commands...), Events: value.Array(r.Events...),
	}
	f.First, f.End = v.extent()
	f.Indexed, f.HUD = f.End, v.hud()
	have := map[string]bool{}
	for _, key := range request.Have {
		have[key] = true
	}
	var ground []drawing.Model
	for i, r := range v.runs {
		w, err := r.World()
		if err != nil {
			f.Fault = err.Error()
		} else if r.Fault != "" && v.tick >= r.End && f.Fault == "" {
			f.Fault = r.Fault
		}
		set := v.stages[i].Set(w)
		for _, problem := range v.stages[i].Problems() {
			v.notify(problem)
		}
		if i == 0 {
			ground, f.Loading = v.streamGround(set.Camera, request.Orbit)
		}
		v.stages[i].AddGround(set, ground)
		*[]*json.RawMessage{&f.Set, &f.Other}[i] = set.AppendJSON(nil, func(key string) bool { return have[key] })
	}
	f.Notices, v.notices = v.notices, nil
	return f
}

// A lastWrite says who last changed a component or a field, and in which tick's step.
type lastWrite struct {
	Writer string `json:"writer"`
	Tick   int64  `json:"tick"`
}

type entityView struct {
	ID         string               `json:"id"`
	Components value.Value          `json:"components"`
	Changed    []string             `json:"changed"`
	Writers    map[string]lastWrite `json:"writers"` // by path
}

// entity describes the picked entity, or returns nil while that does not exist.
func (r *run) entity(id string) *entityView {
	before, now, writes := r.Picked()
	if !now.Defined() {
		return nil
	}
	view := &entityView{id, now, []string{}, map[string]lastWrite{}}
	for path, w := range writes {
		writer := playback.Describe(w.Writer, w.At)
		if r.source.last != nil && w.Writer.System == playback.StageOutside {
			writer = r.source.Name + "'s own state"
		}
		view.Writers[path] = lastWrite{writer, w.Tick}
	}
	if !before.Defined() {
		before = value.Object()
	}
	for _, f := range differing(id, before, now) {
		if len(view.Changed) < maxListed {
			view.Changed = append(view.Changed, value.FormatPath(f.Path))
		}
	}
	return view
}

// differing leaves out what differs only in the order of its members.
func differing(id string, a, b value.Value) []keyframe.Field {
	fields := keyframe.Filter{}.Fields(keyframe.Difference{Entity: id, Before: a, After: b})
	return slices.DeleteFunc(fields, func(f keyframe.Field) bool { return !f.Numeric() && value.Equal(f.Before, f.After) })
}
