//go:build !wasm

package relay

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// smallBuffers keeps the kernel from holding megabytes for a client that never reads.
func smallBuffers(h http.Handler) *httptest.Server {
	web := httptest.NewUnstartedServer(h)
	web.Config.ConnState = func(c net.Conn, _ http.ConnState) { _ = c.(*net.TCPConn).SetWriteBuffer(4096) }
	web.Start()
	return web
}

// pester enters a room, and sends packets of so many copies of a message, without reading.
func (r *rig) pester(room string, m wire.Message, copies, packets int) *websocket.Conn {
	conn, w := r.dial(room, secret), must.Get(buildGame(twoSeats.Match))
	out := wire.Outbox{Send: func(packet []byte) { _ = conn.Write(r.Context(), websocket.MessageBinary, packet) }}
	out.Add(wire.Hello{Version: wire.Version, Terms: twoSeats.JSON()})
	out.Add(wire.Ready{Identity: w.Identity().JSON(), Seed: w.Seed(), TickRate: int64(w.TickRate()), ChecksumVersion: kernel.ChecksumVersion, Restorable: true})
	for range packets {
		for range copies {
			out.Add(m)
		}
		out.Flush()
	}
	return conn
}

func TestRefusalsLeaveAnotherRoomAlone(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	r := start(t, Options{Token: secret, RecordDir: folder})
	a, b := r.pair("calm", 0)
	r.await("play", func() bool { return a.confirmed.Load() > 0 })

	for _, bad := range badCredentials() {
		r.wantClosed(r.dial("a", bad[0]), websocket.StatusPolicyViolation, bad[1])
	}
	r.wantClosed(r.dial(strings.Repeat("n", 129), secret), websocket.StatusPolicyViolation, "1 to 128 bytes")
	r.wantDismissed(r.join(r.dial("calm", secret), lockstep.Options{Seat: "p1"}), "taken")

	large, text := r.dial("large", secret), r.dial("text", secret)
	must.Do(large.Write(t.Context(), websocket.MessageBinary, make([]byte, wire.MaxPacket+1)))
	r.wantClosed(large, websocket.StatusMessageTooBig, "65536 bytes")
	must.Do(text.Write(t.Context(), websocket.MessageText, []byte("hello")))
	r.wantClosed(text, websocket.StatusUnsupportedData, "binary")

	r.wantClosed(r.pester("flood", wire.Ping{}, 1, 20_000), websocket.StatusPolicyViolation, "too many messages")
	r.await("the count", func() bool {
		return r.shows(fmt.Sprintf(`refusals_total{cause="credential"} %d`, len(badCredentials())))
	})

	r.wantUndisturbed(a, b)
	r.verified(must.Get(filepath.Glob(filepath.Join(folder, "*-calm.mrec")))[0], a.confirmed.Load())
	if strings.Contains(r.logged(), secret) {
		t.Error("the token is in the log")
	}
}

// wantUndisturbed lets two peers play a little more, and then ends their match.
func (r *rig) wantUndisturbed(a, b *peer) {
	r.Helper()
	goal := a.confirmed.Load() + 20
	r.await("more play", func() bool { return min(a.confirmed.Load(), b.confirmed.Load()) > goal })
	r.shutDown()
	r.wantDismissed(a, shuttingDown)
	r.wantDismissed(b, shuttingDown)
	if x, y := a.session.World(), b.session.World(); x.Hash() != y.Hash() || a.session.Disputed() {
		r.Errorf("the peers ended on %s and %s", x.Hash(), y.Hash())
	}
}

func TestAClientThatNeverReadsIsDismissed(t *testing.T) {
	t.Parallel()
	r := startBy(t, Options{Token: secret, Limits: Limits{MaxQueuedBytes: 128 << 10, MaxByteRate: maxLimit}}, smallBuffers)
	a, b := r.pair("calm", 0)
	r.pester("deaf", wire.Ping{Stamp: 1 << 50}, 2000, 60)
	r.await("the dismissal", func() bool { return r.shows(`refusals_total{cause="slow"} 1`) })
	r.wantUndisturbed(a, b)
}

func TestAFloodOfBytesIsDismissed(t *testing.T) {
	t.Parallel()
	r := start(t, Options{Token: secret, Limits: Limits{MaxQueuedBytes: wire.MaxPacket, MaxByteRate: 1000}})
	// Packets so large that the second passes the limit before answers fill the queue.
	ping := wire.Ping{Stamp: 1 << 50}
	r.wantClosed(r.pester("flood", ping, 40_000/len(new(wire.Encoder).Append(nil, ping)), 2), websocket.StatusPolicyViolation, "too many bytes")
}

func TestAFloodOfEmptyFramesIsDismissed(t *testing.T) {
	t.Parallel()
	r := start(t, Options{})
	conn := must.Get(net.DialTimeout("tcp", r.web.Listener.Addr().String(), patience))
	defer conn.Close()
	must.Do(conn.SetDeadline(time.Now().Add(patience)))
	fmt.Fprint(conn, "GET /rooms/a HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n",
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: molen.v1\r\n\r\n")
	must.Get(conn.Read(make([]byte, 1024)))
	pong := []byte{0x8a, 0x80, 0, 0, 0, 0}
	_, _ = conn.Write(slices.Repeat(pong, maxUnaccounted/4)) // may be cut short
	r.await("the dismissal", func() bool { return r.shows(`refusals_total{cause="flood"} 1`) })
}
