package lockstep

import (
	"cmp"
	"crypto/hmac"
	"errors"
	"fmt"
	"slices"
)

// replaces reports whether other is an earlier connection of the same peer.
func (m *Member) replaces(other *Member) bool {
	return other.admitted() && m.hello.Key != "" && hmac.Equal([]byte(m.hello.Key), []byte(other.key))
}

// findPlace returns the seats that the member would get now: none for a spectator.
func (m *Member) findPlace() ([]*roomSeat, error) {
	r := m.room
	others := func(is func(*Member) bool) int {
		return r.count(func(o *Member) bool { return o.admitted() && !m.replaces(o) && is(o) })
	}
	if m.hello.Authority && others(func(o *Member) bool { return o.hello.Authority }) > 0 {
		return nil, errors.New("the room already has an authority")
	}
	if m.hello.Spectator {
		if others(func(o *Member) bool { return !o.seated() }) >= r.options.MaxSpectators {
			return nil, fmt.Errorf("the room is full: it takes %d spectators", r.options.MaxSpectators)
		}
		return nil, nil
	}
	seats, err := m.findSeats()
	if err == nil && others(m.sharesGrant) > 0 {
		return nil, fmt.Errorf("the seats %q are granted to one connection, and another holds some of them", m.grant.Seats())
	}
	return seats, err
}

// sharesGrant reports whether other plays by a grant of the same several seats.
func (m *Member) sharesGrant(other *Member) bool {
	return m.grant.moreSeats != "" && other.seated() && slices.Equal(m.grant.Seats(), other.grant.Seats())
}

// findSeats returns all the seats that the member asks for, in its order, or none.
func (m *Member) findSeats() ([]*roomSeat, error) {
	r, granted := m.room, m.grant.Seats()
	names := append([]string{cmp.Or(r.keySeat(m.hello.Key), m.hello.Seat)}, m.hello.MoreSeats...)
	switch {
	case granted == nil && len(names) > 1 && !m.grant.Several:
		return nil, fmt.Errorf("this peer is only allowed one seat, and asks for %d", len(names))
	case granted != nil && len(names) > len(granted):
		return nil, fmt.Errorf("this peer is only allowed %s, and asks for %d seats", seatsPhrase(granted), len(names))
	case len(names) > len(r.seats):
		return nil, fmt.Errorf("this peer asks for %d seats, and the match has %d", len(names), len(r.seats))
	}
	seats := make([]*roomSeat, len(names))
	for i := range names {
		if names[i] == "" {
			names[i] = r.chooseSeat(granted, names)
		}
		name := names[i]
		at := slices.Index(r.terms.Match.Seats, name)
		switch {
		case granted != nil && !slices.Contains(granted, name):
			return nil, fmt.Errorf("this peer is only allowed %s, and asks for %q", seatsPhrase(granted), name)
		case name == "" && i == 0 && len(names) == 1:
			return nil, fmt.Errorf("the room is full: all %d seats are taken", len(r.seats))
		case name == "":
			return nil, fmt.Errorf("the room is full: this peer asks for %d seats, and fewer are free", len(names))
		case at < 0:
			return nil, fmt.Errorf("there is no seat %q: the seats are %q", name, r.terms.Match.Seats)
		case slices.Contains(names[:i], name):
			return nil, fmt.Errorf("this peer asks for seat %q twice", name)
		case r.seats[at].member != nil && !m.replaces(r.seats[at].member):
			return nil, fmt.Errorf("seat %q is taken", name)
		case r.seats[at].backlog > roomMaxBacklogBytes:
			return nil, fmt.Errorf("seat %q has too many commands waiting", name)
		}
		seats[i] = &r.seats[at]
	}
	return seats, nil
}

// chooseSeat names a seat, other than those chosen, for a player who asks for any. A free
// one that has had a player comes before one that has not. It returns "" if none is free.
func (r *Room) chooseSeat(granted, chosen []string) string {
	for _, name := range granted {
		if !slices.Contains(chosen, name) {
			return name
		}
	}
	unused := ""
	for _, seat := range r.seats {
		switch {
		case seat.member != nil || r.now < seat.keptUntil || slices.Contains(chosen, seat.name):
		case seat.taken || seat.inGame:
			return seat.name
		case unused == "":
			unused = seat.name
		}
	}
	return unused
}

func seatsPhrase(seats []string) string {
	if len(seats) == 1 {
		return fmt.Sprintf("seat %q", seats[0])
	}
	return fmt.Sprintf("the seats %q", seats)
}
