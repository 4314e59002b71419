package solver

import (
	"math"

	"github.com/molen-sim/molen/internal/state/workers"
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
	for i := range s.batches {
		if b := &s.batches[i]; s.plans[i].lively {
			passes = max(passes, bouncePasses)
			if s.balanceRebounds(b) && b.count > 1 {
				passes = elasticPasses
			}
		}
	}
	for range passes {
		s.byColour(pool, s.kernels.bounce)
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

// pull returns a body's acceleration along a direction.
func (s *Solver) pull(body int32, along F3) float64 { return s.Bodies[body].Accel.Dot(along.Wide()) }
