package lockstep

import (
	"time"

	"github.com/molen-sim/molen/internal/matchfile"
	"github.com/molen-sim/molen/kernel"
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
	header.Match.Seed = r.game.Seed
	out, err := r.options.Record()
	if err == nil {
		r.recorder.log, err = matchfile.NewLog(out, header)
	}
	r.checkRecording(err)
}

// record keeps the file within a second of the confirmed ticks. A tick waits for its
// verdict as long as that allows, and is then written without a checksum. With the
// players gone, none waits.
func (r *Room) record() {
	rec, open, empty := &r.recorder, r.history.open(), !r.inUse()
	until, second := open, r.game.TickRate
	if !r.disputed && !empty {
		until = min(until, r.judged+r.checkEvery()-1)
	}
	overdue := open-rec.flushed > second
	if overdue {
		until = max(until, open-second*3/4) // so that a chunk holds more than one tick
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
		r.checkRecording(log.Close(r.disputed))
	}
}

// checkRecording stops the recording on an error. The match goes on.
func (r *Room) checkRecording(err error) {
	if err != nil {
		r.recorder.log, r.recorder.err = nil, err
		r.note("recording-failed", "", r.recorder.next, err.Error())
	}
}
