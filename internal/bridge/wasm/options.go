package wasm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/value"
)

// options are those of load or of join, as molen.d.ts describes them.
type options interface {
	play() (opts play.Options, keepsEvents bool, err error)
}

type loadOptions struct {
	Seed, Game, FrameEvents value.Value
	Source                  string
	Events                  bool
	Players, LocalPlayers   int
}

func (o loadOptions) play() (play.Options, bool, error) {
	types, err := eventTypes(o.FrameEvents)
	if o.Source != "" && (o.Players > 0 || o.LocalPlayers > 1) {
		err = errors.New("source is for a game without seats; with players or localPlayers, commands come from p1, p2 and so on")
	}
	return play.Options{
		Seed: o.Seed, Game: o.Game, Source: o.Source, Size: o.Players, Players: o.LocalPlayers, Events: types,
	}, o.Events, err
}

type joinOptions struct {
	Relay, Room, Token, Seat string
	Seats                    []string
	KeepSeats                bool
	ReturnKey                string
	Save                     *string
	LocalPlayers             int
	Spectator, Events        bool
	FrameEvents              value.Value
	End                      int64

	// Proposed to a room that has no terms yet.
	Players, Delay, Window *int
	Seed, Game             value.Value
}

func (o joinOptions) play() (play.Options, bool, error) {
	types, err := eventTypes(o.FrameEvents)
	opts := play.Options{
		Relay: o.Relay, Room: o.Room, Token: o.Token, Seats: o.Seats, Players: o.LocalPlayers, Spectator: o.Spectator, End: o.End,
		Size: *cmp.Or(o.Players, new(0)), Delay: o.Delay, Window: o.Window, Seed: o.Seed, Game: o.Game, Events: types,
		KeepSeats: o.KeepSeats, Key: o.ReturnKey,
	}
	if o.Save != nil {
		opts.Save = []byte(*o.Save)
	}
	switch {
	case o.Players != nil && (opts.Size < 2 || opts.Size > 16):
		err = fmt.Errorf("players is %d; expected 2 to 16", opts.Size)
	case o.Relay == "" && o.Room == "":
		err = errors.New(`join needs a relay and a room, such as {relay: "wss://example.com/play", room: "first"}`)
	case o.Seat != "" && o.Seats != nil:
		err = errors.New("give seat or seats, and not both")
	case o.Seat != "":
		opts.Seats = []string{o.Seat}
	}
	return opts, o.Events, err
}

func eventTypes(given value.Value) (types []string, err error) {
	wrong := fmt.Errorf("frameEvents: %w", value.Mismatch("true, or a list of event types", given))
	switch {
	case given.Kind() == value.KindBool && given.Bool():
		return []string{"*"}, nil
	case given.Defined() && given.Kind() != value.KindBool && given.Kind() != value.KindArray:
		return nil, wrong
	}
	for _, name := range given.Elements() {
		if name.Kind() != value.KindString {
			return nil, wrong
		}
		types = append(types, name.Text())
	}
	return types, nil
}
