package relay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
var claimNames = []string{"room", "seat", "spectator", "authority", "terms", "exp", "nbf", "aud"}

// A claimReader reads a ticket's claims, and keeps the first error. A claim that is
// null counts as absent, since many JSON writers put that for a field with no value.
type claimReader struct {
	claims value.Value
	err    error
}

// readClaims checks the claims of a ticket whose signature is good, against the time now.
func readClaims(claims value.Value, now time.Time) (Ticket, error) {
	r := claimReader{claims: claims}
	r.checkCase()
	r.checkAudience()
	t := Ticket{Room: r.text("room"), Expires: r.date("exp"), Grant: lockstep.Grant{
		Seat: r.text("seat"), Spectator: r.flag("spectator"), Authority: r.flag("authority"), Terms: r.terms(),
	}}
	notBefore := r.date("nbf")
	r.require("room")
	r.require("exp")
	if r.has("seat") && t.Grant.Seat == "" && !t.Grant.Spectator { // it would admit to any seat
		r.mismatch("seat", "a seat's name, or no such claim")
	}
	switch {
	case r.err != nil:
		return Ticket{}, r.err
	case !now.Before(t.Expires):
		return Ticket{}, fmt.Errorf("the ticket expired at %s", t.Expires.Format(time.RFC3339))
	case now.Add(clockLeeway).Before(notBefore):
		return Ticket{}, fmt.Errorf("the ticket is not valid before %s (nbf)", notBefore.Format(time.RFC3339))
	}
	return t, t.check()
}

func (r *claimReader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *claimReader) mismatch(name, expected string) {
	r.fail(fmt.Errorf("the ticket's %s claim is %s; expected %s", name, r.claims.Get(name).Brief(), expected))
}

func (r *claimReader) has(name string) bool {
	claim := r.claims.Get(name)
	return claim.Defined() && claim.Kind() != value.KindNull
}

func (r *claimReader) require(name string) {
	if !r.has(name) {
		r.fail(errors.New("the ticket's " + name + " claim is required"))
	}
}

// checkCase refuses "Seat" in place of "seat". To pass over it as an unknown claim
// would grant more than its signer meant.
func (r *claimReader) checkCase() {
	for key := range r.claims.Members() {
		if name := strings.ToLower(key); slices.Contains(claimNames, name) && !r.claims.Get(name).Defined() {
			r.fail(fmt.Errorf("the ticket has the claim %q; names keep their case, so write %q", key, name))
		}
	}
}

func (r *claimReader) checkAudience() {
	claim, ours := r.claims.Get("aud"), value.String(audience)
	named := value.Equal(claim, ours)
	if claim.Kind() == value.KindArray {
		for i := range claim.Len() {
			named = named || value.Equal(claim.At(i), ours)
		}
	}
	if r.has("aud") && !named {
		r.mismatch("aud", ours.String())
	}
}

// get returns a claim of one kind, or undefined.
func (r *claimReader) get(name string, kind value.Kind, expected string) value.Value {
	if claim := r.claims.Get(name); claim.Kind() == kind {
		return claim
	}
	if r.has(name) {
		r.mismatch(name, expected)
	}
	return value.Value{}
}

func (r *claimReader) text(name string) string {
	return r.get(name, value.KindString, "a string").Text()
}

func (r *claimReader) flag(name string) bool {
	return r.get(name, value.KindBool, "true or false").Bool()
}

// date gives the start of 1970 for a claim that is absent.
func (r *claimReader) date(name string) time.Time {
	const expected = "a number of seconds since 1970"
	seconds := r.get(name, value.KindNumber, expected).Float()
	if seconds < 0 || seconds > lastSecond {
		r.mismatch(name, expected)
		return time.Time{}
	}
	return time.Unix(int64(seconds), 0).UTC()
}

func (r *claimReader) terms() *lockstep.Terms {
	if !r.has("terms") {
		return nil
	}
	terms, err := lockstep.TermsFromJSON(r.claims.Get("terms"))
	if err != nil {
		r.fail(fmt.Errorf("the ticket's terms: %w", err))
	}
	return &terms
}
