package wasm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/bridge/mouse"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/stage"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// maxEvents bounds the events that wait to be read.
const maxEvents = 100_000

// A world is one game, offline or in a room, as molen.js calls it.
type world struct {
	game   *play.Game
	inRoom bool
	frames

	stage       *stage.Stage
	base        *keyframe.Keyframe // where the next delta starts
	recording   *bytes.Buffer      // nil unless one is being made
	keepsEvents bool
	events      []value.Value
	missed      int // events past maxEvents
}

func newWorld(s *scene.Scene, opts play.Options, keepsEvents bool) (w *world, err error) {
	w = &world{inRoom: opts.Relay != "" || opts.Room != "", stage: stage.New(s.Camera()), keepsEvents: keepsEvents}
	if keepsEvents {
		opts.OnEvent = w.keep
	}
	w.game, err = play.Open(s, opts) //dmath:allow in a room, the relay decides the order of commands
	return w, err
}

// call answers in JSON; nil means null.
func (w *world) call(method string, argument value.Value) ([]byte, error) {
	state, err := w.game.World()
	if err != nil {
		return nil, err
	}
	switch method {
	case "about":
		return w.about(state), nil
	case "key", "axis", "button", "point", "submit":
		return w.control(state, 0, method, argument)
	case "player":
		player, _ := argument.At(0).Int()
		return w.control(state, int(player), argument.At(1).Text(), argument.At(2))
	case "releaseAll":
		w.game.ReleaseAll()
		return nil, nil
	case "roster":
		r, key := w.game.Roster()
		return json.Marshal(map[string]any{
			"present": append([]string{}, r.Present...), "absent": append([]string{}, r.Absent...), "lagging": append([]string{}, r.Lagging...),
			"missing": r.Missing, "returnKey": key,
		})
	case "disconnect":
		w.game.Disconnect() //dmath:allow time decides when ticks run, and never what they do
		return nil, nil
	case "step":
		ticks, whole := argument.Int()
		if !whole || ticks < 0 {
			return nil, value.Mismatch("a whole number of ticks, from 0", argument)
		}
		return nil, w.game.Step(ticks)
	case "tick":
		return value.Int(state.Tick()).AppendJSON(nil), nil
	case "hash":
		sound, hash := state.Fault() == nil, state.Hash()
		if err := state.Fault(); sound && err != nil { // a provider could not save
			return nil, err
		}
		return value.String(hash).AppendJSON(nil), nil
	case "entity":
		if id := state.Find(argument.Text()); state.Exists(id) {
			return state.Components(id).AppendJSON(nil), nil
		}
		return nil, nil
	case "events":
		return w.takeEvents()
	case "draw":
		have := map[string]bool{}
		for _, key := range argument.Elements() {
			have[key.Text()] = true
		}
		return w.stage.Set(state).AppendJSON(nil, func(key string) bool { return have[key] }), nil
	case "save", "keyframe", "delta":
		return w.state(state, method)
	case "saveConfirmed":
		k, err := w.game.Keyframe()
		if err != nil {
			return nil, err
		}
		return value.String(string(k.Bytes())).AppendJSON(nil), nil
	case "restore":
		return nil, w.restore(argument, w.game.Restore)
	case "restoreAndResync":
		return nil, w.restore(argument, w.game.Load)
	case "record":
		return nil, w.record()
	case "stopRecording":
		return w.stopRecording()
	}
	return w.askFrame(state, method, argument)
}

func (w *world) about(state *kernel.World) []byte {
	var seats []value.Value
	for {
		seat, err := w.game.Seat(len(seats))
		if err != nil { // past the last player
			break
		}
		seats = append(seats, value.String(seat))
	}
	s := w.game.Scene()
	return value.Object(
		value.M("name", value.String(s.Name())), value.M("tickRate", value.Int(state.TickRate())),
		value.M("bindings", s.Input().Get("bindings")), value.M("identity", state.Identity().JSON()),
		value.M("pointerRules", mouse.Rules(s.Input())), value.M("seats", value.Array(seats...)),
	).AppendJSON(nil)
}

func (w *world) restore(text value.Value, load func([]byte) error) error {
	if text.Kind() != value.KindString {
		return value.Mismatch("the text that save() gave", text)
	}
	err := load([]byte(text.Text()))
	if err == nil {
		w.base = nil
	}
	return err
}

func (w *world) record() error {
	recording := &bytes.Buffer{}
	err := w.game.Record(recording)
	if err == nil {
		w.recording = recording
	}
	return err
}

// stopRecording answers with the recording in base64.
func (w *world) stopRecording() ([]byte, error) {
	recording := w.recording
	if recording == nil {
		return nil, errors.New("nothing is being recorded: call record() first")
	}
	w.recording = nil
	if err := w.game.StopRecording(); err != nil {
		return nil, err
	}
	return json.Marshal(recording.Bytes())
}

func (w *world) state(state *kernel.World, method string) ([]byte, error) {
	now, err := keyframe.Take(state)
	switch {
	case err != nil:
		return nil, err
	case method == "save":
		return value.String(string(now.Bytes())).AppendJSON(nil), nil
	case method == "keyframe":
		w.base = now
		return now.Bytes(), nil
	case w.base == nil:
		return nil, errors.New("a delta starts at a keyframe: call keyframe() first")
	}
	delta := keyframe.NewDelta(w.base, now)
	w.base = now
	return delta.Bytes(), nil
}

func (w *world) keep(e lockstep.Event) {
	if len(w.events) == maxEvents {
		w.missed++
		return
	}
	event := value.Object(value.M("tick", value.Int(e.Tick)), value.M("type", value.String(e.Type)), value.M("payload", e.Payload))
	if w.inRoom {
		event = event.With(value.M("status", value.String(string(e.Status))), value.M("id", value.Int(e.ID)), value.M("first", value.Bool(e.First)))
	}
	w.events = append(w.events, event)
}

func (w *world) takeEvents() ([]byte, error) {
	if !w.keepsEvents {
		return nil, errors.New("events are kept only with the option {events: true}")
	}
	if missed := w.missed; missed > 0 {
		w.missed = 0
		return nil, fmt.Errorf("%d events were dropped, as at most %d wait to be read; the next call gives those", missed, maxEvents)
	}
	answer := value.Array(w.events...).AppendJSON(nil)
	w.events = nil
	return answer, nil
}
