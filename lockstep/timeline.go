package lockstep

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A step is the commands of one tick and, once it has been run, its checksum.
type step struct {
	commands []kernel.Command
	sum      uint64
}

// A timeline takes a world through confirmed and predicted ticks. Always
//
//	first <= confirmed <= present, and confirmed <= received.
//
// The prediction is that nobody else gives a command: a game keeps what is held
// down in its state, so that repeats the last input.
type timeline struct {
	build      replay.Build
	terms      Terms
	start      *save // nil for a new game
	window     int64
	every      int64 // ticks between snapshots
	stats      *Stats
	world      *kernel.World
	restorable bool
	events     eventTracker
	feed       *feed.Feed // may be nil
	snapshots  snapshotList

	first     int64
	left      seatSet // whose players had left by first
	log       []step  // the room's frames, from first on
	confirmed int64
	predicted []step           // the ticks from confirmed on, as they were run
	own       []kernel.Command // sent, and in no frame yet

	agreed, settled int64 // as the room last said
	faultedTick     int64 // a tick that faulted when predicted, and so waits for the room's frame; or -1
	fault           error // of the first tick that is not confirmed, run with the room's commands
}

func newTimeline(opts Options, terms Terms, start *save, stats *Stats) (*timeline, error) {
	t := &timeline{build: opts.Build, terms: terms, start: start, every: int64(max(opts.SnapshotEvery, 1)), stats: stats, feed: opts.Feed}
	if !opts.Spectator {
		t.window = int64(terms.Window)
	}
	t.events = eventTracker{onEvent: opts.eventHandler(), predictedSpawns: map[kernel.ID]int{}}
	if start != nil {
		t.first, t.confirmed, t.left = start.id.Tick, start.id.Tick, seatSetOf(start.left, terms.Match.Seats)
	}
	return t, t.rebuild()
}

// newWorld returns a world at the match's first tick.
func (t *timeline) newWorld() (*kernel.World, error) {
	if t.start == nil {
		return t.build(t.terms.Match)
	}
	return t.start.newWorld(t.build, t.terms.Match)
}

func (t *timeline) rebuild() error {
	w, err := t.newWorld()
	if err != nil {
		return err
	}
	t.world, t.restorable, t.snapshots, t.faultedTick, t.fault = w, len(w.Unsaved()) == 0, snapshotList{}, -1, nil
	t.events.watch(w)
	if t.feed != nil {
		t.feed.FollowMatch(w, func() int64 { return t.confirmed })
	}
	return t.snapshots.take(w)
}

func (t *timeline) present() int64         { return t.confirmed + int64(len(t.predicted)) }
func (t *timeline) received() int64        { return t.first + int64(len(t.log)) }
func (t *timeline) entry(tick int64) *step { return &t.log[tick-t.first] }

// lastAgreed returns the tick of the latest state that is known to be right.
func (t *timeline) lastAgreed() int64 { return max(t.first, min(t.agreed, t.confirmed)) }

// receive takes the next frame.
func (t *timeline) receive(commands []kernel.Command) {
	t.log = append(t.log, step{commands: commands})
	t.own = slices.DeleteFunc(t.own, func(own kernel.Command) bool {
		return slices.ContainsFunc(commands, func(c kernel.Command) bool { return c.Seq >= own.Seq && c.Source == own.Source })
	})
}

// dropUnconfirmed drops the frames that a new connection will send again, and the
// commands that the old one may have lost.
func (t *timeline) dropUnconfirmed() {
	t.log, t.own, t.fault = t.log[:t.confirmed-t.first], nil, nil
}

// commandsFor returns the room's commands for a tick, or else the prediction. An
// own command that missed its tick is expected in the first that is still open.
func (t *timeline) commandsFor(tick int64) (commands []kernel.Command) {
	if tick < t.received() {
		return t.entry(tick).commands
	}
	for _, c := range t.own {
		if max(c.Tick, t.received()) == tick {
			c.Tick = tick
			commands = append(commands, c)
		}
	}
	seats := t.terms.Match.Seats // a frame has them seat by seat
	slices.SortStableFunc(commands, func(a, b kernel.Command) int { return slices.Index(seats, a.Source) - slices.Index(seats, b.Source) })
	return commands
}

func sameCommand(a, b kernel.Command) bool {
	return a.Source == b.Source && a.Seq == b.Seq && a.Type == b.Type && value.Equal(a.Payload, b.Payload)
}

func (t *timeline) canRun() bool {
	tick := t.present()
	return t.fault == nil && (tick < t.received() || tick < t.received()+t.window && tick != t.faultedTick)
}

// run runs the present tick. A fault leaves the world before that tick.
func (t *timeline) run() error {
	tick := t.present()
	commands := t.commandsFor(tick)
	t.events.beginTick()
	err := t.world.Step(commands...)
	t.events.endTick(tick, err == nil, tick < t.received())
	if errors.Is(err, kernel.ErrInterrupted) { // no fault of the game's
		return err
	}
	if err != nil {
		t.faultedTick = tick
		if tick < t.received() {
			t.fault = err
		}
		if !t.restorable {
			return nil
		}
		return t.rewind(tick)
	}
	t.predicted = append(t.predicted, step{commands, t.checksum()})
	t.confirm()
	return t.snapshotIfDue()
}

func (t *timeline) checksum() uint64 {
	if !t.terms.checks(t.world.Tick()) {
		return 0
	}
	return t.world.Checksum()
}

func (t *timeline) snapshotIfDue() error {
	if tick := t.world.Tick(); t.terms.checks(tick) || t.restorable && tick%t.every == 0 {
		t.snapshots.thin(t.lastAgreed(), t.confirmed) // here, since one call may run any number of ticks
		return t.snapshots.take(t.world)
	}
	return nil
}

// confirm confirms the predicted ticks that the room has sent frames for, which must all
// have been right.
func (t *timeline) confirm() {
	for len(t.predicted) > 0 && t.confirmed < t.received() {
		t.entry(t.confirmed).sum = t.predicted[0].sum
		t.predicted = slices.Delete(t.predicted, 0, 1)
		t.confirmed++
		t.events.confirm(t.confirmed - 1)
	}
}

// reconcile rolls back to the first wrong prediction, and runs up to the present again.
func (t *timeline) reconcile() error {
	right := 0
	for right < len(t.predicted) && slices.EqualFunc(t.predicted[right].commands, t.commandsFor(t.confirmed+int64(right)), sameCommand) {
		right++
	}
	until, wrong := t.present(), int64(len(t.predicted)-right)
	t.predicted = t.predicted[:right]
	t.confirm()
	if wrong == 0 {
		return nil
	}
	t.stats.Rollbacks++
	t.stats.RollbackDepth, t.stats.MaxRollbackDepth = wrong, max(t.stats.MaxRollbackDepth, wrong)
	if err := t.rewind(t.present()); err != nil {
		return err
	}
	return t.runAgain(until)
}

// runAgain runs ticks that the host has already been told of.
func (t *timeline) runAgain(until int64) error {
	for t.faultedTick = -1; t.present() < until && t.canRun(); {
		if err := t.run(); err != nil {
			return err
		}
	}
	t.events.withdrawFrom(t.present())
	return nil
}

// rewind puts the world before a tick, which is no later than the present.
func (t *timeline) rewind(tick int64) error {
	t.snapshots.dropAfter(tick)
	if err := t.world.Restore(t.snapshots.latest(tick)); err != nil {
		return err
	}
	return t.repeat(t.world, tick, t.snapshotIfDue)
}

// repeat takes a world up to a tick, through ticks that have been run before, and
// tells the host nothing.
func (t *timeline) repeat(w *kernel.World, until int64, after func() error) error {
	for w.Tick() < until {
		var commands []kernel.Command
		if tick := w.Tick(); tick < t.confirmed {
			commands = t.entry(tick).commands
		} else {
			commands = t.predicted[tick-t.confirmed].commands
		}
		if err := w.Step(commands...); err != nil {
			return err
		}
		if after != nil {
			if err := after(); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropPredictions takes the world back to the confirmed tick, and withdraws the later events.
func (t *timeline) dropPredictions() {
	t.events.withdrawFrom(t.confirmed)
	if len(t.predicted) > 0 {
		t.predicted = nil
		_ = t.rewind(t.confirmed) // if it fails, the world holds the fault
	}
}

// prune drops the snapshots and frames that nobody will ask for.
func (t *timeline) prune(checked int64) {
	oldest := t.snapshots.dropBefore(min(t.settled, t.agreed, t.confirmed, checked))
	if t.restorable && oldest > t.first { // otherwise a rerun starts at the first tick, and needs every frame
		t.left = t.leftAt(oldest)
		t.log, t.first = t.log[oldest-t.first:], oldest
	}
}
