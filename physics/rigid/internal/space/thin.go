package space

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// A body is slender, or thin, if it reaches so many times further than its core.
	slenderRatio, thinRatio = 8, 25
	// The part of its energy that each may gain by turning, before that is corrected.
	slenderSurplus, thinSurplus = 0.05, 0.002
)

func (b *body) thinnerThan(ratio float64) bool { return b.reach > float64(ratio*b.core) }

// rodLike reports whether a body turns some 20 times more easily about one axis than about
// the others. The product is 9 for a ball, and 10 for a disc.
func (b *body) rodLike() bool {
	inertia := b.invInertia.Inverse()
	return float64(trace(&inertia)*trace(&b.invInertia)) > 45
}

func trace(m *geom.Mat) float64 { return m.X.X + m.Y.Y + m.Z.Z }

// spinEnergy returns twice the energy of an angular velocity in a body that is turned so.
func spinEnergy(inertia *geom.Mat, rot geom.Quat, spin geom.Vec) float64 {
	local := rot.Conj().Rotate(spin)
	return local.Dot(inertia.Apply(local))
}

// carrySpin gives a body's spin the energy that it had at the rotation which the solver
// took it to have. A landing can set a rod whirling about its length at little cost. If
// the rod swings in the same step, that whirl would be across it, at a far greater energy.
func (b *body) carrySpin(solved geom.Quat) {
	inertia, spin := b.invInertia.Inverse(), b.motion.Angular
	meant := spinEnergy(&inertia, solved, spin)
	whole := meant + float64(b.motion.Linear.Dot(b.motion.Linear)/b.invMass)
	surplus := slenderSurplus
	if b.def.Gyroscopic || b.thinnerThan(thinRatio) {
		surplus = thinSurplus
	}
	if spinEnergy(&inertia, b.pose.Rot, spin)-meant <= float64(surplus*whole) {
		return
	}
	length := solved.Conj().Rotate(spin)
	for range 3 { // toward the axis of least inertia
		length = b.invInertia.Apply(length).Unit(geom.Vec{Y: 1})
	}
	from, to := solved.Rotate(length), b.pose.Rot.Rotate(length)
	if axis, w := from.Cross(to), 1+from.Dot(to); w > 1e-6 {
		spin = geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: w}.Unit().Rotate(spin)
	}
	if now := spinEnergy(&inertia, b.pose.Rot, spin); now > meant {
		spin = spin.Scale(math.Sqrt(float64(max(meant, 0) / now)))
	}
	b.motion.Angular = plainVec(spin)
}
