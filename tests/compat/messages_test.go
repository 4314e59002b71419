package compat

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/must"
)

// layouts are the messages of docs/reference/protocol.md, read here without the
// product's decoder. The fields are: i for an int, b a byte, t bytes, text or json,
// s a sum, n a count of sums, and c commands. A capital marks one that every
// release must send alike; the others depend on timing, wording or the build.
var layouts = [...]struct{ name, fields, from string }{
	1: {"Hello", "IBTTT", "peer"}, {"Offer", "T", "room"}, {"Ready", "tTIIIB", "peer"}, {"Welcome", "TtIII", "room"},
	{"Input", "iC", "peer"}, {"Frame", "IiC", "room"}, {"Part", "C", "room"}, {"Checks", "iiN", "peer"},
	{"Standing", "iib", "room"}, {"Want", "I", "room"}, {"State", "BIITSBt", "peer room"},
	{"Ping", "i", "peer"}, {"Pong", "I", "room"}, {"Bye", "t", "peer room"},
}

// A stream is one direction of one connection.
type stream struct {
	*bytes.Buffer
	runs []int // how many each remembered shape has
}

func (s *stream) count() int { return int(must.Get(binary.ReadUvarint(s))) }

func (s *stream) text() []byte { return s.Next(s.count()) }

// field returns a field's content, less any count, so that it does not matter
// how a list was cut into messages.
func (s *stream) field(kind string) []byte {
	switch kind {
	case "i":
		return fmt.Append(nil, must.Get(binary.ReadVarint(s)), " ")
	case "b":
		return s.Next(1)
	case "s":
		return s.Next(8)
	case "n":
		return s.Next(8 * s.count())
	case "t":
		return s.text()
	}
	n := s.count()
	start := s.Bytes()
	for range n {
		s.skipCommand()
	}
	return start[:len(start)-s.Len()]
}

func (s *stream) skipCommand() {
	if must.Get(s.ReadByte())&16 != 0 {
		s.count()
	}
	var runs int
	if slot := must.Get(s.ReadByte()); slot > 0 {
		runs = s.runs[slot-1]
	} else {
		name, shape := s.text(), s.text()
		if runs = bytes.Count(shape, []byte("0")); len(name)+len(shape) <= 512 {
			s.runs = append(s.runs, runs)
		}
	}
	for runs > 0 {
		pair := must.Get(s.ReadByte())
		for _, half := range []byte{pair >> 4, pair & 15} {
			if half == 15 {
				runs--
			}
		}
	}
}

// said gathers what was sent under keys such as "Frame from room, with p1".
func said(packets []packet) map[string]string {
	content, streams := map[string]string{}, map[string]*stream{}
	for _, p := range packets {
		way := " from " + map[bool]string{true: "peer", false: "room"}[p.ToRoom] + ", with " + p.Peer
		if streams[way] == nil {
			streams[way] = &stream{}
		}
		s := streams[way]
		for s.Buffer = bytes.NewBuffer(p.Data); s.Len() > 0; {
			layout := layouts[must.Get(s.ReadByte())]
			var kept []byte
			for _, kind := range strings.Split(layout.fields, "") {
				if data := s.field(strings.ToLower(kind)); kind != strings.ToLower(kind) {
					kept = append(kept, data...)
				}
			}
			content[layout.name+way] += string(kept)
		}
	}
	return content
}
