package lockstep

import (
	"slices"
	"time"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

type roomRecorder struct {
	log     *matchfile.Log // nil unless recording
	next    int64          // the first tick not written
	flushed int64          // the first tick not flushed
	flushAt time.Duration
	err     error
}

func (r *Room) openRecording() {
	if r.options.Record == nil {
		return
	}
	header := matchfile.Header{
		Match: r.terms.Match, TickRate: int(r.game.TickRate),
		ChecksumVersion: r.game.ChecksumVersion, Identity: r.game.Identity,
	}
	var start *keyframe.Keyframe
	if saved := r.start.save; saved != nil {
		start = saved.keyframe
		header.Match, _ = saved.match(header.Match) // checked as the save came
	}
	header.Match.Seed = r.game.Seed
	r.recorder.next, r.recorder.flushed = r.firstTick(), r.firstTick()
	out, err := r.options.Record()
	if err == nil {
		r.recorder.log, err = matchfile.NewLog(out, header)
	}
	if err == nil && start != nil {
		err = r.recorder.log.StartFrom(start)
	}
	r.checkRecording(err)
}

// record keeps the file within a second of the confirmed ticks, unless the match's
// delay needs longer. A tick waits for its verdict as long as that allows, and is then
// written without a checksum. With the players gone, none waits.
func (r *Room) record() {
	rec, open, empty := &r.recorder, r.history.open(), !r.inUse()
	until, second := open, r.game.TickRate
	if !r.disputed && !empty {
		until = min(until, r.judged+r.checkEvery()-1)
	}
	// A peer runs a tick as it gives the input for Delay ticks later, and its checksum
	// may go with the input after that. Half a second is left for the network.
	maxUnwritten := max(second*3/4, int64(r.terms.Delay)+2+second/2)
	overdue := open-rec.flushed > maxUnwritten+second/4 // so that a chunk holds more than one tick
	if overdue {
		until = max(until, open-maxUnwritten)
	}
	r.recordUntil(until)
	if rec.log != nil && rec.flushed < rec.next && (empty || overdue || r.reached(rec.flushAt)) {
		rec.flushed, rec.flushAt = rec.next, r.now+time.Second
		r.checkRecording(rec.log.Flush())
	}
}

func (r *Room) recordUntil(until int64) {
	for rec := &r.recorder; rec.log != nil && rec.next < until; rec.next++ {
		sealed := r.history.at(rec.next)
		commands := make([]kernel.Command, len(sealed.commands))
		for i, c := range sealed.commands {
			commands[i] = kernel.Command{Source: r.seats[c.Seat].name, Seq: c.Seq, Tick: rec.next, Type: c.Type, Payload: c.Payload}
		}
		r.checkRecording(rec.log.Tick(rec.next, commands, sealed.verdict))
	}
}

func (r *Room) closeRecording() {
	r.recordUntil(r.history.open())
	if log := r.recorder.log; log != nil {
		r.recorder.log = nil
		log.Ending(r.lastChecksum(), r.terms.Delay)
		r.checkRecording(log.Close(r.disputed))
	}
}

// noteVotes keeps checksums that may never get a verdict, since a member's own are
// dropped when it leaves.
func (r *Room) noteVotes(m *Member, checks wire.Checks) {
	if r.recorder.log == nil || !slices.Contains(r.voters(make([]*Member, 0, maxSeats)), m) {
		return
	}
	for i, sum := range checks.Sums {
		if tick := checks.Tick + int64(i)*r.checkEvery(); tick >= r.history.base {
			sealed := r.history.at(tick)
			sealed.vote, sealed.split = kernel.Some(sum), sealed.split || sealed.vote.Or(sum) != sum
		}
	}
}

// lastChecksum returns the latest verdict or, up to the first tick on which they
// differ, the latest of the votes that are waiting for one. Its tick may have been
// written before it came.
func (r *Room) lastChecksum() (last kernel.Opt[matchfile.Checksum]) {
	for tick := max(r.judged-1, r.history.base); tick < r.history.open(); tick++ {
		sealed := r.history.at(tick)
		known := sealed.verdict
		if tick >= r.judged {
			if sealed.split {
				break
			}
			known = sealed.vote
		}
		if sum, ok := known.Get(); ok {
			last = kernel.Some(matchfile.Checksum{Tick: tick, Sum: sum})
		}
	}
	return last
}

// checkRecording stops the recording on an error. The match goes on.
func (r *Room) checkRecording(err error) {
	if err != nil {
		r.recorder.log, r.recorder.err = nil, err
		r.note("recording-failed", "", r.recorder.next, err.Error())
	}
}
