package rigid

// probeContacts lies beside the heap. It has elastic bounces, a shot through a sensor, a ball that
// resists rolling and a gyroscope; and on a bumpy mesh, a slab and two thin bodies that land hard.
const probeContacts = `[
	{"transform": {"pos": [20, -1, 0]}, "collider3d": {"restitution": 1, "shape": {"type": "cuboid", "hx": 4, "hy": 1, "hz": 4}}},
	{"transform": {"pos": [18, 0.3, 2]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -5, 0], "angular": [0, 0, 0]},
		"collider3d": {"restitution": 1, "shape": {"type": "ball", "radius": 0.05}}},
	{"transform": {"pos": [20, 0.6, 2], "rot": [0.01, 0, 0.003, 1]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -3, 0], "angular": [2, 0, 0]},
		"collider3d": {"restitution": 1, "friction": 0, "shape": {"type": "cuboid", "hx": 0.4, "hy": 0.3, "hz": 0.4}}},
	{"transform": {"pos": [22, 0.3, 0]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [-1, 0, 0], "angular": [0, 1, 3]},
		"collider3d": {"rollingResistance": 0.1, "shape": {"type": "ball", "radius": 0.3}}},
	{"transform": {"pos": [20, 9, 0]}, "rigidbody": {"body": "dynamic", "gyroscopic": true}, "velocity": {"linear": [200, 0, 0], "angular": [1, 9, 2]},
		"collider3d": {"shape": {"type": "cuboid", "hx": 0.1, "hy": 0.2, "hz": 0.3}}},
	{"transform": {"pos": [25, 9, 0]}, "collider3d": {"sensor": true, "shape": {"type": "ball", "radius": 0.5}}},
	{"transform": {"pos": [40, 0, 0]}, "collider3d": {"shape": {"type": "trimesh",
		"vertices": [-3, 0, -1, -2, 0.01, -1, -1, 0, -1, 0, 0.02, -1, 1, 0.3, -1, 2, 0, -1, 3, 0.2, -1,
			-3, 0.01, 0, -2, 0.02, 0, -1, 0.015, 0, 0, 0, 0, 1, 0.1, 0, 2, 0.3, 0, 3, 0, 0,
			-3, 0, 1, -2, 0.005, 1, -1, 0.02, 1, 0, 0, 1, 1, 0.3, 1, 2, 0, 1, 3, 0.2, 1],
		"indices": [0, 7, 1, 1, 7, 8, 1, 8, 2, 2, 8, 9, 2, 9, 3, 3, 9, 10, 3, 10, 4, 4, 10, 11, 4, 11, 5, 5, 11, 12, 5, 12, 6, 6, 12, 13,
			7, 14, 8, 8, 14, 15, 8, 15, 9, 9, 15, 16, 9, 16, 10, 10, 16, 17, 10, 17, 11, 11, 17, 18, 11, 18, 12, 12, 18, 19, 12, 19, 13, 13, 19, 20]}}},
	{"transform": {"pos": [38.4, 0.15, 0], "rot": [0, 0.1, 0, 1]}, "rigidbody": {"body": "dynamic"},
		"collider3d": {"shape": {"type": "cuboid", "hx": 1, "hy": 0.1, "hz": 0.7}}},
	{"transform": {"pos": [41.5, 1, -0.4], "rot": [0.1, 0.1, 0.5, 0.85]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -15, 1], "angular": [0, 1, 0]},
		"collider3d": {"shape": {"type": "cuboid", "hx": 0.01, "hy": 0.6, "hz": 0.01}}},
	{"transform": {"pos": [42.1, 0.5, 0.3], "rot": [0.1, 0, 0.1, 1]}, "rigidbody": {"body": "dynamic"}, "velocity": {"linear": [0, -6, 0], "angular": [0, 0, 0]},
		"collider3d": {"shape": {"type": "cuboid", "hx": 0.6, "hy": 0.01, "hz": 0.4}}}
]`
