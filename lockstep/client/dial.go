package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"
	"unicode"
)

const (
	subprotocol = "molen.v1"

	defaultReconnect = 10 * time.Second
	// firstDialLimit covers a relay that was started at the same moment.
	firstDialLimit     = 2 * time.Second
	handshakeLimit     = 10 * time.Second
	minPause, maxPause = 50 * time.Millisecond, 2 * time.Second
)

// Options say which room to enter.
type Options struct {
	Relay      string // such as "ws://127.0.0.1:7777" or "wss://example.com/play"
	Room       string
	Credential string // the relay's token, or a ticket; "" if it asks for none

	// Reconnect is how long to keep trying after a connection is lost. 0 means 10
	// seconds, and less than 0 means not at all.
	Reconnect time.Duration

	// OnLost, if set, is given each lost connection's error before the client
	// reconnects.
	OnLost func(error)
	// OnAdvance, if set, ends each [Client.Advance]. Under [Client.Run] it is the
	// place to use the session. An error ends the client.
	OnAdvance func() error
}

func (o Options) reconnect() time.Duration { return cmp.Or(o.Reconnect, defaultReconnect) }

func (o Options) roomURL() (string, error) {
	u, err := url.Parse(o.Relay)
	switch {
	case err == nil && (u.User != nil || u.RawQuery != ""): // not quoted, as it may hold a secret
		return "", errors.New("a relay's URL has no user and no query; the credential is given apart")
	case err != nil || u.Scheme != "ws" && u.Scheme != "wss" || u.Host == "" || strings.ContainsAny(o.Relay, "?#"):
		return "", fmt.Errorf("the relay is %q; expected ws://HOST:PORT or wss://HOST", o.Relay)
	case o.Room == "" || o.Room == "." || o.Room == ".." || o.Room == "/":
		return "", fmt.Errorf("a room cannot be named %q", o.Room)
	case strings.ContainsFunc(o.Credential, unicode.IsControl):
		return "", errors.New("the token or ticket holds a line break or another control character, which cannot be sent")
	}
	return strings.TrimRight(u.String(), "/") + "/rooms/" + url.PathEscape(o.Room), nil
}

// dialUntil tries at least once, and starts no attempt after the deadline. Its
// pauses grow, and vary so that a relay's clients do not all return at once.
func dialUntil(ctx context.Context, deadline time.Time, pause time.Duration, address, credential string) (*socket, error) {
	for {
		select {
		case <-time.After(min(pause/2+rand.N(pause/2+1), time.Until(deadline))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		attempt, cancel := context.WithTimeout(ctx, handshakeLimit)
		s, err := openSocket(attempt, address, credential)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("no answer in %v", handshakeLimit)
		}
		if err == nil || final(err) || !time.Now().Before(deadline) {
			return s, err
		}
		pause = min(max(2*pause, minPause), maxPause)
	}
}
