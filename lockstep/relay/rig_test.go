//go:build !wasm

package relay

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const (
	secret   = "open sesame"
	patience = 30 * time.Second
)

var (
	push     = kernel.DefineCommand[struct{}]("push")
	twoSeats = lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(2)}, Delay: 2, Window: 8}
)

// buildGame gives a world whose state depends on who pushed, and when.
func buildGame(m kernel.Match) (*kernel.World, error) {
	return kernel.New(kernel.Config{Match: m, TickRate: 120}, kernel.Plugin{Name: "push", Commands: []kernel.CommandType{push},
		Setup: func(w *kernel.World) error {
			ball := must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{})))
			_, err := push.On(w, func(t *kernel.Tick, c kernel.Command, _ *struct{}) error {
				kernel.Transforms.Edit(w, ball).Pos[c.Source[1]%3] += float64(t.Number)
				return nil
			})
			return err
		}})
}

// A rig is a relay on a loopback port.
type rig struct {
	*testing.T
	relay *Server
	web   *httptest.Server
	url   string
	logMu sync.Mutex
	log   bytes.Buffer

	wantAtShutdown string // part of Shutdown's error; "" for none
}

func start(t *testing.T, o Options) *rig { return startBy(t, o, httptest.NewServer) }

func startBy(t *testing.T, o Options, listen func(http.Handler) *httptest.Server) *rig {
	r := &rig{T: t}
	o.Logger = slog.New(slog.NewTextHandler(r, nil))
	r.relay = must.Get(New(o))
	r.web = listen(r.relay)
	r.url = r.web.URL
	counters := r.labelledCounters()
	t.Cleanup(func() {
		r.shutDown()
		if now := r.labelledCounters(); now != counters {
			t.Errorf("%d counters were absent at the start", now-counters)
		}
		r.web.Close()
		if t.Failed() {
			t.Log(r.logged())
		}
	})
	return r
}

func (r *rig) Write(p []byte) (int, error) {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	return r.log.Write(p)
}

func (r *rig) logged() string {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	return r.log.String()
}

func (r *rig) shutDown() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	err := r.relay.Shutdown(ctx)
	if (err != nil) != (r.wantAtShutdown != "") || err != nil && !strings.Contains(err.Error(), r.wantAtShutdown) {
		r.Errorf("shut down with %v, want %q", err, r.wantAtShutdown)
	}
}

func (r *rig) labelledCounters() int {
	_, page := r.get("/metrics")
	return len(regexp.MustCompile(`(?m)^molen_relay_\w+_total\{`).FindAllString(page, -1))
}

func (r *rig) get(path string) (status int, body string) {
	response := must.Get(r.web.Client().Get(r.web.URL + path))
	defer response.Body.Close()
	return response.StatusCode, string(must.Get(io.ReadAll(response.Body)))
}

func (r *rig) shows(metric string) bool {
	_, page := r.get("/metrics")
	return strings.Contains(page, "\nmolen_relay_"+metric+"\n")
}

func (r *rig) await(what string, happened func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("waited in vain for", what)
		}
	}
}

func (r *rig) dialWith(room string, o websocket.DialOptions) (*websocket.Conn, error) {
	o.HTTPClient, o.Subprotocols = r.web.Client(), append(o.Subprotocols, subprotocol)
	conn, _, err := websocket.Dial(r.Context(), r.url+"/rooms/"+url.PathEscape(room), &o)
	if err == nil {
		conn.SetReadLimit(-1)
		r.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, err
}

func (r *rig) dial(room, credential string) *websocket.Conn {
	return must.Get(r.dialWith(room, websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + credential}}}))
}

// wantClosed reads a connection to its end.
func (r *rig) wantClosed(conn *websocket.Conn, code websocket.StatusCode, reason string) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	var err error
	for err == nil {
		_, _, err = conn.Read(ctx)
	}
	if websocket.CloseStatus(err) != code || !strings.Contains(err.Error(), reason) {
		r.Errorf("ended with %v, want %v and %q", err, code, reason)
	}
}

// A peer plays in a goroutine of its own, until it finishes or is dismissed.
type peer struct {
	session   *lockstep.Session
	confirmed atomic.Int64
	done      chan struct{}
	err       error
	hash      string
}

func (r *rig) join(conn *websocket.Conn, o lockstep.Options) *peer {
	p := &peer{done: make(chan struct{})}
	o.Build, o.Terms = buildGame, twoSeats
	o.OnInput = func(int64) { must.Get(p.session.Submit("push", value.Object())) }
	p.session = must.Get(lockstep.NewSession(o))
	go func() {
		defer close(p.done)
		ctx, cancel := context.WithTimeout(r.Context(), 2*patience)
		defer cancel()
		p.err = p.play(ctx, conn)
		if p.err == nil {
			p.hash = p.session.World().Hash()
			p.session.Leave()
		}
	}()
	return p
}

func (p *peer) play(ctx context.Context, conn *websocket.Conn) (err error) {
	packets, ended := make(chan []byte), make(chan error, 1)
	go func() {
		for {
			_, packet, err := conn.Read(context.Background())
			if err != nil {
				ended <- err
				return
			}
			select {
			case packets <- packet:
			case <-ctx.Done():
			}
		}
	}()
	p.session.Connect(func(packet []byte) { _ = conn.Write(ctx, websocket.MessageBinary, packet) })
	for origin := time.Now(); err == nil && !p.session.Finished(); p.confirmed.Store(p.session.Confirmed()) {
		select {
		case packet := <-packets:
			err = p.session.Receive(time.Since(origin), packet)
		case err = <-ended:
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(4 * time.Millisecond):
		}
		if err == nil {
			err = p.session.Advance(time.Since(origin))
		}
	}
	return err
}

func (r *rig) pair(room string, end int64) (a, b *peer) {
	o := lockstep.Options{End: end}
	return r.join(r.dial(room, secret), o), r.join(r.dial(room, secret), o)
}

func (r *rig) wantOneHash(a, b *peer) {
	r.Helper()
	<-a.done
	<-b.done
	if a.err != nil || b.err != nil || a.hash != b.hash || a.hash == must.Get(buildGame(twoSeats.Match)).Hash() {
		r.Errorf("the peers ended on %q (%v) and %q (%v)", a.hash, a.err, b.hash, b.err)
	}
}

func (r *rig) wantDismissed(p *peer, reason string) {
	r.Helper()
	<-p.done
	if p.err == nil || !strings.Contains(p.err.Error(), reason) {
		r.Errorf("the peer ended with %v, want %q", p.err, reason)
	}
}

// verified replays a file, which must be whole and hold at least so many ticks.
func (r *rig) verified(file string, ticks int64) {
	r.Helper()
	data := must.Get(os.ReadFile(file))
	recording := must.Get(replay.Open(bytes.NewReader(data), int64(len(data))))
	report, summary := must.Get(recording.Verify(r.Context(), buildGame, replay.Options{})), recording.Summary()
	if report.Verdict != replay.Matched || !summary.Complete || summary.EndTick < ticks {
		r.Errorf("%s: %v; complete %v, with %d ticks of %d", file, report, summary.Complete, summary.EndTick, ticks)
	}
}
