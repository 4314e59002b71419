package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// A Ticket admits its bearer to one room, so that players never hold the token.
type Ticket struct {
	Room  string
	Grant lockstep.Grant
	// Expires is required. It is checked on connecting, and so on reconnecting.
	Expires time.Time
}

type claims struct {
	jwt.RegisteredClaims
	Room      string          `json:"room"`
	Seat      string          `json:"seat,omitempty"`
	Spectator bool            `json:"spectator,omitempty"`
	Authority bool            `json:"authority,omitempty"`
	Terms     json.RawMessage `json:"terms,omitempty"`
}

// Sign returns the ticket as a JWT, signed by HS256 with the relay's token. Its
// bearer can read it.
func (t Ticket) Sign(token string) (string, error) {
	if token == "" || t.Expires.IsZero() {
		return "", errors.New("a ticket needs a token to sign it, and a time at which it expires")
	}
	c := claims{Room: t.Room, Seat: t.Grant.Seat, Spectator: t.Grant.Spectator, Authority: t.Grant.Authority}
	c.ExpiresAt = jwt.NewNumericDate(t.Expires)
	if t.Grant.Terms != nil {
		c.Terms = t.Grant.Terms.JSON().AppendJSON(nil)
	}
	if _, err := c.ticket(); err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString([]byte(token))
}

func readTicket(text, token string) (Ticket, error) {
	var c claims
	_, err := jwt.ParseWithClaims(text, &c, func(*jwt.Token) (any, error) { return []byte(token), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired())
	switch {
	case err == nil:
		return c.ticket()
	case errors.Is(err, jwt.ErrTokenExpired):
		return Ticket{}, fmt.Errorf("the ticket expired at %s", c.ExpiresAt.UTC().Format(time.RFC3339))
	case errors.Is(err, jwt.ErrTokenInvalidClaims): // only looked at once the signature is good
		return Ticket{}, fmt.Errorf("the ticket is not valid: %w", err)
	}
	return Ticket{}, errors.New("wrong token, or a ticket that this relay's token did not sign")
}

func (c claims) ticket() (Ticket, error) {
	if err := checkRoomName(c.Room); err != nil {
		return Ticket{}, fmt.Errorf("the ticket's room: %w", err)
	}
	if c.Spectator && c.Seat != "" {
		return Ticket{}, errors.New("a ticket is for a seat or for a spectator, and not for both")
	}
	t := Ticket{c.Room, lockstep.Grant{Seat: c.Seat, Spectator: c.Spectator, Authority: c.Authority}, c.ExpiresAt.Time}
	if c.Terms == nil {
		return t, nil
	}
	var terms lockstep.Terms
	doc, err := value.Parse(string(c.Terms))
	if err == nil {
		terms, err = lockstep.TermsFromJSON(doc)
	}
	if err != nil {
		return Ticket{}, fmt.Errorf("the ticket's terms: %w", err)
	}
	if c.Seat != "" && !slices.Contains(terms.Match.Seats, c.Seat) {
		return Ticket{}, fmt.Errorf("the ticket's seat is %q, and its terms have the seats %q", c.Seat, terms.Match.Seats)
	}
	t.Grant.Terms = &terms
	return t, nil
}
