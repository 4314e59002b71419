package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/molen-sim/molen/lockstep"
)

// A connection is one client's WebSocket, and its member of a room.
type connection struct {
	server      *Server
	socket      socket
	room        *room
	member      *lockstep.Member // used under the room's lock
	outgoing    *queue
	closeReason atomic.Pointer[closeReason] // the first that was given

	// These belong to the goroutine that reads.
	messages, bytes *rate.Limiter
	message         io.LimitedReader
	arrived         time.Time // of the latest packet
}

var (
	normalClose = &closeReason{code: websocket.StatusNormalClosure}
	tooSlow     = &closeReason{websocket.StatusTryAgainLater, "slow", "the client reads too slowly"}
)

func newConnection(s *Server, socket socket) *connection {
	limits := s.options.Limits
	return &connection{
		server: s, socket: socket, outgoing: newQueue(limits.MaxQueuedBytes),
		messages: rate.NewLimiter(rate.Limit(limits.MaxMessageRate), burstSeconds*limits.MaxMessageRate),
		bytes:    rate.NewLimiter(rate.Limit(limits.MaxByteRate), limits.MaxQueuedBytes),
	}
}

// serve carries packets both ways, and returns why it stopped.
func (c *connection) serve() *closeReason {
	written := make(chan struct{})
	go func() {
		defer close(written)
		if err := c.outgoing.drain(c.write); errors.Is(err, os.ErrDeadlineExceeded) {
			c.dismiss(tooSlow)
		}
		c.dismiss(normalClose)
		c.socket.close(c.closeReason.Load())
	}()
	var packet bytes.Buffer
	for c.closeReason.Load() == nil {
		if f := c.read(&packet); f != nil {
			c.dismiss(f)
		} else {
			c.room.receive(c, packet.Bytes())
		}
	}
	c.room.leave(c)
	<-written
	return c.closeReason.Load()
}

// dismiss ends the connection, after a short time for what is queued. It never blocks.
func (c *connection) dismiss(f *closeReason) {
	if c.closeReason.CompareAndSwap(nil, f) {
		c.outgoing.close()
		c.socket.raw.endWrites()
	}
}

func (c *connection) send(packet []byte) {
	if !c.outgoing.push(packet) {
		c.dismiss(tooSlow)
	}
}

func (c *connection) write(packet []byte) error {
	c.server.metrics.sent.Add(float64(len(packet)))
	return c.socket.Write(context.Background(), websocket.MessageBinary, packet)
}

// read takes the next packet, or says why there will be none.
func (c *connection) read(packet *bytes.Buffer) *closeReason {
	limits := &c.server.options.Limits
	packet.Reset()
	kind, message, err := c.socket.Reader(context.Background())
	if err == nil {
		c.message = io.LimitedReader{R: message, N: int64(limits.MaxMessageBytes) + 1}
		_, err = packet.ReadFrom(&c.message)
	}
	c.arrived = time.Now()
	c.socket.raw.accountFor(packet.Len())
	c.server.metrics.received.Add(float64(packet.Len()))
	switch {
	case errors.Is(err, errFrameFlood):
		return &closeReason{websocket.StatusPolicyViolation, "flood", errFrameFlood.Error()}
	case err != nil:
		return normalClose
	case kind != websocket.MessageBinary:
		return &closeReason{websocket.StatusUnsupportedData, "text", "messages must be binary"}
	case packet.Len() > limits.MaxMessageBytes:
		return &closeReason{websocket.StatusMessageTooBig, "size", fmt.Sprintf("a message is too large: the limit is %d bytes", limits.MaxMessageBytes)}
	case !c.messages.AllowN(c.arrived, 1):
		return &closeReason{websocket.StatusPolicyViolation, "flood", fmt.Sprintf("too many messages: the limit is %d a second", limits.MaxMessageRate)}
	case !c.bytes.AllowN(c.arrived, packet.Len()):
		return &closeReason{websocket.StatusPolicyViolation, "flood", fmt.Sprintf("too many bytes: the limit is %d a second", limits.MaxByteRate)}
	}
	return nil
}
