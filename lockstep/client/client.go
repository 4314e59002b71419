package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/molen-sim/molen/lockstep"
)

const (
	// maxSilence is how long a relay may leave the session's pings unanswered.
	maxSilence = 10 * time.Second
	// maxDelivery is how many packets one Advance delivers, so that it ends.
	maxDelivery = 256
	// wakesPerTick is how often Run advances when nothing arrives.
	wakesPerTick = 4
)

// A Client carries one session's packets. The session and its callbacks run only
// inside the client's methods, which one goroutine at a time may call.
type Client struct {
	session *lockstep.Session
	opts    Options
	address string
	origin  time.Time // the session's time 0
	err     error     // what ended the client

	socket   *socket       // nil while reconnecting
	advanced time.Duration // when Advance last ran
	silence  time.Duration

	outage     *outage // nil once a new connection has carried the match on
	redialled  chan dialled
	stopRedial context.CancelFunc
}

// An outage lasts until the match moves again, so that a relay which accepts
// every connection and drops it at once is given up in time too.
type outage struct {
	err   error
	tick  int64
	began time.Time
}

type dialled struct {
	socket *socket
	err    error
}

// Dial connects a session to its room. ctx covers only the dialling. Whether the
// room admits the session shows later, in [Client.Advance]. In a browser, call it
// from a goroutine and not from a JavaScript callback.
func Dial(ctx context.Context, opts Options, session *lockstep.Session) (*Client, error) {
	address, err := opts.roomURL()
	if err != nil {
		return nil, err
	}
	s, err := dialUntil(ctx, time.Now().Add(min(firstDialLimit, opts.reconnect())), 0, address, opts.Credential)
	switch {
	case err == nil:
		c := &Client{session: session, opts: opts, address: address, origin: time.Now()}
		c.attach(s)
		return c, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case final(err):
		return nil, err
	}
	return nil, fmt.Errorf("%w at %s: %w", ErrUnreachable, opts.Relay, err)
}

func (c *Client) attach(s *socket) {
	c.socket, c.silence = s, 0
	c.session.Connect(s.send)
}

// Connected is false while the client is reconnecting, and once it has ended.
func (c *Client) Connected() bool { return c.socket != nil && c.err == nil }

// Advance delivers what has arrived and advances the session. It never waits for
// the network. Call it every frame, and at least once a tick. An error is the
// end, and every later call returns it too.
func (c *Client) Advance() error {
	if c.err == nil {
		c.err = c.advance()
	}
	return c.err
}

func (c *Client) advance() error {
	if err := c.collectRedial(); err != nil {
		return err
	}
	now := time.Since(c.origin)
	// A host that was away sent no pings, so that time is not the relay's silence.
	c.silence, c.advanced = c.silence+min(now-c.advanced, time.Second), now
	ended, err := c.deliver(now)
	if err == nil {
		err = c.session.Advance(now)
	}
	if _, dismissed := errors.AsType[*lockstep.Dismissed](err); dismissed && c.session.Finished() {
		err = nil // the room closed behind it
	}
	if o := c.outage; o != nil && c.socket != nil && ended == nil &&
		(c.session.Confirmed() > o.tick || time.Since(o.began) > c.opts.reconnect()+maxSilence) {
		c.outage = nil
	}
	if err == nil && ended != nil && !c.session.Finished() {
		err = c.lose(ended)
	}
	if err == nil && c.opts.OnAdvance != nil {
		err = c.opts.OnAdvance()
	}
	return err
}

// deliver returns why the connection has ended, if it has, and the session's error.
func (c *Client) deliver(now time.Duration) (ended, err error) {
	if c.socket == nil {
		return nil, nil
	}
	for range maxDelivery {
		select {
		case packet, open := <-c.socket.in:
			if !open {
				return c.socket.err, nil
			}
			c.silence = 0
			if err := c.session.Receive(now, packet); err != nil {
				return nil, err
			}
		default:
			if c.silence > maxSilence {
				return fmt.Errorf("it was silent for %v", maxSilence), nil
			}
			return nil, nil
		}
	}
	return nil, nil
}

// lose starts to replace the connection, or returns why not.
func (c *Client) lose(cause error) error {
	c.socket.abort()
	c.socket = nil
	tick := c.session.Confirmed()
	if final(cause) && c.session.World() == nil {
		return cause
	}
	if final(cause) && !errors.Is(cause, errBusy) {
		return fmt.Errorf("at tick %d, %w", tick, cause)
	}
	if c.outage == nil {
		c.outage = &outage{fmt.Errorf("%w at tick %d: %w", ErrLost, tick, cause), tick, time.Now()}
		if c.opts.Reconnect < 0 {
			return c.outage.err
		}
		if c.opts.OnLost != nil {
			c.opts.OnLost(c.outage.err)
		}
	}
	lasted := time.Since(c.outage.began)
	if lasted > c.opts.reconnect() {
		return c.giveUp(cause)
	}
	c.redial(c.outage.began.Add(c.opts.reconnect()), min(minPause+lasted, maxPause))
	return nil
}

func (c *Client) giveUp(cause error) error {
	if final(cause) {
		return fmt.Errorf("%w; then %w", c.outage.err, cause)
	}
	return fmt.Errorf("%w; gave up reconnecting after %v: %w", c.outage.err, c.opts.reconnect(), cause)
}

func (c *Client) redial(deadline time.Time, pause time.Duration) {
	ctx, stop := context.WithCancel(context.Background())
	result := make(chan dialled)
	c.redialled, c.stopRedial = result, stop
	go func() {
		s, err := dialUntil(ctx, deadline, pause, c.address, c.opts.Credential)
		select {
		case result <- dialled{s, err}:
		case <-ctx.Done():
			if err == nil {
				s.abort()
			}
		}
	}()
}

func (c *Client) collectRedial() error {
	select {
	case d := <-c.redialled:
		c.stopRedial()
		if d.err != nil {
			return c.giveUp(d.err)
		}
		c.attach(d.socket)
	default:
	}
	return nil
}

// Run advances the session until it has finished, when it returns nil, or until
// [Client.Advance] fails or ctx is done. It does not close the client.
func (c *Client) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := c.Advance(); err != nil || c.session.Finished() {
			return err
		}
		pause := minPause
		if w := c.session.World(); w != nil {
			pause = min(pause, max(time.Second/time.Duration(w.TickRate())/wakesPerTick, time.Millisecond))
		}
		var arrived <-chan struct{}
		if c.socket != nil {
			arrived = c.socket.arrived
		}
		select {
		case <-arrived:
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// Close leaves the match, and waits up to a second for the relay to learn of it.
// Call it however the client ended.
func (c *Client) Close() {
	if c.stopRedial != nil {
		c.stopRedial()
	}
	if c.socket != nil {
		c.session.Leave()
		c.socket.close()
		c.socket = nil
	}
	c.err = ErrClosed
}

// Disconnect ends the client without leaving the match, as a lost connection would, so that the
// room waits for a session with the same [lockstep.Session.Key]. It first sends the commands
// that are waiting.
func (c *Client) Disconnect() {
	if c.socket != nil {
		c.session.SendNow()
		c.socket.close()
		c.socket = nil
	}
	c.Close()
}

// An inbox is the receiving half of a socket.
type inbox struct {
	in      chan []byte   // closed when the connection has ended
	err     error         // why; read it only after in is closed
	arrived chan struct{} // wakes Run
}

func newInbox(packets int) inbox {
	return inbox{in: make(chan []byte, packets), arrived: make(chan struct{}, 1)}
}

func (b *inbox) wake() {
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

func (b *inbox) end(err error) {
	b.err = err
	close(b.in)
	b.wake()
}
