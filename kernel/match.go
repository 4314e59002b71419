package kernel

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/molen-sim/molen/internal/text/document"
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

var matchShape = document.Object(
	document.Optional("game", document.Any), document.Optional("rejectFaults", document.Bool),
	document.Optional("seats", document.List(document.Text, 0)), document.Optional("seed", document.Any),
)

// MatchFromJSON checks and reads what [Match.JSON] gives. An undefined document
// is the zero Match.
func MatchFromJSON(doc value.Value) (Match, error) {
	if err := matchShape.Check(doc); doc.Defined() && err != nil {
		return Match{}, err
	}
	m := Match{Seed: doc.Get("seed"), Game: doc.Get("game"), RejectFaults: doc.Get("rejectFaults").Bool()}
	for _, seat := range doc.Get("seats").Elements() {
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
			return value.Within(fmt.Errorf("a seat needs a name of its own, and %q is not one", seat), "seats", strconv.Itoa(i))
		}
		taken[seat] = true
	}
	return nil
}

func validSeed(seed value.Value) bool {
	return !seed.Defined() || seed.Kind() == value.KindString || seed.Kind() == value.KindNumber && seed.Finite()
}
