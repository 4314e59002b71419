package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// A pull on a body's anchor turns it back into line, as a spring would. For a light link
// under great tension that spring is too stiff for sub-steps to follow, and the link
// would quiver and gain energy. So the excess of its stiffness is integrated implicitly:
// the body gains inertia, and keeps its momentum, which can only take energy away.

const easyStiffness = 0.25 // what sub-steps can follow, as a share of the mass

// jerked notes each link's pull, and reports whether one is far more than it was steadied for.
func (m *mechanism) jerked() (some bool) {
	for i := range m.links {
		l := &m.links[i]
		pull := l.linear.impulse.Len()
		some = some || pull > l.pull+l.pull && float64(pull*l.sway) > 2
		l.pull = pull
	}
	return some
}

// steady raises the inertia of the bodies that need it, about the axes that move their anchors.
// It reports whether any may have.
func (m *mechanism) steady() (some bool) {
	for i := range m.nodes {
		if n := &m.nodes[i]; float64(float64(n.load*m.h)*n.trace) > 1 {
			n.steadied, n.extra, some = true, geom.Mat{}, true
		}
	}
	if !some {
		return false
	}
	for i := range m.links {
		l := &m.links[i]
		for side, n := range l.linear.nodes {
			if arm := l.linear.arms[side]; n.steadied {
				n.addStiffness(arm.Unit(geom.Vec{}), float64(float64(l.pull*m.h)*arm.Len()))
			}
		}
	}
	for i := range m.nodes {
		if n := &m.nodes[i]; n.steadied {
			n.raiseInertia()
		}
	}
	return true
}

func (n *node) addStiffness(along geom.Vec, size float64) {
	across := geom.Mat{
		X: geom.Vec{X: 1}.AddScaled(along, -along.X), Y: geom.Vec{Y: 1}.AddScaled(along, -along.Y), Z: geom.Vec{Z: 1}.AddScaled(along, -along.Z),
	}
	n.extra = n.extra.Plus(&across, size)
}

func (n *node) raiseInertia() {
	inverse, none := &n.invInertia, geom.Mat{}
	share := inverse.X.Dot(n.extra.X) + inverse.Y.Dot(n.extra.Y) + inverse.Z.Dot(n.extra.Z)
	if n.steadied = share > 1; !n.steadied {
		return
	}
	const mostShare = 1e6 // past which the inverse would be mostly rounding
	n.extra = none.Plus(&n.extra, float64((min(share, mostShare)-1)/share))
	inertia := inverse.Inverse()
	inertia = inertia.Plus(&n.extra, 1)
	n.invInertia = inertia.Inverse()
}

// steadyRow does the same for a row across a taut rope or round a narrow cone, whose
// direction turns as the bodies move. The stiffness is times the square of a sub-step.
func (r *row) steadyRow(stiffness, mobility float64) {
	r.mode = idle
	if share := float64(stiffness * mobility); share > easyStiffness {
		r.mode, r.soft = steadying, float64(mobility/(share-easyStiffness+1e-9))
	}
}
