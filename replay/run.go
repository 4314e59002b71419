package replay

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay/internal/sumfile"
	"github.com/molen-sim/molen/value"
)

// Build is a func(kernel.Match) (*kernel.World, error). It makes a fresh world for a match,
// which it passes on as [kernel.Config].Match.
type Build = playback.Build

// A Run is a fixture's world, with the whole log queued.
type Run struct {
	World  *kernel.World
	Events int64 // how many it has emitted since it was built

	player *playback.Player
}

// Start readies a run of the fixture, for the caller to step. A nil build
// means a world with no plugin, made from the fixture's keyframe alone.
func (f *Fixture) Start(build Build) (*Run, error) {
	p, err := f.run().Start(context.Background(), build)
	if p == nil {
		return nil, err
	}
	w := p.World
	run := &Run{World: w, player: p}
	w.On("*", func(*kernel.Event) error {
		if !w.Rehearsing() {
			run.Events++
		}
		return nil
	})
	return run, err
}

// Step runs one tick, unless ctx is done.
func (r *Run) Step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if r.player == nil { // the caller made the run
		return r.World.Step()
	}
	return r.player.FixtureInput().Step(r.World)
}

// Assert gives the fixture an assertions document, which [Fixture.Verify] checks
// and [Fixture.Record] refuses to break.
func (f *Fixture) Assert(doc value.Value) (err error) {
	f.assertions, err = assertion.Parse(doc)
	return err
}

// maxQueuedBytes bounds the work that a fixture's per-tick hashes take. Each covers
// all the commands still to come, so together they grow with the square of the log.
const maxQueuedBytes = 256 << 20

// Record runs the fixture, and makes the result what it expects. That has a hash for
// each tick unless the log is so long that those would be slow; the checksums then
// stand in for them. If trace is not nil, it writes a trace of the run there, which
// after an error is of no use.
func (f *Fixture) Record(ctx context.Context, build Build, trace io.Writer, opts Options) error {
	run, err := f.Start(build)
	if err != nil {
		return err
	}
	w, finish := run.World, func() error { return nil }
	if trace != nil {
		notes, _ := kernel.Lookup[playback.SceneNotes](w)
		recorder, err := NewRecorder(trace, w, RecordOptions{Trace: true, FromKeyframe: f.Keyframe != nil, Notes: notes.JSON})
		if err != nil {
			return err
		}
		finish = recorder.Close
	}
	checkAssertions, digests, hashEachTick := f.assertions.Watch(w), newDigester(w), f.queueIsShort()
	var hashes []string
	var records sumfile.File
	records.Append(digests.next())
	for i := range f.Ticks {
		if err := run.Step(ctx); err != nil {
			return err
		}
		if hashEachTick {
			hashes = append(hashes, w.Hash())
		}
		records.Append(digests.next())
		opts.progress(i+1, f.Ticks)
	}
	if results := checkAssertions(); assertion.Failed(results) > 0 {
		return fmt.Errorf("not recorded, since the run breaks the fixture's assertions:\n%s", strings.TrimSpace(assertion.Format(results)))
	}
	hash := w.Hash()
	if err := w.Fault(); err != nil { // a provider could not save
		return err
	}
	f.Expected = &Expected{StateHash: hash, EventCount: kernel.Some(run.Events), TickHashes: hashes}
	f.Expected.Checksums = newChecksums(&records, f, w)
	f.Content = keyframe.ContentOf(w)
	return finish()
}

// queueIsShort reports whether the hashes of all ticks together would cover at most
// maxQueuedBytes of queued commands.
func (f *Fixture) queueIsShort() bool {
	log, first := f.Commands, int64(0)
	if f.Keyframe != nil {
		pending, _ := f.Keyframe.Queue()
		log, first = append(pending, log...), f.Keyframe.Tick()
	}
	var total int64
	var encoded []byte
	for _, c := range log {
		waits := c.TickExecuted.Or(c.Tick) - first
		if waits < 0 || waits > f.Ticks { // it never runs
			waits = f.Ticks
		}
		encoded = c.JSON().AppendCanonical(encoded[:0])
		if total += waits * int64(len(encoded)); total > maxQueuedBytes {
			return false
		}
	}
	return true
}
