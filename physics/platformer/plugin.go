// Package platformer runs and jumps boxes among solids in the XY plane. The
// components are in package physics.
//
//   - plugin.go: the plugin and its probe.
//   - system.go: the step, from input to events.
//   - solids.go: the list of solids, and sweeping a box through it.
//   - rounding.go: the moves, which correct a sweep that rounding has misled.
//   - level.go, tiles.go, piece.go: solids and tiles as boxes whose tops may slope.
//   - walk.go: moving among those.
//   - platforms.go, carry.go: platforms that move, and how bodies go with them.
//   - bounce.go, sensors.go, drawing.go: what their names say.
//   - queries.go, cast.go, cache.go: rays, circles and boxes.
//
// A level of fixed boxes is swept as Molen JS does it, to the bit, by solids.go and
// rounding.go. One with tiles, slopes or platforms is swept by walk.go.
package platformer

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
)

// Plugin adds the system "platformer" and the verbs of its queries. It goes after [physics.Plugin].
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:  "platformer",
		Verbs: verbs,
		Setup: setup,
		Probe: kernel.Probe{
			With: []kernel.Plugin{physics.Plugin()},
			Start: engines.Spawner(`[
				{"transform": {"pos": [0, -0.3, 0]}, "platformSolid": {"halfExtents": [9, 0.3], "oneWay": true}},
				{"transform": {"pos": [1.3, 0, 0]}, "platformSolid": {"halfExtents": [0.3, 9]}},
				{"transform": {"pos": [0, 2.1, 0]}, "platformSolid": {"halfExtents": [9, 0.3]}},
				{"transform": {"pos": [0.1, 0.47, 0]}, "platformBody": {"halfExtents": [0.3, 0.4]},
				 "platformIntent": {"move": 0.9, "jump": true}},
				{"transform": {"pos": [0, 20, 0]}, "platformSolid": {"halfExtents": [0.5, 0.5]}},
				{"transform": {"pos": [1, 20, 0]}, "platformSolid": {"halfExtents": [0.5, 0.5]}},
				{"transform": {"pos": [0, 20.949999999999, 0]}, "platformBody": {"halfExtents": [0.45, 0.45], "vel": [7, 0]}, "platformIntent": {"move": 1}}
			]`),
			Ticks:  10,
			Digest: "sha256:e2720deaf777d27d190d1f67483441a3c9638bb6f1e26fae2257054b3c503daf",
		},
	}
}

// ForScenes becomes [Plugin] in a scene whose physics.engine is "platformer".
func ForScenes() kernel.Plugin {
	return kernel.Plugin{Configure: func(s kernel.Scene, p *kernel.Plugin) error {
		chosen := engines.Chosen(s) == "platformer"
		engines.WarnOfBody(s, physics.PlatformBodies.Name(), chosen, `"physics": {"engine": "platformer"}`)
		if chosen {
			*p = Plugin()
			s.WarnIdle(kernel.IdleRule{Component: "platformSolid", Lacks: "transform"}, kernel.IdleRule{Component: "platformIntent", Lacks: "platformBody"})
		}
		return nil
	}}
}
