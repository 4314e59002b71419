package solver

import (
	"math"
	"slices"

	"github.com/molen-sim/molen/internal/state/workers"
	"github.com/molen-sim/molen/physics/internal/geom"
)

const (
	minBounce    = 1.0 // the closing speed below which nothing bounces
	bouncePasses = 4   // for a flat face to leave evenly
	// elasticPasses are for one that bounces so often that a little unevenness would add up.
	elasticPasses = 24

	// Elastic is the restitution above which a bounce is meant to lose so little that
	// the error of a step would show beside it.
	Elastic = 0.9
)

// bounce ends a step, in which bodies have met without bouncing.
func (s *Solver) bounce(pool *workers.Pool) {
	passes := 0
	s.rebounding = s.rebounding[:0]
	for i := range s.batches {
		if b := &s.batches[i]; slices.Max(b.liveliest[:b.used]) > 0 {
			passes = max(passes, bouncePasses)
			if s.balanceRebounds(b) && b.count > 1 {
				passes = elasticPasses
			}
		}
	}
	for range passes {
		s.byColour(pool, s.kernels.bounce)
	}
	if len(s.rebounding) > 0 {
		s.capRebounds()
	}
}

// balanceRebounds makes elastic bounces keep their energy under gravity. A rebound was
// worked out from the speed at the start of the step, but the point leaves from where
// it is at the end. Also, a velocity is that of the middle of the last sub-step, so it
// is short of the true one on the way down, and beyond it on the way up.
//
// It reports whether the batch has such a bounce.
func (s *Solver) balanceRebounds(b *batch) (elastic bool) {
	for lane := range width {
		c := &s.Contacts[b.contacts[lane]]
		if c.Restitution <= Elastic || b.liveliest[lane] <= 0 {
			continue
		}
		elastic = true
		s.rebounding = append(s.rebounding, max(c.A, c.B))
		pull := s.pull(c.A, c.Normal) - s.pull(c.B, c.Normal)
		e, lag := float64(c.Restitution), float64(float64(pull*s.subStep)/2)
		for k := range b.points[:b.count] {
			p := &b.points[k]
			if pull == 0 || p.rebound[lane] <= 0 {
				continue
			}
			closing := float64(float64(p.rebound[lane])/e) + lag
			onTouch := float64(closing*closing) + float64((pull+pull)*float64(p.start[lane]))
			parting := float64(float64(e*e)*onTouch) - float64((pull+pull)*float64(p.separation[lane]))
			p.rebound[lane] = float32(math.Sqrt(max(parting, 0)) + lag)
		}
	}
	return elastic
}

// capRebounds leaves a body that has bounced off the fixed world alone with no more energy
// than it came with. Corners that land together can each be right, and too fast as a whole.
func (s *Solver) capRebounds() {
	s.alone = resize(s.alone, len(s.Bodies))
	clear(s.alone)
	for _, body := range s.rebounding {
		s.alone[body] = s.Bodies[body].AngularAccel == geom.Vec{}
	}
	for i := range s.Contacts {
		if c := &s.Contacts[i]; c.Count > 0 && (min(c.A, c.B) != 0 || c.Restitution > 1) {
			s.alone[c.A], s.alone[c.B] = false, false
		}
	}
	for i := range s.Joints {
		s.alone[s.Joints[i].A], s.alone[s.Joints[i].B] = false, false
	}
	for _, body := range s.rebounding {
		if s.alone[body] {
			s.alone[body] = false
			s.capEnergy(body)
		}
	}
}

func (s *Solver) capEnergy(body int32) {
	b, v, shift := &s.Bodies[body], &s.velocities[body], &s.shifts[body]
	inertia, lag := b.InvInertia.Inverse(), b.Accel.Scale(float64(s.subStep/2))
	energy := func(linear, angular geom.Vec) float64 { // doubled, for each unit of mass
		return linear.Dot(linear) + float64(angular.Dot(inertia.Apply(angular))*b.InvMass)
	}
	linear, angular, work := v.linear.Wide().Add(lag), v.angular.Wide(), b.Accel.Dot(shift.moved.Wide())
	most := max(energy(b.Linear.Add(lag), b.Angular)+work+work, 0)
	if now := energy(linear, shift.turned().Unit().Conj().Rotate(angular)); now > most {
		scale := math.Sqrt(float64(most / now))
		v.linear, v.angular = Narrow(linear.Scale(scale).Sub(lag)), Narrow(angular.Scale(scale))
	}
}

// pull returns a body's acceleration along a direction.
func (s *Solver) pull(body int32, along F3) float64 { return s.Bodies[body].Accel.Dot(along.Wide()) }
