package solver

import (
	"slices"

	"github.com/molen-sim/molen/physics/rigid/internal/prefetch"
)

// The stages that copy between the caller's records and the lanes.
type (
	loadingGroups  Solver
	loadingBatches Solver
	storingGroups  Solver
	storingBatches Solver
)

func (j *loadingGroups) Do(job, _ int) {
	for i := job * groupsPerJob; i < min((job+1)*groupsPerJob, len(j.groups)); i++ {
		g := &j.groups[i]
		g.used = int32(min(width, len(j.Bodies)-i*width))
		for lane := range int32(width) {
			(*Solver)(j).loadBody(g, lane, int32(i*width)+min(lane, g.used-1))
		}
	}
}

func (s *Solver) loadBody(g *group, lane, index int32) {
	b := &s.Bodies[index]
	m := &b.InvInertia
	s.velocities[index], s.shifts[index] = velocity{linear: Narrow(b.Linear), angular: Narrow(b.Angular)}, shift{w: 1}
	s.inertias[index] = inertia{
		invMass: float32(b.InvMass),
		xx:      float32(m.X.X), xy: float32(m.X.Y), xz: float32(m.X.Z), yy: float32(m.Y.Y), yz: float32(m.Y.Z), zz: float32(m.Z.Z),
	}
	g.bodies[lane], g.movable[lane] = index, s.movable(index)
	setLane(&g.linearGain, lane, Narrow(b.Accel.Scale(s.subStep)))
	setLane(&g.angularGain, lane, Narrow(b.AngularAccel.Scale(s.subStep)))
	g.linearLoss[lane], g.angularLoss[lane] = dampingLoss(b.LinearDamping, s.subStep), dampingLoss(b.AngularDamping, s.subStep)
}

func setLane(to *[3]lanes, lane int32, v F3) { to[0][lane], to[1][lane], to[2][lane] = v.X, v.Y, v.Z }

func dampingLoss(damping, h float64) float32 {
	if damping <= 0 {
		return 0
	}
	return float32(1 - float64(1/(1+float64(damping*h))))
}

func (j *storingGroups) Do(job, _ int) {
	const perJob = groupsPerJob * width
	for i := max(job*perJob, 1); i < min((job+1)*perJob, len(j.Bodies)); i++ {
		b, v, shift := &j.Bodies[i], &j.velocities[i], &j.shifts[i]
		b.Moved, b.Turned = shift.moved.Wide(), shift.turned()
		if b.InvMass != 0 {
			b.Linear, b.Angular = v.linear.Wide().Limit(MaxSpeed), v.angular.Wide().Limit(float64(j.maxSpin))
		}
	}
}

// batchesAhead is how long before their turn the contacts of a batch are fetched.
const batchesAhead = 2

func (s *Solver) fetchContacts(batch int) {
	if len(s.Contacts) > prefetch.FewContacts && batch < len(s.plans) {
		p := &s.plans[batch]
		for _, index := range p.contacts[:p.used] {
			prefetch.Whole(&s.Contacts[index])
		}
	}
}

func (j *loadingBatches) Do(job, _ int) {
	s, batches := (*Solver)(j), share(j.batches, job, batchesPerJob)
	for i := range batches {
		b, p := &batches[i], &s.plans[job*batchesPerJob+i]
		s.fetchContacts(job*batchesPerJob + i + batchesAhead)
		b.used, b.count = p.used, s.Contacts[p.contacts[0]].Count
		for lane := range int32(width) {
			index := p.contacts[min(lane, p.used-1)]
			c := &s.Contacts[index]
			b.contacts[lane], b.a[lane], b.b[lane] = index, c.A, c.B
			b.movableA[lane], b.movableB[lane] = s.movable(c.A), s.movable(c.B)
		}
		s.kernels.prepare(b, &s.shared)
		if slices.Max(b.liveliest[:b.used]) > 0 {
			p.lively = true
		}
	}
}

func (j *storingBatches) Do(job, _ int) {
	batches := share(j.batches, job, batchesPerJob)
	for i := range batches {
		b := &batches[i]
		(*Solver)(j).fetchContacts(job*batchesPerJob + i + batchesAhead)
		for lane := range min(int(b.used), width) {
			b.store(lane, &j.Contacts[b.contacts[lane]])
		}
	}
}

func (b *batch) store(lane int, c *Contact) {
	pushed := false
	for k := range min(int(b.count), len(b.points)) {
		p := &b.points[k]
		c.Points[k].Impulse, pushed = finite(p.impulse[lane]), pushed || p.peak[lane] > 0
	}
	u, v, t := b.slide[0][lane], b.slide[1][lane], &b.tangents
	c.Slide = F3{
		finite(float32(u*t[0][0][lane]) + float32(v*t[1][0][lane])),
		finite(float32(u*t[0][1][lane]) + float32(v*t[1][1][lane])),
		finite(float32(u*t[0][2][lane]) + float32(v*t[1][2][lane])),
	}
	c.Twist, c.Pushed = finite(b.twist[lane]), pushed
}

// finite drops an impulse that has overflowed.
func finite(impulse float32) float32 { return pick(impulse-impulse == 0, impulse, 0) }
