package libmolen

import (
	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/kernel"
)

var games guest.Games

// A Library is libmolen with a game's plugins built in.
type Library struct {
	Plugins []kernel.Plugin
	Config  kernel.Config // of the world that the plugins make with no scene
}

// Register builds plugins into the library. Call it once, from an init function, since a
// library's main function never runs.
func Register(plugins ...kernel.Plugin) { Library{Plugins: plugins}.Register() }

// Register is the function [Register], with a Config.
func (l Library) Register() { games.Plugins, games.Config = l.Plugins, l.Config }
