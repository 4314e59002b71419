package solver

import "math"

//go:generate go run ./gen

// width is how many bodies or contacts a kernel takes at once. Lanes that are not in
// use repeat one that is: AVX2 writes the same results twice, and the twins skip them.
const width = 8

type (
	lanes   [width]float32
	indices [width]int32
)

// kernels are the functions that package gen describes.
type kernels struct {
	accelerate, advance                func(*group, *shared)
	prepare, warm, push, relax, bounce func(*batch, *shared)
}

// shared is what all kernels of a step read, beside their own lanes.
type shared struct {
	velocities []velocity // by body; never written for one that is immovable
	shifts     []shift
	inertias   []inertia
	contacts   []Contact

	h, invH            float32 // of a sub-step
	maxSpeed, maxSpin  float32
	maxPush, minBounce float32
	rate, give         float32 // of the spring between two movable bodies
	firmRate, firmGive float32 // and against an immovable one
}

// inertia is a body's inverse mass and inverse inertia, as a row of a transpose.
type inertia struct{ invMass, xx, xy, xz, yy, yz, zz, _ float32 }

// A group is eight bodies.
type group struct {
	bodies, movable         indices  // the second has 0 for one that is not
	linearGain, angularGain [3]lanes // in a sub-step
	linearLoss, angularLoss lanes    // the fraction that damping takes
	used                    int32
	_                       [width - 1]int32
}

// A batchRow is, for a unit impulse, the torque on A and on B and the spin of each.
type batchRow [4][3]lanes

// A batch is eight contacts that have as many points, and no movable body in common.
type batch struct {
	used, count        int32 // of lanes, and of points
	_                  [width - 2]int32
	contacts, a, b     indices
	movableA, movableB indices // 0 for a body that is not

	invMassA, invMassB lanes
	normal             [3]lanes
	rate, give         lanes
	points             [4]batchPoint

	friction         lanes
	twistA, twistB   [3]lanes // the spin from a unit of twist
	twistMass, twist lanes
	tangents         [2][3]lanes
	rowU, rowV       batchRow
	slideMass        [3]lanes // a symmetric 2×2 matrix
	slide            [2]lanes
	liveliest        lanes // the greatest rebound
}

type batchPoint struct {
	row              batchRow
	mass, impulse    lanes
	separation, peak lanes // peak is the greatest impulse in the step
	start, lever     lanes // the first separation, and the distance from friction's centre
	rebound, bounced lanes // the speed to part at, and the impulse spent on it
}

// These do as AVX2 does with zeros and NaN, which min and max do not.

func lesser(a, b float32) float32  { return pick(a < b, a, b) }
func greater(a, b float32) float32 { return pick(a > b, a, b) }
func root(a float32) float32       { return float32(math.Sqrt(float64(a))) }

func pick(condition bool, yes, no float32) float32 {
	if condition {
		return yes
	}
	return no
}
