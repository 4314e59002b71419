package solver

import (
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/state/workers"
)

const (
	subStepRate = 480 // a second, as far as the next two allow
	minSubSteps = 2
	maxSubSteps = 16

	contactHertz   = 40.0  // of the spring that parts overlapping bodies
	hertzPerRate   = 0.125 // and at most this much of the rate of sub-steps
	contactDamping = 10.0  // as a ratio to the critical
	firmness       = 2.0   // how much higher the frequency is against an immovable body
	maxPush        = 3.0   // the speed at which an overlap is undone
	maxTurn        = 1.0   // radians in a sub-step

	groupsPerJob  = 16
	batchesPerJob = 4
)

// SubSteps returns how many sub-steps a step has.
func SubSteps(dt float64) int {
	return dmath.ClampInt(math.Ceil(float64(dt*subStepRate)-1e-6), minSubSteps, maxSubSteps)
}

// Step advances the bodies by dt.
func (s *Solver) Step(dt float64, pool *workers.Pool) {
	if s.kernels == nil {
		s.kernels = fastestKernels()
	}
	subSteps := SubSteps(dt)
	s.subStep = float64(dt / float64(subSteps))
	s.begin()
	pool.Run(jobsFor(len(s.groups), groupsPerJob), (*loadingGroups)(s))
	s.colour()
	pool.Run(jobsFor(len(s.batches), batchesPerJob), (*loadingBatches)(s))
	s.arrangeJoints(dt)
	s.eachMechanism(pool, (*mechanism).begin)
	s.findFooting()
	s.prepareRollers()
	s.prepareGyroscopes()
	for range subSteps {
		s.eachGroup(pool, s.kernels.accelerate)
		s.byColour(pool, s.kernels.warm)
		s.warmRollers()
		s.eachMechanism(pool, (*mechanism).mend)
		s.byColour(pool, s.kernels.push)
		s.solveRollers()
		s.sharePushes(pool)
		s.aimGyroscopes()
		s.eachGroup(pool, s.kernels.advance)
		s.releaseGyroscopes()
		s.relaxFooting()
		s.eachMechanism(pool, (*mechanism).relax)
		s.byColour(pool, s.kernels.relax)
		s.solveRollers()
	}
	s.bounce(pool)
	s.capEnergies()
	s.eachMechanism(pool, (*mechanism).end)
	pool.Run(jobsFor(len(s.batches), batchesPerJob), (*storingBatches)(s))
	pool.Run(jobsFor(len(s.groups), groupsPerJob), (*storingGroups)(s))
}

// begin sizes the buffers, and works out the settings.
func (s *Solver) begin() {
	n := len(s.Bodies)
	s.velocities, s.shifts, s.inertias = resize(s.velocities, n), resize(s.shifts, n), resize(s.inertias, n)
	s.groups, s.contacts = resize(s.groups, jobsFor(n, width)), s.Contacts

	invH := float64(1 / s.subStep)
	s.h, s.invH = float32(s.subStep), float32(invH)
	s.maxSpeed, s.maxSpin, s.maxPush, s.minBounce = MaxSpeed, float32(float64(maxTurn*invH)), maxPush, minBounce
	hertz := min(contactHertz, float64(hertzPerRate*invH))
	s.rate, s.give = contactSpring(hertz, contactDamping, s.subStep)
	s.firmRate, s.firmGive = contactSpring(float64(firmness*hertz), contactDamping/firmness, s.subStep)
}

// contactSpring returns, for a damped spring integrated implicitly over h, the speed
// that it asks for in each unit of overlap, and the part of the impulse that it yields.
func contactSpring(hertz, damping, h float64) (rate, give float32) {
	omega := float64(2 * math.Pi * hertz)
	turn := float64(omega * h)
	drag := damping + damping + turn
	return float32(float64(omega / drag)), float32(float64(1 / (1 + float64(turn*drag))))
}

func resize[T any](all []T, n int) []T { return slices.Grow(all[:0], n)[:n] }

func jobsFor(n, perJob int) int { return (n + perJob - 1) / perJob }

func share[T any](all []T, job, perJob int) []T {
	return all[job*perJob : min((job+1)*perJob, len(all))]
}

// A pass is one kernel over some groups or batches.
type pass[T any] struct {
	kernel func(*T, *shared)
	over   []T
	in     *shared
	perJob int
}

func (p *pass[T]) Do(job, _ int) {
	some := share(p.over, job, p.perJob)
	for i := range some {
		p.kernel(&some[i], p.in)
	}
}

func (s *Solver) eachGroup(pool *workers.Pool, kernel func(*group, *shared)) {
	s.groupPass = pass[group]{kernel, s.groups, &s.shared, groupsPerJob}
	pool.Run(jobsFor(len(s.groups), groupsPerJob), &s.groupPass)
}

// byColour finishes each colour before it starts the next. The overflow is one job.
func (s *Solver) byColour(pool *workers.Pool, kernel func(*batch, *shared)) {
	for colour, batches := range &s.colours {
		if len(batches) == 0 {
			continue
		}
		s.batchPass = pass[batch]{kernel, batches, &s.shared, batchesPerJob}
		if colour == overflow {
			s.batchPass.perJob = len(batches)
		}
		pool.Run(jobsFor(len(batches), s.batchPass.perJob), &s.batchPass)
	}
}
