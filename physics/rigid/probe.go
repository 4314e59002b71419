package rigid

import (
	"errors"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
)

// probe drops on a mesh a heap of every convex shape, two of them hinged and one on a spring, and a
// block on a light welded foot. It has options of its own, so that the fingerprint is that of the code.
func probe() kernel.Probe {
	return kernel.Probe{
		With:  []kernel.Plugin{gameplay.Plugin(), physics.Plugin()},
		Setup: func(w *kernel.World) error { return setup(w, Options{}) },
		Start: func(w *kernel.World) error {
			return errors.Join(engines.Spawner(probeHeap)(w), spawnProbeCourse(w), engines.Spawner(probeContacts)(w))
		},
		Ticks:  20,
		Digest: "sha256:a8b4c54ec18486752dff402447b6bbd7160638c91b39726edef1cca3378fbe81",
	}
}

const probeHeap = `[
	{"transform": {"pos": [0, 0, 0]}, "collider3d": {"events": true, "shape": {"type": "trimesh",
		"vertices": [-4, 0.1, -4, -4, 0, 4, 4, 0.2, 4, 4, 0, -4], "indices": [0, 1, 2, 0, 2, 3]}}},
	{"transform": {"pos": [0.1, 0.6, 0], "rot": [0.1, 0.2, 0.05, 0.97]}, "rigidbody": {"body": "dynamic"},
		"collider3d": {"shape": {"type": "cuboid", "hx": 0.7, "hy": 0.3, "hz": 0.6}}},
	{"transform": {"pos": [-0.2, 1.4, 0.1]}, "rigidbody": {"body": "dynamic"},
		"collider3d": {"events": true, "restitution": 0.6, "shape": {"type": "ball", "radius": 0.3}}},
	{"transform": {"pos": [0.5, 1.2, -0.2]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -1, 0], "angular": [1, 2, 3]},
		"collider3d": {"density": 2.3, "shape": {"type": "convexHull", "points": [0, 0.4, 0, 0.3, -0.1, 0.2, -0.3, -0.1, 0.2, 0, -0.1, -0.3, 0.1, -0.2, 0]}}},
	{"transform": {"pos": [0.5, 2.1, -0.2]}, "rigidbody": {"body": "dynamic", "angularDamping": 0.1},
		"collider3d": {"shape": {"type": "capsule", "halfHeight": 0.3, "radius": 0.15}},
		"joint": {"type": "revolute", "other": "e3", "anchor1": [0, 0.45, 0], "anchor2": [0, -0.45, 0], "axis": [0.1, 0, 1],
			"limits": [-0.7, 0.7], "motor": {"targetVel": 2, "maxForce": 0.3}}},
	{"transform": {"pos": [-1, 2, 1]}, "rigidbody": {"body": "dynamic"}, "collider3d": {"shape": {"type": "ball", "radius": 0.2}},
		"joint": {"type": "spring", "other": "e4", "anchor1": [0, 0.1, 0], "anchor2": [0.1, 0, 0], "length": 1, "stiffness": 0.5}},
	{"transform": {"pos": [1, 0.62, 0.9], "rot": [0.1, 0, 0.05, 0.99]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, 0, -1], "angular": [1, 2, 0]},
		"collider3d": {"shape": {"type": "cylinder", "halfHeight": 0.4, "radius": 0.3}}},
	{"transform": {"pos": [3, 3, 3]}, "rigidbody": {"body": "dynamic"},
		"joint": {"type": "revolute", "other": "e0", "anchor1": [3, 3, 3], "anchor2": [0, 0, 0],
			"limits": [-4, 4], "motor": {"targetVel": 30, "maxForce": 99}}},
	{"transform": {"pos": [-3, 1.2, -3]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -15, 0], "angular": [0, 0, 0]},
		"collider3d": {"density": 50, "shape": {"type": "cuboid", "hx": 0.3, "hy": 0.3, "hz": 0.3}}},
	{"transform": {"pos": [-3, 0.8, -3]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -15, 0], "angular": [0, 0, 0]},
		"collider3d": {"shape": {"type": "cuboid", "hx": 0.3, "hy": 0.1, "hz": 0.3}},
		"joint": {"type": "fixed", "other": "e8", "anchor1": [0, -0.3, 0], "anchor2": [0, 0.1, 0]}}
]`
