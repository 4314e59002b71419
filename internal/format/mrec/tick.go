package mrec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Tick is what went into one step, and what came of it.
type Tick struct {
	Number   int64
	Messages []kernel.Message // sent before the step
	Commands []kernel.Command // in the order they ran

	Digested    bool // it has a checksum
	Checksum    uint64
	Unheard     bool // its writer, such as a relay, did not see the events
	Events      int64
	EventDigest uint32

	Fault string // what ended the step, if it did not finish
	Acts  []Act  // in a trace
}

// An Act is one thing that a system or a script did.
type Act struct {
	Kind           ActKind
	Stage, Script  string // a system, "$commands" or "$messages"; "" outside a script
	Draws          int64
	tooldata.Write       // of an event: its type is the Component, its payload the Value
	Lines          Lines // nil outside a script, and in the traces of 0.1.0
}

// ActKind says what an Act is.
type ActKind uint8

// The kinds.
const (
	Drew ActKind = iota
	Emitted
	Wrote
)

const (
	hasMessages = 1 << iota
	hasCommands
	hasDigests
	hasEvents
	hasFault
	hasActs
	isUnheard
	allFlags = 1<<iota - 1
)

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

func appendText(b []byte, text string) []byte { return append(appendCount(b, len(text)), text...) }

func appendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

// appendValue ends the JSON with a zero byte, which JSON text never holds.
func appendValue(b []byte, v value.Value) []byte {
	if v.Defined() {
		b = v.AppendJSON(b)
	}
	return append(b, 0)
}

func (t *Tick) appendTo(b []byte) []byte {
	flags := flagIf(len(t.Messages) > 0, hasMessages) | flagIf(len(t.Commands) > 0, hasCommands) |
		flagIf(t.Digested, hasDigests) | flagIf(t.Events > 0, hasEvents) |
		flagIf(t.Fault != "", hasFault) | flagIf(len(t.Acts) > 0, hasActs) | flagIf(t.Unheard, isUnheard)
	b = append(b, flags)
	if flags&hasMessages != 0 {
		b = appendCount(b, len(t.Messages))
		for _, m := range t.Messages {
			b = appendValue(appendText(b, m.Plugin), m.Data)
		}
	}
	if flags&hasCommands != 0 {
		b = appendCount(b, len(t.Commands))
		for _, c := range t.Commands {
			b = appendValue(appendText(appendText(b, c.Source), c.Type), c.Payload)
			b = binary.AppendVarint(binary.AppendVarint(b, c.Tick-t.Number), c.Seq)
		}
	}
	if flags&hasDigests != 0 {
		b = binary.LittleEndian.AppendUint64(b, t.Checksum)
	}
	if flags&hasEvents != 0 {
		b = binary.LittleEndian.AppendUint32(binary.AppendVarint(b, t.Events), t.EventDigest)
	}
	if flags&hasFault != 0 {
		b = appendText(b, t.Fault)
	}
	if flags&hasActs != 0 {
		b = appendActs(b, t.Acts)
	}
	return b
}

// storedActs counts the acts and their lines.
func storedActs(acts []Act) int {
	count := len(acts)
	for i := range acts {
		count += len(acts[i].Lines)
	}
	return count
}

func appendActs(b []byte, acts []Act) []byte {
	b = appendCount(b, storedActs(acts))
	for i := range acts {
		b = acts[i].appendTo(b)
		for _, line := range acts[i].Lines {
			b = line.asAct(&acts[i]).appendTo(b)
		}
	}
	return b
}

func (a *Act) appendTo(b []byte) []byte {
	b = binary.AppendVarint(appendText(appendText(append(b, byte(a.Kind)), a.Stage), a.Script), a.Draws)
	return appendValue(appendText(appendText(b, a.Entity), a.Component), a.Value)
}

// A Cursor reads the ticks of one chunk in turn.
type Cursor struct {
	chunk Chunk
	data  string
	read  int64
	room  uint64 // for further entries in this tick
	err   error
}

var (
	errMalformed = errors.New("malformed")
	errCrowded   = errors.New("too many entries")
)

// More reports whether a tick is left. The zero Cursor has none.
func (c *Cursor) More() bool { return c.read < c.chunk.Count }

// Next returns the next tick, of which there must be one.
func (c *Cursor) Next() (*Tick, error) {
	t := &Tick{Number: c.chunk.Tick + c.read}
	c.read++
	most := entryGrace + uint64(max(c.chunk.inflated/inflatedEntryBytes, c.chunk.stored/storedEntryBytes))
	c.room = most
	flags := c.take(1)[0]
	t.Unheard = flags&isUnheard != 0
	for n := reserve(c, &t.Messages, flags&hasMessages, 2); n > 0 && c.err == nil; n-- {
		t.Messages = append(t.Messages, kernel.Message{Plugin: c.text(), Data: c.value()})
	}
	for n := reserve(c, &t.Commands, flags&hasCommands, 5); n > 0 && c.err == nil; n-- {
		t.Commands = append(t.Commands, kernel.Command{
			Source: c.text(), Type: c.text(), Payload: c.value(), Tick: t.Number + c.signed(), Seq: c.signed(),
			TickExecuted: kernel.Some(t.Number),
		})
	}
	if t.Digested = flags&hasDigests != 0; t.Digested {
		t.Checksum = binary.LittleEndian.Uint64([]byte(c.take(8)))
	}
	if flags&hasEvents != 0 {
		t.Events, t.EventDigest = c.signed(), binary.LittleEndian.Uint32([]byte(c.take(4)))
	}
	if flags&hasFault != 0 {
		t.Fault = c.text()
	}
	for n := reserve(c, &t.Acts, flags&hasActs, 7); n > 0 && c.err == nil; n-- {
		act := Act{
			Kind: ActKind(c.take(1)[0]), Stage: c.text(), Script: c.text(), Draws: c.signed(),
			Write: tooldata.Write{Entity: c.text(), Component: c.text(), Value: c.value()},
		}
		if last := len(t.Acts) - 1; act.Kind == lineOfLastAct && last >= 0 {
			t.Acts[last].Lines = append(t.Acts[last].Lines, act.asLine())
		} else {
			t.Acts = append(t.Acts, act)
		}
	}
	if errors.Is(c.err, errCrowded) {
		return nil, c.chunk.damaged(fmt.Sprintf("has more messages, commands and trace entries in tick %d than the limit of %d for its size", t.Number, most))
	}
	if c.err != nil || flags > allFlags || !c.More() && c.data != "" {
		return nil, c.chunk.damaged("does not hold the ticks that it should")
	}
	return t, nil
}

// take returns n bytes; past the end, up to eight zeros.
func (c *Cursor) take(n uint64) string {
	if n > uint64(len(c.data)) {
		c.err, c.data = errMalformed, ""
		return "\x00\x00\x00\x00\x00\x00\x00\x00"
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *Cursor) unsigned() uint64 {
	n, size := binary.Uvarint([]byte(c.data[:min(len(c.data), binary.MaxVarintLen64)]))
	if size <= 0 {
		c.err = errMalformed
		return 0
	}
	c.data = c.data[size:]
	return n
}

func (c *Cursor) signed() int64 {
	n := c.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// reserve reads the count of a list whose items take at least some bytes each, if its flag is set.
// It makes room for them all, since a list that grew would leave five times its size behind.
func reserve[T any](c *Cursor, list *[]T, flag byte, leastBytes int) uint64 {
	if flag == 0 || c.err != nil {
		return 0
	}
	n := c.unsigned()
	if n > uint64(len(c.data)/leastBytes) {
		c.err = errMalformed
		return 0
	}
	if n > c.room {
		c.err = errCrowded
		return 0
	}
	c.room -= n
	*list = slices.Grow(*list, int(n))
	return n
}

// text and value copy, so that what a world keeps does not hold the whole chunk.
func (c *Cursor) text() string { return wtf8.Clean(strings.Clone(c.take(c.unsigned()))) }

func (c *Cursor) value() (v value.Value) {
	text, rest, found := strings.Cut(c.data, "\x00")
	var err error
	if c.data = rest; text != "" {
		v, err = value.Parse(strings.Clone(text))
	}
	if !found || err != nil {
		c.err = errMalformed
	}
	return v
}
