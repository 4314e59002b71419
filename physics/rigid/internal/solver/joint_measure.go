package solver

import (
	"math"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/geom"
)

// The share of its bodies' mobility by which a row gives. It keeps joints that repeat or
// contradict each other solvable, and only a loop has such joints.
const (
	treeGive  = 1e-9
	loopGive  = 1e-5
	leastGive = 1e-12
)

// begin sets the rules of the link's rows, and takes up the last step's impulses.
func (l *link) begin(j *Joint, h float64) {
	l.joint, l.linear.impulse, l.pull = j, j.Impulses.Linear, j.Impulses.Linear.Len()
	j.Force, j.Torque, j.Broken, j.Running = geom.Vec{}, geom.Vec{}, false, false
	if l.angular != nil {
		l.angular.impulse = j.Impulses.Angular
	}
	for _, b := range [...]*block{&l.linear, l.angular} {
		if b != nil && b.rows != nil {
			b.rows.at = [3]row{{mode: locked}, {mode: locked}, {mode: locked}}
		}
	}
	b, last := l.free(), &j.Impulses
	if b == nil {
		return
	}
	first := &b.rows.at[0]
	first.drive(&j.Motor, h)
	switch {
	case j.Kind == Spherical:
		cone := &b.rows.at[1]
		cone.limited = j.Limited && j.Upper < math.Pi
		b.impulse = geom.V(first.resume(last.Motor, 0, 0), cone.resume(0, 0, last.Upper), 0)
	case !j.Limited || j.Lower < j.Upper:
		first.limited = j.Limited
		b.impulse.X = first.resume(last.Motor, last.Lower, last.Upper)
	default:
		*first = row{mode: locked}
	}
}

// free returns the block whose first row takes the joint's motor, if any does.
func (l *link) free() *block {
	switch l.joint.Kind {
	case Fixed:
		return nil
	case Prismatic, Distance:
		return &l.linear
	}
	return l.angular
}

// end gives the joint its results.
func (l *link) end(dt float64) {
	j := l.joint
	j.Impulses = JointImpulses{Linear: l.linear.impulse}
	if l.angular != nil {
		j.Impulses.Angular = l.angular.impulse
	}
	if b := l.free(); b != nil {
		b.rows.at[0].store(&j.Impulses, b.impulse.X)
		b.rows.at[1].store(&j.Impulses, b.impulse.Y)
		j.Running = b.rows.at[0].running(b.speeds().X)
	}
	j.Force, j.Torque = j.Force.Scale(float64(1/dt)), j.Torque.Scale(float64(1/dt))
	// Nothing is left that could overflow in a later step.
	j.Force, j.Torque = j.Force.Limit(maxImpulse), j.Torque.Limit(maxImpulse)
	if p := &j.Impulses; !(p.Linear.Dot(p.Linear)+p.Angular.Dot(p.Angular) < maxImpulse*maxImpulse) {
		*p = JointImpulses{}
	}
}

// measure rebuilds the blocks for where the bodies have got to.
func (m *mechanism) measure(s *Solver) {
	even := true
	for i := range m.nodes {
		n := &m.nodes[i]
		shift := &s.shifts[n.body]
		n.moved, n.load = shift.moved.Wide(), 0
		n.turn.SetRotation(shift.turned())
		if rest := &s.Bodies[n.body].InvInertia; !n.even {
			n.invInertia.SetTurned(rest, &n.turn)
		} else if n.steadied {
			n.invInertia = *rest
		}
		n.steadied, even = false, even && n.even
	}
	give := treeGive
	if m.loops {
		give = loopGive
	}
	for i := range m.links {
		m.links[i].measure(s, give, m.h)
	}
	steadied := m.steady()
	m.factored, m.plain = false, even && !steadied && len(m.ruled)+len(m.hubs) == 0
}

func (l *link) measure(s *Solver, give, h float64) {
	j, p := l.joint, &l.linear
	a, b := p.nodes[0], p.nodes[1]
	armA, armB := a.turn.Apply(j.FromA), b.turn.Apply(j.FromB)
	gap := j.Gap.Add(b.moved.Sub(a.moved)).Add(armB.Sub(j.FromB)).Sub(armA.Sub(j.FromA))
	p.arms[0], p.arms[1], p.errors = armA, armB, gap
	sway := 0.0
	switch {
	case j.Broken:
		return // with no give, its blocks are left out
	case j.Kind == Distance:
		sway = l.measureDistance(gap, h)
	case l.angular != nil:
		l.angular.give = float64(float64(give*(a.trace+b.trace)) / 30)
		l.measureFrames(s.shifts[j.A].turned().Unit().Mul(j.FrameA), s.shifts[j.B].turned().Unit().Mul(j.FrameB), gap, h)
	}
	squareA, squareB := p.arms[0].Dot(p.arms[0]), armB.Dot(armB)
	p.give = float64(give*(a.invMass+b.invMass)) + float64(leastGive*(float64(a.trace*squareA)+float64(b.trace*squareB)))
	lengthA, lengthB := math.Sqrt(squareA), math.Sqrt(squareB)
	a.load += float64(l.pull * lengthA)
	b.load += float64(l.pull * lengthB)
	l.sway = float64(h * (sway + float64(lengthA*a.trace) + float64(lengthB*b.trace)))
}

// measureDistance returns the rod's or the rope's own part of the link's sway.
func (l *link) measureDistance(gap geom.Vec, h float64) float64 {
	p, length := &l.linear, gap.Len()
	along := gap.Unit(geom.Vec{Y: -1})
	across := along.Cross(geom.Vec{X: 1})
	if math.Abs(along.X) > 0.7 {
		across = along.Cross(geom.Vec{Y: 1})
	}
	across = across.Unit(geom.Vec{})
	p.rows.axes = geom.Mat{X: along, Y: across, Z: along.Cross(across)}
	p.errors = geom.Vec{X: p.rows.at[0].place(l.joint, length)}
	length = max(length, 1e-6)
	mobility, tension := p.nodes[0].invMass+p.nodes[1].invMass, math.Copysign(l.pull, 0-p.impulse.X)
	for i := 1; i < 3; i++ {
		p.rows.at[i].steadyRow(float64(float64(tension*h)/length), mobility)
	}
	return float64(mobility / float64(easyStiffness*length))
}

func (l *link) measureFrames(frameA, frameB geom.Quat, gap geom.Vec, h float64) {
	j, p, q := l.joint, &l.linear, l.angular
	turn := frameA.Conj().Mul(frameB)
	if turn.W < 0 {
		turn = geom.Quat{X: -turn.X, Y: -turn.Y, Z: -turn.Z, W: -turn.W}
	}
	q.rows.axes.SetRotation(frameA)
	switch j.Kind {
	case Revolute:
		if j.CountsTurns() {
			j.Angle += dmath.WrapAngle(float64(2*dmath.Atan2(turn.X, turn.W)) - j.Angle)
		}
		axisB := turn.Rotate(geom.Vec{X: 1})
		q.errors = geom.V(q.rows.at[0].place(j, j.Angle), -axisB.Z, axisB.Y)
	case Spherical:
		q.measureCone(turn.Rotate(geom.Vec{X: 1}), j.Upper, h)
	case Prismatic:
		p.rows.axes, p.arms[0], p.errors = q.rows.axes, p.arms[0].Add(gap), q.rows.axes.Undo(gap)
		p.errors.X = p.rows.at[0].place(j, p.errors.X)
		fallthrough
	default:
		q.errors = turn.Vec().Scale(2)
	}
}

// measureCone makes the second row widen the angle between the axes, and the third go
// round the cone. B's axis is given in A's frame.
func (b *block) measureCone(axisB geom.Vec, halfAngle, h float64) {
	cone, round, axes := &b.rows.at[1], &b.rows.at[2], &b.rows.axes
	if round.mode = idle; !cone.limited {
		return
	}
	widen := geom.V(0, -axisB.Z, axisB.Y)
	sine := widen.Len()
	widen = widen.Unit(geom.Vec{Y: 1})
	axes.Y, axes.Z = axes.Apply(widen), axes.Apply(widen.Cross(axisB))
	cone.below, cone.above = MaxSpeed, halfAngle-dmath.Atan2(sine, axisB.X)
	round.steadyRow(float64(float64(float64(-b.impulse.Y*h)*axisB.X)/max(sine, 1e-6)), float64((b.nodes[0].trace+b.nodes[1].trace)/3))
}

// place tells a joint's free row where it is, and returns its error if equal limits lock it.
func (r *row) place(j *Joint, position float64) float64 {
	r.position, r.below, r.above = position, position-j.Lower, j.Upper-position
	if r.mode != locked {
		return 0
	}
	return r.below
}
