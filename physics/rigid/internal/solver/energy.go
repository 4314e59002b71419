package solver

import (
	"math"

	"github.com/molen-sim/molen/physics/internal/geom"
)

const deepOverlap = 0.005

// capEnergies leaves some bodies that only the fixed world has touched with no more energy than
// they came with. They are those that lose too little to hide a step's error:
//   - Elastic ones. Corners that land together can each be right, and too fast as a whole, and
//     one that swings deep into the ground within a step is pushed out for nothing.
//   - Gyroscopes, whose contacts use the inertia of the step's start.
func (s *Solver) capEnergies() {
	if !s.AnyElastic && len(s.Gyroscopes) == 0 {
		return
	}
	s.touched = resize(s.touched, len(s.Bodies))
	clear(s.touched)
	for i := range s.batches {
		b := &s.batches[i]
		for lane := range b.used {
			c, sunk := &s.Contacts[b.contacts[lane]], false
			for k := range b.points[:b.count] {
				sunk = sunk || b.points[k].start[lane] < -deepOverlap
			}
			how := byWorld
			if min(c.A, c.B) != 0 || c.Restitution > 1 {
				how = byOthers
			} else if c.Restitution > Elastic && (sunk || b.liveliest[lane] > 0) {
				how = elastically
			}
			s.touched[c.A], s.touched[c.B] = max(s.touched[c.A], how), max(s.touched[c.B], how)
		}
	}
	for i := range s.Joints {
		s.touched[s.Joints[i].A], s.touched[s.Joints[i].B] = byOthers, byOthers
	}
	for i := range s.Gyroscopes {
		if body := s.Gyroscopes[i].Body; s.touched[body] == byWorld {
			s.touched[body] = elastically
		}
	}
	for body, how := range s.touched {
		if b := &s.Bodies[body]; how == elastically && b.InvMass > 0 && b.AngularAccel == (geom.Vec{}) {
			s.capEnergy(body)
		}
	}
}

// A touch says how a body was acted on in a step. The greatest counts.
type touch uint8

const (
	byWorld touch = iota + 1
	elastically
	byOthers // which may have given it energy
)

func (s *Solver) capEnergy(body int) {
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
