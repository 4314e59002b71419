//go:build !js

package client

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
)

// dialStuck connects to a server that neither reads nor writes.
func dialStuck(t *testing.T) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}}); err == nil {
			<-t.Context().Done()
			_ = conn.CloseNow()
		}
	}))
	t.Cleanup(server.Close)
	session, err := lockstep.NewSession(lockstep.Options{Build: func(kernel.Match) (*kernel.World, error) { return kernel.New(kernel.Config{}) }})
	if err != nil {
		t.Fatal(err)
	}
	c, err := Dial(t.Context(), Options{Relay: "ws://" + server.Listener.Addr().String(), Room: "a", Reconnect: -1}, session)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestASilentRelayIsLostAfterTenSeconds(t *testing.T) {
	t.Parallel()
	c := dialStuck(t)
	after := func(d time.Duration) error {
		c.origin = c.origin.Add(-d)
		return c.Advance()
	}
	if err := after(time.Hour); err != nil {
		t.Fatalf("the host's own absence counted: %v", err)
	}
	for second := 2; second <= 10; second++ {
		if err := after(time.Second); err != nil {
			t.Fatalf("after %d s: %v", second, err)
		}
	}
	if err := after(time.Second); !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "silent for 10s") {
		t.Errorf("got %v", err)
	}
}

func TestAFullQueueEndsTheConnectionAndNeverBlocks(t *testing.T) {
	t.Parallel()
	c, packet := dialStuck(t), make([]byte, 64<<10)
	for range 2 * maxUnsent { // more than the system's buffers take
		c.socket.send(packet)
	}
	if err := c.Run(t.Context()); !errors.Is(err, ErrLost) || !errors.Is(err, errBacklog) {
		t.Errorf("got %v", err)
	}
}
