package space

import (
	"math"

	"github.com/molen-sim/molen/physics/rigid/internal/solver"
)

// gatherSpin tells the solver of the gyroscopic bodies, and the contacts that resist rolling.
func (s *Space) gatherSpin() {
	s.solver.Gyroscopes, s.solver.Rollers = s.solver.Gyroscopes[:0], s.solver.Rollers[:0]
	if s.uses.gyroscopes {
		s.gatherGyroscopes()
	}
	if s.uses.rolling {
		for _, live := range s.live {
			s.gatherRollers(live)
		}
	}
}

// gatherGyroscopes leaves out rods that are touching something. A contact's arms are those of
// the step's start, and would take the whirl of a rod that has swung since for a great speed.
func (s *Space) gatherGyroscopes() {
	s.gyrating = append(s.gyrating[:0], false)
	for _, slot := range s.awake {
		def := &s.bodies.at[slot].def
		s.gyrating = append(s.gyrating, def.Gyroscopic && def.Kind == Dynamic && !def.LockRot)
	}
	for i := range s.solver.Contacts {
		c := &s.solver.Contacts[i]
		for _, end := range [2]int32{c.A, c.B} {
			if c.Count > 0 && s.gyrating[end] && s.bodies.at[s.awake[end-1]].rodLike() {
				s.gyrating[end] = false
			}
		}
	}
	for index, gyrates := range s.gyrating {
		if gyrates {
			s.solver.Gyroscopes = append(s.solver.Gyroscopes, solver.Gyroscope{Body: int32(index)})
		}
	}
}

func (s *Space) gatherRollers(live livePair) {
	p := &s.pairs.at[live.pair]
	resistance := max(s.colliders.at[p.ends[0]].def.RollingResistance, s.colliders.at[p.ends[1]].def.RollingResistance)
	for i := live.first; resistance > 0 && i < live.first+live.count; i++ {
		if c := &s.solver.Contacts[i]; c.Count > 0 {
			s.solver.Rollers = append(s.solver.Rollers, solver.Roller{Contact: i, Arm: float64(resistance * s.rollingRadius(c))})
		}
	}
}

// rollingRadius returns the height over a contact of the centre of the body that rolls:
// of two, the one that is easier to turn.
func (s *Space) rollingRadius(c *solver.Contact) float64 {
	arm := c.Points[0].FromB
	if trace(&s.solver.Bodies[c.A].InvInertia) > trace(&s.solver.Bodies[c.B].InvInertia) {
		arm = c.Points[0].FromA
	}
	return math.Abs(arm.Wide().Dot(c.Normal.Wide()))
}
