package solver

import "github.com/molen-sim/molen/physics/internal/geom"

const (
	jointMend      = 0.3 // the share of its error that a joint mends in a sub-step
	jointMendSpeed = 20  // and the fastest that it does so, in units or radians a second
	maxImpulse     = 1e40
)

func (s *Solver) prepareJoints(h float64) {
	s.joints.h, s.joints.rate = h, float64(1/h)
	s.order()
	for i := range s.Joints {
		j := &s.Joints[i]
		most := float64(j.MotorForce * h)
		if j.Impulses.Motor = min(max(j.Impulses.Motor, -most), most); !j.Limited {
			j.Impulses.Lower, j.Impulses.Upper = 0, 0
		}
	}
	for i := range s.joints.links {
		s.joints.links[i].measure(&shift{w: 1}, &shift{w: 1})
	}
	s.factorJoints()
}

func (s *Solver) factorJoints() {
	k := &s.joints
	for i := range k.links {
		l := &k.links[i]
		a, b := k.ends(l)
		pull := l.joint.Impulses.Linear.Len()
		a.load += float64(pull * l.arms[0].Len())
		b.load += float64(pull * l.arms[1].Len())
	}
	for i := range k.nodes {
		n := &k.nodes[i]
		n.invInertia, n.load = steadied(&s.Bodies[n.body].InvInertia, float64(n.load*k.h)), 0
	}
	for i := range k.loops {
		k.factor(k.links[i : i+1])
	}
	k.factor(k.links[k.loops:])
}

// steadied returns the inverse of an inertia that is raised to about the given least.
// A light link under great tension would otherwise quiver faster than sub-steps can
// follow, and gain energy.
func steadied(inverse *geom.Mat, least float64) geom.Mat {
	trace := inverse.X.X + inverse.Y.Y + inverse.Z.Z
	if !(float64(least*trace) > 1) {
		return *inverse
	}
	extra := least - float64(1/trace)
	inertia, more := inverse.Inverse(), geom.Diagonal(geom.V(1, 1, 1))
	inertia = inertia.Plus(&more, extra)
	return inertia.Inverse()
}

func (s *Solver) warmJoints() {
	k := &s.joints
	for i := range k.links {
		l := &k.links[i]
		a, b := k.ends(l)
		for at := range l.count {
			l.rows[at].push(a, b, *l.rows[at].impulse)
		}
	}
	s.applyJoints(k.links)
}

// solveJoints makes one pass. The pass without bias follows the bodies' move.
func (s *Solver) solveJoints(useBias bool) {
	k := &s.joints
	if !useBias {
		for i := range k.links {
			l := &k.links[i]
			l.measure(&s.shifts[l.joint.A], &s.shifts[l.joint.B])
		}
		s.factorJoints()
	}
	for i := range k.loops {
		s.solveTogether(k.links[i:i+1], useBias)
	}
	s.solveTogether(k.links[k.loops:], useBias)
}

// storeJoints leaves no impulse that could overflow in a later step.
func (s *Solver) storeJoints() {
	for i := range s.Joints {
		p := &s.Joints[i].Impulses
		if !(p.Linear.Len()+p.Angular.Len()+geom.V(p.Motor, p.Lower, p.Upper).Len() < maxImpulse) {
			*p = JointImpulses{}
		}
	}
}

func (s *Solver) solveTogether(links []link, useBias bool) {
	k := &s.joints
	for i := range links {
		for _, at := range links[i].nodes {
			n := &k.nodes[at]
			n.velocity = spatial{s.velocities[n.body].linear.Wide(), s.velocities[n.body].angular.Wide()}
		}
	}
	for i := range links {
		l := &links[i]
		a, b := k.ends(l)
		for at := range l.count {
			r := &l.rows[at]
			r.change = k.wanted(l.joint, r, r.speed(&a.velocity, &b.velocity), useBias)
			a.velocity.add(&r.response[0], r.change)
			b.velocity.add(&r.response[1], r.change)
		}
	}
	// On the way back, each lock answers the impulses that came after it.
	for i := len(links) - 1; i >= 0; i-- {
		l := &links[i]
		a, b := k.ends(l)
		for at := l.count - 1; at >= 0; at-- {
			r := &l.rows[at]
			if r.kind == lockRow {
				r.change -= float64(r.mass * (r.response[0].dot(&a.impulse) + r.response[1].dot(&b.impulse)))
			}
			*r.impulse += r.change
			r.push(a, b, r.change)
		}
	}
	s.applyJoints(links)
}

// wanted returns the change of impulse that satisfies a row.
func (k *jointScratch) wanted(j *Joint, r *row, speed float64, useBias bool) float64 {
	held := *r.impulse
	switch {
	case r.kind == motorRow:
		most := float64(j.MotorForce * k.h)
		return min(max(float64(r.mass*(r.value-speed)), -most-held), most-held)
	case r.kind == limitRow && r.value > 0:
		speed += float64(min(r.value, MaxSpeed) * k.rate)
	case useBias:
		speed += min(max(float64(float64(jointMend*k.rate)*r.value), -jointMendSpeed), jointMendSpeed) + float64(r.give*held)
	}
	if r.kind == limitRow {
		return max(float64(-r.mass*speed), -held)
	}
	return float64(-r.mass * speed)
}

func (r *row) push(a, b *node, impulse float64) {
	a.impulse.linear, a.impulse.angular = a.impulse.linear.AddScaled(r.linear, -impulse), a.impulse.angular.AddScaled(r.angular[0], impulse)
	b.impulse.linear, b.impulse.angular = b.impulse.linear.AddScaled(r.linear, impulse), b.impulse.angular.AddScaled(r.angular[1], impulse)
}

// applyJoints turns the impulses gathered on the links' nodes into velocity.
func (s *Solver) applyJoints(links []link) {
	for i := range links {
		for _, at := range links[i].nodes {
			n := &s.joints.nodes[at]
			if v := &s.velocities[n.body]; n.invMass > 0 && n.impulse != (spatial{}) {
				v.linear = Narrow(v.linear.Wide().AddScaled(n.impulse.linear, n.invMass).Limit(MaxSpeed))
				v.angular = Narrow(v.angular.Wide().Add(n.invInertia.Apply(n.impulse.angular)).Limit(MaxSpeed))
			}
			n.impulse = spatial{}
		}
	}
}
