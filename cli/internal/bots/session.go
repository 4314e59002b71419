package bots

import (
	"fmt"

	"github.com/molen-sim/molen/lockstep"
)

// Input returns what plays a session's seats, to be called from [lockstep.Options].OnInput.
// Warn is told of a command that the session would not send.
func (p *Plan) Input(seed uint64, warn func(string)) func(s *lockstep.Session, tick int64) error {
	var team *Team
	return func(s *lockstep.Session, tick int64) (err error) {
		if team == nil {
			if team, err = p.Team(s.World(), s.Seats(), seed); err != nil {
				return err
			}
		}
		commands, err := team.Commands(s.World(), tick)
		for _, c := range commands {
			if _, err := s.SubmitAs(c.Source, c.Type, c.Payload); err != nil {
				warn(fmt.Sprintf("a command of the type %q was not sent: %v", c.Type, err))
			}
		}
		return err
	}
}
