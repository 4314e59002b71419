package wasm

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/internal/bridge/mouse"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// maxEvents bounds the events that wait to be read.
const maxEvents = 100_000

var keyShape = document.Object(document.Required("code", document.Text), document.Required("down", document.Bool))

// A view is what a solo world and a match have in common: keys in, state out.
type view struct {
	scene       *scene.Scene
	seed        value.Value // the game's, if it replaces the scene's
	warn        func(string)
	stage       *stage.Stage
	keys        *input.Mapper
	base        *keyframe.Keyframe // where the next delta starts
	keepsEvents bool
	events      []value.Value
	missed      int // events past maxEvents
}

func newView(s *scene.Scene, seed value.Value, warn func(string)) *view {
	return &view{scene: s, seed: seed, warn: warn, stage: stage.New(s.Camera())}
}

func (v *view) call(w *kernel.World, method string, argument value.Value) ([]byte, error) {
	switch method {
	case "about":
		return value.Object(
			value.M("name", value.String(v.scene.Name())), value.M("tickRate", value.Int(w.TickRate())),
			value.M("bindings", v.scene.Input().Get("bindings")), value.M("identity", w.Identity().JSON()),
			value.M("pointerRules", mouse.Rules(v.scene.Input())),
		).AppendJSON(nil), nil
	case "key":
		if err := keyShape.Check(argument); err != nil {
			return nil, fmt.Errorf(`key takes a code such as "KeyW", and true or false: %w`, err)
		}
		v.keys.Key(argument.Get("code").Text(), argument.Get("down").Bool())
		return nil, nil
	case "point":
		return nil, v.point(w, argument)
	case "releaseAll":
		v.keys.ReleaseAll()
		return nil, nil
	case "tick":
		return value.Int(w.Tick()).AppendJSON(nil), nil
	case "hash":
		return value.String(w.Hash()).AppendJSON(nil), nil
	case "entity":
		if id := w.Find(argument.Text()); w.Exists(id) {
			return w.Components(id).AppendJSON(nil), nil
		}
		return nil, nil
	case "events":
		return v.takeEvents()
	case "draw":
		have := map[string]bool{}
		for _, key := range argument.Elements() {
			have[key.Text()] = true
		}
		return v.stage.Set(w).AppendJSON(nil, func(key string) bool { return have[key] }), nil
	case "save", "keyframe", "delta":
		return v.state(w, method)
	}
	return nil, fmt.Errorf("this wasm file has no call %q", method)
}

func (v *view) point(w *kernel.World, argument value.Value) error {
	var gesture mouse.Gesture
	if err := decode(string(argument.AppendJSON(nil)), &gesture); err != nil {
		return err
	}
	return gesture.Feed(v.keys, w)
}

func (v *view) state(w *kernel.World, method string) ([]byte, error) {
	now, err := keyframe.Take(w)
	switch {
	case err != nil:
		return nil, err
	case method == "save":
		return value.String(string(now.Bytes())).AppendJSON(nil), nil
	case method == "keyframe":
		v.base = now
		return now.Bytes(), nil
	case v.base == nil:
		return nil, errors.New("a delta starts at a keyframe: call keyframe() first")
	}
	delta := keyframe.NewDelta(v.base, now)
	v.base = now
	return delta.Bytes(), nil
}

func (v *view) keep(tick int64, eventType string, payload value.Value, more ...value.Member) {
	if len(v.events) == maxEvents {
		v.missed++
		return
	}
	event := value.Object(value.M("tick", value.Int(tick)), value.M("type", value.String(eventType)), value.M("payload", payload))
	v.events = append(v.events, event.With(more...))
}

func (v *view) takeEvents() ([]byte, error) {
	if !v.keepsEvents {
		return nil, errors.New("events are kept only with the option {events: true}")
	}
	if missed := v.missed; missed > 0 {
		v.missed = 0
		return nil, fmt.Errorf("%d events were dropped, as at most %d wait to be read; the next call gives those", missed, maxEvents)
	}
	answer := value.Array(v.events...).AppendJSON(nil)
	v.events = nil
	return answer, nil
}
