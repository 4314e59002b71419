package kernel

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// A Match is the setup that every world of one game is built from. It is no
// part of any hash. The zero Match is a game played alone, with its own seed.
type Match struct {
	Seed  value.Value // a string or a number; undefined means the world's own
	Seats []string    // the sources of the players' commands
	Game  value.Value // the game's own JSON, such as the map and the teams

	// RejectFaults makes [World.Step] undo and reject a command whose handler
	// fails, and carry on. All state must be in reach of a [Snapshot].
	RejectFaults bool
}

// The commands that tell a game of a player's coming and going. Every world
// declares them. The source is the player, and the payload is null.
const (
	Join  = "$join"
	Leave = "$leave"
)

var presenceCommands = []CommandType{DefineCommandJSON(Join, checkNull), DefineCommandJSON(Leave, checkNull)}

func checkNull(payload value.Value) error {
	if payload.Kind() != value.KindNull {
		return value.Mismatch("null", payload)
	}
	return nil
}

// Match returns the match that the world was made for, with the world's seed.
func (w *World) Match() Match {
	m := w.config.Match
	m.Seed, m.Seats = w.config.Seed, slices.Clone(m.Seats)
	return m
}

// JSON returns the match as files and messages hold it, less what is not set.
func (m Match) JSON() value.Value {
	var seats, game, reject value.Value
	if len(m.Seats) > 0 {
		seats = value.ArrayOf(len(m.Seats), func(i int) value.Value { return value.String(m.Seats[i]) })
	}
	if m.Game.Kind() != value.KindNull {
		game = m.Game
	}
	if m.RejectFaults {
		reject = value.Bool(true)
	}
	return value.Object(value.M("seed", m.Seed), value.M("seats", seats), value.M("game", game), value.M("rejectFaults", reject))
}

// MatchFromJSON checks and reads what [Match.JSON] gives. An undefined document
// is the zero Match.
func MatchFromJSON(doc value.Value) (Match, error) {
	if doc.Defined() && doc.Kind() != value.KindObject {
		return Match{}, value.Mismatch("an object", doc)
	}
	known := []string{"game", "rejectFaults", "seats", "seed"}
	for key := range doc.Members() {
		if !slices.Contains(known, key) {
			return Match{}, value.Within(fmt.Errorf("a match has no member %q%s", key, spell.Suffix(key, known)), key)
		}
	}
	seats, reject := doc.Get("seats"), doc.Get("rejectFaults")
	if seats.Defined() && seats.Kind() != value.KindArray {
		return Match{}, value.Within(value.Mismatch("an array of names", seats), "seats")
	}
	if reject.Defined() && reject.Kind() != value.KindBool {
		return Match{}, value.Within(value.Mismatch("true or false", reject), "rejectFaults")
	}
	m := Match{Seed: doc.Get("seed"), Game: doc.Get("game"), RejectFaults: reject.Bool()}
	for i, seat := range seats.Elements() {
		if seat.Kind() != value.KindString {
			return Match{}, inSeat(value.Mismatch("a name", seat), i)
		}
		m.Seats = append(m.Seats, seat.Text())
	}
	if err := m.check(); err != nil {
		return Match{}, err
	}
	return m, nil
}

func (m Match) check() error {
	if !validSeed(m.Seed) {
		return value.Within(value.Mismatch("a string or a finite number", m.Seed), "seed")
	}
	if m.Game.Defined() && !m.Game.Finite() {
		return value.Within(errors.New("its numbers must be finite"), "game")
	}
	taken := map[string]bool{"": true}
	for i, seat := range m.Seats {
		if taken[seat] {
			return inSeat(fmt.Errorf("a seat needs a name of its own, and %q is not one", seat), i)
		}
		taken[seat] = true
	}
	return nil
}

func inSeat(err error, i int) error {
	return value.Within(value.Within(err, strconv.Itoa(i)), "seats")
}

func validSeed(seed value.Value) bool {
	return !seed.Defined() || seed.Kind() == value.KindString || seed.Kind() == value.KindNumber && seed.Finite()
}
