package lockstep

import (
	"encoding/binary"
)

// A Grant is what a connection is allowed. The zero Grant allows any one seat, or
// watching, but not being the authority.
type Grant struct {
	Seat      string // the only seat that it may take; "" for any. [Grant.WithSeats] names several
	Several   bool   // if no seat is named, it may take more than one
	Spectator bool   // it may only watch
	Authority bool   // it may claim that its checksums decide
	// Terms, if set, open a new room, and must be those of one that is open.
	Terms *Terms

	moreSeats string // those after Seat, each after its length. A slice would keep == from comparing grants
}

// WithSeats returns the grant for these seats and no others. One connection at a time may
// hold any of them, so that its bearer has one vote on checksums.
func (g Grant) WithSeats(seats ...string) Grant {
	var more []byte
	g.Seat = ""
	for i, seat := range seats {
		if i == 0 {
			g.Seat = seat
		} else {
			more = append(binary.AppendUvarint(more, uint64(len(seat))), seat...)
		}
	}
	g.moreSeats = string(more)
	return g
}

// Seats returns the seats that the grant names, if it names any.
func (g Grant) Seats() []string {
	if g.Seat == "" && g.moreSeats == "" {
		return nil
	}
	seats := []string{g.Seat}
	for rest := []byte(g.moreSeats); len(rest) > 0; {
		length, n := binary.Uvarint(rest)
		rest = rest[n:]
		seats, rest = append(seats, string(rest[:length])), rest[length:]
	}
	return seats
}
