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

// A guest is one client's connection to a room.
type guest struct {
	server   *Server
	socket   socket
	room     *room
	member   *lockstep.Member // used under the room's lock
	outgoing *queue
	farewell atomic.Pointer[farewell] // the first that was given

	messages, bytes *rate.Limiter
}

var (
	goodbye = &farewell{code: websocket.StatusNormalClosure}
	tooSlow = &farewell{websocket.StatusTryAgainLater, "slow", "the client reads too slowly"}
)

func newGuest(s *Server, socket socket) *guest {
	limits := s.options.Limits
	return &guest{
		server: s, socket: socket, outgoing: newQueue(limits.MaxQueuedBytes),
		messages: rate.NewLimiter(rate.Limit(limits.MaxMessageRate), burstSeconds*limits.MaxMessageRate),
		bytes:    rate.NewLimiter(rate.Limit(limits.MaxByteRate), limits.MaxQueuedBytes),
	}
}

// serve carries packets both ways, and returns why it stopped.
func (g *guest) serve() *farewell {
	written := make(chan struct{})
	go func() {
		defer close(written)
		if err := g.outgoing.drain(g.write); errors.Is(err, os.ErrDeadlineExceeded) {
			g.dismiss(tooSlow)
		}
		g.dismiss(goodbye)
		g.socket.close(g.farewell.Load())
	}()
	var packet bytes.Buffer
	for g.farewell.Load() == nil {
		if f := g.read(&packet); f != nil {
			g.dismiss(f)
		} else {
			g.room.receive(g, packet.Bytes())
		}
	}
	g.room.leave(g)
	<-written
	return g.farewell.Load()
}

// dismiss ends the connection, after a short time for what is queued. It never blocks.
func (g *guest) dismiss(f *farewell) {
	if g.farewell.CompareAndSwap(nil, f) {
		g.outgoing.close()
		_ = g.socket.raw.SetWriteDeadline(time.Now().Add(closeTimeout)) // fails only if already closed
	}
}

func (g *guest) send(packet []byte) {
	if !g.outgoing.push(packet) {
		g.dismiss(tooSlow)
	}
}

func (g *guest) write(packet []byte) error {
	if g.farewell.Load() == nil {
		_ = g.socket.raw.SetWriteDeadline(time.Now().Add(writeTimeout))
		defer g.restWriting()
	}
	g.server.metrics.sent.Add(float64(len(packet)))
	return g.socket.Write(context.Background(), websocket.MessageBinary, packet)
}

// restWriting lifts the deadline, which would otherwise fail a much later pong, or
// puts back that of a dismissal that came meanwhile.
func (g *guest) restWriting() {
	_ = g.socket.raw.SetWriteDeadline(time.Time{})
	if g.farewell.Load() != nil {
		_ = g.socket.raw.SetWriteDeadline(time.Now().Add(closeTimeout))
	}
}

// read takes the next packet, or says why there will be none.
func (g *guest) read(packet *bytes.Buffer) *farewell {
	limits := &g.server.options.Limits
	packet.Reset()
	kind, message, err := g.socket.Reader(context.Background())
	if err == nil {
		_, err = packet.ReadFrom(io.LimitReader(message, int64(limits.MaxMessageBytes)+1))
	}
	g.socket.raw.explain(packet.Len())
	g.server.metrics.received.Add(float64(packet.Len()))
	switch now := time.Now(); {
	case errors.Is(err, errFrameFlood):
		return &farewell{websocket.StatusPolicyViolation, "flood", errFrameFlood.Error()}
	case err != nil:
		return goodbye
	case kind != websocket.MessageBinary:
		return &farewell{websocket.StatusUnsupportedData, "text", "messages must be binary"}
	case packet.Len() > limits.MaxMessageBytes:
		return &farewell{websocket.StatusMessageTooBig, "size", fmt.Sprintf("a message is too large: the limit is %d bytes", limits.MaxMessageBytes)}
	case !g.messages.AllowN(now, 1):
		return &farewell{websocket.StatusPolicyViolation, "flood", fmt.Sprintf("too many messages: the limit is %d a second", limits.MaxMessageRate)}
	case !g.bytes.AllowN(now, packet.Len()):
		return &farewell{websocket.StatusPolicyViolation, "flood", fmt.Sprintf("too many bytes: the limit is %d a second", limits.MaxByteRate)}
	}
	return nil
}
