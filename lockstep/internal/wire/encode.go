package wire

import (
	"encoding/binary"
	"strings"

	"github.com/molen-sim/molen/value"
)

// A kind is the first byte of a message.
type kind byte

const (
	kindHello kind = iota + 1
	kindOffer
	kindReady
	kindWelcome
	kindInput
	kindFrame
	kindPart
	kindChecks
	kindStanding
	kindWant
	kindState
	kindPing
	kindPong
	kindBye
	kindSeated
	kindRoster
)

// A part holds the first commands of a frame that one packet cannot.
type part []Command

func (Hello) kind() kind    { return kindHello }
func (Offer) kind() kind    { return kindOffer }
func (Ready) kind() kind    { return kindReady }
func (Welcome) kind() kind  { return kindWelcome }
func (Input) kind() kind    { return kindInput }
func (Frame) kind() kind    { return kindFrame }
func (part) kind() kind     { return kindPart }
func (Checks) kind() kind   { return kindChecks }
func (Standing) kind() kind { return kindStanding }
func (Want) kind() kind     { return kindWant }
func (State) kind() kind    { return kindState }
func (Ping) kind() kind     { return kindPing }
func (Pong) kind() kind     { return kindPong }
func (Bye) kind() kind      { return kindBye }
func (Seated) kind() kind   { return kindSeated }
func (Roster) kind() kind   { return kindRoster }

// An Encoder writes one direction of one connection: each message may refer to
// earlier ones. The zero Encoder is ready.
type Encoder struct {
	history
	text, shape, digits []byte // scratch
}

// Append adds a message to a packet. Keeping to the limits is up to the caller.
func (e *Encoder) Append(packet []byte, m Message) []byte {
	b := append(packet, byte(m.kind()))
	switch m := m.(type) {
	case Hello:
		b = appendFlags(appendInts(b, m.Version), m.Spectator, m.Authority, m.KeepSeats)
		b = appendJSON(appendText(appendText(b, m.Seat), m.Key), m.Terms)
		if m.Version == Version2 {
			b = appendCount(appendText(b, m.Save), len(m.MoreSeats))
			for _, seat := range m.MoreSeats {
				b = appendText(b, seat)
			}
		}
	case Seated:
		b = appendInts(appendText(b, m.Seat), m.Seq)
	case Roster:
		b = appendInts(b, m.Present, m.Lagging)
	case Offer:
		b = appendJSON(b, m.Terms)
	case Ready:
		b = appendJSON(appendJSON(b, m.Identity), m.Seed)
		b = appendFlags(appendInts(b, m.TickRate, m.ChecksumVersion, m.Have), m.Restorable)
	case Welcome:
		b = appendInts(appendText(appendText(b, m.Seat), m.Key), m.Tick, m.Seq, m.Epoch)
	case Input:
		b = e.appendCommands(e.appendTick(b, m.Tick), m.Commands)
	case Frame:
		b = e.appendFrame(b, m)
	case part:
		b = e.appendCommands(b, m)
	case Checks:
		b = appendCount(appendInts(b, m.Epoch, m.Tick), len(m.Sums))
		for _, sum := range m.Sums {
			b = binary.LittleEndian.AppendUint64(b, sum)
		}
	case Standing:
		b = appendFlags(appendInts(b, m.Agreed, m.Agreed-m.Settled), m.Disputed)
	case Want:
		b = appendInts(b, m.Tick)
	case State:
		b = appendText(appendInts(append(b, byte(m.Purpose)), m.Tick, m.Epoch), m.From)
		b = appendFlags(binary.LittleEndian.AppendUint64(b, m.Sum), m.More)
		b = append(appendCount(b, len(m.Data)), m.Data...)
	case Ping:
		b = appendInts(b, m.Stamp)
	case Pong:
		b = appendInts(b, m.Stamp)
	case Bye:
		b = appendText(b, m.Reason)
	}
	return b
}

func (e *Encoder) appendFrame(b []byte, f Frame) []byte {
	return e.appendCommands(appendInts(e.appendTick(b, f.Tick), f.Lead), f.Commands)
}

func (e *Encoder) appendTick(b []byte, tick int64) []byte {
	b = appendInts(b, tick-e.tick)
	e.tick = tick
	return b
}

func appendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendInts(b []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		b = binary.AppendVarint(b, n)
	}
	return b
}

func appendFlags(b []byte, flags ...bool) []byte {
	var bits byte
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	return append(b, bits)
}

// appendText mends and cuts the text, so that a reason which quotes a peer
// still arrives.
func appendText(b []byte, text string) []byte {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) > MaxText {
		text = strings.ToValidUTF8(text[:MaxText], "")
	}
	return append(appendCount(b, len(text)), text...)
}

func appendJSON(b []byte, v value.Value) []byte {
	if !v.Defined() {
		return appendCount(b, 0)
	}
	text := v.AppendJSON(nil)
	return append(appendCount(b, len(text)), text...)
}
