package lockstep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	minSeats, maxSeats = 2, 16
	maxSeatBytes       = 64
	maxTermsBytes      = 16 << 10
	maxDelay           = 60
	maxWindow          = 60
	maxCheckEvery      = 600
)

// Terms are what every peer of a match plays by. The first to enter a room sets
// them, unless a ticket does.
type Terms struct {
	// Match is what worlds are built from. Each of its 2 to 16 seats is the
	// source of one player's commands.
	Match kernel.Match
	// Delay is how many ticks after it is given a command runs: 0 to 60.
	Delay int
	// Window is how many ticks a player may run ahead of the confirmed ones, by
	// prediction: 0 to 60. With 0 nothing is ever rolled back.
	Window int
	// CheckEvery is how many ticks apart checksums are compared; 0 means 1.
	CheckEvery int
	// Quorum is how many seats must have been taken for the match to start; 0
	// means all.
	Quorum int
	// Save names the keyframe that the match starts from, if it is no new game. The match
	// then has the save's seed and game setup, and at least its seats. See [Terms.From].
	Save SaveID
}

// Seats returns the usual names of n seats: "p1", "p2" and so on.
func Seats(n int) (seats []string) {
	for i := range min(n, maxSeats+1) {
		seats = append(seats, "p"+strconv.Itoa(i+1))
	}
	return seats
}

// JSON returns the terms as messages and tickets hold them.
func (t Terms) JSON() value.Value {
	return value.Object(
		value.M("match", t.Match.JSON()),
		value.M("delay", value.Int(t.Delay)),
		value.M("window", value.Int(t.Window)),
		value.M("checkEvery", value.Int(cmp.Or(t.CheckEvery, 1))),
		value.M("quorum", value.Int(cmp.Or(t.Quorum, len(t.Match.Seats)))),
		value.M("save", t.Save.JSON()),
	)
}

var termsShape = document.Object(
	document.Required("match", document.Any),
	document.Optional("delay", document.Integer(0, maxDelay)),
	document.Optional("window", document.Integer(0, maxWindow)),
	document.Optional("checkEvery", document.Integer(1, maxCheckEvery)),
	document.Optional("quorum", document.Integer(1, maxSeats)),
	document.Optional("save", document.Object(
		document.Required("tick", document.Integer(0, maxSavedCount)), document.Required("sha256", document.Text),
	)),
)

// TermsFromJSON checks and reads what [Terms.JSON] gives. Only the match is
// required.
func TermsFromJSON(doc value.Value) (t Terms, err error) {
	if size := len(doc.String()); size > maxTermsBytes {
		return Terms{}, fmt.Errorf("the terms take %d bytes, and the limit is %d", size, maxTermsBytes)
	}
	if err := termsShape.Check(doc); err != nil {
		return Terms{}, err
	}
	t.Match, err = kernel.MatchFromJSON(doc.Get("match"))
	if err == nil {
		err = value.Within(checkSeats(t.Match.Seats), "seats")
	}
	if err != nil {
		return Terms{}, value.Within(err, "match")
	}
	if saved := doc.Get("save"); saved.Defined() {
		t.Save.Tick, _ = saved.Get("tick").Int()
		t.Save.SHA256 = saved.Get("sha256").Text()
		if len(t.Save.SHA256) != 64 || strings.Trim(t.Save.SHA256, "0123456789abcdef") != "" {
			return Terms{}, value.Within(value.Mismatch("64 digits of lower-case hex", saved.Get("sha256")), "save", "sha256")
		}
	}
	number := func(key string) int {
		n, _ := doc.Get(key).Int()
		return int(n)
	}
	t.Delay, t.Window = number("delay"), number("window")
	t.CheckEvery, t.Quorum = cmp.Or(number("checkEvery"), 1), cmp.Or(number("quorum"), len(t.Match.Seats))
	return t, value.Within(document.Integer(1, int64(len(t.Match.Seats))).Check(value.Int(t.Quorum)), "quorum")
}

func checkSeats(seats []string) error {
	if len(seats) < minSeats || len(seats) > maxSeats {
		return fmt.Errorf("a match has %d to %d seats", minSeats, maxSeats)
	}
	for i, seat := range seats {
		if seat == "" || len(seat) > maxSeatBytes || slices.Contains(seats[:i], seat) {
			return fmt.Errorf("a seat needs a name of its own, of 1 to %d bytes, and %q is not one", maxSeatBytes, seat)
		}
	}
	return nil
}

// checks reports whether the state at a tick is one whose checksum is compared.
func (t Terms) checks(tick int64) bool { return tick%int64(t.CheckEvery) == 0 }

// lastCheck returns the last such tick that is no later than the one given.
func (t Terms) lastCheck(tick int64) int64 { return tick - tick%int64(t.CheckEvery) }
