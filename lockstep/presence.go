package lockstep

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A world does not know which of its players have left, and a match that starts from its
// save must. So a session follows that beside the world.

// A seatSet has a bit for each index into a match's seats.
type seatSet uint16

func seatSetOf(names, seats []string) (set seatSet) {
	for i, seat := range seats {
		if slices.Contains(names, seat) {
			set |= 1 << i
		}
	}
	return set
}

func (set seatSet) has(index int) bool { return set>>index&1 != 0 }

func (set seatSet) names(seats []string) (names []string) {
	for i, seat := range seats {
		if set.has(i) {
			names = append(names, seat)
		}
	}
	return names
}

// after returns the set with the seats whose last $join or $leave among the commands is of
// the type in, and without those whose last is of the other.
func (set seatSet) after(commands []kernel.Command, seats []string, in string) seatSet {
	for _, c := range commands {
		if c.Type != kernel.Join && c.Type != kernel.Leave {
			continue
		}
		seat := seatSet(1) << slices.Index(seats, c.Source)
		set &^= seat
		if c.Type == in {
			set |= seat
		}
	}
	return set
}

// leftAt returns the seats whose players have left, and not come back, before a tick
// from first to received.
func (t *timeline) leftAt(tick int64) seatSet {
	left := t.left
	for _, step := range t.log[:tick-t.first] {
		left = left.after(step.commands, t.terms.Match.Seats, kernel.Leave)
	}
	return left
}

// noteOthers notes who is in the match after a frame. The players of a save who are back
// for its first tick give no $join.
func (s *Session) noteOthers(tick int64, commands []kernel.Command) {
	if tick >= s.end() {
		return
	}
	seats := s.terms.Match.Seats
	if start := s.line.start; start != nil && tick == start.id.Tick {
		s.present = start.playing(seats)
	}
	s.present = s.present.after(commands, seats, kernel.Join)
	s.hadOthers = s.hadOthers || s.present&^seatSetOf(s.seats, seats) != 0
}

// noteJoinedState notes who is in the match at a state that another peer gave.
func (s *Session) noteJoinedState(k *keyframe.Keyframe, left seatSet) {
	var senders []string
	for sender := range k.Header().Get("commands").Get("highestSeq").Members() {
		senders = append(senders, sender)
	}
	s.hadOthers, s.present = true, seatSetOf(senders, s.terms.Match.Seats)&^left
}
