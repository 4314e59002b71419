package lockstep

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

const roomMaxTickRate = 10_000

// handleHello answers a Hello. It refuses early what it can, to spare the peer building
// a world, but holds no seat for it.
func (m *Member) handleHello(hello wire.Hello) error {
	r := m.room
	switch {
	case hello.Version != wire.Version && hello.Version != wire.Version2:
		return fmt.Errorf("this peer speaks protocol version %d, and the room speaks versions %d and %d", hello.Version, wire.Version, wire.Version2)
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
	m.phase, m.hasSave = roomOffered, hello.Save == r.terms.Save.SHA256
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
		r.open(terms)
	case !value.Equal(terms.JSON(), r.terms.JSON()):
		return fmt.Errorf("the terms granted to this peer are not the room's, which are %s", r.terms.JSON())
	}
	return nil
}

func (r *Room) open(terms Terms) {
	r.terms = &terms
	for _, name := range terms.Match.Seats {
		r.seats = append(r.seats, roomSeat{index: len(r.seats), name: name, budget: r.options.MaxWait})
	}
	first := r.firstTick()
	r.history.base, r.judged, r.settled = first, terms.lastCheck(first), terms.lastCheck(first)
}

// firstTick returns the tick at which the match starts: 0, or that of its save.
func (r *Room) firstTick() int64 { return r.terms.Save.Tick }

// hasAllTicks reports whether the history still starts where the match did.
func (r *Room) hasAllTicks() bool { return r.history.base == r.firstTick() }

// A key is MATCH.SEAT.SECRET, where SEAT is the index of the peer's first seat, or -1 for a spectator.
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

// handleReady answers a Ready.
func (m *Member) handleReady(ready wire.Ready) error {
	r := m.room
	if r.terms.Save != (SaveID{}) && (!m.hasSave || ready.Have < r.firstTick()) {
		return fmt.Errorf("the room starts from %v, which this peer has not loaded", r.terms.Save)
	}
	if r.lacksSave() {
		m.ready = &ready
		return nil
	}
	if err := r.compareGame(ready); err != nil {
		return err
	}
	if ready.Have < 0 || ready.Have > r.history.open() {
		return fmt.Errorf("the match is gone: this peer has run %d ticks, and the room's match has %d", ready.Have, r.history.open())
	}
	seats, err := m.findPlace()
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
	if len(seats) > 0 {
		var names []string
		for _, seat := range seats {
			seat.member, names = m, append(names, seat.name)
		}
		m.seats, m.name, index = seats, peerName(names), seats[0].index
	}
	m.key = cmp.Or(m.hello.Key, fmt.Sprintf("%s%d.%s", r.keyPrefix(), index, r.sign(strconv.Itoa(m.serial))))
	switch {
	case ready.Have > r.firstTick() && ready.Have >= r.history.base:
		m.welcome(ready.Have)
	case m.hello.Authority && !m.seated() && r.hasAllTicks(): // it must not start from the state of a peer that it checks
		m.welcome(r.firstTick())
	case r.game.Restorable && !r.disputed && r.settled > r.firstTick() && r.settled >= r.history.base:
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
// match's commands from the last state of its own, which for a newcomer is the match's first.
func (m *Member) welcomeWithoutState() {
	const late = "it is too late to join: the room no longer has the match's first ticks, and "
	switch r := m.room; {
	case r.hasAllTicks():
		m.welcome(r.firstTick())
	case m.seated() && !r.archive.givenUp && r.history.open()-m.have < maxBacklog:
		m.replaysUntil = r.history.open()
		m.welcome(m.have)
	case m.seated() && r.count(func(o *Member) bool { return o.phase == roomPlaying }) == 0:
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
	for i, seat := range m.seats {
		if seat.leaveDue != 0 && r.keySeat(m.hello.Key) != m.seats[0].name { // another player takes it
			seat.announceLeave(0)
		}
		seat.announceJoin()
		if i == 0 {
			welcome.Seat, welcome.Seq = seat.name, seat.seq
		} else {
			m.send(wire.Seated{Seat: seat.name, Seq: seat.seq})
		}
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
	for i := range r.seats {
		if seat := &r.seats[i]; seat.inGame && !seat.taken { // a player of the save who has not come
			seat.announceLeave(0)
		}
	}
	r.note("started", "", r.firstTick(), "")
	r.openRecording()
	if r.start.save != nil {
		r.start.save.keyframe = nil
	}
	for _, m := range r.members {
		if m.phase == roomPlaying {
			m.sendStanding()
		}
	}
}
