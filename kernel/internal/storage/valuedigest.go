package storage

import (
	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/state/canon"
	"github.com/molen-sim/molen/internal/state/shape"
	"github.com/molen-sim/molen/value"
)

// A ValueDigester digests the exact bytes of one value at a time. The zero one is ready.
type ValueDigester struct {
	stream *xxh3.Hasher // used only for a value that spills
	sink   canon.Sink
	buffer []byte
}

// Row digests a component of an entity.
func (d *ValueDigester) Row(s *Store, slot int32) uint64 {
	return d.end(s.Shape.StreamExact(d.begin(), s.At(slot), &s.storage.Names, &d.sink))
}

// Value digests a JSON value.
func (d *ValueDigester) Value(v value.Value) uint64 {
	return d.end(shape.Values.StreamExact(d.begin(), v, &d.sink))
}

func (d *ValueDigester) begin() []byte {
	if d.stream == nil || d.sink.Spills > 0 {
		d.stream = xxh3.New()
		d.sink = canon.Sink{To: d.stream}
	}
	return d.buffer[:0]
}

func (d *ValueDigester) end(b []byte) uint64 {
	d.buffer = b
	if d.sink.Spills == 0 {
		return xxh3.Hash(b)
	}
	_, _ = d.stream.Write(b)
	return d.stream.Sum64()
}
