package replay

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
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

// A digester makes the records of a fixture's checksums from a running world.
type digester struct {
	world       tooling.World
	parts, last []tooldata.Part // of this record, and of the one before
	record      sumfile.Record
	buffer      []byte

	// Since the last record.
	events uint64
	types  []eventTally   // in the order they were first emitted
	typeAt map[string]int // indexes types
}

type eventTally struct {
	name   string
	count  int64
	digest uint64
}

func newDigester(w *kernel.World) *digester {
	d := &digester{world: tooling.Of(w), typeAt: map[string]int{}}
	for _, e := range d.world.SetupEvents() {
		d.onEvent(&e)
	}
	w.Observe(kernel.Observer{Event: d.onEvent})
	return d
}

func (d *digester) onEvent(e *kernel.Event) {
	i, seen := d.typeAt[e.Type]
	if !seen {
		i = len(d.types)
		d.types, d.typeAt[e.Type] = append(d.types, eventTally{name: e.Type}), i
	}
	d.buffer = d.world.AppendEvent(d.buffer[:0], e)
	sum, t := xxh3.Hash(d.buffer), &d.types[i]
	t.count, t.digest, d.events = t.count+1, chained(t.digest, sum), chained(d.events, sum)
}

// chained digests one more item of a sequence.
func chained(before, item uint64) uint64 {
	var b [16]byte
	binary.LittleEndian.PutUint64(b[:], before)
	binary.LittleEndian.PutUint64(b[8:], item)
	return xxh3.Hash(b[:])
}

// next returns the record of the world as it is now, and of the events since the
// last call. It is good until the next.
func (d *digester) next() *sumfile.Record {
	d.last, d.parts = d.parts, d.world.AppendParts(d.last[:0])
	b := d.buffer[:0]
	for _, p := range d.parts {
		b = binary.LittleEndian.AppendUint64(canon.AppendRaw(b, p.Name), p.Digest)
	}
	r := &d.record
	*r = sumfile.Record{State: xxh3.Hash(b), Changed: d.appendChanged(r.Changed[:0]), Events: d.events, Types: r.Types[:0]}
	for _, t := range d.types {
		r.Types = append(r.Types, sumfile.EventType{Name: t.name, Count: t.count, Digest: shortDigest(t.digest)})
		delete(d.typeAt, t.name)
	}
	d.buffer, d.events, d.types = b, 0, d.types[:0]
	return r
}

func (d *digester) appendChanged(changed []sumfile.Part) []sumfile.Part {
	add := func(p tooldata.Part) {
		changed = append(changed, sumfile.Part{Name: partName(p), Digest: shortDigest(p.Digest)})
	}
	if slices.EqualFunc(d.parts, d.last, func(a, b tooldata.Part) bool { return a.Name == b.Name && a.Component == b.Component }) {
		for i, p := range d.parts {
			if p != d.last[i] {
				add(p)
			}
		}
		return changed
	}
	// A component has come into use, or gone out of it.
	unmatched := map[string]uint64{}
	for _, p := range d.last {
		unmatched[partName(p)] = p.Digest
	}
	for _, p := range d.parts {
		if before, had := unmatched[partName(p)]; !had || before != p.Digest {
			add(p)
		}
		delete(unmatched, partName(p))
	}
	for _, p := range d.last {
		if _, gone := unmatched[partName(p)]; gone {
			changed = append(changed, sumfile.Part{Name: partName(p)})
		}
	}
	return changed
}

// worldPart begins the name of each part of the state that is no component.
const worldPart = keyframe.WorldEntity + "."

func partName(p tooldata.Part) string {
	if p.Component {
		return p.Name
	}
	return worldPart + p.Name
}

// shortDigest is never 0, which stands for a part that is absent.
func shortDigest(digest uint64) uint16 { return max(uint16(digest), 1) }
