package solver

import "github.com/molen-sim/molen/physics/internal/geom"

// A Roller is a contact that resists the turning of one body against the other.
type Roller struct {
	Contact int32
	Arm     float64 // the most torque for each unit of normal force

	batch   *batch
	lane    int
	inertia geom.Mat // of the relative turning
	impulse geom.Vec // of a sub-step, on B
}

// prepareRollers finds each roller's lane, where its normal impulses are.
func (s *Solver) prepareRollers() {
	if len(s.Rollers) == 0 {
		return
	}
	s.laneOf = resize(s.laneOf, len(s.Contacts))
	for i := range s.plans {
		p := &s.plans[i]
		for lane, contact := range p.contacts[:p.used] {
			s.laneOf[contact] = i*width + lane
		}
	}
	for i := range s.Rollers {
		r := &s.Rollers[i]
		c, at := &s.Contacts[r.Contact], s.laneOf[r.Contact]
		both := s.Bodies[c.A].InvInertia.Plus(&s.Bodies[c.B].InvInertia, 1)
		r.batch, r.lane, r.inertia, r.impulse = &s.batches[at/width], at%width, both.Inverse(), geom.Vec{}
	}
}

func (s *Solver) warmRollers() {
	for i := range s.Rollers {
		s.turnApart(&s.Contacts[s.Rollers[i].Contact], s.Rollers[i].impulse)
	}
}

// solveRollers also runs just before bodies advance. So what it can hold on a slope
// does not creep, although no impulse is kept from the last step.
func (s *Solver) solveRollers() {
	for i := range s.Rollers {
		r := &s.Rollers[i]
		c, load := &s.Contacts[r.Contact], 0.0
		for k := range r.batch.points[:c.Count] {
			load += float64(finite(r.batch.points[k].impulse[r.lane]))
		}
		spin, old := s.velocities[c.B].angular.Wide().Sub(s.velocities[c.A].angular.Wide()), r.impulse
		r.impulse = old.Sub(r.inertia.Apply(spin)).Limit(float64(load * r.Arm))
		s.turnApart(c, r.impulse.Sub(old))
	}
}

func (s *Solver) turnApart(c *Contact, onB geom.Vec) {
	s.spinUp(c.A, onB.Neg())
	s.spinUp(c.B, onB)
}

func (s *Solver) spinUp(body int32, impulse geom.Vec) {
	if v := &s.velocities[body]; s.movable(body) != 0 {
		v.angular = Narrow(v.angular.Wide().Add(s.Bodies[body].InvInertia.Apply(impulse)))
	}
}
