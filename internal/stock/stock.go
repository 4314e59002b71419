// Package stock is the one list of molen's own plugins. A line here reaches every program
// that loads scenes, the scene's schema, the typings and the self-test.
package stock

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/molen-sim/molen/content/tilemap"
	"github.com/molen-sim/molen/content/worldgen"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/ambient"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/character"
	"github.com/molen-sim/molen/physics/kinematics"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/physics/platformer"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

// BuiltIn returns the plugins that every scene configures, in the order of setting up.
// One that has no name is left out unless its Configure, led by the scene's settings,
// replaces it with one that has.
func BuiltIn() []kernel.Plugin {
	return []kernel.Plugin{
		gameplay.Plugin(),
		physics.ForScenes(),
		rigid.ForScenes(),
		kinematics.ForScenes(),
		platformer.ForScenes(),
		character.ForScenes(),
		physics.TerrainForScenes(),
		vehicle.ForScenes(),
		tilemap.ForScenes(),
		worldgen.ForScenes(),
		art.ForScenes(),
	}
}

// Figures returns the plugin that every scene has unless it is bare. If the scene's other
// plugins use one of its names, it gives way, and only keeps its part of the hash.
func Figures(others ...kernel.Plugin) kernel.Plugin {
	own := figures.Plugin()
	taken := func(c kernel.Component) bool {
		return slices.ContainsFunc(own.Components, func(ours kernel.Component) bool { return ours.Name() == c.Name() })
	}
	takenVerb := func(v *kernel.Verb) bool { return strings.HasPrefix(v.Name()+".", own.Name+".") }
	for _, p := range others {
		if slices.ContainsFunc(p.Components, taken) || slices.ContainsFunc(p.Verbs, takenVerb) {
			return figures.Absent()
		}
	}
	return own
}

// Ambient returns what is configured after [Figures]. Like some of [BuiltIn], it has no name until then.
func Ambient() kernel.Plugin { return ambient.ForScenes() }

// Plugins returns those that a scene may name in "uses".
func Plugins() []kernel.Plugin {
	return []kernel.Plugin{
		vehicle.Plugin(),
		navigation.Plugin(),
	}
}

// ForeignKind returns the kind of a file that another program saves and a plugin reads, and
// its check. That is nil for any other file. Doc is the file's content, if that is JSON.
func ForeignKind(name string, doc value.Value) (kind string, check func(kernel.File) error) {
	ofTiled := []string{".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"} // the check tells a tileset or a template from a map
	if slices.Contains(ofTiled, strings.ToLower(path.Ext(name))) || doc.Get("tilewidth").Defined() && doc.Get("layers").Defined() {
		return "Tiled map", tilemap.Validate
	}
	return "", nil
}

// Settings returns the keys that molen's plugins, and then a game's, add to a scene.
func Settings(game ...kernel.Plugin) ([]document.Field, error) {
	settings, err := ownSettings()
	for _, p := range game {
		if p.Settings == "" || err != nil {
			continue
		}
		var properties value.Value
		if properties, err = value.Parse(p.Settings); err == nil {
			settings, err = document.AddSettings(settings, properties)
		}
		if err != nil {
			err = fmt.Errorf("the settings of plugin %q: %w", p.Name, err)
		}
	}
	return settings, err
}

// Schema returns the JSON Schema of a kind of document, in a program with a game's plugins.
func Schema(kind string, game ...kernel.Plugin) (value.Value, error) {
	settings, err := Settings(game...)
	if err != nil {
		return value.Value{}, err
	}
	return document.Schema(kind, settings...)
}

// ownSettings merges the declarations, since the physics plugins share one key.
var ownSettings = sync.OnceValues(func() ([]document.Field, error) {
	properties := value.Object()
	for _, p := range append(BuiltIn(), Plugins()...) {
		if p.Settings != "" {
			properties = value.Merge(properties, value.MustParse(p.Settings))
		}
	}
	return document.AddSettings(nil, properties)
})
