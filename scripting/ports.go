package scripting

import (
	"fmt"

	"github.com/molen-sim/molen/internal/handover"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// portOf returns the Go code that loads in place of a script, or nil.
func portOf(w *kernel.World, id string) func(handover.Slot) error {
	scene, ok := kernel.Lookup[*handover.Scene](w)
	if !ok {
		return nil
	}
	scene.Closed = true
	return scene.Ports[id]
}

// A slot is a script whose place Go code has taken. It has no scope and no variables.
type slot struct {
	*host
	script *script
}

func (s slot) Config() value.Value        { return s.script.Config }
func (s slot) State() value.Value         { return s.script.state.data }
func (s slot) SetState(state value.Value) { s.writeState(s.script, state) }

func (s slot) PlaySound(sound string, options value.Value) (string, error) {
	handle := s.nextSoundHandle(sound)
	return handle, s.world.Emit("audio.play", playPayload(handle, sound, options))
}

func (s slot) OnTick(at string, handle func(*kernel.Tick) error) error {
	place := tooldata.Registration{Handler: tooldata.Handler{Script: s.script.ID, Event: "tick"}, At: at}
	return s.subscribe(func() (func(), error) {
		return s.onTick(&tickHandler{func(t *kernel.Tick) error {
			return s.runPorted(place, func() error { return handle(t) })
		}}), nil
	})
}

func (s slot) On(at, eventType string, handle func(*kernel.Event) error) error {
	place := tooldata.Registration{Handler: tooldata.Handler{Script: s.script.ID, Event: eventType}, At: at}
	return s.subscribe(func() (func(), error) {
		markRun := s.tools.CoverHandler(place.Handler)
		return s.world.On(eventType, func(e *kernel.Event) error {
			markRun()
			return s.runPorted(place, func() error { return handle(e) })
		}), nil
	})
}

func (s slot) OnCommand(at, commandType string, handle func(*kernel.Tick, *kernel.Delivery) error) error {
	place := tooldata.Registration{Handler: tooldata.Handler{Script: s.script.ID, Command: commandType}, At: at}
	return s.subscribe(func() (func(), error) {
		var markRun func()
		stop, err := s.tools.OnCommand(commandType, func(t *kernel.Tick, d *kernel.Delivery) error {
			markRun()
			return s.runPorted(place, func() error { return handle(t, d) })
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", at, err)
		}
		markRun = s.tools.CoverHandler(place.Handler)
		return stop, nil
	})
}

// subscribe has a handler wait with those of the scripts, until all have loaded.
func (s slot) subscribe(attach subscribe) error {
	stop, err := attach()
	if err != nil {
		return err
	}
	stop() // it was only to see that it can be done
	sub := &subscription{owner: s.script, whileLoading: true, attach: attach}
	s.waiting = append(s.waiting, sub)
	s.list(sub)
	return nil
}

// runPorted is run for a handler in Go. To those who watch verbs, it is one call that may change anything.
func (h *host) runPorted(place tooldata.Registration, call func() error) error {
	scope := h.enterScope(place.Script)
	defer h.tools.Leave(scope)
	if list := h.watch.handlers; len(list) > 0 {
		tellBegun(h, list, place)
		defer tellEnded(h, list)
	}
	if list := h.watch.calls; len(list) > 0 {
		tellBegun(h, list, tooldata.Call{At: place.At})
		defer tellEnded(h, list)
	}
	if err := call(); err != nil {
		return fmt.Errorf("script %q, in Go at %s: %w", place.Script, place.At, err)
	}
	return nil
}
