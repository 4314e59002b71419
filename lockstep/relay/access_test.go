//go:build !wasm

package relay

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/golang-jwt/jwt/v5"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep"
)

func ticketFor(room string, g lockstep.Grant) string {
	return must.Get(Ticket{room, g, time.Now().Add(time.Hour)}.Sign(secret))
}

func TestTicketsGiveTheirSeatsAndTerms(t *testing.T) {
	t.Parallel()
	r := start(t, Options{Token: secret})
	terms, o := twoSeats, lockstep.Options{End: 30}
	terms.CheckEvery = 5
	a := r.join(r.dial("final", ticketFor("final", lockstep.Grant{Seat: "p2", Terms: &terms})), o)
	r.await("the first to join", func() bool { return r.shows(`room_events_total{kind="joined"} 1`) })

	ticket := ticketFor("final", lockstep.Grant{Seat: "p1"})
	r.wantDismissed(r.join(r.dial("final", ticket), lockstep.Options{Authority: true}), "authority")
	asBrowser := websocket.DialOptions{Subprotocols: []string{credentialPrefix + base64.RawURLEncoding.EncodeToString([]byte(ticket))}}
	conn := must.Get(r.dialWith("final", asBrowser))
	r.wantOneHash(a, r.join(conn, o))
	if a.session.Seat() != "p2" || a.session.Terms().CheckEvery != 5 || conn.Subprotocol() != subprotocol {
		t.Error(a.session.Seat(), a.session.Terms(), conn.Subprotocol())
	}
}

func TestTheTokenGrantsAuthority(t *testing.T) {
	t.Parallel()
	r := start(t, Options{Token: secret})
	r.wantOneHash(r.join(r.dial("a", secret), lockstep.Options{End: 10, Authority: true}), r.join(r.dial("a", secret), lockstep.Options{End: 10}))
}

// badCredentials are for the room "a", each with the reason for refusing it.
func badCredentials() [][2]string {
	later := time.Now().Add(time.Hour)
	byHand := func(method jwt.SigningMethod, key any, c jwt.MapClaims) string {
		return must.Get(jwt.NewWithClaims(method, c).SignedString(key))
	}
	sound := jwt.MapClaims{"room": "a", "exp": later.Unix()}
	return [][2]string{
		{"", "needs a token"},
		{secret + "!", "wrong token"},
		{must.Get(Ticket{Room: "a", Expires: time.Unix(86400, 0)}.Sign(secret)), "expired at 1970-01-02"},
		{must.Get(Ticket{Room: "a", Expires: later}.Sign("another relay's")), "did not sign"},
		{ticketFor(strings.Repeat("é", 64), lockstep.Grant{}), "for another room"},
		{byHand(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"room": "a"}), "exp claim is required"},
		{byHand(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"room": "a", "exp": later.Unix(), "terms": 7}), "terms"},
		{byHand(jwt.SigningMethodHS512, []byte(secret), sound), "did not sign"},
		{byHand(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, sound), "did not sign"},
	}
}

func TestUnusableTicketsAreNotSigned(t *testing.T) {
	later := time.Now().Add(time.Hour)
	for want, ticket := range map[string]Ticket{
		"expires":      {Room: "a"},
		"room's name":  {Expires: later},
		"not for both": {"a", lockstep.Grant{Seat: "p1", Spectator: true}, later},
		`seat is "p3"`: {"a", lockstep.Grant{Seat: "p3", Terms: &twoSeats}, later},
	} {
		if _, err := ticket.Sign(secret); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Only headers hold the names here: every connection is to the test's own relay.
func TestHostsAndOrigins(t *testing.T) {
	t.Parallel()
	listed := []string{"https://*.game.test"}
	open, guarded := start(t, Options{Origins: listed}), start(t, Options{Token: secret, Origins: listed})
	for _, c := range []struct {
		host, origin  string
		open, guarded bool
	}{
		{"", "", true, true},
		{"", "https://www.game.test", true, true},
		{"", "http://www.game.test", false, false},
		{"", "https://other.test", false, false},
		{"", "null", false, false},
		{"localhost:1", "http://[::1]:8080", true, false},
		{"", "http://localhost.other.test", false, false},
		{"other.test", "http://other.test", false, true},
	} {
		for r, want := range map[*rig]bool{open: c.open, guarded: c.guarded} {
			header := http.Header{"Authorization": {"Bearer " + secret}, "Origin": {c.origin}}
			conn, err := r.dialWith("a", websocket.DialOptions{Host: c.host, HTTPHeader: header})
			if (err == nil) != want || err != nil && !strings.Contains(err.Error(), "403") {
				t.Errorf("%+v, with a token %v: %v", c, r == guarded, err)
			}
			if err == nil {
				_ = conn.CloseNow()
			}
		}
	}
	fromAfar := httptest.NewRecorder() // the request claims a remote address
	open.relay.ServeHTTP(fromAfar, httptest.NewRequest("GET", "http://localhost/healthz", nil))
	if fromAfar.Code != http.StatusForbidden {
		t.Error(fromAfar.Code)
	}
}
