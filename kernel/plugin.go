package kernel

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/molen-sim/molen/value"
)

// A Plugin is a game, or one subsystem. Only the name is required, and no two
// plugins of a world may share one.
type Plugin struct {
	Name       string
	Components []Component
	Rules      []EntityRule
	Commands   []CommandType
	Verbs      []*Verb
	// Events names those that it may emit. The list only serves to catch a misspelt
	// name in an assertion that an event never occurs.
	Events []string

	// Setup adds systems, listeners and providers, and may spawn. It runs once
	// for each world, so whatever it keeps belongs to that world.
	Setup func(w *World) error

	// Receive takes the data of a [Message] that is addressed to the plugin.
	Receive func(w *World, data value.Value) error

	// Version is the game's own, such as "1.2", which saves and recordings store.
	// A subsystem leaves it empty: the plugins of a world cannot have two.
	Version string
	// Migrations bring the saves of other versions to the world's.
	Migrations []Migration

	// Settings declares keys of a scene's document, as the JSON text of a JSON Schema's
	// "properties". It may use type, enum, minimum, maximum, minLength of 1, items,
	// minItems, maxItems, properties and required. An object takes no other keys. A string
	// with "format": "path" names a file, relative to the document that gives it.
	Settings string
	// Configure is called once as a scene that uses the plugin loads. It may check the
	// scene, and change p, which is that scene's copy of the plugin.
	Configure func(s Scene, p *Plugin) error

	Probe Probe
}

// A Probe is a tiny run that exercises a plugin. Its digest tells whether the
// plugin behaves on this machine, and in this build, as it did for its author.
type Probe struct {
	With   []Plugin             // set up before the plugin
	Setup  func(w *World) error // replaces the plugin's, if that depends on a game's content
	Start  func(w *World) error // spawns what the run needs
	Ticks  int
	Digest string // what [Plugin.Fingerprint] should return
}

// Fingerprint runs the plugin's probe, and returns a digest of every tick's
// state and events. It returns "" for a plugin that has no probe.
func (p Plugin) Fingerprint() (string, error) {
	if p.Probe.Ticks == 0 {
		return "", nil
	}
	p.Name = cmp.Or(p.Name, "$probed") // a digest does not depend on it
	if p.Probe.Setup != nil {
		p.Setup = p.Probe.Setup
	}
	var log []value.Value
	listen := Plugin{Name: "$probe", Setup: func(w *World) error {
		w.On("*", func(e *Event) error {
			payload, err := e.JSON()
			log = append(log, value.String(e.Type), payload)
			return err
		})
		if p.Probe.Start == nil {
			return nil
		}
		return p.Probe.Start(w)
	}}
	w, err := New(Config{}, append(append([]Plugin{}, p.Probe.With...), p, listen)...)
	for tick := 0; err == nil && tick < p.Probe.Ticks; tick++ {
		err = w.Step()
		log = append(log, value.String(w.Hash()))
	}
	if err != nil {
		return "", fmt.Errorf("the probe of %q: %w", p.Name, err)
	}
	return value.Digest(value.Array(log...)), nil
}

// checkPluginNames is needed since fingerprints and messages go by name.
func checkPluginNames(plugins []Plugin) error {
	for i, p := range plugins {
		if p.Name == "" {
			return fmt.Errorf("plugin %d of %d has no name; set its Name", i+1, len(plugins))
		}
		if slices.ContainsFunc(plugins[:i], func(earlier Plugin) bool { return earlier.Name == p.Name }) {
			return fmt.Errorf("two plugins are named %q; list each once, and give each a Name of its own", p.Name)
		}
	}
	return nil
}

// pluginSet is the world's plugins, and what they offer to scripts and to each other.
type pluginSet struct {
	list    []Plugin
	verbs   []*Verb
	objects map[reflect.Type]any // see Provide
}

// declare registers what a plugin defines.
func (w *World) declare(p Plugin) error {
	for _, c := range p.Components {
		if err := w.catalog.declare(c.describe()); err != nil {
			return err
		}
	}
	for _, c := range p.Commands {
		if err := w.commands.declare(c); err != nil {
			return err
		}
	}
	for _, v := range p.Verbs {
		if slices.ContainsFunc(w.plugins.verbs, func(other *Verb) bool { return other.name == v.name }) {
			return fmt.Errorf("verb %q is already defined", v.name)
		}
		w.plugins.verbs = append(w.plugins.verbs, v)
	}
	w.catalog.rules = append(w.catalog.rules, p.Rules...)
	return w.identity.declare(p)
}

// Provide makes a per-world object available to other plugins by its type.
func Provide[T any](w *World, object T) { w.plugins.objects[reflect.TypeFor[T]()] = object }

// Lookup returns the object that [Provide] was given for a type, if any.
func Lookup[T any](w *World) (T, bool) {
	object, ok := w.plugins.objects[reflect.TypeFor[T]()].(T)
	return object, ok
}

// A Message changes a world between steps, in a way that a recording can repeat:
// new source for a script, say.
type Message struct {
	Plugin string // whose Receive takes it; "" for the rejection of a command
	Data   value.Value
}

// Send delivers a message, and returns the plugin's error. If a listener of a
// rejection fails, the world faults.
func (w *World) Send(m Message) error {
	if w.storage.Deferring {
		return errStepping
	}
	receive := func(w *World, rejection value.Value) error { return w.Emit("command-rejected", rejection) }
	if m.Plugin != "" {
		i := slices.IndexFunc(w.plugins.list, func(p Plugin) bool { return p.Name == m.Plugin && p.Receive != nil })
		if i < 0 {
			return fmt.Errorf("this world has no plugin %q that takes messages", m.Plugin)
		}
		receive = w.plugins.list[i].Receive
	}
	if m.Plugin == "" && w.config.Match.RejectFaults && w.events.depth == 0 {
		w.providers.resetTickCounts() // as after the dry run that failed, which playing a recording does not repeat
	}
	err := w.guard(func() error {
		for _, o := range w.observers.list {
			if o.Message != nil {
				o.Message(m)
			}
		}
		scope := Scope{ScopeMessage, m.Plugin}
		w.observers.enter(scope)
		defer w.observers.leave(scope)
		return receive(w, m.Data)
	})
	if err != nil && m.Plugin == "" {
		return w.fail("", err)
	}
	return err
}
