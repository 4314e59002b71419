// Package stock lists the plugins of molen's own that a scene may name in "uses".
package stock

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/navigation"
	"github.com/molen-sim/molen/physics/vehicle"
)

// Plugins returns them. A line here reaches every program that loads scenes,
// the typings and the self-test.
func Plugins() []kernel.Plugin {
	return []kernel.Plugin{
		vehicle.Plugin(),
		navigation.Plugin(),
	}
}
