package solver

import (
	"math"

	"github.com/molen-sim/molen/internal/state/workers"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	// A pass lets rows take hold for this many solutions. After that they only let go,
	// which cannot go round in circles.
	grippingSolutions = 10
	maxSolutions      = 30
	maxTries          = 3
	mechanismsPerJob  = 4
	hurrySpeed        = 0.5
)

// A jointPass is one stage of a step, for all mechanisms.
type jointPass struct {
	solver *Solver
	stage  func(*mechanism, *Solver)
}

func (p *jointPass) Do(job, _ int) {
	some := share(p.solver.joints.mechanisms, job, mechanismsPerJob)
	for i := range some {
		p.stage(&some[i], p.solver)
	}
}

func (s *Solver) eachMechanism(pool *workers.Pool, stage func(*mechanism, *Solver)) {
	if n := len(s.joints.mechanisms); n > 0 {
		s.joints.pass = jointPass{s, stage}
		pool.Run(jobsFor(n, mechanismsPerJob), &s.joints.pass)
	}
}

// BrokeJoints reports whether any joint broke in the last step.
func (s *Solver) BrokeJoints() bool {
	for i := range s.joints.mechanisms {
		if s.joints.mechanisms[i].broken {
			return true
		}
	}
	return false
}

// begin reads the step's bodies and joints.
func (m *mechanism) begin(s *Solver) {
	m.h, m.pace, m.breakable, m.broken = s.subStep, pace{float64(1 / s.subStep), jointMendSpeed}, false, false
	for i := range m.links {
		l := &m.links[i]
		j := &s.Joints[l.index]
		l.begin(j, m.h)
		l.linear.nodes[0].body, l.linear.nodes[1].body = j.A, j.B
		m.breakable = m.breakable || j.BreakForce > 0 || j.BreakTorque > 0
	}
	for i := range m.nodes {
		n := &m.nodes[i]
		body := &s.Bodies[n.body]
		t := &body.InvInertia
		n.invMass, n.invInertia, n.trace, n.steadied, n.springs = body.InvMass, *t, t.X.X+t.Y.Y+t.Z.Z, false, 0
		if n.invMass > 0 && s.joints.touched[n.body] {
			// A contact would push back against a fast mend, and that push is not taken back.
			m.fastest = maxPush
		}
		uneven := math.Abs(t.X.X-t.Y.Y) + math.Abs(t.X.X-t.Z.Z) + math.Abs(t.X.Y) + math.Abs(t.X.Z) + math.Abs(t.Y.Z)
		n.even = uneven <= float64(1e-9*n.trace)
	}
	m.softenSprings()
	m.measure(s)
}

// mend is the pass before the bodies move. Being exact, it needs no warm start. If it meets
// a sudden load, it starts again with the bodies steadied for that.
func (m *mechanism) mend(s *Solver) {
	for tries := 1; ; tries++ {
		for _, b := range m.blocks {
			b.impulse = geom.Vec{}
		}
		m.hurried = false
		m.read(s, true)
		m.pass(true)
		if !m.jerked() || tries == maxTries {
			break
		}
		m.measure(s)
	}
	m.write(s, true)
}

// relax is the pass after they move. Speed that mended a large error is first taken back
// with the rows and inertias that gave it, since those of now would leave some as energy.
func (m *mechanism) relax(s *Solver) {
	if m.hurried {
		m.read(s, false)
		m.pass(false)
		m.write(s, false)
	}
	m.measure(s)
	m.read(s, true)
	m.pass(false)
	m.write(s, false)
	for i := range m.links {
		if l := &m.links[i]; !l.joint.Broken {
			l.joint.Force, l.joint.Torque = l.impulses()
		}
	}
}

func (m *mechanism) end(s *Solver) {
	for i := range m.links {
		m.links[i].end(s.joints.dt)
	}
}

// read takes the bodies' velocities. If asked, one that is steadied keeps its momentum instead.
func (m *mechanism) read(s *Solver, keepMomentum bool) {
	for i := range m.nodes {
		n := &m.nodes[i]
		v := &s.velocities[n.body]
		if n.linear, n.angular = v.linear.Wide(), v.angular.Wide(); n.steadied && keepMomentum {
			n.angular = n.angular.Sub(n.invInertia.Apply(n.extra.Apply(n.angular)))
		}
	}
}

func (m *mechanism) pass(mend bool) {
	for _, b := range m.ruled {
		for i := range b.rows.at {
			r := &b.rows.at[i]
			r.aim(m.pace, mend)
			m.hurried = m.hurried || r.lowest > hurrySpeed || r.highest < -hurrySpeed
		}
	}
	for _, b := range m.blocks {
		b.start = b.impulse
	}
	m.settle(mend)
}

// write breaks the joints that the pass has overloaded, and gives the bodies their velocities.
func (m *mechanism) write(s *Solver, mend bool) {
	for breaks := 0; m.breakable && breaks < maxSolutions && m.breakOne(s.joints.dt); breaks++ {
		m.settle(mend)
	}
	for i := range m.nodes {
		if n := &m.nodes[i]; n.invMass > 0 {
			v := &s.velocities[n.body]
			v.linear, v.angular = Narrow(n.linear), Narrow(n.angular)
			if !(n.linear.Dot(n.linear)+n.angular.Dot(n.angular) <= MaxSpeed*MaxSpeed) {
				v.linear, v.angular = Narrow(n.linear.Limit(MaxSpeed)), Narrow(n.angular.Limit(MaxSpeed))
			}
		}
	}
}

// settle solves until the modes of all rows suit the solution.
func (m *mechanism) settle(mend bool) {
	for solutions := 1; solutions <= maxSolutions; solutions++ {
		if !m.factored {
			m.factor()
		}
		if m.plain {
			m.solvePlain(mend)
			return
		}
		m.solve(mend)
		if !m.review(solutions <= grippingSolutions) {
			return
		}
	}
}

func (m *mechanism) solve(mend bool) {
	for _, b := range m.ruled {
		b.applyKnown()
	}
	for _, b := range m.blocks {
		b.x = geom.Vec{}
	}
	for _, b := range m.blocks {
		var goal geom.Vec
		if b.ofHub {
			b.forward(goal)
			continue
		}
		if mend {
			goal = b.errors.Scale(float64(-jointMend * m.rate))
		}
		if !(goal.Dot(goal) <= hurrySpeed*hurrySpeed) {
			m.hurried, goal = true, goal.Limit(m.fastest)
		}
		if r := b.rows; r != nil {
			goal = geom.V(r.at[0].goal(b.impulse.X, goal.X), r.at[1].goal(b.impulse.Y, goal.Y), r.at[2].goal(b.impulse.Z, goal.Z))
		}
		b.forward(goal.Sub(b.speeds()).AddScaled(b.start.Sub(b.impulse), b.give))
	}
	for i := len(m.blocks) - 1; i >= 0; i-- {
		b := m.blocks[i]
		change := b.backward()
		if !b.ofHub {
			b.apply(change)
		}
	}
}

// review changes the modes that do not suit the solution, and reports whether there were any.
func (m *mechanism) review(mayGrip bool) (changed bool) {
	for _, b := range m.ruled {
		if b.give == 0 {
			continue
		}
		speeds, impulses := b.speeds().Array(), b.impulse.Array()
		for i := range b.rows.at {
			r := &b.rows.at[i]
			if next := r.review(speeds[i], impulses[i], mayGrip); next != r.mode {
				r.mode, changed, m.factored = next, true, false
			}
		}
	}
	return changed
}

// breakOne breaks the joint that is most overloaded, which may relieve the others. A joint
// breaks as soon as its impulse in this step is more than its strength gives in all of dt.
func (m *mechanism) breakOne(dt float64) bool {
	var weakest *link
	worst := dt
	for i := range m.links {
		l := &m.links[i]
		linear, angular := l.impulses()
		for _, c := range [...][2]float64{{linear.Len(), l.joint.BreakForce}, {angular.Len(), l.joint.BreakTorque}} {
			if c[1] > 0 && c[0] > float64(worst*c[1]) && !l.joint.Broken {
				weakest, worst = l, float64(c[0]/c[1])
			}
		}
	}
	if weakest == nil {
		return false
	}
	linear, angular := weakest.impulses()
	j := weakest.joint
	weakest.pull, m.broken = 0, true
	j.Broken, j.Force, j.Torque, m.factored = true, linear, angular, false
	for _, b := range [...]*block{&weakest.linear, weakest.angular} {
		if b == nil {
			continue
		}
		b.respond(0)
		b.respond(1)
		b.apply(b.impulse.Neg())
		if b.give = 0; b.rows != nil {
			b.rows.at = [3]row{}
		}
	}
	return true
}

// impulses returns what the link has done to B in this step so far, along the world's axes.
func (l *link) impulses() (linear, angular geom.Vec) {
	if linear = l.linear.impulse; l.linear.rows != nil {
		linear = l.linear.rows.axes.Apply(linear)
	}
	if l.angular != nil {
		angular = l.angular.rows.axes.Apply(l.angular.impulse)
	}
	return l.joint.Force.Add(linear), l.joint.Torque.Add(angular)
}

// speeds returns how fast B moves against A along each row.
func (b *block) speeds() geom.Vec {
	p, q := b.nodes[0], b.nodes[1]
	if b.rows != nil && b.rows.angular {
		return b.rows.axes.Undo(q.angular.Sub(p.angular))
	}
	speeds := q.linear.Add(q.angular.Cross(b.arms[1])).Sub(p.linear.Add(p.angular.Cross(b.arms[0])))
	if b.rows != nil {
		return b.rows.axes.Undo(speeds)
	}
	return speeds
}

func (b *block) apply(change geom.Vec) {
	p, q := b.nodes[0], b.nodes[1]
	b.impulse = b.impulse.Add(change)
	p.angular, q.angular = p.angular.Add(b.spins[0].Apply(change)), q.angular.Add(b.spins[1].Apply(change))
	if b.rows != nil {
		if b.rows.angular {
			return
		}
		change = b.rows.axes.Apply(change)
	}
	p.linear, q.linear = p.linear.AddScaled(change, -p.invMass), q.linear.AddScaled(change, q.invMass)
}

// applyKnown brings the rows that are not solved for to the impulses that their modes give them.
func (b *block) applyKnown() {
	known := b.impulse.Array()
	for i := range b.rows.at {
		if r := &b.rows.at[i]; !r.solved() {
			known[i] = r.knownImpulse()
		}
	}
	if to := geom.VecOf(known); to != b.impulse {
		b.apply(to.Sub(b.impulse))
		b.impulse = to
	}
}
