package lockstep

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

const roomMaxReasonBytes = 900

type roomPhase uint8

const (
	roomConnected roomPhase = iota // its Hello is awaited
	roomOffered                    // its Ready is awaited
	roomFetching                   // admitted, and waiting for a state to start from
	roomPlaying                    // welcomed, to play or to watch
	roomGone
)

// A Member is one connection to a [Room].
type Member struct {
	room   *Room
	grant  Grant
	hangUp func()
	in     wire.Decoder
	out    wire.Outbox
	unsent bool // out has something that should go now

	phase                   roomPhase
	serial                  int
	connected, lastReceived time.Duration
	hello                   wire.Hello
	name, key               string
	hasSave                 bool        // it brought the save that the terms name, or has been sent it
	ready                   *wire.Ready // held until the room has that save
	seats                   []*roomSeat // in the order it asked for them; none for a spectator
	covered                 int64       // the tick of its latest input, or -1
	lagging                 bool
	have                    int64 // see wire.Ready
	replaysUntil            int64 // the tick that was open when it was sent the archive, or 0

	epoch  int64
	agreed int64           // see wire.Standing
	sums   []uint64        // reported and not yet compared: the checks from agreed on
	heals  []time.Duration // when, within the last minute
	need   *stateNeed      // the state that it is waiting for
	asked  *stateRequest   // the state that it owes

	sentRoster   wire.Roster
	sentStanding wire.Standing
	standingDue  time.Duration // when a changed standing stops waiting for a frame; 0 if none is
}

// Receive takes a packet from the member. One that breaks the protocol gets that
// member dismissed, and affects nobody else.
func (m *Member) Receive(now time.Duration, packet []byte) {
	if m.phase == roomGone {
		return
	}
	m.room.elapse(now)
	m.lastReceived = m.room.now
	messages, err := m.in.Decode(packet)
	for i := 0; i < len(messages) && err == nil && m.phase != roomGone; i++ {
		err = m.handle(messages[i])
	}
	if err != nil {
		m.dismiss(err.Error())
	}
	m.room.pass()
}

// Disconnect tells the room that the connection is lost. The peer may come back
// on another.
func (m *Member) Disconnect(now time.Duration) {
	if m.phase == roomGone {
		return
	}
	m.room.elapse(now)
	m.remove("left", "the connection was lost")
	m.room.pass()
}

func (m *Member) handle(message wire.Message) error {
	playing := m.phase == roomPlaying && m.room.started
	switch message := message.(type) {
	case wire.Ping:
		m.send(wire.Pong(message))
		return nil
	case wire.Bye:
		for _, seat := range m.seats {
			seat.saidBye = true
		}
		m.remove("left", roomClip(message.Reason))
		m.hangUp()
		return nil
	case wire.Hello:
		if m.phase == roomConnected {
			return m.handleHello(message)
		}
	case wire.Ready:
		if m.phase == roomOffered && m.ready == nil {
			return m.handleReady(message)
		}
	case wire.Input:
		if m.hello.Spectator {
			return errors.New("a spectator may not send input")
		} else if playing {
			return m.takeInput(message)
		}
	case wire.Checks:
		if playing {
			return m.takeChecks(message)
		}
	case wire.State:
		if message.Purpose == wire.Start {
			return m.takeSave(message)
		}
		return m.takeState(message)
	}
	return fmt.Errorf("a message came out of turn: %s", strings.TrimPrefix(fmt.Sprintf("%T", message), "wire."))
}

func (m *Member) admitted() bool { return m.phase == roomFetching || m.phase == roomPlaying }

func (m *Member) seated() bool { return len(m.seats) > 0 }

func (m *Member) checkTimeouts() {
	switch r := m.room; {
	case m.phase < roomFetching && !m.awaitsSave() && r.reached(m.connected+r.options.HandshakeTimeout):
		m.dismiss(fmt.Sprintf("the handshake took more than %v", r.options.HandshakeTimeout))
	case (m.admitted() || m.awaitsSave()) && r.reached(m.lastReceived+r.options.IdleTimeout):
		m.dismiss(fmt.Sprintf("nothing was heard from this peer for %v", r.options.IdleTimeout))
	}
}

func (m *Member) send(message wire.Message) {
	m.out.Add(message)
	m.unsent = true
}

func (m *Member) standing() wire.Standing {
	return wire.Standing{Agreed: m.agreed, Settled: m.room.settled, Disputed: m.room.disputed}
}

func (m *Member) sendStanding() {
	m.sentStanding, m.standingDue = m.standing(), 0
	m.send(m.sentStanding)
}

// flush sends what has gathered. A changed standing waits a little for a frame to
// share a packet with.
func (m *Member) flush() {
	m.sendRoster()
	if r := m.room; m.phase == roomPlaying && r.started && m.standing() != m.sentStanding {
		if m.standingDue == 0 {
			m.standingDue = r.now + 2*r.tickLength()
		}
		if m.unsent || r.reached(m.standingDue) {
			m.sendStanding()
		}
	}
	if m.unsent {
		m.unsent = false
		m.out.Flush()
	}
}

func (m *Member) dismiss(reason string) {
	if m.phase == roomPlaying {
		m.endConnection("dropped", reason)
	} else {
		m.endConnection("refused", reason)
	}
}

func (m *Member) endConnection(kind, reason string) {
	if m.phase == roomGone {
		return
	}
	reason = roomClip(reason)
	m.remove(kind, reason)
	m.out.Add(wire.Bye{Reason: reason})
	m.out.Flush()
	m.hangUp()
}

// remove marks the member as gone. The room's next pass takes it off the list.
func (m *Member) remove(kind, reason string) {
	r := m.room
	if m.admitted() || kind == "refused" {
		r.note(kind, m.name, r.history.open(), reason)
	}
	for _, seat := range m.seats {
		switch {
		case m.phase != roomPlaying:
		case m.hello.KeepSeats && kind == "left" && !seat.saidBye:
			seat.leaveDue = r.now + roomLeaveGrace
		default:
			seat.announceLeave(m.covered + 1)
		}
		if m.hello.KeepSeats && r.started && !seat.saidBye {
			seat.keptUntil = r.now + roomKeepSeat
		}
		seat.member = nil
	}
	m.phase, m.seats, m.sums, m.need, m.asked = roomGone, nil, nil, nil, nil
}

// roomClip bounds a reason, which may quote what a peer sent.
func roomClip(reason string) string {
	if len(reason) > roomMaxReasonBytes {
		reason = reason[:roomMaxReasonBytes] + "..."
	}
	return strings.ToValidUTF8(reason, "")
}
