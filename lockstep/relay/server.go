package relay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

const (
	subprotocol  = "molen.v1"
	shuttingDown = "the relay is shutting down"
	// maxRefusing is how many clients may at once be told why they are refused. The
	// rest get only an HTTP status, which holds nothing open.
	maxRefusing = 256
)

// A Server is a relay: an http.Handler for /rooms/NAME, /healthz and /metrics.
type Server struct {
	options        Options
	origins        []string
	mux            *http.ServeMux
	metrics        *metrics
	refusing       chan struct{}
	refusalLogs    *rate.Limiter  // refused clients must not fill the disk
	busy           sync.WaitGroup // connections and rooms; only added to while not closing
	failures       failures
	noTokenWarning sync.Once

	mu          sync.Mutex // may be taken under a room's, and not the other way round
	rooms       map[string]*room
	openRooms   int // also those that are over, and still writing a recording
	connections int
	closing     bool
}

// New checks the options, and that recordings can be written.
func New(o Options) (*Server, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	if o.RecordDir != "" {
		if err := prepareFolder(o.RecordDir); err != nil {
			return nil, fmt.Errorf("cannot record in %s: %w", o.RecordDir, err)
		}
	}
	s := &Server{
		options: o, origins: allowedOrigins(o), mux: http.NewServeMux(), metrics: newMetrics(),
		refusing: make(chan struct{}, maxRefusing), refusalLogs: rate.NewLimiter(10, 100), rooms: map[string]*room{},
	}
	s.mux.HandleFunc("GET /rooms/{name}", s.serveRoom)
	s.mux.HandleFunc("GET /healthz", s.serveHealth)
	s.mux.Handle("GET /metrics", s.metrics.handler)
	return s, nil
}

// ServeHTTP serves one request, which for a room lasts as long as the connection.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The Host is checked because a web page can point its own name at 127.0.0.1.
	if s.options.Token == "" && (!isLoopback(r.Host) || !isLoopback(r.RemoteAddr)) {
		const reason = "a relay without a token serves only localhost"
		s.noteRefusal(r.RemoteAddr, "", &closeReason{cause: "host", reason: reason})
		http.Error(w, reason, http.StatusForbidden)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Server) serveRoom(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	grant, refusal := s.authorize(r, name)
	if refusal == nil {
		refusal = s.reserveConnection()
	}
	if refusal != nil {
		s.refuse(w, r, name, refusal)
		return
	}
	defer s.releaseConnection()
	socket, err := accept(w, r, s.origins)
	if err != nil {
		s.noteRefusal(r.RemoteAddr, name, &closeReason{cause: "handshake", reason: err.Error()})
		return
	}
	c := newConnection(s, socket)
	for entered := false; !entered; { // again only if the room ended meanwhile
		c.room, refusal = s.roomNamed(name)
		if refusal != nil {
			s.noteRefusal(r.RemoteAddr, name, refusal)
			socket.close(refusal)
			return
		}
		entered = c.room.enter(c, grant)
	}
	if f := c.serve(); f.cause != "" {
		s.noteRefusal(r.RemoteAddr, name, f)
	}
}

// refuse opens the WebSocket only to close it, as a browser cannot read a status.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, name string, f *closeReason) {
	s.noteRefusal(r.RemoteAddr, name, f)
	select {
	case s.refusing <- struct{}{}:
		defer func() { <-s.refusing }()
		if socket, err := accept(w, r, s.origins); err == nil {
			socket.close(f)
		}
	default:
		http.Error(w, f.reason, http.StatusServiceUnavailable)
	}
}

func (s *Server) noteRefusal(address, room string, f *closeReason) {
	s.metrics.refusals.WithLabelValues(f.cause).Inc()
	if s.refusalLogs.AllowN(time.Now(), 1) {
		s.options.Logger.Warn("refused", "room", clip(room, maxRoomBytes), "address", address, "cause", f.cause, "reason", clip(f.reason, 256))
	}
}

var goingAway = &closeReason{websocket.StatusGoingAway, "shutdown", shuttingDown}

func (s *Server) reserveConnection() *closeReason {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return goingAway
	}
	if s.connections >= s.options.MaxConnections {
		return &closeReason{websocket.StatusTryAgainLater, "connections", fmt.Sprintf("the relay is full: its limit on connections is %d", s.connections)}
	}
	s.connections++
	s.metrics.connections.Inc()
	s.busy.Add(1)
	return nil
}

func (s *Server) releaseConnection() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections--
	s.metrics.connections.Dec()
	s.busy.Done()
}

// roomNamed finds a room, or opens it.
func (s *Server) roomNamed(name string) (*room, *closeReason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return nil, goingAway
	}
	if s.rooms[name] == nil {
		if s.openRooms >= s.options.MaxRooms {
			return nil, &closeReason{websocket.StatusTryAgainLater, "rooms", fmt.Sprintf("the relay is full: its limit on rooms is %d", s.openRooms)}
		}
		s.rooms[name] = newRoom(s, name)
		s.openRooms++
		s.metrics.rooms.Inc()
		s.busy.Add(1)
	}
	return s.rooms[name], nil
}

// retire frees a room's name at once, and its place when its recording is written,
// so that a stuck disk cannot gather recordings without limit.
func (s *Server) retire(name string, r *recording) {
	s.mu.Lock()
	delete(s.rooms, name)
	s.mu.Unlock()
	go func() {
		defer s.busy.Done()
		if r != nil {
			r.finish()
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.openRooms--
		s.metrics.rooms.Dec()
	}()
}

// Shutdown ends every match, tells its clients why, and waits until they have gone
// and the recordings are on disk, or ctx ends. New clients are refused. It does not
// stop the http.Server, whose own Shutdown knows nothing of WebSockets.
//
// The error also tells of any recording or room that has failed since [New].
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.closing = true
	rooms := slices.Collect(maps.Values(s.rooms))
	s.mu.Unlock()
	done := make(chan struct{})
	go func() {
		for _, r := range rooms {
			r.do(func(time.Duration) { r.end(websocket.StatusGoingAway, shuttingDown) })
		}
		s.busy.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		return errors.Join(fmt.Errorf("recordings or clients were not waited for: %w", ctx.Err()), s.failures.err())
	}
	return s.failures.err()
}
