// Package handover is what a scene and its scripts' host share with packages prefab and port,
// which must not import them: a plugin that uses those two links no JavaScript engine.
package handover

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Scene is provided, as a pointer, to each world of a scene before the game's plugins are set up.
type Scene struct {
	Prefab, Type func(name string) (components value.Value, err error)

	Scripts []string                    // the ids, in order
	Ports   map[string]func(Slot) error // by id, what loads in place of a script
	Closed  bool                        // it is too late to add a port
}

// A Slot is one script's place in a world, for the Go code that takes it. Each at is the
// file:line of a handler. Handlers may be added only while the port loads.
type Slot interface {
	Config() value.Value
	State() value.Value // undefined until written
	SetState(state value.Value)
	PlaySound(sound string, options value.Value) (handle string, err error)

	OnTick(at string, handle func(*kernel.Tick) error) error
	On(at, eventType string, handle func(*kernel.Event) error) error
	OnCommand(at, commandType string, handle func(*kernel.Tick, *kernel.Delivery) error) error
}

// Defaults fills in a new entity's components from those that the setup module defines.
// A world with a setup module provides it.
type Defaults func(components value.Value) (value.Value, error)
