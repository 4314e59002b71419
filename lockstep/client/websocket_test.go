//go:build !js

package client

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// received returns what a socket makes of a server that says something, and hangs up.
func received(t *testing.T, say func(conn *websocket.Conn, raw net.Conn)) (packets [][]byte, ended error) {
	hijacked := make(chan net.Conn, 1)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}}); err == nil {
			say(conn, <-hijacked)
			_ = conn.CloseNow()
		}
	}))
	server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			hijacked <- conn
		}
	}
	server.Start()
	defer server.Close()
	s, err := openSocket(t.Context(), server.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	defer s.abort()
	for packet := range s.in {
		packets = append(packets, packet)
	}
	return packets, s.err
}

func TestAMessageThatIsCutShortIsNoPacket(t *testing.T) {
	for name, rest := range map[string]string{
		"after its header": "\x82\x05", "in its payload": "\x82\x05ab", "between its frames": "\x02\x02ab",
	} {
		packets, err := received(t, func(_ *websocket.Conn, raw net.Conn) { fmt.Fprint(raw, "\x82\x05whole", rest) })
		if got := fmt.Sprintf("%q, %v", packets, err); got != `["whole"], it ended without a goodbye` {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestTheLargestPacketArrivesAndNoLarger(t *testing.T) {
	largest := bytes.Repeat([]byte{7}, wire.MaxPacket)
	packets, err := received(t, func(conn *websocket.Conn, _ net.Conn) {
		_ = conn.Write(t.Context(), websocket.MessageBinary, largest)
		_ = conn.Write(t.Context(), websocket.MessageBinary, append(bytes.Clone(largest), 7, 7))
	})
	if len(packets) != 1 || !bytes.Equal(packets[0], largest) || !errors.Is(err, websocket.ErrMessageTooBig) {
		t.Errorf("got %d packets, and %v", len(packets), err)
	}
}

func TestARedirectIsARefusal(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) < 100 {
			http.Redirect(w, r, "/elsewhere", http.StatusMovedPermanently)
		}
	}))
	defer server.Close()
	_, err := openSocket(t.Context(), server.URL, "secret")
	if !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), `redirects to "/elsewhere"`) || requests.Load() != 1 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}
