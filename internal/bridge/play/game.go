// Package play is one game as a foreign host plays it, offline or in a relay's room: controls
// and commands in, time, and the view feed out. The browser's bridge and the C library are
// both thin layers over it.
//
//   - game.go: what is the same offline and in a match
//   - solo.go: offline, with saving, loading and recording
//   - match.go: in a room
package play

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// Errors wrap one of these, where a host can do something about it.
var (
	ErrArgument = errors.New("bad argument")
	ErrNotReady = errors.New("the room has not named its terms yet")
	ErrEnded    = errors.New("the match has ended")
)

// A kindError is an error of one of those kinds, in its own words.
type kindError struct{ kind, cause error }

func (e kindError) Error() string   { return e.cause.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }

func badArgument(format string, arguments ...any) error {
	return kindError{ErrArgument, fmt.Errorf(format, arguments...)}
}

// BadArgument formats an error that wraps [ErrArgument], for a host's own checks.
func BadArgument(format string, arguments ...any) error { return badArgument(format, arguments...) }

const maxSeats = 16

// Options say how to play. The zero Options are one player, offline.
type Options struct {
	Seed    value.Value // replaces the scene's
	Players int         // at this machine; 0 means 1
	// Size is how many seats the match has. 0 means as many as there are players, and in a room at
	// least 2. Offline, a game with one player and no Size is no match.
	Size int
	Game value.Value // the match's own JSON
	// Build makes the worlds of a game in Go that has no scene, and is otherwise not used.
	Build replay.Build

	Events  []string             // the types that frames report; see feed.Options
	OnEvent func(lockstep.Event) // is told of every event; may be nil
	Warn    func(string)         // may be nil

	// Offline.
	Source  string          // of the one player's commands, if there is no match; "" means "player"
	Fixture *replay.Fixture // is played, in place of a new game

	// In a room, if Relay or Room is set.
	Relay, Room, Token string
	Seats              []string // to take, one for each player; none means any
	Spectator          bool
	KeepSeats          bool // see lockstep.Options
	Key                string
	End                int64
	Delay, Window      *int // proposed to a room that has no terms yet
	// Save is the file of a keyframe that the match must start from. Without a Size, a new room
	// gets its seats.
	Save []byte
}

// A Game belongs to one goroutine at a time.
type Game struct {
	Feed *feed.Feed

	scene   *scene.Scene
	options Options
	players []*player
	solo    *solo // one of these two is nil
	match   *match
}

type player struct {
	*input.Mapper
	used bool // the host has asked for the controls
	// loaded says that the world may remember other controls than are held now. That is put
	// right once they are used, so that a game which nobody plays runs on from a save exactly.
	loaded bool
}

// Open builds a scene's world, or starts to join a room. It does not wait for the network.
// Without a scene it takes Options.Build, or else the keyframe of Options.Fixture.
func Open(s *scene.Scene, opts Options) (*Game, error) {
	opts.Players = cmp.Or(opts.Players, max(len(opts.Seats), 1))
	switch {
	case opts.Players < 1 || opts.Players > maxSeats:
		return nil, badArgument("players is %d; expected 1 to %d", opts.Players, maxSeats)
	case opts.Size != 0 && (opts.Size < opts.Players || opts.Size > maxSeats):
		return nil, badArgument("the match has %d seats; expected %d to %d", opts.Size, opts.Players, maxSeats)
	case len(opts.Seats) > 0 && len(opts.Seats) != opts.Players:
		return nil, badArgument("there are %d seats to take, and %d players", len(opts.Seats), opts.Players)
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	var bindings value.Value
	if s != nil {
		bindings, opts.Build = s.Input(), s.Build
		if opts.Relay != "" || opts.Room != "" {
			opts.Build = s.Quiet().Build // a rollback would log its ticks again
		}
	}
	g := &Game{Feed: feed.New(feed.Options{Events: opts.Events}), scene: s, options: opts}
	for range opts.Players {
		keys, err := input.New(bindings, "player") // the player's own source is put in later
		if err != nil {
			return nil, err
		}
		g.players = append(g.players, &player{Mapper: keys})
	}
	start := g.startSolo
	if opts.Relay != "" || opts.Room != "" {
		start = g.startMatch
	}
	if err := start(); err != nil {
		return nil, err
	}
	return g, nil
}

// Scene returns the scene that is played, if there is one.
func (g *Game) Scene() *scene.Scene { return g.scene }

// World returns the world, to be read. Ask anew for each use, since a match may replace it.
func (g *Game) World() (*kernel.World, error) {
	if g.solo != nil {
		return g.solo.world, nil
	}
	return g.match.world()
}

// Keyframe returns the state to go on from another day. In a match it is that of the confirmed tick.
func (g *Game) Keyframe() (*keyframe.Keyframe, error) {
	w, err := g.World()
	switch {
	case err != nil:
		return nil, err
	case g.match != nil:
		return g.match.session.Save()
	}
	return keyframe.Take(w)
}

// Controls returns what turns a player's keys, axes and pointer into commands.
func (g *Game) Controls(player int) (*input.Mapper, error) {
	if err := g.checkPlayer(player); err != nil {
		return nil, err
	}
	p := g.players[player]
	p.used = true
	g.resync(p)
	return p.Mapper, nil
}

func (g *Game) checkPlayer(player int) error {
	if player < 0 || player >= len(g.players) {
		return badArgument("there is no player %d; this machine has %d, numbered from 0", player, len(g.players))
	}
	return nil
}

func (g *Game) resync(p *player) {
	if p.used && p.loaded {
		p.loaded = false
		_ = p.Resync(g.solo.world) // only its seqs can fail, and the game gives its own
	}
}

// ReleaseAll puts every control of every player at rest.
func (g *Game) ReleaseAll() {
	for _, keys := range g.players {
		keys.ReleaseAll()
	}
}

// Seat returns the source of a player's commands. A spectator's is "".
func (g *Game) Seat(player int) (string, error) {
	if err := g.checkPlayer(player); err != nil {
		return "", err
	}
	if g.solo != nil {
		return g.solo.sources[player], nil
	}
	return g.match.seat(player)
}

// Command gives a command of a player's, to run as soon as it can.
func (g *Game) Command(player int, commandType string, payload value.Value) (kernel.Command, error) {
	source, err := g.Seat(player)
	if err != nil {
		return kernel.Command{}, err
	}
	payload = value.Merge(value.Null(), payload)
	if g.match != nil {
		return g.match.submit(player, commandType, payload)
	}
	c := g.NextCommand(source)
	c.Type, c.Payload = commandType, payload
	return c, g.Submit(c)
}

// Progress says how far a game has come.
type Progress struct {
	Tick, Confirmed int64
	End             int64 // of a fixture or a match; 0 if there is none
	TickRate, Seats int
	lockstep.Stats

	Ready, Playing, Connected, Finished, Disputed bool
}

// Advance lets time pass, and runs at most maxTicks of the ticks that are due. Offline, lag beyond
// that is dropped. A match keeps its own time, and catches up over the next calls.
func (g *Game) Advance(elapsed time.Duration, maxTicks int) (Progress, error) {
	var err error
	switch {
	case elapsed < 0 || maxTicks < 1:
		err = badArgument("cannot advance by %v and at most %d ticks; expected no less than 0 and 1", elapsed, maxTicks)
	case g.solo != nil:
		err = g.advanceSolo(elapsed, maxTicks)
	default:
		err = g.match.advance(maxTicks)
	}
	return g.Progress(), err
}

// Progress returns how far the game has come.
func (g *Game) Progress() Progress {
	if g.match != nil {
		return g.match.progress()
	}
	w, end := g.solo.world, g.solo.end
	return Progress{
		Tick: w.Tick(), Confirmed: w.Tick(), End: end, TickRate: w.TickRate(), Seats: len(w.Match().Seats),
		Ready: true, Playing: true, Finished: end > 0 && w.Tick() >= end,
	}
}

// AddField is that of the feed, with the path checked against the world if there is one.
func (g *Game) AddField(path string) (feed.Field, error) {
	g.follow()
	field, err := g.Feed.AddField(path)
	if err != nil {
		return 0, kindError{ErrArgument, err}
	}
	return field, nil
}

// Frame returns what to draw now. It is empty until there is a world.
func (g *Game) Frame() *feed.Frame {
	switch {
	case g.solo != nil:
		g.follow()
		return g.Feed.Read(g.solo.fraction())
	case g.match.client == nil: // the session belongs to whatever is dialling
		return g.Feed.Read(1)
	}
	return g.match.session.ReadFeed()
}

// Close leaves the match, or finishes the recording.
func (g *Game) Close() error {
	if g.match != nil {
		g.match.close()
		return nil
	}
	return g.StopRecording()
}
