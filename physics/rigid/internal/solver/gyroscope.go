package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// maxGuesses bounds the search for a midpoint. At maxTurn each guess halves the error.
const maxGuesses = 24

// A Gyroscope is a body that keeps its angular momentum as it turns, where others keep
// their angular velocity.
//
// Euler's equations are solved by the implicit midpoint rule, and the body advances by
// the velocity at that midpoint. That keeps both the momentum and the energy.
type Gyroscope struct {
	Body int32

	// In the frame that turns with the body, and was the world's when the step began.
	inertia geom.Mat
	after   geom.Vec // the angular velocity at the end of the sub-step
}

func (s *Solver) prepareGyroscopes() {
	for i := range s.Gyroscopes {
		g := &s.Gyroscopes[i]
		g.inertia = s.Bodies[g.Body].InvInertia.Inverse()
	}
}

// aimGyroscopes gives each the angular velocity to advance by.
func (s *Solver) aimGyroscopes() {
	for i := range s.Gyroscopes {
		g := &s.Gyroscopes[i]
		v, turned, inverse := &s.velocities[g.Body], s.shifts[g.Body].turned().Unit(), &s.Bodies[g.Body].InvInertia
		before := turned.Conj().Rotate(v.angular.Wide().Limit(float64(s.maxSpin)))
		middle := before
		for range maxGuesses {
			last := middle
			middle = before.AddScaled(inverse.Apply(g.inertia.Apply(last).Cross(last)), s.halfStepFor(last))
			if change := middle.Sub(last); change.Dot(change) <= float64(1e-18*before.Dot(before)) {
				break
			}
		}
		g.after, v.angular = middle.Add(middle).Sub(before), Narrow(turned.Rotate(middle))
	}
}

// halfStepFor returns half a sub-step, stretched as advance stretches half an angle into
// its tangent, so that the momentum is turned back by just as much as the body turns.
func (s *Solver) halfStepFor(spin geom.Vec) float64 {
	half := float64(s.subStep / 2)
	square := min(float64(spin.Dot(spin)*float64(half*half)), maxTurn*maxTurn/4)
	return float64(half * (1 + float64(square*(1.0/3+float64(square*(2.0/15))))))
}

// releaseGyroscopes follows the advance.
func (s *Solver) releaseGyroscopes() {
	for i := range s.Gyroscopes {
		g := &s.Gyroscopes[i]
		s.velocities[g.Body].angular = Narrow(s.shifts[g.Body].turned().Unit().Rotate(g.after))
	}
}
