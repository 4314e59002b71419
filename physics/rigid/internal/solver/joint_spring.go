package solver

// A spring that is integrated explicitly keeps its energy, but blows up if it is too stiff for
// the sub-steps. One that is integrated implicitly is always stable, but is damped. So only the
// stiffness beyond what sub-steps can follow is implicit. The springs on a body share its mass.
func (m *mechanism) softenSprings() {
	some := false
	for i := range m.links {
		if l := &m.links[i]; l.spring() != nil {
			l.linear.nodes[0].springs++
			l.linear.nodes[1].springs++
			some = true
		}
	}
	for i := 0; some && i < len(m.links); i++ {
		l := &m.links[i]
		if r := l.spring(); r != nil {
			easy := float64(easyStiffness / max(float64(float64(m.h*m.h)*l.springMobility()), 1e-40))
			excess := max(r.motor.Stiffness-easy, 0)
			r.soft = float64(1 / max(float64(m.h*(r.motor.Damping+float64(m.h*excess))), 1e-40))
		}
	}
}

// spring returns the link's row that has a spring, or nil.
func (l *link) spring() *row {
	if b := l.free(); b != nil && b.rows.at[0].motor != nil && l.joint.Motor.Kind == SpringMotor {
		return &b.rows.at[0]
	}
	return nil
}

// springMobility returns at least the speed that a unit impulse gives the link's spring, with
// each body's mass divided among its springs.
func (l *link) springMobility() (sum float64) {
	j := l.joint
	arms := [2]float64{j.FromA.Len(), j.FromB.Len()}
	if j.Kind == Prismatic {
		arms[0] = j.FromA.Add(j.Gap).Len()
	}
	for side, n := range l.linear.nodes {
		mobility := n.trace
		if j.Kind != Revolute {
			mobility = n.invMass + float64(n.trace*float64(arms[side]*arms[side]))
		}
		sum += float64(n.springs * mobility)
	}
	return sum
}
