// Package kinematics moves circles and boxes through the XZ plane, among
// colliders and tiles. The components are in package physics.
//
//   - plugin.go: the plugin, its probe and its scene settings.
//   - system.go: the step.
//   - sweep.go: moving against tiles, and the move of a box or a body that bounces.
//   - sensors.go: what passes through sensors.
//   - verbs.go: overlapBox and castCircle.
//   - seams.go: contacts that are no obstacle.
//   - skipped.go: the memory of which bodies have been reported as unmovable.
package kinematics

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

// Ground says what stops a body from sinking.
type Ground uint8

// The grounds.
const (
	NoGround Ground = iota
	Flat            // the plane y = 0
	Terrain         // the world's [physics.Terrain], or Flat if it has none
)

// Plugin adds the system "kinematics". It goes after [physics.Plugin].
func Plugin(ground Ground) kernel.Plugin {
	return kernel.Plugin{
		Name:  "kinematics",
		Verbs: verbs,
		Setup: func(w *kernel.World) error {
			if ground > Terrain {
				return fmt.Errorf("the ground is %d; expected NoGround, Flat or Terrain", ground)
			}
			s, err := newSystem(w, ground)
			if err != nil {
				return err
			}
			return w.AddSystemAt(kernel.PhasePhysics, 0, "kinematics", s.step)
		},
		// Nothing in the probe sinks, so that its digest holds for every ground.
		Probe: kernel.Probe{
			With: []kernel.Plugin{physics.Plugin()},
			Start: engines.Spawner(`[
				{"transform": {"pos": [2, 0, 0]}, "collider": {"shape": "aabb", "halfExtents": [0.3, 1.1], "layer": 1, "mask": 0}},
				{"transform": {"pos": [0.3, 1, 0.1]}, "collider": {"shape": "circle", "layer": 1, "mask": 1},
				 "kinematicBody": {"vel": [13.7, 0.3, 4.1], "slide": true}},
				{"transform": {"pos": [1.1, 1, 3.3]}, "collider": {"shape": "circle", "radius": 0.7, "layer": 1, "mask": 1},
				 "kinematicBody": {"vel": [0.3, 0, -9.1], "slide": false}},
				{"transform": {"pos": [0, 1, 0]}, "kinematicBody": {"vel": [1, 0, 0], "slide": false}},
				{"transform": {"pos": [21, 0, 0]}, "collider": {"shape": "aabb", "layer": 1, "mask": 0}},
				{"transform": {"pos": [20, 0, 0]}, "collider": {"shape": "aabb", "layer": 1, "mask": 0}},
				{"transform": {"pos": [20.3, 1, 1]}, "collider": {"shape": "circle", "layer": 1, "mask": 1},
				 "kinematicBody": {"vel": [3, 0, -3], "slide": true}},
				{"transform": {"pos": [20, 1, -0.999999999999]}, "collider": {"shape": "circle", "layer": 1, "mask": 1},
				 "kinematicBody": {"vel": [3, 0, 0], "slide": false}}
			]`),
			Ticks:  8,
			Digest: "sha256:05f3011a958aa2bf67a7a7edddfc5df23d3683c6a6b57e9a458996289d047a54",
		},
	}
}

// ForScenes becomes [Plugin] in a scene whose physics.engine is "kinematics", and reads physics.ground.
func ForScenes() kernel.Plugin {
	return kernel.Plugin{
		Settings:  `{"physics": {"properties": {"ground": {"type": "string", "enum": ["flat", "terrain"]}}}}`,
		Configure: configure,
	}
}

func configure(s kernel.Scene, p *kernel.Plugin) error {
	ground := map[string]Ground{"flat": Flat, "terrain": Terrain}[s.Get("physics").Get("ground").Text()]
	chosen := engines.Chosen(s) == "kinematics"
	if ground != NoGround && !chosen {
		s.Warn("physics.ground has no effect: only the kinematics engine reads it")
	}
	if ground == Terrain && !s.Get("terrain").Defined() {
		s.Warn(`physics.ground is "terrain" and the scene has none, so the ground is flat`)
	}
	body := physics.KinematicBodies.Name()
	engines.WarnOfBody(s, body, chosen, `"physics": {"engine": "kinematics"}`)
	if !chosen {
		return nil
	}
	*p = Plugin(ground)
	s.WarnIdle(
		kernel.IdleRule{Component: body, Lacks: "collider", Message: noCircle},
		kernel.IdleRule{Component: body, Message: noCircle, When: func(c value.Value) bool {
			return c.Get("collider").Get("shape").Text() == "aabb"
		}},
		kernel.IdleRule{Component: body, Message: staticCollider, When: func(c value.Value) bool {
			return c.Get("collider").Get("shape").Text() != "aabb" && c.Get("collider").Get("isStatic").Bool()
		}})
	return nil
}
