package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// A pivot is a block's part of the matrix, and then of its factors.
type pivot struct {
	xx, xy, xz, yy, yz, zz float64  // its diagonal; once factored, xy, xz and yz are of L
	inverse                geom.Vec // of D; 0 for a row that is left out
	x                      geom.Vec // the speeds that are lacking, and then the impulses that give them
	entries                []entry
	fills                  []*geom.Mat // for each pair of entries, the entry that joins their blocks
	ofHub                  bool
}

// An entry has a column for each row of its own block, and a row for each of a later one.
type entry struct {
	later *block
	m     geom.Mat
}

// A coupling is a body that two blocks share, by its side in each.
type coupling struct {
	into                   *geom.Mat
	earlier, later         *block
	earlierSide, laterSide uint8
}

// A hub is a body with so many joints that to couple each with every other would be slow.
// Its change of velocity is solved for too, and each joint is coupled only with that.
type hub struct {
	node            *node
	linear, angular block
}

// signs are those of an impulse on A and on B.
var signs = [2]float64{-1, 1}

// respond works out the spins that the block's rows give one of its bodies.
func (b *block) respond(side uint8) {
	inverse, out, arm := &b.nodes[side&1].invInertia, &b.spins[side&1], b.arms[side&1].Scale(signs[side&1])
	if b.rows == nil {
		out.X = inverse.Y.Scale(arm.Z).AddScaled(inverse.Z, -arm.Y)
		out.Y = inverse.Z.Scale(arm.X).AddScaled(inverse.X, -arm.Z)
		out.Z = inverse.X.Scale(arm.Y).AddScaled(inverse.Y, -arm.X)
		return
	}
	torques := b.torques(side)
	out.X, out.Y, out.Z = inverse.Apply(torques.X), inverse.Apply(torques.Y), inverse.Apply(torques.Z)
}

// forces and torques are what a unit impulse of each row does to one of the bodies.
func (b *block) forces(side uint8) geom.Mat {
	sign := signs[side&1]
	switch {
	case b.rows == nil:
		return geom.Diagonal(geom.V(sign, sign, sign))
	case b.rows.angular:
		return geom.Mat{}
	}
	return scaled(&b.rows.axes, sign)
}

func (b *block) torques(side uint8) geom.Mat {
	if b.rows != nil && b.rows.angular {
		return scaled(&b.rows.axes, signs[side&1])
	}
	forces, arm := b.forces(side), b.arms[side&1]
	return geom.Mat{X: arm.Cross(forces.X), Y: arm.Cross(forces.Y), Z: arm.Cross(forces.Z)}
}

func scaled(m *geom.Mat, s float64) geom.Mat {
	return geom.Mat{X: m.X.Scale(s), Y: m.Y.Scale(s), Z: m.Z.Scale(s)}
}

// add adds to the entry the speeds of the later block's rows, for unit impulses of the earlier's.
func (c *coupling) add() {
	from, to, m := c.earlier, c.later, c.into
	if from.ofHub || to.ofHub {
		c.addHub()
		return
	}
	spins, sign, invMass := &from.spins[c.earlierSide&1], signs[c.laterSide&1], from.nodes[c.earlierSide&1].invMass
	arm := to.arms[c.laterSide&1].Scale(sign)
	if from.rows == nil && to.rows == nil {
		along := float64(float64(invMass*sign) * signs[c.earlierSide&1])
		m.X, m.Y, m.Z = m.X.Add(spins.X.Cross(arm)), m.Y.Add(spins.Y.Cross(arm)), m.Z.Add(spins.Z.Cross(arm))
		m.X.X, m.Y.Y, m.Z.Z = m.X.X+along, m.Y.Y+along, m.Z.Z+along
		return
	}
	if to.rows != nil && to.rows.angular {
		axes := &to.rows.axes
		m.X, m.Y, m.Z = m.X.AddScaled(axes.Undo(spins.X), sign), m.Y.AddScaled(axes.Undo(spins.Y), sign), m.Z.AddScaled(axes.Undo(spins.Z), sign)
		return
	}
	forces, along := from.forces(c.earlierSide), float64(invMass*sign)
	x, y, z := spins.X.Cross(arm).AddScaled(forces.X, along), spins.Y.Cross(arm).AddScaled(forces.Y, along), spins.Z.Cross(arm).AddScaled(forces.Z, along)
	if to.rows != nil {
		x, y, z = to.rows.axes.Undo(x), to.rows.axes.Undo(y), to.rows.axes.Undo(z)
	}
	m.X, m.Y, m.Z = m.X.Add(x), m.Y.Add(y), m.Z.Add(z)
}

func (c *coupling) addHub() {
	joint, side, own := c.earlier, c.earlierSide, c.later
	if joint.ofHub {
		joint, side, own = c.later, c.laterSide, c.earlier
	}
	m := joint.torques(side)
	if own == &joint.nodes[side&1].hub.linear {
		m = joint.forces(side)
	}
	if own == c.earlier {
		m = geom.Mat{X: geom.V(m.X.X, m.Y.X, m.Z.X), Y: geom.V(m.X.Y, m.Y.Y, m.Z.Y), Z: geom.V(m.X.Z, m.Y.Z, m.Z.Z)}
	}
	*c.into = m
}

// setDiagonal couples a joint's block with itself.
func (b *block) setDiagonal() {
	b.xx, b.xy, b.xz, b.yy, b.yz, b.zz = b.give, 0, 0, b.give, 0, b.give
	for side := range uint8(2) {
		n := b.nodes[side]
		if b.respond(side); n.hub != nil {
			continue
		}
		if b.rows == nil {
			arm, spins := b.arms[side].Scale(signs[side]), &b.spins[side]
			x, y, z := spins.X.Cross(arm), spins.Y.Cross(arm), spins.Z.Cross(arm)
			b.xx, b.yy, b.zz = b.xx+x.X+n.invMass, b.yy+y.Y+n.invMass, b.zz+z.Z+n.invMass
			b.xy, b.xz, b.yz = b.xy+x.Y, b.xz+x.Z, b.yz+y.Z
			continue
		}
		var m geom.Mat
		(&coupling{&m, b, b, side, side}).add()
		b.addDiagonal(&m, 1)
	}
	if r := b.rows; r != nil {
		b.xx, b.yy, b.zz = b.xx+r.at[0].softness(), b.yy+r.at[1].softness(), b.zz+r.at[2].softness()
	}
}

func (p *pivot) addDiagonal(m *geom.Mat, s float64) {
	p.xx, p.xy, p.xz = p.xx+float64(s*m.X.X), p.xy+float64(s*m.X.Y), p.xz+float64(s*m.X.Z)
	p.yy, p.yz, p.zz = p.yy+float64(s*m.Y.Y), p.yz+float64(s*m.Y.Z), p.zz+float64(s*m.Z.Z)
}

// setDiagonals gives the hub's blocks the negative of its mass and of its inertia.
func (h *hub) setDiagonals() {
	mass, inertia := float64(-1/h.node.invMass), h.node.invInertia.Inverse()
	p, q := &h.linear, &h.angular
	p.xx, p.xy, p.xz, p.yy, p.yz, p.zz = mass, 0, 0, mass, 0, mass
	q.xx, q.xy, q.xz, q.yy, q.yz, q.zz = 0, 0, 0, 0, 0, 0
	q.addDiagonal(&inertia, -1)
	p.give, q.give = mass, 0
	if h.node.trace > 0 {
		q.give = float64(-1 / h.node.trace)
	}
}

// invert returns the inverse of one of D's elements. No true one is nearer to zero than
// the give, and a block with no give is one that nothing can move.
func (b *block) invert(d float64, row int) float64 {
	switch {
	case b.give == 0 || b.rows != nil && !b.rows.at[row].solved():
		return 0
	case (d < b.give) != b.ofHub:
		d = b.give
	}
	return float64(1 / d)
}

func (m *mechanism) factor() {
	if m.plain {
		m.assemblePlain()
	} else {
		m.assemble()
	}
	for _, b := range m.blocks {
		b.eliminate()
	}
	m.factored = true
}

func (m *mechanism) assemble() {
	for _, h := range m.hubs {
		h.setDiagonals()
	}
	for _, b := range m.blocks {
		if !b.ofHub {
			b.setDiagonal()
		}
		for i := range b.entries {
			b.entries[i].m = geom.Mat{}
		}
	}
	for i := range m.couplings {
		m.couplings[i].add()
	}
}

// eliminate factors the block's diagonal, and takes its share out of the later blocks.
func (b *block) eliminate() {
	d := geom.Vec{X: b.invert(b.xx, 0)}
	xy, xz := float64(b.xy*d.X), float64(b.xz*d.X)
	d.Y = b.invert(b.yy-float64(xy*b.xy), 1)
	rest := b.yz - float64(xz*b.xy)
	yz := float64(rest * d.Y)
	d.Z = b.invert(b.zz-float64(xz*b.xz)-float64(yz*rest), 2)
	b.xy, b.xz, b.yz, b.inverse = xy, xz, yz, d
	fills := b.fills
	for i := range b.entries {
		m, p := &b.entries[i].m, &b.entries[i].later.pivot
		m.Y = m.Y.AddScaled(m.X, -xy)
		m.Z = m.Z.AddScaled(m.X, -xz).AddScaled(m.Y, -yz)
		x := geom.V(float64(m.X.X*d.X), float64(m.Y.X*d.Y), float64(m.Z.X*d.Z))
		y := geom.V(float64(m.X.Y*d.X), float64(m.Y.Y*d.Y), float64(m.Z.Y*d.Z))
		z := geom.V(float64(m.X.Z*d.X), float64(m.Y.Z*d.Y), float64(m.Z.Z*d.Z))
		second, third := geom.V(m.X.Y, m.Y.Y, m.Z.Y), geom.V(m.X.Z, m.Y.Z, m.Z.Z)
		p.xx, p.xy, p.xz = p.xx-x.Dot(geom.V(m.X.X, m.Y.X, m.Z.X)), p.xy-x.Dot(second), p.xz-x.Dot(third)
		p.yy, p.yz, p.zz = p.yy-y.Dot(second), p.yz-y.Dot(third), p.zz-z.Dot(third)
		for k, into := range fills[:i] {
			other := &b.entries[k].m
			into.X, into.Y, into.Z = into.X.Sub(other.Apply(x)), into.Y.Sub(other.Apply(y)), into.Z.Sub(other.Apply(z))
		}
		fills = fills[i:]
	}
}

// forward is the block's part of solving with L and D, given its own lack of speed.
func (p *pivot) forward(lack geom.Vec) {
	x := p.x.Add(lack)
	x.Y -= float64(p.xy * x.X)
	x.Z -= float64(p.xz*x.X) + float64(p.yz*x.Y)
	x = geom.V(float64(x.X*p.inverse.X), float64(x.Y*p.inverse.Y), float64(x.Z*p.inverse.Z))
	p.x = x
	for i := range p.entries {
		e := &p.entries[i]
		e.later.x = e.later.x.Sub(e.m.Apply(x))
	}
}

// backward is its part of solving with Lᵀ.
func (p *pivot) backward() geom.Vec {
	var later geom.Vec
	for i := range p.entries {
		e := &p.entries[i]
		later = later.Add(e.m.Undo(e.later.x))
	}
	x := p.x.Sub(geom.V(float64(later.X*p.inverse.X), float64(later.Y*p.inverse.Y), float64(later.Z*p.inverse.Z)))
	x.Y -= float64(p.yz * x.Z)
	x.X -= float64(p.xy*x.Y) + float64(p.xz*x.Z)
	p.x = x
	return x
}
