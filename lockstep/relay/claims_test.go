//go:build !wasm

package relay

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep"
)

// signText signs JSON as it is written, as a matchmaker in another language does.
func signText(header, claims, token string) string {
	encode := base64.RawURLEncoding.EncodeToString
	body := encode([]byte(header)) + "." + encode([]byte(claims))
	return body + "." + encode(must.Get(jwt.SigningMethodHS256.Sign(body, []byte(token))))
}

const plainHeader = `{"alg":"HS256"}`

func inSeconds(n int64) string { return fmt.Sprint(time.Now().Unix() + n) }

func TestHarmlessClaimsAreAccepted(t *testing.T) {
	for _, more := range []string{
		`"sub": 42`, `"seats": 4`, `"iss": {}`, `"jti": 7`, `"iat": "today"`, `"terms": null`, `"aud": null`, `"spectator": null`,
		`"nbf": ` + inSeconds(1), `"nbf": ` + inSeconds(30),
		`"aud": "molen-relay"`, `"aud": ["billing", "molen-relay"]`,
		`"Seat": "p2"`, // another claim than the seat beside it
	} {
		claims := `{"room": "a", "seat": "p1", "exp": ` + inSeconds(3600) + `.5, ` + more + `}`
		ticket, err := readTicket(signText(plainHeader, claims, secret), secret)
		if err != nil || ticket.Room != "a" || ticket.Grant != (lockstep.Grant{Seat: "p1"}) {
			t.Errorf("%s gave %+v and %v", more, ticket, err)
		}
	}
}

func TestAWrongClaimIsNamed(t *testing.T) {
	exp := `"exp": ` + inSeconds(3600)
	sound := `"room": "a", ` + exp + `, `
	for claims, want := range map[string]string{
		sound + `"aud": "billing"`:                       `aud claim is "billing"; expected "molen-relay"`,
		sound + `"aud": ["billing"]`:                     "aud claim",
		sound + `"aud": []`:                              "aud claim",
		sound + `"aud": 7`:                               "aud claim",
		sound + `"Seat": "p1"`:                           `"Seat"; names keep their case, so write "seat"`,
		sound + `"SPECTATOR": true`:                      `write "spectator"`,
		sound + `"Authority": true`:                      `write "authority"`,
		sound + `"seat": 1`:                              "seat claim is 1; expected a string",
		sound + `"more_seats": ["p2"]`:                   "seat claim is required",
		sound + `"seat": "p1", "more_seats": "p2"`:       "more_seats claim",
		sound + `"seat": "p1", "more_seats": [""]`:       "more_seats claim",
		sound + `"seat": "p1", "more_seats": ["p1"]`:     `seat "p1" twice`,
		sound + `"seat": ""`:                             `seat claim is ""`,
		sound + `"spectator": "true"`:                    "spectator claim",
		sound + `"authority": 1`:                         "authority claim",
		sound + `"nbf": "now"`:                           "nbf claim",
		sound + `"nbf": 4102444800`:                      "not valid before 2100-01-01",
		`"room": 7, ` + exp:                              "room claim is 7",
		exp:                                              "room claim is required",
		`"room": "a", "exp": "soon"`:                     "exp claim",
		`"room": "a", "exp": ` + inSeconds(3600) + "000": "seconds since 1970",
		`"room": "a", "exp": ` + inSeconds(-1):           "expired at",
	} {
		_, err := readTicket(signText(plainHeader, "{"+claims+"}", secret), secret)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", claims, err, want)
		}
		_, err = readTicket(signText(plainHeader, "{"+claims+"}", "another relay's"), secret)
		if err == nil || !strings.Contains(err.Error(), "did not sign") {
			t.Errorf("%s was read before its signature: %v", claims, err)
		}
	}
	_, err := readTicket(signText(`{"alg":"HS256","crit":["b64"]}`, "{"+sound+`"seat": "p1"}`, secret), secret)
	if err == nil || !strings.Contains(err.Error(), "crit") {
		t.Errorf("an unknown critical header gave %v", err)
	}
}

func TestATicketThatNoRoomWouldTakeIsNotSigned(t *testing.T) {
	for _, seat := range []string{strings.Repeat("p", 65), "p\xff"} {
		if _, err := (Ticket{"a", lockstep.Grant{Seat: seat}, time.Now().Add(time.Hour)}).Sign(secret); err == nil {
			t.Errorf("signed the seat %q", seat)
		}
	}
}

func TestATicketGrantsOnlyTheSeatsThatItNames(t *testing.T) {
	pair, soon := lockstep.Grant{}.WithSeats("p3", "p1"), time.Now().Add(time.Hour)
	if ticket, err := readTicket(must.Get(Ticket{"a", pair, soon}.Sign(secret)), secret); err != nil || ticket.Grant != pair {
		t.Errorf("got %+v and %v", ticket, err)
	}
	badSave := twoSeats
	badSave.Save.SHA256 = "AB"
	for want, grant := range map[string]lockstep.Grant{
		"must name them": {Several: true},
		`seat is "p3"`:   lockstep.Grant{Terms: &twoSeats}.WithSeats("p1", "p3"),
		"lower-case hex": {Terms: &badSave},
	} {
		if _, err := (Ticket{"a", grant, soon}).Sign(secret); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
