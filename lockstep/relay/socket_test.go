//go:build !wasm

package relay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/internal/must"
)

// accepting serves one WebSocket, which it hands to the test.
func accepting(t *testing.T) (*httptest.Server, <-chan socket) {
	sockets := make(chan socket, 1)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { sockets <- must.Get(accept(w, r, nil)) }))
	t.Cleanup(web.Close)
	return web, sockets
}

func TestAMessageThatIsCutShortIsNoPacket(t *testing.T) {
	const mask = "\x00\x00\x00\x00"
	for name, rest := range map[string]string{
		"after its header": "\x82\x85" + mask, "in its payload": "\x82\x85" + mask + "ab", "between its frames": "\x02\x82" + mask + "ab",
	} {
		web, sockets := accepting(t)
		conn := must.Get(net.Dial("tcp", web.Listener.Addr().String()))
		fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n",
			"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
		must.Do(must.Get(http.ReadResponse(bufio.NewReader(conn), nil)).Body.Close())
		fmt.Fprint(conn, "\x82\x85"+mask+"whole", rest)
		must.Do(conn.Close())

		g, packet := newConnection(must.Get(New(Options{})), <-sockets), new(bytes.Buffer)
		if f := g.read(packet); f != nil || packet.String() != "whole" {
			t.Errorf("%s: first got %q and %v", name, packet, f)
		}
		if f := g.read(packet); f != normalClose {
			t.Errorf("%s: then got %q and %v", name, packet, f)
		}
		_ = g.socket.CloseNow()
	}
}

// The library sends no close frame at all for a reason that is too long.
func TestALongReasonArrivesClipped(t *testing.T) {
	for reason, want := range map[string]string{
		strings.Repeat("x", 200): strings.Repeat("x", 123), strings.Repeat("é", 200): strings.Repeat("é", 61),
	} {
		web, sockets := accepting(t)
		conn, _, err := websocket.Dial(t.Context(), web.URL, nil)
		must.Do(err)
		go (<-sockets).close(&closeReason{code: websocket.StatusPolicyViolation, reason: reason})
		_, _, err = conn.Read(t.Context())
		if closed, _ := errors.AsType[websocket.CloseError](err); closed.Reason != want {
			t.Errorf("got %v", err)
		}
	}
}

// The limits count bytes as they travel, and a compressed byte can stand for a thousand.
func TestCompressionIsDeclined(t *testing.T) {
	web, sockets := accepting(t)
	conn, response, err := websocket.Dial(t.Context(), web.URL, &websocket.DialOptions{CompressionMode: websocket.CompressionContextTakeover})
	must.Do(err)
	_, _ = conn.CloseNow(), (<-sockets).CloseNow()
	if agreed := response.Header.Get("Sec-WebSocket-Extensions"); agreed != "" {
		t.Error(agreed)
	}
}
