package netsim

import (
	"cmp"
	"time"

	"github.com/molen-sim/molen/lockstep"
)

// A Path is how a peer reaches the room. The zero Path is perfect.
type Path struct {
	Delay   time.Duration // each way
	UpDelay time.Duration // more, toward the room
	Jitter  time.Duration // up to this much more, for each packet

	// StreamLoss is the millionths of packets that are lost under a stream, such as a
	// WebSocket. Each is sent again, and all behind it wait.
	StreamLoss int

	// Datagrams sends everything through a [lockstep.Link], which jitter reorders.
	Datagrams    bool
	Loss, Repeat int // percent of datagrams

	Skew  int           // thousandths by which the peer's clock is fast
	Frame time.Duration // between its calls of Advance; 0 means 16 ms
}

func (p Path) frame() time.Duration { return cmp.Or(p.Frame, 16*time.Millisecond) }

type connection struct {
	peer     *Peer
	member   *lockstep.Member
	up, down lane
	inbox    [][]byte // has reached the peer's machine
	closed   bool     // at the room's end
}

// A lane is one direction of a connection.
type lane struct {
	conn       *connection
	deliver    func(packet []byte)
	from, to   *lockstep.Link // nil on a reliable path
	lastArrive time.Duration
}

func newConnection(p *Peer) *connection {
	n, c := p.Net, &connection{peer: p}
	c.up = lane{conn: c, deliver: func(packet []byte) {
		if !c.closed {
			c.member.Receive(n.now, packet)
			n.advanceRoom()
		}
	}}
	c.down = lane{conn: c, deliver: func(packet []byte) { c.inbox = append(c.inbox, packet) }}
	if p.Path.Datagrams {
		c.up.from, c.down.from = lockstep.NewLink(c.up.transmit), lockstep.NewLink(c.down.transmit)
		c.up.to, c.down.to = c.down.from, c.up.from
		c.up.advance()
		c.down.advance()
	}
	c.member = n.Room.Connect(n.now, p.Grant, c.down.send, func() { n.After(0, c.close) })
	n.advanceRoom()
	return c
}

func (c *connection) close() {
	if !c.closed {
		c.closed = true
		c.member.Disconnect(c.peer.Net.now)
		c.peer.Net.advanceRoom()
	}
}

func (l *lane) lost() bool { return l.conn.peer.conn != l.conn }

func (l *lane) latency() time.Duration {
	p := l.conn.peer
	d := p.Path.Delay + p.Net.Between(0, p.Path.Jitter)
	if l == &l.conn.up {
		d += p.Path.UpDelay
	}
	return d
}

// TCP's ways of finding a loss, as RFC 5681 and Linux have them.
const (
	laterPackets = 100 * time.Millisecond // three of them, at 30 a second, bring a fast retransmit
	leastTimeout = 200 * time.Millisecond // beyond the round trip
	mostResends  = 15
)

// resending returns how long a stream takes to get a packet past its losses. The first
// costs a fast retransmit, and each further one a timeout, which doubles.
func (l *lane) resending() (wait time.Duration) {
	p := l.conn.peer
	if p.Path.StreamLoss == 0 {
		return 0
	}
	roundTrip := 2*p.Path.Delay + p.Path.UpDelay + p.Path.Jitter
	for lost := 0; lost < mostResends && p.Net.Rand.IntN(1_000_000) < p.Path.StreamLoss; lost++ {
		if lost == 0 {
			wait = roundTrip + laterPackets
		} else {
			wait += (roundTrip + leastTimeout) << (lost - 1)
		}
	}
	return wait
}

func (l *lane) send(packet []byte) {
	p := l.conn.peer
	if l.from != nil {
		p.Err = cmp.Or(p.Err, l.from.Send(packet))
		return
	}
	l.lastArrive = max(l.lastArrive, max(p.Net.now, p.silentUntil)+l.latency()+l.resending())
	p.Net.After(l.lastArrive-p.Net.now, func() {
		if !l.lost() {
			l.deliver(packet)
		}
	})
}

func (l *lane) advance() {
	if l.from != nil {
		l.from.Advance(l.conn.peer.Net.now)
	}
}

func (l *lane) transmit(datagram []byte) {
	p := l.conn.peer
	if p.Net.now < p.silentUntil || p.Net.Chance(p.Path.Loss) {
		return
	}
	arrive := func() {
		if l.lost() {
			return
		}
		packets, err := l.to.Receive(p.Net.now, datagram)
		p.Err = cmp.Or(p.Err, err)
		for _, packet := range packets {
			l.deliver(packet)
		}
	}
	p.Net.After(l.latency(), arrive)
	if p.Net.Chance(p.Path.Repeat) {
		p.Net.After(2*l.latency(), arrive)
	}
}
