//go:build !js

package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

const (
	// maxUnsent has room for the pieces of a large state, which come all at once.
	maxUnsent  = 2048
	closeLimit = time.Second
)

// A socket is one connection. When its inbox is full it stops reading.
type socket struct {
	inbox
	conn    *websocket.Conn
	out     chan []byte   // nil in it means that no more will come
	written chan struct{} // closed when the writer has ended
	cancel  context.CancelCauseFunc
}

func openSocket(ctx context.Context, address, credential string) (*socket, error) {
	opts := &websocket.DialOptions{Subprotocols: []string{subprotocol}, HTTPHeader: http.Header{}, HTTPClient: handshaker}
	if credential != "" {
		opts.HTTPHeader.Set("Authorization", "Bearer "+credential)
	}
	conn, response, err := websocket.Dial(ctx, address, opts) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, dialError(response, err)
	}
	if conn.Subprotocol() != subprotocol {
		_ = conn.CloseNow()
		return nil, fmt.Errorf("%w: it does not speak %s", ErrRefused, subprotocol)
	}
	conn.SetReadLimit(wire.MaxPacket)
	life, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	s := &socket{newInbox(maxDelivery), conn, make(chan []byte, maxUnsent), make(chan struct{}), cancel}
	go func() { s.end(s.read(life)) }()
	go s.write(life)
	return s, nil
}

func dialError(response *http.Response, err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("its certificate is not trusted: %w", untrusted.Err)
	}
	if response == nil {
		return plain(err)
	}
	answer := "HTTP " + response.Status
	if to := response.Header.Get("Location"); to != "" {
		answer = fmt.Sprintf("it redirects to %q (%s)", to, answer)
	} else if response.Body != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		body, _ := io.ReadAll(response.Body) // Dial kept the first kilobyte
		answer = fmt.Sprintf("%s (%s)", strings.TrimSpace(string(body)), answer)
	}
	if response.StatusCode >= http.StatusInternalServerError { // a proxy's, while its relay is away
		return errors.New(answer)
	}
	return fmt.Errorf("%w: %s", ErrRefused, answer)
}

// plain drops the layers of a library's error that tell a player nothing.
func plain(err error) error {
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		return closeError(int(closed.Code), closed.Reason)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it ended without a goodbye")
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}

func (s *socket) read(life context.Context) error {
	for life.Err() == nil {
		kind, packet, err := s.conn.Read(life)
		switch {
		case life.Err() != nil:
		case err != nil:
			return plain(err)
		case kind != websocket.MessageBinary:
			return errors.New("it sent text, which no relay does")
		default:
			select {
			case s.in <- packet:
				s.wake()
			case <-life.Done():
			}
		}
	}
	return context.Cause(life)
}

// write leaves a failure for read to report, which may yet find the relay's reason.
func (s *socket) write(life context.Context) {
	defer close(s.written)
	for {
		select {
		case packet := <-s.out:
			if packet == nil {
				_ = s.conn.Close(websocket.StatusNormalClosure, "")
				return
			}
			if s.conn.Write(life, websocket.MessageBinary, packet) != nil {
				return
			}
		case <-life.Done():
			return
		}
	}
}

func (s *socket) send(packet []byte) {
	select {
	case s.out <- packet:
	default:
		s.cancel(errBacklog)
	}
}

// close sends what is queued first.
func (s *socket) close() {
	s.send(nil)
	select {
	case <-s.written:
	case <-time.After(closeLimit):
	}
	s.abort()
}

func (s *socket) abort() {
	s.cancel(ErrClosed)
	go s.conn.CloseNow() //nolint:errcheck // it may wait, and nobody is left to tell
}
