// Package port lets Go code take the place of one of a scene's scripts, and keep its hashes.
//
// The script stays in the scene's list, which gives its place in the order, its config and its
// checkpoint. Its source is not run. docs/guides/porting.md goes through an example.
package port

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"

	"github.com/molen-sim/molen/internal/handover"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Replace has load run in place of the top level of the script with this id, when that script's
// turn comes. Call it in a plugin's Setup. A type's script has the id type:TYPE:SCRIPT.
func Replace(w *kernel.World, id string, load func(s *Script) error) error {
	scene, ok := kernel.Lookup[*handover.Scene](w)
	switch {
	case !ok:
		return fmt.Errorf("cannot replace script %q: this world was not built from a scene", id)
	case !slices.Contains(scene.Scripts, id):
		return fmt.Errorf("the scene has no script %q to replace%s", id, kernel.Suggest(id, scene.Scripts))
	case scene.Closed:
		return fmt.Errorf("it is too late to replace script %q; do that in a plugin's Setup", id)
	case scene.Ports[id] != nil:
		return fmt.Errorf("script %q has already been replaced", id)
	}
	scene.Ports[id] = func(slot handover.Slot) error {
		s := &Script{World: w, Config: slot.Config(), id: id, slot: slot}
		err := load(s)
		s.loaded = true
		return errors.Join(s.err, err)
	}
	return nil
}

// A Script is a script's place in one world.
//
// Its handlers run where the script's would have, in the order they are added. They and its variables
// can be added only while it loads, and a mistake in that fails the build. Later it is a panic.
type Script struct {
	World  *kernel.World
	Config value.Value // the script's config, which is an object

	id     string
	slot   handover.Slot
	loaded bool
	err    error // of what was added while loading
}

// OnTick is molen.on('tick', handle).
func (s *Script) OnTick(handle func(t *kernel.Tick) error) {
	s.mustBeLoading()
	s.note(s.slot.OnTick(caller(), handle))
}

// On is molen.on(eventType, handle), for any type but "tick".
func (s *Script) On(eventType string, handle func(e *kernel.Event) error) {
	s.mustBeLoading()
	if eventType == "tick" {
		s.note(fmt.Errorf(`%s: "tick" is not an event; use OnTick`, caller()))
		return
	}
	s.note(s.slot.On(caller(), eventType, handle))
}

// OnCommand is molen.onCommand(commandType, handle).
func (s *Script) OnCommand(commandType string, handle func(t *kernel.Tick, d *kernel.Delivery) error) {
	s.mustBeLoading()
	s.note(s.slot.OnCommand(caller(), commandType, handle))
}

// State is molen.state: an object, which is empty at first.
func (s *Script) State() value.Value {
	if state := s.slot.State(); state.Defined() {
		return state
	}
	return value.Object()
}

// SetState is molen.setState. For molen.patchState, give it State().With(members...).
func (s *Script) SetState(state value.Value) error {
	if state.Kind() != value.KindObject {
		return value.Within(value.Mismatch("an object", state), "state")
	}
	if err := kernel.CheckStorable(state); err != nil {
		return value.Within(err, "state")
	}
	s.slot.SetState(state)
	return nil
}

// Variable stands for a top-level variable that the script changes. What it points to is in
// saves and snapshots, and in no hash or checksum. A save that lacks it gives the initial value.
func (s *Script) Variable(name string, initial value.Value) *value.Value {
	s.mustBeLoading()
	current := initial
	s.note(s.World.AddProvider(kernel.Provider{
		Name:      "$variable:" + s.id + ":" + name,
		Unchecked: true,
		Save:      func() value.Value { return current },
		Load: func(saved value.Value) (func(), error) {
			if !saved.Defined() {
				saved = initial
			}
			return func() { current = saved }, nil
		},
		Copy:    func(any) any { return current },
		Restore: func(copied any) { current = copied.(value.Value) },
	}))
	return &current
}

// PlaySound is molen.audio.play, whose handles count the sounds of all scripts. Options may be undefined.
func (s *Script) PlaySound(sound string, options value.Value) (handle string, err error) {
	if sound == "" {
		return "", errors.New("expected a non-empty string as the sound")
	}
	return s.slot.PlaySound(sound, options)
}

// mustBeLoading refuses what a rollback could not undo.
func (s *Script) mustBeLoading() {
	if s.loaded {
		panic(fmt.Sprintf("the port of script %q has loaded, and can add no more handlers or variables", s.id))
	}
}

func (s *Script) note(err error) { s.err = errors.Join(s.err, err) }

// caller returns the file:line that called a method of Script. The folder is left out, since
// traces keep the place and must not depend on where the game was built.
func caller() string {
	_, file, line, _ := runtime.Caller(2)
	return fmt.Sprintf("%s:%d", path.Base(file), line)
}
