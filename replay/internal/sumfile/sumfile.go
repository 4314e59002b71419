// Package sumfile reads and writes the checksums that are kept beside a fixture.
// docs/reference/formats.md has the format.
//
// The file has a record for the world as it was built, and one for each tick. In a
// record, two digests of 64 bits decide whether a run is the same: one of the state
// and one of the events. Digests of 16 bits, one for each component that changed
// and each type of event, only explain a difference. That keeps the file small.
package sumfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

const version = 1

// The line ends and control bytes show a file that was copied as text, and the zero
// byte makes git take it for binary.
const magic = "MSUM\r\n\x1a\n\x00"

// A Record is the state after one tick, and the events of that tick.
type Record struct {
	State   uint64
	Changed []Part // since the record before
	Events  uint64 // 0 if there are no Types
	Types   []EventType
}

// A Part is a component, or another part of the state.
type Part struct {
	Name   string
	Digest uint16 // 0 if the state no longer has it
}

// An EventType stands for all of one tick's events of that type.
type EventType struct {
	Name   string
	Count  int64
	Digest uint16
}

// A File is a header and records. The zero File is empty, and ready for Append.
type File struct {
	Header  value.Value // an object of the caller's
	names   []string
	indices map[string]uint64 // of names
	records []byte
}

// Append adds a record.
func (f *File) Append(r *Record) {
	le := binary.LittleEndian
	b := binary.AppendUvarint(le.AppendUint64(f.records, r.State), uint64(len(r.Changed)))
	for _, p := range r.Changed {
		b = le.AppendUint16(binary.AppendUvarint(b, f.index(p.Name)), p.Digest)
	}
	b = binary.AppendUvarint(b, uint64(len(r.Types)))
	for _, t := range r.Types {
		b = le.AppendUint16(binary.AppendUvarint(binary.AppendUvarint(b, f.index(t.Name)), uint64(t.Count)), t.Digest)
	}
	if len(r.Types) > 0 {
		b = le.AppendUint64(b, r.Events)
	}
	f.records = b
}

func (f *File) index(name string) uint64 {
	i, known := f.indices[name]
	if !known {
		if f.indices == nil {
			f.indices = map[string]uint64{}
		}
		i = uint64(len(f.names))
		f.names, f.indices[name] = append(f.names, name), i
	}
	return i
}

// Bytes returns the file as it is stored.
func (f *File) Bytes() []byte {
	names := value.ArrayOf(len(f.names), func(i int) value.Value { return value.String(f.names[i]) })
	b := f.Header.With(value.M("version", value.Int(version)), value.M("names", names)).AppendJSON([]byte(magic))
	b = append(append(b, 0), f.records...)
	return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b))
}

var errDamaged = errors.New("the checksums are damaged or cut short")

// Parse checks the whole of a stored file, and returns it with the number of its
// records. The file keeps data.
func Parse(data []byte) (f *File, records int64, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		const notChecksums = "this is not a file of a fixture's checksums"
		if cause := textfile.Mangled(bytes.NewReader(data), magic); cause != nil {
			return nil, 0, fmt.Errorf("%s: %w", notChecksums, cause)
		}
		return nil, 0, errors.New(notChecksums)
	}
	end := len(data) - 8
	if end < len(magic) || xxh3.Hash(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil, 0, errDamaged
	}
	f = &File{}
	header, body, _ := bytes.Cut(data[len(magic):end], []byte{0})
	if f.Header, err = value.Parse(string(header)); err != nil || f.Header.Kind() != value.KindObject {
		return nil, 0, errDamaged
	}
	if v := f.Header.Get("version"); v.Float() != version {
		return nil, 0, fmt.Errorf("the checksums are of format version %s, and this release reads %d", v.Brief(), version)
	}
	for _, name := range f.Header.Get("names").Elements() {
		f.names = append(f.names, name.Text())
	}
	f.records = body
	c := f.Records()
	for c.Next() != nil {
		records++
	}
	if c.malformed {
		return nil, 0, errDamaged
	}
	return f, records, nil
}

// A Cursor reads a file's records in turn.
type Cursor struct {
	names     []string
	rest      []byte
	record    Record
	malformed bool
}

// Records returns a cursor before the first record.
func (f *File) Records() *Cursor { return &Cursor{names: f.names, rest: f.records} }

// Next returns the next record, which is good until the next call, or nil after the last.
func (c *Cursor) Next() *Record {
	if len(c.rest) == 0 {
		return nil
	}
	le, r := binary.LittleEndian, &c.record
	*r = Record{State: le.Uint64(c.take(8)), Changed: r.Changed[:0], Types: r.Types[:0]}
	for n := c.uvarint(); n > 0 && !c.malformed; n-- {
		r.Changed = append(r.Changed, Part{c.name(), le.Uint16(c.take(2))})
	}
	for n := c.uvarint(); n > 0 && !c.malformed; n-- {
		r.Types = append(r.Types, EventType{c.name(), int64(c.uvarint()), le.Uint16(c.take(2))})
	}
	if len(r.Types) > 0 {
		r.Events = le.Uint64(c.take(8))
	}
	if c.malformed {
		return nil
	}
	return r
}

// take returns the next n bytes, or zeros if there are not so many.
func (c *Cursor) take(n int) []byte {
	if len(c.rest) < n {
		c.malformed, c.rest = true, nil
		return make([]byte, n)
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *Cursor) uvarint() uint64 {
	n, size := binary.Uvarint(c.rest)
	if size <= 0 {
		c.malformed = true
		return 0
	}
	c.rest = c.rest[size:]
	return n
}

func (c *Cursor) name() string {
	i := c.uvarint()
	if i >= uint64(len(c.names)) {
		c.malformed = true
		return ""
	}
	return c.names[i]
}
