package netsim

import (
	"cmp"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// A Peer is a session and its host. A scenario may change the first four
// fields at any time.
type Peer struct {
	Path    Path
	Grant   lockstep.Grant // for the next connection
	Between func()         // called after each Advance
	Before  func()         // called as each frame begins

	Net        *Network
	Session    *lockstep.Session
	Err        error // what ended the session, other than Leave
	Left       bool
	FellSilent bool // set by the scenario
	Events     []lockstep.Event
	Reports    []lockstep.Report
	Submitted  []kernel.Command // through [Peer.Submit]

	opts        lockstep.Options
	conn        *connection // nil while there is none
	connections int
	skipped     [][2]int64 // ticks that it may have passed over, by taking a state

	stalledUntil, silentUntil time.Duration
}

// Add makes a peer, which does nothing until [Peer.Connect]. It panics if the
// options are bad.
func (n *Network) Add(opts lockstep.Options, path Path) *Peer {
	var p *Peer
	onEvent := opts.OnEvent
	opts.OnEvent = func(e lockstep.Event) {
		p.Events = append(p.Events, e)
		if onEvent != nil {
			onEvent(e)
		}
	}
	p = must.Get(n.add(opts, path))
	return p
}

// add makes a peer that does not keep its events.
func (n *Network) add(opts lockstep.Options, path Path) (*Peer, error) {
	p := &Peer{Path: path, Grant: lockstep.Grant{Authority: opts.Authority, Several: true}, Net: n, opts: opts}
	opts.OnReport = func(r lockstep.Report) {
		p.Reports = append(p.Reports, r)
		if p.opts.OnReport != nil {
			p.opts.OnReport(r)
		}
	}
	var err error
	if p.Session, err = lockstep.NewSession(opts); err != nil {
		return nil, err
	}
	n.Peers = append(n.Peers, p)
	n.After(n.Between(0, path.frame()), p.frame)
	return p, nil
}

// Join is [Network.Add] and then [Peer.Connect].
func (n *Network) Join(opts lockstep.Options, path Path) *Peer {
	p := n.Add(opts, path)
	p.Connect()
	return p
}

// Connect opens a connection. The room is not told that an earlier one is lost.
func (p *Peer) Connect() {
	p.conn = newConnection(p)
	p.connections++
	p.Session.Connect(p.conn.up.send)
}

// Connected reports whether the peer has a connection.
func (p *Peer) Connected() bool { return p.conn != nil }

// Disconnect loses the connection and all that is on its way. The room finds
// out after a time.
func (p *Peer) Disconnect(noticed time.Duration) {
	if c := p.conn; c != nil {
		p.conn = nil
		p.Net.After(noticed, c.close)
	}
}

// Leave gives up the seat.
func (p *Peer) Leave() {
	p.Left = true
	p.Session.Leave()
}

// Vanish ends the peer without a word, as a power cut does. The room has to notice
// the silence.
func (p *Peer) Vanish() {
	p.conn = nil
	p.Leave()
}

// Stall stops the host for a time, as a hidden browser tab is. Packets wait.
func (p *Peer) Stall(d time.Duration) { p.stalledUntil = max(p.stalledUntil, p.Net.now+d) }

// Silence stops the path for a time, while the host runs on. Packets wait, and
// datagrams are lost.
func (p *Peer) Silence(d time.Duration) { p.silentUntil = max(p.silentUntil, p.Net.now+d) }

// Submit gives a command, and notes it for [Network.Verify].
func (p *Peer) Submit(commandType string, payload value.Value) error {
	return p.SubmitAs(p.Session.Seat(), commandType, payload)
}

// SubmitAs is [Peer.Submit] for one of several seats.
func (p *Peer) SubmitAs(seat, commandType string, payload value.Value) error {
	c, err := p.Session.SubmitAs(seat, commandType, payload)
	if err == nil {
		p.Submitted = append(p.Submitted, c)
	}
	return err
}

// clock has an origin of its own, as well as a rate.
func (p *Peer) clock() time.Duration {
	return time.Hour + p.Net.now + p.Net.now*time.Duration(p.Path.Skew)/1000
}

// frame is one turn of the host's loop.
func (p *Peer) frame() {
	p.Net.After(p.Path.frame(), p.frame)
	if p.conn != nil {
		p.conn.up.advance()
		p.conn.down.advance()
	}
	if p.Err != nil || p.Left || p.Net.now < p.stalledUntil {
		return
	}
	if p.Before != nil {
		p.Before()
	}
	if c := p.conn; c != nil {
		inbox := c.inbox
		c.inbox = nil
		for _, packet := range inbox {
			p.receive(packet)
		}
	}
	if err := p.Session.Advance(p.clock()); err != nil {
		p.Err = err
	}
	if p.Between != nil && p.Err == nil {
		p.Between()
	}
}

func (p *Peer) receive(packet []byte) {
	before := p.Session.Confirmed()
	p.Err = cmp.Or(p.Err, p.Session.Receive(p.clock(), packet))
	if after := p.Session.Confirmed(); after > before {
		p.skipped = append(p.skipped, [2]int64{before, after})
	}
}
