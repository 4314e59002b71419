package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

// The most seats that [lockstep.Terms] have, and the longest name of one.
const maxSeats, maxSeatBytes = 16, 64

// A Ticket admits its bearer to one room, so that players never hold the token.
type Ticket struct {
	Room  string
	Grant lockstep.Grant
	// Expires is required. It is checked on connecting, and so on reconnecting.
	Expires time.Time
}

// signedClaims are what [Ticket.Sign] writes.
type signedClaims struct {
	jwt.RegisteredClaims
	Room      string          `json:"room"`
	Seat      string          `json:"seat,omitempty"`
	MoreSeats []string        `json:"more_seats,omitempty"`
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
	if err := t.check(); err != nil {
		return "", err
	}
	c := signedClaims{Room: t.Room, Seat: t.Grant.Seat, Spectator: t.Grant.Spectator, Authority: t.Grant.Authority}
	if seats := t.Grant.Seats(); len(seats) > 1 {
		c.MoreSeats = seats[1:]
	}
	c.ExpiresAt = jwt.NewNumericDate(time.Unix(min(t.Expires.Unix(), lastSecond), 0))
	if t.Grant.Terms != nil {
		c.Terms = t.Grant.Terms.JSON().AppendJSON(nil)
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString([]byte(token))
}

// check refuses a ticket with which nobody could enter a room.
func (t Ticket) check() error {
	seats, terms := t.Grant.Seats(), t.Grant.Terms
	if err := checkRoomName(t.Room); err != nil {
		return fmt.Errorf("the ticket's room: %w", err)
	}
	for i, seat := range seats {
		if seat == "" || len(seat) > maxSeatBytes || !utf8.ValidString(seat) {
			return fmt.Errorf("the ticket's seat: a seat's name is 1 to %d bytes of UTF-8", maxSeatBytes)
		} else if slices.Contains(seats[:i], seat) {
			return fmt.Errorf("the ticket names the seat %q twice", seat)
		}
	}
	switch {
	case t.Grant.Spectator && seats != nil:
		return errors.New("a ticket is for a seat or for a spectator, and not for both")
	case len(seats) > maxSeats:
		return fmt.Errorf("the ticket names %d seats, and a match has at most %d", len(seats), maxSeats)
	case t.Grant.Several && seats == nil:
		return errors.New("a ticket for several seats must name them")
	case terms == nil:
		return nil
	}
	if _, err := lockstep.TermsFromJSON(terms.JSON()); err != nil {
		return fmt.Errorf("the ticket's terms: %w", err)
	}
	for _, seat := range seats {
		if !slices.Contains(terms.Match.Seats, seat) {
			return fmt.Errorf("the ticket's seat is %q, and its terms have the seats %q", seat, terms.Match.Seats)
		}
	}
	return nil
}

// unreadClaims keeps the claims as text. The library would decode them before it
// checks the signature, and without regard to the case of their names.
type unreadClaims struct {
	jwt.RegisteredClaims // stays empty
	text                 string
}

func (c *unreadClaims) UnmarshalJSON(text []byte) error {
	c.text = string(text)
	return nil
}

func readTicket(text, token string) (Ticket, error) {
	var unread unreadClaims
	parsed, err := jwt.ParseWithClaims(text, &unread, func(*jwt.Token) (any, error) { return []byte(token), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithoutClaimsValidation())
	if err != nil {
		return Ticket{}, errors.New("wrong token, or a ticket that this relay's token did not sign")
	}
	if _, critical := parsed.Header["crit"]; critical { // RFC 7515, section 4.1.11
		return Ticket{}, errors.New("the ticket's header has crit, and the relay knows no extensions")
	}
	claims, err := value.Parse(unread.text)
	if err != nil {
		return Ticket{}, fmt.Errorf("the ticket's claims: %w", err)
	}
	return readClaims(claims, time.Now())
}
