package space

import (
	"iter"
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

const (
	maxAcceleration = 1e9
	perJob          = 64 // bodies
	minForThreads   = 256
	// A fat box reaches this many steps ahead of a moving body.
	stepsAhead = 6
)

// Push adds to the force and torque on a dynamic body for the next step, and keeps
// it awake.
func (s *Space) Push(id kernel.ID, force, torque geom.Vec) {
	slot := s.bodyOf[id]
	if b := &s.bodies.at[slot]; b.present && b.def.Kind == Dynamic && (force != geom.Vec{} || torque != geom.Vec{}) {
		b.force, b.torque, b.motion.Rest, s.waking = b.force.Add(force), b.torque.Add(torque), 0, append(s.waking, slot)
	}
}

// Step moves the bodies, and returns the events, which are good until the next.
func (s *Space) Step(dt float64, threads int) ([]Event, error) {
	s.dt, s.events = dt, s.events[:0]
	s.forget()
	s.beginStep()
	defer s.endMeetings()
	if err := s.notice(); err != nil {
		s.waking = s.waking[:0]
		return nil, err
	}
	s.wake()
	if len(s.awake) < minForThreads {
		threads = 1
	}
	for len(s.scratch) < threads {
		s.scratch = append(s.scratch, scratch{})
	}
	s.pool.Start(threads)
	defer s.pool.Stop()
	// What is woken by a touch joins this step. What it touches in turn waits for the next.
	err := s.gather()
	if err == nil && len(s.waking) > 0 {
		s.wake()
		err = s.gather()
		s.waking = s.waking[:0]
	}
	if err != nil {
		return nil, err
	}
	s.gatherSpin()
	s.solver.AnyElastic = s.uses.elastic
	s.solver.Step(dt, &s.pool)
	s.pool.Run(pairJobs(len(s.live)), (*remembering)(s))
	s.rememberJoints()
	for i := 0; s.anyWatched && i < len(s.live); i++ {
		if s.live[i].watched {
			s.watch(s.live[i])
		}
	}
	s.noteBeginnings()
	s.pool.Run(jobsFor(len(s.awake)), (*moving)(s))
	s.follow()
	s.reportPassages()
	s.doze()
	s.touchStepped()
	return s.events, nil
}

// Stepped yields, in creation order, the bodies that took part in the last step.
func (s *Space) Stepped() iter.Seq[Stepped] {
	return func(yield func(Stepped) bool) {
		for _, slot := range s.awake {
			if b := &s.bodies.at[slot]; !yield(Stepped{b.id, &b.pose, &b.motion, b.def.Kind}) {
				return
			}
		}
	}
}

// Stepped is a body after a step.
type Stepped struct {
	ID     kernel.ID
	Pose   *geom.Pose
	Motion *Motion
	Kind   Kind
}

// gather fills the solver, and lists in waking the sleepers that are touched.
func (s *Space) gather() error {
	s.tidyAwake()
	s.solver.Bodies = slices.Grow(s.solver.Bodies[:0], len(s.awake)+1)[:len(s.awake)+1]
	s.solver.Bodies[0] = solver.Body{}
	for _, slot := range s.awake {
		if b := &s.bodies.at[slot]; b.def.Kind == Kinematic && !b.gliding {
			b.goal, b.gliding = b.pose, true
			s.moveTo(b, b.memory.Last)
		}
	}
	s.pool.Run(jobsFor(len(s.awake)), (*starting)(s))
	if err := s.findPairs(); err != nil {
		return err
	}
	s.pairMeetings()
	places := int(s.gatherLive())
	s.solver.Contacts = slices.Grow(s.solver.Contacts[:0], places)[:places]
	s.pool.Run(pairJobs(len(s.live)), (*touching)(s))
	for i := 0; s.anyStirs && i < len(s.live); i++ {
		live := &s.live[i]
		if p := &s.pairs.at[live.pair]; live.stirs && s.contacts.at[p.contact].Manifolds > 0 {
			s.stirSleeper(s.colliders.at[p.ends[0]].body)
			s.stirSleeper(s.colliders.at[p.ends[1]].body)
		}
	}
	s.gatherJoints()
	return nil
}

// The stages that threads share. Each job writes only to its own bodies or pairs.
type (
	starting    Space
	touching    Space
	remembering Space
	moving      Space
)

func jobsFor(n int) int { return (n + perJob - 1) / perJob }

func share[T any](all []T, job int) []T { return all[job*perJob : min((job+1)*perJob, len(all))] }

func (j *starting) Do(job, _ int) {
	for _, slot := range share(j.awake, job) {
		(*Space)(j).start(&j.bodies.at[slot])
	}
}

func (j *touching) Do(job, thread int) {
	s, end := (*Space)(j), min((job+1)*pairsPerJob, len(j.live))
	for i := job * pairsPerJob; i < end; i++ {
		if s.outgrowsCache() {
			s.beforeTouching(i, end)
		}
		s.touch(&s.live[i], &s.scratch[thread])
	}
}

func (j *remembering) Do(job, _ int) {
	s, end := (*Space)(j), min((job+1)*pairsPerJob, len(j.live))
	for i := job * pairsPerJob; i < end; i++ {
		if s.outgrowsCache() {
			s.beforeRemembering(i)
		}
		if live := &s.live[i]; live.points > 0 {
			s.remember(live)
		}
	}
}

func (j *moving) Do(job, _ int) {
	for _, slot := range share(j.awake, job) {
		(*Space)(j).move(&j.bodies.at[slot])
	}
}

func (s *Space) start(b *body) {
	out := &s.solver.Bodies[b.index]
	if b.def.Kind == Kinematic {
		b.center, b.motion = b.pose.Pos, glide(&b.pose, &b.goal, s.dt)
		*out = solver.Body{Linear: b.motion.Linear, Angular: b.motion.Angular}
		return
	}
	var rot geom.Mat
	rot.SetRotation(b.pose.Rot)
	b.center = b.pose.Pos.Add(rot.Apply(b.localCenter))
	out.Linear, out.Angular = b.motion.Linear.Limit(solver.MaxSpeed), b.motion.Angular.Limit(solver.MaxSpeed)
	if b.def.LockRot {
		out.Angular = geom.Vec{}
	}
	out.InvInertia.SetTurned(&b.invInertia, &rot)
	out.Accel = s.gravity.Scale(b.def.GravityScale).AddScaled(b.force, b.invMass).Limit(maxAcceleration)
	if out.AngularAccel = (geom.Vec{}); b.torque != (geom.Vec{}) {
		out.AngularAccel = out.InvInertia.Apply(b.torque).Limit(maxAcceleration)
	}
	out.InvMass, out.LinearDamping, out.AngularDamping = b.invMass, b.def.LinearDamping, b.def.AngularDamping
}

// glide returns the velocities that take a body from one pose to another.
func glide(from, to *geom.Pose, dt float64) (m Motion) {
	rate := float64(1 / dt)
	m.Linear = to.Pos.Sub(from.Pos).Scale(rate).Limit(solver.MaxSpeed)
	if from.Rot != to.Rot {
		axis, angle := to.Rot.Mul(from.Rot.Conj()).Array().AxisAngle()
		m.Angular = geom.VecOf(axis).Scale(float64(dmath.WrapAngle(angle) * rate))
	}
	return m.plain()
}

func (s *Space) move(b *body) {
	b.memory.Last = b.pose // until follow has swept from there
	if b.def.Kind == Kinematic {
		b.pose, b.gliding, b.fast = b.goal, false, false
	} else {
		s.integrate(b, &s.solver.Bodies[b.index])
	}
	b.escaped = false
	for at := b.colliders; at != 0; {
		c := &s.colliders.at[at]
		c.escaped = c.place(&b.pose)
		b.escaped, at = b.escaped || c.escaped, c.next
	}
	if !b.fast {
		b.memory.Last.Pos, b.memory.Last.Rot = b.pose.Pos, b.pose.Rot
	}
}

func (s *Space) integrate(b *body, solved *solver.Body) {
	moved, turned := solved.Moved.Limit(solver.MaxSpeed), solved.Turned
	pos, rot := b.center.Add(moved), b.pose.Rot
	if !b.def.LockRot {
		rot = turned.Mul(rot).Unit()
	}
	if b.localCenter != (geom.Vec{}) {
		pos = pos.Sub(rot.Rotate(b.localCenter))
	}
	b.pose.Pos, b.pose.Rot = plainVec(geom.V(confine(pos.X), confine(pos.Y), confine(pos.Z))), plainQuat(rot)
	b.force, b.torque = geom.Vec{}, geom.Vec{}
	linear, angular := solved.Linear.Limit(solver.MaxSpeed), solved.Angular.Limit(solver.MaxSpeed)
	b.motion.Linear, b.motion.Angular = plainVec(linear), plainVec(angular)

	// Being pushed out of an overlap moves a body without giving it a velocity.
	travel := moved.Len() + float64(turned.Vec().Len()*(b.reach+b.reach))
	speed := linear.Len() + float64(angular.Len()*b.reach)
	if b.fast = travel > float64(b.core/2); speed < restSpeed && travel < float64(2*restSpeed*s.dt) {
		b.motion.Rest = min(b.motion.Rest+s.dt, restSeconds)
	} else {
		b.motion.Rest = 0
	}
}

func confine(x float64) float64 {
	if math.Abs(x) > MaxCoordinate {
		return math.Copysign(MaxCoordinate, x)
	}
	return x
}

// follow moves the leaves of the tree, and then stops fast bodies at what they hit.
// Those with CCD come last, as they also meet the others where those ended up.
func (s *Space) follow() {
	fast := false
	for _, slot := range s.awake {
		b := &s.bodies.at[slot]
		fast = fast || b.fast
		for at := b.colliders; b.escaped && at != 0; at = s.colliders.at[at].next {
			if s.colliders.at[at].escaped {
				s.refit(at, b.motion.Linear.Scale(float64(stepsAhead*s.dt)).Limit(b.reach))
			}
		}
	}
	for pass := 0; fast && pass < 2; pass++ {
		for _, slot := range s.awake {
			if b := &s.bodies.at[slot]; b.fast && b.def.CCD == (pass == 1) {
				s.sweep(b)
				b.memory.Last = b.pose
			}
		}
	}
}
