package relay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

const (
	// audience is the relay's name in an aud claim (RFC 7519, section 4.1.3).
	audience = "molen-relay"
	// clockLeeway is how far a matchmaker's clock may be ahead of the relay's.
	clockLeeway = time.Minute
	// lastSecond is the end of the year 9999. Today in milliseconds lies beyond it.
	lastSecond = 253402300799
)

// claimNames are the claims that the relay reads. Any other may hold anything.
var claimNames = []string{"room", "seat", "more_seats", "spectator", "authority", "terms", "exp", "nbf", "aud"}

var claimsShape = document.Open(
	document.Required("room", document.Text), document.Optional("seat", document.Text),
	document.Optional("more_seats", document.List(document.Str, 0)),
	document.Optional("spectator", document.Bool), document.Optional("authority", document.Bool),
	document.Required("exp", document.Num), document.Optional("nbf", document.Num),
)

// readClaims checks the claims of a ticket whose signature is good, against the time now.
func readClaims(given value.Value, now time.Time) (Ticket, error) {
	claims, err := knownClaims(given)
	if err == nil {
		err = checkClaims(claims)
	}
	if err != nil {
		return Ticket{}, err
	}
	date := func(name string) time.Time { return time.Unix(int64(claims.Get(name).Float()), 0).UTC() }
	t := Ticket{Room: claims.Get("room").Text(), Expires: date("exp"), Grant: lockstep.Grant{
		Seat: claims.Get("seat").Text(), Spectator: claims.Get("spectator").Bool(), Authority: claims.Get("authority").Bool(),
	}}
	seats := []string{t.Grant.Seat}
	for _, seat := range claims.Get("more_seats").Elements() {
		seats = append(seats, seat.Text())
	}
	t.Grant = t.Grant.WithSeats(seats...)
	if doc := claims.Get("terms"); doc.Defined() {
		terms, err := lockstep.TermsFromJSON(doc)
		if err != nil {
			return Ticket{}, fmt.Errorf("the ticket's terms: %w", err)
		}
		t.Grant.Terms = &terms
	}
	switch {
	case !now.Before(t.Expires):
		return Ticket{}, fmt.Errorf("the ticket expired at %s", t.Expires.Format(time.RFC3339))
	case now.Add(clockLeeway).Before(date("nbf")):
		return Ticket{}, fmt.Errorf("the ticket is not valid before %s (nbf)", date("nbf").Format(time.RFC3339))
	}
	return t, t.check()
}

// knownClaims returns the claims that the relay reads. One that is null counts as
// absent, since many JSON writers put that for a field with no value. It refuses
// "Seat" in place of "seat": to pass over it would grant more than its signer meant.
func knownClaims(given value.Value) (value.Value, error) {
	known := value.Object()
	for key, claim := range given.Members() {
		switch name := strings.ToLower(key); {
		case !slices.Contains(claimNames, name):
		case !given.Get(name).Defined():
			return known, fmt.Errorf("the ticket has the claim %q; names keep their case, so write %q", key, name)
		case key == name && claim.Kind() != value.KindNull:
			known = known.With(value.M(key, claim))
		}
	}
	return known, nil
}

func checkClaims(claims value.Value) error {
	wrong := func(name, expected string) error {
		if !claims.Get(name).Defined() {
			return fmt.Errorf("the ticket's %s claim is required", name)
		}
		return fmt.Errorf("the ticket's %s claim is %s; expected %s", name, claims.Get(name).Brief(), expected)
	}
	if issues := claimsShape.Issues(claims); len(issues) > 0 {
		return wrong(issues[0].Path[0], issues[0].Expected)
	}
	for _, name := range []string{"exp", "nbf"} {
		if seconds := claims.Get(name).Float(); seconds < 0 || seconds > lastSecond {
			return wrong(name, "a number of seconds since 1970")
		}
	}
	if claims.Get("more_seats").Defined() && !claims.Get("seat").Defined() { // a relay of 0.1.0 would admit to any seat
		return wrong("seat", "a seat's name")
	}
	if seat := claims.Get("seat"); seat.Defined() && seat.Text() == "" && !claims.Get("spectator").Bool() { // it would admit to any seat
		return wrong("seat", "a seat's name, or no such claim")
	}
	aud := claims.Get("aud")
	named := aud.Text() == audience
	for _, one := range aud.Elements() {
		named = named || one.Text() == audience
	}
	if aud.Defined() && !named {
		return wrong("aud", strconv.Quote(audience))
	}
	return nil
}
