package mrec

import (
	"bytes"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/text/inflation"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A chunk of ticks is written when it reaches either size. They bound what a
// killed writer loses.
const (
	chunkTicks = 256
	chunkBytes = 1 << 20
)

// A Writer appends to a recording, a whole chunk in each write. After an error
// it writes nothing more, and every call returns that error.
type Writer struct {
	out         io.Writer
	err         error
	chunks      uint32
	open        Chunk // the ticks that are not yet written
	body        []byte
	mostEntries int // in one of those ticks
	buffer      []byte
}

// NewWriter starts a recording. It adds the format's version to the header.
func NewWriter(out io.Writer, header value.Value) (*Writer, error) {
	w := &Writer{out: out}
	return w, w.JSON(Header, 0, value.Object(value.M("version", value.Int(Version))).With(members(header)...))
}

func members(object value.Value) (list []value.Member) {
	for key, v := range object.Members() {
		list = append(list, value.M(key, v))
	}
	return list
}

// Tick appends a tick.
func (w *Writer) Tick(t *Tick) error {
	if t.Number != w.open.Tick+w.open.Count {
		_ = w.Flush() // the error is kept
	}
	if w.open.Count == 0 {
		w.open = Chunk{Kind: Ticks, Tick: t.Number}
	}
	for _, m := range t.Messages {
		if m.Plugin != "" {
			w.open.Kind = Changes
		}
	}
	w.body = t.appendTo(w.body)
	w.mostEntries = max(w.mostEntries, len(t.Messages)+len(t.Commands)+storedActs(t.Acts))
	if w.open.Count++; w.open.Count >= chunkTicks || len(w.body) >= chunkBytes || t.Fault != "" {
		return w.Flush()
	}
	return w.err
}

// JSON appends a chunk of any kind that holds JSON. One of kind End completes
// the recording.
func (w *Writer) JSON(kind Kind, tick int64, doc value.Value) error {
	return w.text(kind, tick, doc.AppendJSON(nil))
}

// Keyframe appends a chunk of kind Keyframe or Reset, with some members of the header replaced.
func (w *Writer) Keyframe(kind Kind, k *keyframe.Keyframe, members ...value.Member) error {
	return w.text(kind, k.Tick(), k.Compact(members...))
}

func (w *Writer) text(kind Kind, tick int64, text []byte) error {
	if err := w.Flush(); err != nil {
		return err
	}
	if kind != Header { // a match's setup loses the member on its way to the peers too
		text = keepProtoKeys(text)
	}
	return w.write(Chunk{Kind: kind, Tick: tick}, text)
}

// keepProtoKeys spells the key __proto__ as a keyframe's file does, or
// [value.Parse] would drop it. No string can hold the pattern, with its bare quotes.
func keepProtoKeys(compact []byte) []byte {
	for _, before := range []string{"{", ","} {
		if key := []byte(before + `"__proto__":`); bytes.Contains(compact, key) {
			compact = bytes.ReplaceAll(compact, key, []byte(before+`"__proto_\u005f":`))
		}
	}
	return compact
}

// Flush writes the ticks that are waiting for their chunk to fill.
func (w *Writer) Flush() error {
	open, body := w.open, w.body
	if w.open, w.body = (Chunk{}), body[:0]; open.Count == 0 {
		return w.err
	}
	return w.write(open, body)
}

func (w *Writer) write(c Chunk, body []byte) error {
	if w.err == nil && len(body) > c.Kind.maxBytes() {
		w.err = fmt.Errorf("tick %d needs more than the %d MiB that a recording's chunk of kind %c can hold", c.Tick, c.Kind.maxBytes()>>20, c.Kind)
	}
	if w.err != nil {
		return w.err
	}
	b := w.buffer[:0]
	if w.chunks == 0 {
		b = append(b, magic...)
	}
	head := len(b)
	//dmath:allow only its padding, which is off, is random
	b = compressor().EncodeAll(body, append(b, make([]byte, headBytes)...))
	least, _ := c.Kind.leastStored(len(body))
	least, w.mostEntries = max(least, (w.mostEntries-entryGrace)*storedEntryBytes), 0
	b = inflation.Pad(b, least-len(b[head+headBytes:]))
	stored := b[head+headBytes:]
	c.index, c.stored, c.inflated, c.sum = w.chunks, uint32(len(stored)), uint32(len(body)), xxh3.Hash(stored)
	c.appendHead(b[:head])
	w.buffer, w.chunks = b, w.chunks+1
	_, w.err = w.out.Write(b)
	return w.err
}
