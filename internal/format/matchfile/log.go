// Package matchfile writes the recordings of multiplayer matches, which package
// replay reads. They hold the commands that were handed to each step, valid or
// not, and nothing of events. docs/reference/formats.md has the format.
//
//   - log.go: a relay's [Log] of a whole match
//   - run.go: [Fault], a few ticks that end in one
//   - desync.go: [Desync], a few ticks and two peers that disagree after them
package matchfile

import (
	"crypto/sha256"
	"fmt"
	"io"
	"runtime"
	"strconv"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// The values of a header's "origin".
const (
	OriginRelay  = "relay"
	OriginFault  = "fault"
	OriginDesync = "desync"
)

// A Header says what a match's worlds were made of.
type Header struct {
	Match           kernel.Match // with the seed that the worlds really have
	TickRate        int
	ChecksumVersion int64
	Identity, Notes value.Value
}

// HeaderOf describes w.
func HeaderOf(w *kernel.World) Header {
	return Header{Match: w.Match(), TickRate: w.TickRate(), ChecksumVersion: kernel.ChecksumVersion, Identity: w.Identity().JSON()}
}

func (h Header) begin(out io.Writer, origin string) (*mrec.Writer, error) {
	return mrec.NewWriter(out, value.Object(
		value.M("engine", value.String(version.Engine)),
		value.M("platform", value.String(runtime.GOOS+"/"+runtime.GOARCH)),
		value.M("origin", value.String(origin)),
		value.M("checksumVersion", value.Int(h.ChecksumVersion)),
		value.M("seed", h.Match.Seed),
		value.M("match", h.Match.JSON()),
		value.M("tickRate", value.Int(h.TickRate)),
		value.M("trace", value.Bool(false)),
		value.M("identity", h.Identity),
		value.M("notes", h.Notes),
	))
}

// A Log records a match without running it, so it has no keyframe but a save that it starts from.
// After an error in writing, every call returns that error.
type Log struct {
	file *mrec.Writer
	next int64

	disputedTick, lastChecksum, delay value.Value // undefined unless they are known
}

// A Checksum is that of the state after a tick.
type Checksum struct {
	Tick int64
	Sum  uint64
}

// NewLog writes the header.
func NewLog(out io.Writer, h Header) (*Log, error) {
	file, err := h.begin(out, OriginRelay)
	if err != nil {
		return nil, err
	}
	return &Log{file: file}, nil
}

// StartFrom writes the save that the match starts from. It comes before any tick.
func (l *Log) StartFrom(save *keyframe.Keyframe) error {
	l.next = save.Tick()
	return l.file.Keyframe(mrec.Reset, save)
}

// SaveDigest returns what terms name a save by, given its [keyframe.Keyframe.Bytes].
func SaveDigest(file []byte) string { return fmt.Sprintf("%x", sha256.Sum256(file)) }

// Tick appends the next tick: the commands handed to its step, and the checksum
// after that step, when the world's counter is tick+1, if the peers agreed on one.
func (l *Log) Tick(tick int64, commands []kernel.Command, agreed kernel.Opt[uint64]) error {
	if tick != l.next {
		return fmt.Errorf("the match's recording was given tick %d, and expected tick %d", tick, l.next)
	}
	l.next++
	return l.file.Tick(&mrec.Tick{Number: tick, Commands: commands, Digested: agreed.Present(), Checksum: agreed.Or(0), Unheard: true})
}

// Flush writes the ticks that are waiting for their chunk to fill.
func (l *Log) Flush() error { return l.file.Flush() }

// Disputed notes the tick whose checksums had no majority. The first tick without a
// checksum may be an earlier one, whose verdict came late.
func (l *Log) Disputed(tick int64) { l.disputedTick = value.Int(tick) }

// Ending notes what a replay needs to check the last ticks: the latest checksum that a
// peer gave, agreed or not, and how many confirmed ticks the peers had yet to run.
func (l *Log) Ending(last kernel.Opt[Checksum], delay int) {
	l.delay = value.Int(delay)
	if c, ok := last.Get(); ok {
		l.lastChecksum = value.Object(value.M("tick", value.Int(c.Tick)), value.M("checksum", value.String(fmt.Sprintf("%016x", c.Sum))))
	}
}

// ReadEnding reads what [Log.Ending] noted from a file's end. Files that were cut short
// have none, nor have those of 0.1.0.
func ReadEnding(end value.Value) (last kernel.Opt[Checksum], delay int64) {
	noted := end.Get("lastChecksum")
	tick, whole := noted.Get("tick").Int()
	if sum, err := strconv.ParseUint(noted.Get("checksum").Text(), 16, 64); whole && err == nil {
		last = kernel.Some(Checksum{tick, sum})
	}
	delay, _ = end.Get("delay").Int()
	return last, delay
}

// Close marks the recording as complete. It does not close the writer.
func (l *Log) Close(disputed bool) error {
	return l.file.JSON(mrec.End, l.next, value.Object(
		value.M("disputed", value.Bool(disputed)), value.M("disputedTick", l.disputedTick),
		value.M("lastChecksum", l.lastChecksum), value.M("delay", l.delay),
	))
}

func finish(file *mrec.Writer, tick int64, disputed bool) error {
	return file.JSON(mrec.End, tick, value.Object(value.M("disputed", value.Bool(disputed))))
}
