package kernel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/value"
)

// ErrUnsaved is wrapped by the error for loading or checking a run that has state
// which no save holds: that of a script with no checkpoint, or other [Provider].Unsaved.
var ErrUnsaved = errors.New("declares no checkpoint")

// ScriptsProvider is the name of the [Provider] that holds the scripts' molen.state.
const ScriptsProvider = "$scripts"

// A Provider saves and restores state that fits no component.
type Provider struct {
	Name     string // its key among a keyframe's plugins
	Unhashed bool   // leaves it out of the state hash, though not the checksum

	// Unsaved names whatever may keep state that Save does not give, such as
	// `script "ai"`. A world that has any cannot be rolled back.
	Unsaved []string

	// Save returns the state, which must be defined. Every hash, checksum and
	// snapshot calls it, so it should return the same value until that changes.
	Save func() value.Value
	// Load checks saved state and changes nothing. It returns the function that
	// puts the state in place, which is called only if the whole load is good.
	Load func(saved value.Value) (commit func(), err error)

	// A provider with much state gives these three too. They take the place of Save
	// and Load in checksums and snapshots.
	Checksum func() uint64       // the same on every platform, and after a Load
	Copy     func(reuse any) any // into an earlier copy, or a new one if that is nil
	Restore  func(copied any)
}

type provider struct {
	Provider
	digested value.Value
	digest   uint64
}

// AddProvider adds a provider, whose name must be new.
func (w *World) AddProvider(p Provider) error {
	i, taken := slices.BinarySearchFunc(w.providers, p.Name, func(other *provider, name string) int {
		return value.Compare(other.Name, name)
	})
	if taken || p.Name == "" || p.Save == nil || p.Load == nil {
		return fmt.Errorf("provider %q needs a name of its own, a Save and a Load", p.Name)
	}
	if (p.Copy == nil) != (p.Restore == nil) {
		return fmt.Errorf("provider %q needs both a Copy and a Restore, or neither", p.Name)
	}
	w.providers = slices.Insert(w.providers, i, &provider{Provider: p})
	return nil
}

func (w *World) hasProvider(name string) bool {
	return slices.ContainsFunc(w.providers, func(p *provider) bool { return p.Name == name })
}

func (w *World) providerNames() []string {
	names := make([]string, len(w.providers))
	for i, p := range w.providers {
		names[i] = p.Name
	}
	return names
}

// Unsaved returns all that the providers list in [Provider].Unsaved.
func (w *World) Unsaved() (names []string) {
	for _, p := range w.providers {
		names = append(names, p.Unsaved...)
	}
	return names
}

// OnRestore calls reset after each [World.Restore] and [World.Load], for a
// plugin to clear what it counts within a tick. With [Match].RejectFaults it is
// also called before each rejection.
func (w *World) OnRestore(reset func()) { w.restored = append(w.restored, reset) }

func (w *World) finishRestore() {
	w.fault, w.interrupted = nil, nil
	w.resetTickCounts()
}

func (w *World) resetTickCounts() {
	for _, reset := range w.restored {
		reset()
	}
}
