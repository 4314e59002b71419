package relay

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

const (
	writeTimeout   = 10 * time.Second // for one packet
	renewalPeriod  = time.Second      // of its deadline, which is too costly to move for each
	closeTimeout   = 2 * time.Second
	maxReasonBytes = 123 // of a close frame
	frameAllowance = 64  // bytes of headers and pings for each message
	maxUnaccounted = 256 << 10
)

// A closeReason is why a connection ends.
type closeReason struct {
	code   websocket.StatusCode
	cause  string // a label of the metrics; "" if the relay did not refuse anything
	reason string
}

// A socket is a WebSocket with the connection under it, whose deadlines also bound
// the closing handshake.
type socket struct {
	*websocket.Conn
	raw *meteredConn
}

func accept(w http.ResponseWriter, r *http.Request, origins []string) (socket, error) {
	h := &hijacker{ResponseWriter: w}
	conn, err := websocket.Accept(h, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, OriginPatterns: origins})
	if err != nil {
		return socket{}, err
	}
	conn.SetReadLimit(-1) // a connection has its own, with a clearer reason
	return socket{conn, &h.conn}, nil
}

func (s socket) close(f *closeReason) {
	s.raw.endWrites()
	_ = s.raw.SetDeadline(time.Now().Add(closeTimeout)) // fails only if already closed
	_ = s.Close(f.code, clip(f.reason, maxReasonBytes))
}

// clip cuts text to n bytes of whole characters.
func clip(text string, n int) string { return strings.ToValidUTF8(text[:min(n, len(text))], "") }

// A hijacker keeps hold of the connection that a WebSocket takes over.
type hijacker struct {
	http.ResponseWriter
	conn meteredConn
}

func (h *hijacker) Hijack() (_ net.Conn, buffers *bufio.ReadWriter, err error) {
	h.conn.Conn, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return &h.conn, buffers, err
}

var errFrameFlood = errors.New("too many frames that hold no message")

// A meteredConn stops a flood of pings or empty frames, which the limits on
// messages never see. It also bounds the time of every write, pongs included.
type meteredConn struct {
	net.Conn
	unaccounted atomic.Int64 // bytes read that no message accounts for yet

	mu      sync.Mutex
	renewed time.Time // when the deadline for writes was last moved
	ending  bool      // it moves no more
}

func (c *meteredConn) Write(p []byte) (int, error) {
	c.mu.Lock()
	if !c.ending && time.Since(c.renewed) > renewalPeriod {
		c.renewed = time.Now()
		_ = c.SetWriteDeadline(c.renewed.Add(writeTimeout)) // fails only if already closed
	}
	c.mu.Unlock()
	return c.Conn.Write(p)
}

// endWrites leaves a short time for all writes from now on, and for one that is under way.
func (c *meteredConn) endWrites() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ending = true
	_ = c.SetWriteDeadline(time.Now().Add(closeTimeout))
}

func (c *meteredConn) Read(p []byte) (int, error) {
	if c.unaccounted.Load() > maxUnaccounted {
		return 0, errFrameFlood
	}
	n, err := c.Conn.Read(p)
	c.unaccounted.Add(int64(n))
	if errors.Is(err, io.EOF) { // which the library would take for the end of a message
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func (c *meteredConn) accountFor(messageBytes int) {
	c.unaccounted.Store(max(0, c.unaccounted.Load()-int64(messageBytes)-frameAllowance))
}
