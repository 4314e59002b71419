package scene

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/stock"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/character"
	"github.com/molen-sim/molen/physics/kinematics"
	"github.com/molen-sim/molen/physics/platformer"
	"github.com/molen-sim/molen/value"
)

// systems returns the built-in plugins that a scene gets, and flags those it
// asks for that do not exist.
func systems(doc *source) []kernel.Plugin {
	plugins := []kernel.Plugin{gameplay.Plugin(), physics.Plugin()}
	settings := doc.Get("physics")
	switch engine(doc) {
	case "kinematics":
		ground := kinematics.NoGround
		switch settings.Get("ground").Text() {
		case "flat":
			ground = kinematics.Flat
		case "terrain":
			ground = kinematics.Terrain
		}
		plugins = append(plugins, kinematics.Plugin(ground))
	case "platformer":
		plugins = append(plugins, platformer.Plugin())
	case "rigid", "rapier":
		plugins = append(plugins, rigidPlugin(settings))
	}
	if settings.Get("character").Bool() {
		plugins = append(plugins, character.Plugin())
		if engine(doc) == "platformer" {
			doc.flag(&value.Error{
				Message: "the character systems do not work with the platformer engine",
				Hint:    "give the entity a platformBody and a platformIntent",
			}, "physics", "character")
		}
	}
	if doc.Get("ambient").Defined() {
		doc.flag(&value.Error{Message: "ambient life is not supported"}, "ambient")
	}
	return plugins
}

// checkPluginNames judges all that a scene may use, since "uses" would take the
// first of two with one name in silence.
func (l *loader) checkPluginNames() error {
	if len(l.Plugins) == 0 {
		return nil
	}
	names := make([]kernel.Plugin, len(l.Plugins))
	for i, p := range l.Plugins {
		names[i].Name = p.Name
	}
	_, err := kernel.New(kernel.Config{}, names...)
	return err
}

// used returns the plugins that the scene names in "uses", each once.
func (l *loader) used(doc *source) (used []kernel.Plugin) {
	plugins := slices.Concat(l.Plugins, stock.Plugins()) // a game's own comes first, so a new one of ours breaks no game
	available := make([]string, len(plugins))
	for i, p := range plugins {
		available[i] = p.Name
	}
	for i, entry := range doc.Get("uses").Elements() {
		name := entry.Text()
		if at := slices.Index(available, name); at < 0 {
			doc.flag(&value.Error{
				Message: fmt.Sprintf("this program has no plugin %q", name),
				Hint:    spell.Hint(name, available),
			}, "uses", strconv.Itoa(i))
		} else if !slices.ContainsFunc(used, func(p kernel.Plugin) bool { return p.Name == name }) {
			used = append(used, plugins[at])
		}
	}
	return used
}

// profile returns what the tool profile adds. Molen JS's command line hashes
// the state of its figure systems even in a scene with no figure.
func (l *loader) profile() []kernel.Plugin {
	if l.Bare {
		return nil
	}
	idle := value.MustParse(`{"prev":{}}`)
	load := func(saved value.Value) (commit func(), err error) {
		if !value.Equal(saved, idle) {
			return nil, errFigures
		}
		return func() {}, nil
	}
	return []kernel.Plugin{{Name: "figures", Setup: func(w *kernel.World) error {
		return w.AddProvider(kernel.Provider{Name: "figures", Save: func() value.Value { return idle }, Load: load})
	}}}
}
