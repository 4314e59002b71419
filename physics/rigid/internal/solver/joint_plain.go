package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// A body with one inertia about all axes, as a ball or a cube has, responds to a pull on a
// point in closed form. A mechanism of only those, tied at points, needs no spins.

func (m *mechanism) assemblePlain() {
	for _, b := range m.blocks {
		p, q, armA, armB := b.nodes[0], b.nodes[1], b.arms[0], b.arms[1]
		u, v := armA.Scale(p.invInertia.X.X), armB.Scale(q.invInertia.X.X)
		x, y, z := float64(u.X*armA.X)+float64(v.X*armB.X), float64(u.Y*armA.Y)+float64(v.Y*armB.Y), float64(u.Z*armA.Z)+float64(v.Z*armB.Z)
		along := b.give + p.invMass + q.invMass
		b.xx, b.yy, b.zz = along+y+z, along+x+z, along+x+y
		b.xy = -float64(u.X*armA.Y) - float64(v.X*armB.Y)
		b.xz = -float64(u.X*armA.Z) - float64(v.X*armB.Z)
		b.yz = -float64(u.Y*armA.Z) - float64(v.Y*armB.Z)
		for i := range b.entries {
			b.entries[i].m = geom.Mat{}
		}
	}
	for i := range m.couplings {
		c := &m.couplings[i]
		n, sign, into := c.earlier.nodes[c.earlierSide&1], signs[(c.earlierSide^c.laterSide^1)&1], c.into
		from, to := c.earlier.arms[c.earlierSide&1].Scale(float64(sign*n.invInertia.X.X)), c.later.arms[c.laterSide&1]
		along := float64(sign*n.invMass) + from.Dot(to)
		into.X, into.Y, into.Z = into.X.AddScaled(from, -to.X), into.Y.AddScaled(from, -to.Y), into.Z.AddScaled(from, -to.Z)
		into.X.X, into.Y.Y, into.Z.Z = into.X.X+along, into.Y.Y+along, into.Z.Z+along
	}
}

// solvePlain is solve with no rows, hubs or spins.
func (m *mechanism) solvePlain(mend bool) {
	blocks, rate := m.blocks, float64(-jointMend*m.rate)
	for _, b := range blocks {
		b.x = geom.Vec{}
	}
	for _, b := range blocks {
		var goal geom.Vec
		if mend {
			goal = b.errors.Scale(rate)
			if !(goal.Dot(goal) <= hurrySpeed*hurrySpeed) {
				m.hurried, goal = true, goal.Limit(m.fastest)
			}
		}
		p, q := b.nodes[0], b.nodes[1]
		speeds := q.linear.Add(q.angular.Cross(b.arms[1])).Sub(p.linear.Add(p.angular.Cross(b.arms[0])))
		b.forward(goal.Sub(speeds).AddScaled(b.start.Sub(b.impulse), b.give))
	}
	for i := len(blocks) - 1; i >= 0; i-- {
		b := blocks[i]
		change, p, q := b.backward(), b.nodes[0], b.nodes[1]
		b.impulse = b.impulse.Add(change)
		p.linear = p.linear.AddScaled(change, -p.invMass)
		p.angular = p.angular.AddScaled(change.Cross(b.arms[0]), p.invInertia.X.X)
		q.linear = q.linear.AddScaled(change, q.invMass)
		q.angular = q.angular.AddScaled(b.arms[1].Cross(change), q.invInertia.X.X)
	}
}
