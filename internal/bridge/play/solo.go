package play

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A solo is a world that its host steps.
type solo struct {
	world   *kernel.World
	sources []string         // by player
	next    map[string]int64 // each source's seq
	end     int64            // of a fixture

	seated   bool             // the sources are seats of a match
	presence []kernel.Command // the $join and $leave for the next step

	followed bool          // by the feed
	timed    bool          // it was last moved by Advance, and not by Step or Load
	owed     time.Duration // time not yet stepped, times the tick rate
	loaded   bool          // it has had a keyframe, so even at tick 0 it is not as it was built
	recorder *replay.Recorder
}

// maxElapsed keeps the time that is owed from overflowing.
const maxElapsed = time.Hour

func (g *Game) startSolo() (err error) {
	opts := g.options
	if opts.Token != "" || opts.Seats != nil || opts.Spectator || opts.End != 0 || opts.Delay != nil || opts.Window != nil {
		return badArgument("a token, seats, a spectator, an end, a delay and a window are for a match: give the relay and the room")
	}
	if opts.Save != nil {
		return badArgument("a save to start from is for a match; offline, load it once the game is open")
	}
	s, match := &solo{sources: []string{cmp.Or(opts.Source, "player")}}, kernel.Match{Seed: opts.Seed, Game: opts.Game}
	if opts.Players > 1 || opts.Size > 0 {
		match.Seats = lockstep.Seats(max(opts.Size, opts.Players))
		s.sources, s.seated = match.Seats[:opts.Players], true
		s.joinAll()
	}
	switch {
	case opts.Fixture == nil:
		s.world, err = opts.Build(match)
	case s.seated || opts.Seed.Defined() || opts.Game.Defined():
		err = badArgument("a fixture has its own seed, game and players")
	default:
		var run *replay.Run
		if run, err = opts.Fixture.Start(opts.Build); err == nil {
			s.world, s.end = run.World, run.World.Tick()+opts.Fixture.Ticks
		}
	}
	if err != nil {
		return err
	}
	g.solo, s.next = s, map[string]int64{}
	if opts.Fixture != nil {
		if k := opts.Fixture.Keyframe; k != nil {
			s.resumeFrom(k)
		}
		for _, c := range opts.Fixture.Commands {
			s.next[c.Source] = max(s.next[c.Source], c.Seq+1)
		}
	}
	if len(opts.Events) > 0 {
		g.follow()
	}
	if opts.OnEvent != nil {
		s.world.On("*", func(e *kernel.Event) error {
			payload, err := e.JSON()
			opts.OnEvent(lockstep.Event{Status: lockstep.Confirmed, First: true, Tick: s.world.Tick(), Type: e.Type, Payload: payload})
			return err
		})
	}
	return nil
}

// follow starts the feed. That waits for a sign that the host draws, so that one which only
// steps does not pay for it in every tick.
func (g *Game) follow() {
	if s := g.solo; s != nil && !s.followed {
		s.followed = true
		g.Feed.Follow(s.world)
	}
}

func (g *Game) offline(what string) error {
	if g.solo == nil {
		return badArgument("a game in a match cannot %s", what)
	}
	return nil
}

// NextCommand returns a source's next command, without its type. The game must be offline.
func (g *Game) NextCommand(source string) kernel.Command {
	return kernel.Command{Source: source, Seq: g.solo.next[source], Tick: g.solo.world.Tick() + 1, Payload: value.Null()}
}

// Submit queues a whole command, offline.
func (g *Game) Submit(c kernel.Command) error {
	if err := g.offline("take another's command"); err != nil {
		return err
	}
	err := g.solo.world.Submit(c)
	if err == nil {
		g.solo.next[c.Source] = c.Seq + 1
	}
	return err
}

// Step runs exactly so many ticks, offline.
func (g *Game) Step(ticks int64) error {
	if err := g.offline("be stepped"); err != nil {
		return err
	} else if ticks < 0 {
		return badArgument("cannot run %d ticks", ticks)
	}
	g.solo.timed, g.solo.owed = false, 0
	return g.run(ticks)
}

func (g *Game) run(ticks int64) error {
	s := g.solo
	if err := s.world.Fault(); err != nil {
		return err
	}
	for player, keys := range g.players {
		for _, c := range keys.Commands(s.world.Tick() + 1) {
			c.Source, c.Seq = s.sources[player], s.next[s.sources[player]]
			if err := g.Submit(c); errors.Is(err, kernel.ErrRejected) {
				g.options.Warn(err.Error()) // the scene's mistake, and no reason to stop playing
			} else if err != nil {
				return err
			}
		}
	}
	for range ticks {
		for _, c := range s.presence { // it uses up a seq, which the world would refuse again
			s.next[c.Source] = max(s.next[c.Source], c.Seq+1)
		}
		if err := s.world.Step(s.presence...); err != nil {
			return err
		}
		s.presence = nil
	}
	return nil
}

func (g *Game) advanceSolo(elapsed time.Duration, maxTicks int) error {
	s := g.solo
	g.follow()
	s.timed, s.owed = true, s.owed+min(elapsed, maxElapsed)*time.Duration(s.world.TickRate())
	due := min(int64(s.owed/time.Second), int64(maxTicks))
	s.owed %= time.Second
	if s.end > 0 && s.world.Tick()+due >= s.end {
		due, s.timed = max(s.end-s.world.Tick(), 0), false
	}
	if due == 0 { // the controls wait, so that an axis gives one command a tick however fast frames come
		return s.world.Fault()
	}
	return g.run(due)
}

func (s *solo) fraction() float64 {
	if !s.timed || s.world.Fault() != nil {
		return 1
	}
	return s.owed.Seconds()
}

// Load is [Game.Restore], after which the world is told of the controls as they stand now.
func (g *Game) Load(data []byte) error {
	if err := g.Restore(data); err != nil {
		return err
	}
	for _, p := range g.players {
		p.loaded = true
		g.resync(p)
	}
	return nil
}

// Restore replaces the state with a keyframe's, offline, and clears a fault.
func (g *Game) Restore(data []byte) error {
	if err := g.offline("load a save"); err != nil {
		return err
	}
	s := g.solo
	k, err := keyframe.Parse(data)
	if err != nil {
		return err
	}
	left := leftSeats(k)
	if k, err = s.withPlayersBack(k, left); err != nil {
		return err
	}
	if err := k.Load(s.world); err != nil {
		return err
	}
	s.resumeFrom(k)
	s.takeSeats(k, left)
	return nil
}

// resumeFrom follows the loading of a keyframe.
func (s *solo) resumeFrom(k *keyframe.Keyframe) {
	clear(s.next)
	s.timed, s.owed, s.loaded = false, 0, true
	_, senders := k.Queue()
	for _, sender := range senders {
		s.next[sender.Source] = sender.HighestSeq + 1
	}
}

// CheckRecordable says why [Game.Record] would fail, before a host makes a file for it.
func (g *Game) CheckRecordable() error {
	if err := g.offline("be recorded here; the relay records it"); err != nil {
		return err
	} else if g.solo.recorder != nil {
		return badArgument("the game is being recorded already")
	}
	return g.solo.world.Fault()
}

// Record records the game from now on, offline.
func (g *Game) Record(out io.Writer) (err error) {
	if err := g.CheckRecordable(); err != nil {
		return err
	}
	opts := replay.RecordOptions{FromKeyframe: g.solo.loaded}
	if g.scene != nil {
		opts.Notes = g.scene.Notes() // by which "molen replay" finds the overlays
	}
	g.solo.recorder, err = replay.NewRecorder(out, g.solo.world, opts)
	return err
}

// StopRecording completes the recording, if there is one. It does not close the writer.
func (g *Game) StopRecording() error {
	if g.solo == nil || g.solo.recorder == nil {
		return nil
	}
	recorder := g.solo.recorder
	g.solo.recorder = nil
	return recorder.Close()
}
