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
	n, c := p.net, &connection{peer: p}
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
		c.member.Disconnect(c.peer.net.now)
		c.peer.net.advanceRoom()
	}
}

func (l *lane) lost() bool { return l.conn.peer.conn != l.conn }

func (l *lane) latency() time.Duration {
	p := l.conn.peer
	d := p.Path.Delay + p.net.between(0, p.Path.Jitter)
	if l == &l.conn.up {
		d += p.Path.UpDelay
	}
	return d
}

func (l *lane) send(packet []byte) {
	p := l.conn.peer
	if l.from != nil {
		p.Err = cmp.Or(p.Err, l.from.Send(packet))
		return
	}
	l.lastArrive = max(l.lastArrive, max(p.net.now, p.silentUntil)+l.latency())
	p.net.After(l.lastArrive-p.net.now, func() {
		if !l.lost() {
			l.deliver(packet)
		}
	})
}

func (l *lane) advance() {
	if l.from != nil {
		l.from.Advance(l.conn.peer.net.now)
	}
}

func (l *lane) transmit(datagram []byte) {
	p := l.conn.peer
	if p.net.now < p.silentUntil || p.net.chance(p.Path.Loss) {
		return
	}
	arrive := func() {
		if l.lost() {
			return
		}
		packets, err := l.to.Receive(p.net.now, datagram)
		p.Err = cmp.Or(p.Err, err)
		for _, packet := range packets {
			l.deliver(packet)
		}
	}
	p.net.After(l.latency(), arrive)
	if p.net.chance(p.Path.Repeat) {
		p.net.After(2*l.latency(), arrive)
	}
}
