package lockstep

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

const roomMaxTickRate = 10_000

// A Grant is what a connection is allowed. The zero Grant allows any seat, or
// watching, but not being the authority.
type Grant struct {
	Seat      string // the only seat that it may take; "" for any
	Spectator bool   // it may only watch
	Authority bool   // it may claim that its checksums decide
	// Terms, if set, open a new room, and must be those of one that is open.
	Terms *Terms
}

// handleHello answers a Hello. It refuses early what it can, to spare the peer building
// a world, but holds no seat for it.
func (m *Member) handleHello(hello wire.Hello) error {
	r := m.room
	switch {
	case hello.Version != wire.Version:
		return fmt.Errorf("this peer speaks protocol version %d, and the room speaks version %d", hello.Version, wire.Version)
	case hello.Key != "" && !strings.HasPrefix(hello.Key, r.keyPrefix()):
		return errors.New("the match is gone: it has ended, or its server was restarted")
	case m.grant.Spectator && !hello.Spectator:
		return errors.New("this peer is only allowed to watch")
	case hello.Authority && !m.grant.Authority:
		return errors.New("this peer is not allowed to be the authority")
	}
	if err := r.agreeTerms(m.grant.Terms, hello.Terms); err != nil {
		return err
	}
	m.hello = hello
	if _, err := m.findPlace(); err != nil {
		return err
	}
	m.phase = roomOffered
	m.send(wire.Offer{Terms: r.terms.JSON()})
	return nil
}

func (r *Room) agreeTerms(granted *Terms, proposed value.Value) error {
	if granted != nil {
		proposed = granted.JSON()
	} else if r.terms != nil {
		return nil
	}
	if proposed.Kind() != value.KindObject {
		return errors.New("the room is not open yet, and this peer brings no terms to open it with")
	}
	terms, err := TermsFromJSON(proposed)
	switch {
	case err != nil:
		return fmt.Errorf("the terms are not valid: %w", err)
	case r.terms == nil:
		r.terms = &terms
		for _, name := range terms.Match.Seats {
			r.seats = append(r.seats, roomSeat{index: len(r.seats), name: name, budget: r.options.MaxWait})
		}
	case !value.Equal(terms.JSON(), r.terms.JSON()):
		return fmt.Errorf("the terms granted to this peer are not the room's, which are %s", r.terms.JSON())
	}
	return nil
}

// A key is MATCH.SEAT.SECRET, where SEAT is an index, or -1 for a spectator.
func (r *Room) keyPrefix() string { return r.sign("match") + "." }

func (r *Room) sign(text string) string {
	mac := hmac.New(sha256.New, []byte(r.options.Nonce))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil)[:12])
}

// keySeat returns the name of the seat that a key was given for, or "".
func (r *Room) keySeat(key string) string {
	index, _, _ := strings.Cut(strings.TrimPrefix(key, r.keyPrefix()), ".")
	if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(r.seats) {
		return r.seats[i].name
	}
	return ""
}

// replaces reports whether other is an earlier connection of the same peer.
func (m *Member) replaces(other *Member) bool {
	return other.admitted() && m.hello.Key != "" && hmac.Equal([]byte(m.hello.Key), []byte(other.key))
}

// findPlace returns the seat that the member would get now: nil for a spectator.
func (m *Member) findPlace() (*roomSeat, error) {
	r := m.room
	others := func(is func(*Member) bool) int {
		return r.count(func(o *Member) bool { return o.admitted() && !m.replaces(o) && is(o) })
	}
	if m.hello.Authority && others(func(o *Member) bool { return o.hello.Authority }) > 0 {
		return nil, errors.New("the room already has an authority")
	}
	if !m.hello.Spectator {
		return m.findSeat()
	}
	if others(func(o *Member) bool { return o.seat == nil }) >= r.options.MaxSpectators {
		return nil, fmt.Errorf("the room is full: it takes %d spectators", r.options.MaxSpectators)
	}
	return nil, nil
}

func (m *Member) findSeat() (*roomSeat, error) {
	r := m.room
	name := cmp.Or(r.keySeat(m.hello.Key), m.hello.Seat, m.grant.Seat)
	i := slices.Index(r.terms.Match.Seats, name)
	if name == "" {
		if i = slices.IndexFunc(r.seats, func(s roomSeat) bool { return s.member == nil && s.taken }); i < 0 {
			i = slices.IndexFunc(r.seats, func(s roomSeat) bool { return s.member == nil })
		}
	}
	switch {
	case m.grant.Seat != "" && name != m.grant.Seat:
		return nil, fmt.Errorf("this peer is only allowed seat %q, and asks for %q", m.grant.Seat, name)
	case i < 0 && name == "":
		return nil, fmt.Errorf("the room is full: all %d seats are taken", len(r.seats))
	case i < 0:
		return nil, fmt.Errorf("there is no seat %q: the seats are %q", name, r.terms.Match.Seats)
	case r.seats[i].member != nil && !m.replaces(r.seats[i].member):
		return nil, fmt.Errorf("seat %q is taken", name)
	case r.seats[i].backlog > roomMaxBacklogBytes:
		return nil, fmt.Errorf("seat %q has too many commands waiting", r.seats[i].name)
	}
	return &r.seats[i], nil
}

// handleReady answers a Ready.
func (m *Member) handleReady(ready wire.Ready) error {
	r := m.room
	if err := r.compareGame(ready); err != nil {
		return err
	}
	if ready.Have < 0 || ready.Have > r.history.open() {
		return fmt.Errorf("the match is gone: this peer has run %d ticks, and the room's match has %d", ready.Have, r.history.open())
	}
	seat, err := m.findPlace()
	if err != nil {
		return err
	}
	for _, other := range r.members {
		if m.replaces(other) {
			other.endConnection("left", "this peer has come back on another connection")
		}
	}
	if r.game == nil {
		r.game = &ready
	}
	index := -1
	m.have = ready.Have
	m.phase, m.name = roomFetching, fmt.Sprintf("spectator %d", m.serial)
	if seat != nil {
		m.seat, m.name, index, seat.member = seat, seat.name, seat.index, m
	}
	m.key = cmp.Or(m.hello.Key, fmt.Sprintf("%s%d.%s", r.keyPrefix(), index, r.sign(strconv.Itoa(m.serial))))
	switch {
	case ready.Have > 0 && ready.Have >= r.history.base:
		m.welcome(ready.Have)
	case m.hello.Authority && seat == nil && r.history.base == 0: // it must not start from the state of a peer that it checks
		m.welcome(0)
	case r.game.Restorable && !r.disputed && r.settled > 0 && r.settled >= r.history.base:
		m.agreed, m.need = r.settled, &stateNeed{purpose: wire.Join, tick: r.settled, sum: r.settledSum}
	default:
		m.welcomeWithoutState()
	}
	return nil
}

func (r *Room) compareGame(ready wire.Ready) error {
	if ready.TickRate < 1 || ready.TickRate > roomMaxTickRate {
		return fmt.Errorf("the tick rate is %d, and must be from 1 to %d", ready.TickRate, roomMaxTickRate)
	}
	if r.game == nil {
		return nil
	}
	changes := kernel.IdentityFromJSON(r.game.Identity).Changes(kernel.IdentityFromJSON(ready.Identity))
	if ready.TickRate != r.game.TickRate {
		changes = append(changes, fmt.Sprintf("the tick rate is %d, not %d", ready.TickRate, r.game.TickRate))
	}
	if !value.Equal(ready.Seed, r.game.Seed) {
		changes = append(changes, fmt.Sprintf("the seed is %s, not %s", ready.Seed.Brief(), r.game.Seed.Brief()))
	}
	if ready.ChecksumVersion != r.game.ChecksumVersion {
		changes = append(changes, fmt.Sprintf("the checksum version is %d, not %d", ready.ChecksumVersion, r.game.ChecksumVersion))
	}
	if len(changes) > 0 {
		return fmt.Errorf("this peer's game differs from the room's: %s", strings.Join(changes, "; "))
	}
	return nil
}

// welcomeWithoutState admits a peer that gets no state: it runs the
// match's commands from the last state of its own, which for a newcomer is tick 0.
func (m *Member) welcomeWithoutState() {
	const late = "it is too late to join: the room no longer has the match's first ticks, and "
	switch r := m.room; {
	case r.history.base == 0:
		m.welcome(0)
	case m.seat != nil && !r.archive.givenUp && r.history.open()-m.have < maxBacklog:
		m.replaysUntil = r.history.open()
		m.welcome(m.have)
	case m.seat != nil && r.count(func(o *Member) bool { return o.phase == roomPlaying }) == 0:
		m.dismiss("the match is over, unless a peer returns that still has its state: nobody is left in it, and the room no longer has its first ticks")
	case !r.game.Restorable:
		m.dismiss(late + "this game can only be played from tick 0")
	case r.disputed:
		m.dismiss(late + "its state is disputed")
	default:
		m.dismiss(late + "no peer could give its state")
	}
}

// welcome lets the member play or watch from a tick that the history or the
// archive covers.
func (m *Member) welcome(tick int64) {
	r := m.room
	m.phase, m.lagging, m.agreed = roomPlaying, r.started, tick-tick%r.checkEvery()
	welcome := wire.Welcome{Key: m.key, Tick: tick, Epoch: m.epoch}
	if m.seat != nil {
		m.seat.announceJoin()
		welcome.Seat, welcome.Seq = m.seat.name, m.seat.seq
	}
	m.send(welcome)
	r.note("joined", m.name, r.history.open(), "")
	if !r.started {
		r.startOnQuorum()
		return
	}
	m.sendStanding()
	if tick < r.history.base {
		r.archive.replay(tick, m.send)
	}
	for tick = max(tick, r.history.base); tick < r.history.open(); tick++ {
		m.send(wire.Frame{Tick: tick, Commands: r.history.at(tick).commands})
	}
}

func (r *Room) startOnQuorum() {
	taken := 0
	for _, seat := range r.seats {
		if seat.taken {
			taken++
		}
	}
	if taken < r.terms.Quorum {
		return
	}
	r.started, r.due, r.paced = true, r.now+r.tickLength(), r.now
	r.note("started", "", 0, "")
	r.openRecording()
	for _, m := range r.members {
		if m.phase == roomPlaying {
			m.sendStanding()
		}
	}
}
