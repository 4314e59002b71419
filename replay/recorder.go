package replay

import (
	"cmp"
	"io"
	"maps"
	"runtime"
	"slices"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// keyframeTicks is how far apart a recording's keyframes are.
const keyframeTicks = 1800

// RecordOptions say what a recording holds.
type RecordOptions struct {
	// Trace adds every event, each system's and script's writes, and its count of
	// random draws.
	Trace bool
	// FromKeyframe says that the world is no longer as it was built, though it is
	// at tick 0, so that playing must start by loading its state.
	FromKeyframe bool
	// Notes are the host's own JSON, kept in the header.
	Notes value.Value
}

// A Recorder writes everything that a world goes through as a recording: the
// commands of each step, however they came, and what they led to. If the world
// is changed from outside, by a load for one, the recording holds the new state.
type Recorder struct {
	tracer   *playback.Tracer
	file     *mrec.Writer
	err      error
	checksum uint64 // what playing gives at this point
	keyframe int64  // the tick of the last one
	reset    bool   // one was written since the last tick
	// senders is what playing will have seen, which the queue is ahead of.
	senders map[string]int64
}

// NewRecorder records w from now on. Whatever has reached out is readable even
// if the process is killed; it lags the world by at most 256 ticks.
func NewRecorder(out io.Writer, w *kernel.World, opts RecordOptions) (*Recorder, error) {
	if err := w.Fault(); err != nil {
		return nil, err
	}
	file, err := mrec.NewWriter(out, value.Object(
		value.M("engine", value.String(version.Engine)),
		value.M("platform", value.String(runtime.GOOS+"/"+runtime.GOARCH)),
		value.M("checksumVersion", value.Int(kernel.ChecksumVersion)),
		value.M("seed", w.Seed()),
		value.M("match", w.Match().JSON()),
		value.M("tickRate", value.Int(w.TickRate())),
		value.M("trace", value.Bool(opts.Trace)),
		value.M("identity", w.Identity().JSON()),
		value.M("notes", opts.Notes),
	))
	if err != nil {
		return nil, err
	}
	r := &Recorder{file: file, senders: map[string]int64{}}
	r.tracer = playback.NewTracer(w, opts.Trace, r.writeTick)
	r.tracer.NameFilesFromScene()
	r.tracer.Before, r.tracer.AfterMessage = r.noticeChange, r.afterMessage
	if opts.FromKeyframe || w.Tick() > 0 {
		r.writeKeyframe(mrec.Reset)
	} else {
		r.writeKeyframe(mrec.Keyframe)
	}
	if r.err != nil {
		r.tracer.Stop()
		return nil, r.err
	}
	return r, nil
}

func (r *Recorder) noticeChange() {
	if w := r.tracer.World; w.Fault() == nil && w.Checksum() != r.checksum {
		r.reset = true
		r.tracer.Forget()
		r.writeKeyframe(mrec.Reset)
	}
}

// afterMessage notes what playing gives after a message. Playing sends those for plugins ahead
// of a reset, so one that follows a reset calls for another reset, which covers whatever it did.
func (r *Recorder) afterMessage(sent []kernel.Message) {
	r.checksum = r.tracer.World.Checksum()
	if r.reset && len(sent) > 0 && sent[len(sent)-1].Plugin != "" {
		r.checksum = ^r.checksum
	}
}

func (r *Recorder) writeTick(t *mrec.Tick) {
	r.reset = false
	for _, c := range t.Commands {
		r.senders[c.Source] = max(r.senders[c.Source], c.Seq)
	}
	r.checksum, r.err = t.Checksum, cmp.Or(r.err, r.file.Tick(t))
	if t.Fault == "" && t.Number+1-r.keyframe >= keyframeTicks {
		r.writeKeyframe(mrec.Keyframe)
	}
}

func (r *Recorder) writeKeyframe(kind mrec.Kind) {
	w := r.tracer.World
	var k *keyframe.Keyframe
	var err error
	take := func() { k, err = keyframe.Take(w) }
	if kind == mrec.Reset {
		take()
	} else {
		tooling.Of(w).WithoutPending(take) // or a long log would be encoded again for every keyframe
	}
	r.err = cmp.Or(r.err, err)
	if r.err != nil {
		return
	}
	if kind == mrec.Reset {
		r.adoptSenders(k.Queue())
	}
	var highest []value.Member
	for _, source := range slices.Sorted(maps.Keys(r.senders)) {
		highest = append(highest, value.M(source, value.Int(r.senders[source])))
	}
	doc := k.Header()
	commands := doc.Get("commands").With(value.M("pending", value.Array()), value.M("highestSeq", value.Object(highest...)))
	var identity value.Value // the header has the rest, but a load goes by the keyframe's own version
	if version := w.Version(); version != "" {
		identity = value.Object(value.M("version", value.String(version)))
	}
	plugins := doc.Get("plugins").With(value.M("$identity", identity))
	r.keyframe, r.checksum, r.err = w.Tick(), w.Checksum(), r.file.Keyframe(kind, k, value.M("commands", commands), value.M("plugins", plugins))
}

// adoptSenders takes over those whose commands have all run.
func (r *Recorder) adoptSenders(pending []kernel.Command, senders []kernel.Sender) {
	clear(r.senders)
	for _, sender := range senders {
		r.senders[sender.Source] = sender.HighestSeq
	}
	for _, c := range pending {
		delete(r.senders, c.Source)
	}
}

// Err returns the first error in writing. The world runs on regardless.
func (r *Recorder) Err() error { return r.err }

// Flush writes the ticks that are waiting for their chunk to fill.
func (r *Recorder) Flush() error { return cmp.Or(r.err, r.file.Flush()) }

// Close stops recording, and marks the recording as complete. It does not close
// the writer.
func (r *Recorder) Close() error {
	if r.tracer.Stop == nil {
		return r.err
	}
	r.tracer.Stop()
	r.tracer.Stop = nil
	end := value.Object()
	if w := r.tracer.World; w.Fault() == nil {
		end = value.Object(value.M("stateHash", value.String(w.Hash())))
	}
	r.err = cmp.Or(r.err, r.file.JSON(mrec.End, r.tracer.World.Tick(), end))
	return r.err
}
