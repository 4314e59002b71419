package rigid

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// spawnProbeCourse adds to the probe, well clear of its other bodies, a character for
// each kind of ground and mover.
func spawnProbeCourse(w *kernel.World) error {
	for name, components := range value.MustParse(probeCourse).Members() {
		if _, err := w.SpawnJSON(w.ID(name), components); err != nil {
			return err
		}
	}
	for _, c := range [...]struct{ pos, dir, jump string }{
		{"[0, 0.91, 19]", "[0.004, 0]", "false"},      // creeps onto the step
		{"[0, 0.91, 22.5]", "[0.02, -0.25]", "false"}, // takes it at a slant
		{"[0, 0.91, 26]", "[0.04, 0]", "false"},       // climbs the kerb
		{"[0, 0.91, 31]", "[1, 0]", "false"},          // sprints up the stairs and through the beam
		{"[0.05, 2.6, 35]", "[0, 0]", "true"},         // jumps in the groove
		{"[0, 0.91, 40]", "[0, 0]", "false"},          // is under the press
		{"[1, 4.01, 46]", "[0, 0]", "false"},          // rides the cab
		{"[1, 4.01, 53]", "[0, 0]", "false"},          // rides the raft
		{"[0, 0.91, 59]", "[0.3, 0]", "false"},        // pushes the crate
		{"[0, 0.91, 64]", "[0, 0]", "false"},          // is hit by the ram
		{"[1.85, 4.01, 46]", "[0, 0]", "false"},       // shares the cab
	} {
		if _, err := w.SpawnJSON(kernel.ID{}, value.MustParse(fmt.Sprintf(probeCharacter, c.pos, c.dir, c.jump))); err != nil {
			return err
		}
	}
	return nil
}

const probeCharacter = `{"transform": {"pos": %s}, "moveIntent": {"dir": %s, "jump": %s},
	"rigidbody": {"body": "kinematicPosition"}, "collider3d": {"shape": {"type": "capsule", "halfHeight": 0.5, "radius": 0.4}, "events": true},
	"character": {"speed": 15, "jumpSpeed": 4, "gravity": 20, "vy": 0, "grounded": true}}`

const probeCourse = `{
	"yard": {"transform": {"pos": [0, -1, 45]}, "collider3d": {"shape": {"type": "cuboid", "hx": 40, "hy": 1, "hz": 30}}},
	"step": {"transform": {"pos": [6.38, 0.1, 20]}, "collider3d": {"shape": {"type": "cuboid", "hx": 6, "hy": 0.1, "hz": 3}}},
	"kerb": {"transform": {"pos": [0.3, 0, 26]}, "collider3d": {"shape": {"type": "convexHull", "points": [0, 0, -2, 0, 0, 2, 0.12, 0.25, -2, 0.12, 0.25, 2, 9, 0, 0, 9, 0.25, 0]}}},
	"stair1": {"transform": {"pos": [21, 0.1, 31]}, "collider3d": {"shape": {"type": "cuboid", "hx": 20, "hy": 0.1, "hz": 1}}},
	"stair2": {"transform": {"pos": [21.2, 0.3, 31]}, "collider3d": {"shape": {"type": "cuboid", "hx": 20, "hy": 0.1, "hz": 1}}},
	"stair3": {"transform": {"pos": [21.4, 0.5, 31]}, "collider3d": {"shape": {"type": "cuboid", "hx": 20, "hy": 0.1, "hz": 1}}},
	"beam": {"transform": {"pos": [5.5, 1, 31]}, "collider3d": {"shape": {"type": "cuboid", "hx": 0.01, "hy": 2, "hz": 1}, "sensor": true}},
	"left": {"transform": {"pos": [0, 1, 35], "rot": [0, 0, -0.5, 0.866]}, "collider3d": {"shape": {"type": "cuboid", "hx": 3, "hy": 0.01, "hz": 1}}},
	"right": {"transform": {"pos": [0, 1, 35], "rot": [0, 0, 0.5, 0.866]}, "collider3d": {"shape": {"type": "cuboid", "hx": 3, "hy": 0.01, "hz": 1}}},
	"press": {"transform": {"pos": [0, 2.3, 40]}, "collider3d": {"shape": {"type": "cuboid", "hx": 2, "hy": 0.25, "hz": 2}},
		"rigidbody": {"body": "kinematicPosition"},
		"tween": {"tweens": [{"component": "transform", "path": "pos[1]", "to": 0.3, "ticks": 9, "loop": "pingpong"}]}},
	"crane": {"transform": {"pos": [0, 3, 46]},
		"tween": {"tweens": [{"component": "transform", "path": "pos", "to": [7, 5, 46], "ticks": 40, "easing": "quadInOut"}]}},
	"cab": {"transform": {"pos": [0, 3, 46]}, "collider3d": {"shape": {"type": "cuboid", "hx": 2, "hy": 0.1, "hz": 2}}, "parent": {"id": "crane"}},
	"raft": {"transform": {"pos": [0, 3, 53]}, "collider3d": {"shape": {"type": "cuboid", "hx": 2, "hy": 0.1, "hz": 2}},
		"rigidbody": {"body": "dynamic", "gravityScale": 0}, "velocity": {"linear": [1, 1.5, 0], "angular": [0, 1.3, 0]}},
	"crate": {"transform": {"pos": [1.2, 0.5, 59]}, "collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}, "events": true},
		"rigidbody": {"body": "dynamic"}},
	"ram": {"transform": {"pos": [-1.7, 1, 64]}, "collider3d": {"shape": {"type": "cuboid", "hx": 0.01, "hy": 1, "hz": 1}},
		"rigidbody": {"body": "kinematicPosition"},
		"tween": {"tweens": [{"component": "transform", "path": "pos[0]", "to": 12, "ticks": 12}]}}
}`
