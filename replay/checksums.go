package replay

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay/internal/sumfile"
	"github.com/molen-sim/molen/value"
)

// Checksums are what a fixture's own format cannot hold: digests of each tick's
// events, and of each component. molen replay keeps those of win.replay.json in
// win.checksums.
type Checksums struct{ file *sumfile.File }

// ParseChecksums checks and reads what [Checksums.Bytes] gave. It keeps data.
func ParseChecksums(data []byte) (*Checksums, error) {
	file, records, err := sumfile.Parse(data)
	if err != nil {
		return nil, err
	}
	if v := file.Header.Get("checksumVersion"); v.Float() != kernel.ChecksumVersion {
		return nil, fmt.Errorf("the checksums are of version %s, and this release computes version %d", v.Brief(), kernel.ChecksumVersion)
	}
	if ticks, _ := file.Header.Get("ticks").Int(); ticks != records-1 {
		return nil, fmt.Errorf("the checksums are damaged: they should cover %d ticks, and cover %d", ticks, max(records-1, 0))
	}
	return &Checksums{file}, nil
}

// Bytes returns the checksums' file. It is the same on every platform.
func (c *Checksums) Bytes() []byte { return c.file.Bytes() }

// newChecksums completes the records of a run that has left w as it is.
func newChecksums(records *sumfile.File, f *Fixture, w *kernel.World) *Checksums {
	e := f.Expected
	records.Header = value.Object(
		value.M("checksumVersion", value.Int(kernel.ChecksumVersion)),
		value.M("ticks", value.Int(f.Ticks)),
		value.M("stateHash", value.String(e.StateHash)),
		value.M("eventCount", value.Int(e.EventCount.Or(0))),
		value.M("tickHashes", digestHashes(e.TickHashes)),
		value.M("seed", w.Seed()),
		value.M("commands", digestCommands(f.Commands)),
		value.M("identity", w.Identity().JSON()),
	)
	return &Checksums{records}
}

// belongTo reports whether the checksums were recorded with a fixture's result.
// What only one of the two states, such as the hash of each tick, is not compared.
func (c *Checksums) belongTo(e *Expected) bool {
	h := c.file.Header
	ticks, _ := h.Get("ticks").Int()
	events, _ := h.Get("eventCount").Int()
	hashes := h.Get("tickHashes")
	return h.Get("stateHash").Text() == e.StateHash && e.EventCount.Or(events) == events &&
		(!hashes.Defined() || int64(len(e.TickHashes)) != ticks || value.Equal(hashes, digestHashes(e.TickHashes)))
}

// digestHashes returns undefined if there are none.
func digestHashes(hashes []string) value.Value {
	if len(hashes) == 0 {
		return value.Value{}
	}
	var digest uint64
	for _, hash := range hashes {
		digest = chained(digest, xxh3.HashString(hash))
	}
	return digestJSON(digest)
}

// digestCommands does not depend on the order of the log, as a run does not.
func digestCommands(log []kernel.Command) value.Value {
	var digest uint64
	var b []byte
	for _, c := range log {
		b = canon.AppendRaw(canon.AppendRaw(b[:0], c.Source), c.Type)
		b = binary.AppendVarint(binary.AppendVarint(b, c.Seq), c.TickExecuted.Or(c.Tick))
		b = c.Payload.AppendCanonical(b)
		digest += xxh3.Hash(b)
	}
	return digestJSON(digest)
}

func digestJSON(digest uint64) value.Value { return value.String(fmt.Sprintf("%016x", digest)) }
