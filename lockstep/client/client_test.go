//go:build !js

package client_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/lockstep/relay"
)

// A site is a server whose connections a test can cut.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	conns []net.Conn
}

func serve(t *testing.T, handler http.Handler) *site {
	s := &site{Server: httptest.NewUnstartedServer(handler)}
	s.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if state == http.StateHijacked {
			s.conns = append(s.conns, conn)
		}
	}
	s.Start()
	t.Cleanup(s.Close)
	return s
}

func serveRelay(t *testing.T) (*site, *relay.Server) {
	rooms, err := relay.New(relay.Options{Token: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rooms.Shutdown(context.Background()) })
	return serve(t, rooms), rooms
}

func (s *site) cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.conns {
		_ = conn.Close()
	}
}

func (s *site) options() client.Options {
	return client.Options{Relay: "ws://" + s.Listener.Addr().String(), Room: "a/b ?é", Credential: "secret"}
}

func play(t *testing.T, opts client.Options, session *lockstep.Session) error {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	c, err := client.Dial(ctx, opts, session)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.Run(ctx)
}

// playTwo plays a match, and calls upset once it is under way.
func playTwo(t *testing.T, opts client.Options, end int64, upset func()) (sessions [2]*lockstep.Session, errs [2]error) {
	var (
		both sync.WaitGroup
		once sync.Once
	)
	for i := range sessions {
		sessions[i] = newSession(end)
		own := opts
		own.OnAdvance = func() error {
			if sessions[i].Confirmed() >= 20 {
				once.Do(func() { both.Go(upset) })
			}
			return nil
		}
		both.Go(func() { errs[i] = play(t, own, sessions[i]) })
	}
	both.Wait()
	return sessions, errs
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v\nwant %v, with %q", err, kind, text)
	}
}

func TestBothComeBackAfterACut(t *testing.T) {
	t.Parallel()
	s, _ := serveRelay(t)
	var losses atomic.Int64
	opts := s.options()
	opts.OnLost = func(error) { losses.Add(1) }
	sessions, errs := playTwo(t, opts, 240, s.cut)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	if a, b := sessions[0].World(), sessions[1].World(); losses.Load() != 2 || a.Tick() != 240 || a.Hash() != b.Hash() {
		t.Errorf("%d losses, then %s at tick %d and %s at %d", losses.Load(), a.Hash(), a.Tick(), b.Hash(), b.Tick())
	}
}

func TestARelayThatVanishes(t *testing.T) {
	t.Parallel()
	s, _ := serveRelay(t)
	opts := s.options()
	opts.Reconnect = 200 * time.Millisecond
	_, errs := playTwo(t, opts, 0, func() {
		_ = s.Listener.Close()
		s.cut()
	})
	for _, err := range errs {
		wantError(t, err, client.ErrLost, "gave up reconnecting after 200ms")
	}
	wantError(t, play(t, opts, newSession(0)), client.ErrUnreachable, opts.Relay)
}

func TestARelayThatShutsDown(t *testing.T) {
	t.Parallel()
	s, rooms := serveRelay(t)
	_, errs := playTwo(t, s.options(), 0, func() { _ = rooms.Shutdown(t.Context()) })
	for _, err := range errs {
		wantError(t, err, nil, "shut")
	}
}

func TestARelayThatKeepsHangingUp(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	opts := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"molen.v1"}}); err == nil {
			_ = conn.CloseNow()
		}
	})).options()
	opts.Reconnect = 500 * time.Millisecond
	wantError(t, play(t, opts, newSession(0)), client.ErrLost, "at tick 0")
	if n := calls.Load(); n < 2 || n > 12 {
		t.Errorf("it dialled %d times", n)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	s, _ := serveRelay(t)
	opts := s.options()
	opts.Credential = "guess"
	wantError(t, play(t, opts, newSession(0)), client.ErrRefused, "wrong token")
	wantError(t, play(t, serve(t, http.NotFoundHandler()).options(), newSession(0)), client.ErrRefused, "404")

	opts.Credential = "secret\n"
	wantError(t, play(t, opts, newSession(0)), nil, "holds a line break")
	opts.Room = "/"
	wantError(t, play(t, opts, newSession(0)), nil, `cannot be named "/"`)

	host := s.Listener.Addr().String()
	for address, want := range map[string]string{host: "expected ws://", "http://" + host: "expected ws://", "ws://" + host + "?token=x": "no query"} {
		wantError(t, play(t, client.Options{Relay: address, Room: "a"}, newSession(0)), nil, want)
	}
}

func TestABrowserLinksNoHTTP(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := list.Output()
	if deps := strings.Fields(string(out)); err != nil || !slices.Contains(deps, "syscall/js") || slices.Contains(deps, "net") {
		t.Errorf("want syscall/js and no net (%v):\n%s", err, out)
	}
}
