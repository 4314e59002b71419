package lockstep

import (
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// For a player with [Options].KeepSeats whose connection is lost:
const (
	roomKeepSeat   = 5 * time.Minute  // how long the seat is kept
	roomLeaveGrace = 30 * time.Second // how long $leave is held back, so that a reload is no event of the game
)

// A Roster says, by their seats, who is in a room now.
type Roster struct {
	Present, Absent []string
	Lagging         []string // present, and so far behind that the match does not wait for them
	Missing         int      // how many more players the match needs to start
}

// Roster returns what the room last said. It needs [Options].KeepSeats.
func (s *Session) Roster() Roster {
	seats, present := s.terms.Match.Seats, seatSet(s.roster.Present)
	r := Roster{Present: present.names(seats), Absent: (^present).names(seats), Lagging: seatSet(s.roster.Lagging).names(seats)}
	if !s.started {
		r.Missing = max(s.terms.Quorum-len(r.Present), 0)
	}
	return r
}

// Key returns the secret that a later session can come back with, as its [Options].Key.
// For a new session it is "" until the room has admitted it.
func (s *Session) Key() string { return s.key }

// announceLosses tells the game of the players who have not come back within the grace.
func (r *Room) announceLosses() {
	for i := range r.seats {
		if seat := &r.seats[i]; seat.leaveDue != 0 && seat.member == nil && r.reached(seat.leaveDue) {
			seat.announceLeave(0)
		}
	}
}

// sendRoster tells a member that asked for it of a change.
func (m *Member) sendRoster() {
	if !m.hello.KeepSeats || m.phase != roomPlaying {
		return
	}
	var roster wire.Roster
	for i := range m.room.seats {
		player := m.room.seats[i].player()
		if player == nil {
			continue
		}
		roster.Present |= 1 << i
		if player.lagging {
			roster.Lagging |= 1 << i
		}
	}
	if roster != m.sentRoster {
		m.sentRoster = roster
		m.send(roster)
	}
}
