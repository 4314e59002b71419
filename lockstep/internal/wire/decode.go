package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// A Decoder reads what one [Encoder] wrote, packet by packet. The zero Decoder
// is ready. After an error it gives only that error.
type Decoder struct {
	history
	reader
	frame     batch  // from the parts of the next Frame
	expanded  int    // the sum of the sizes of this packet's commands
	filled    []byte // scratch
	moreSeats int    // that the Hello asked for
}

// Decode returns the messages that a packet completes, which share no memory
// with it. Of a [Hello] of an unknown version it reads only the version.
func (d *Decoder) Decode(packet []byte) ([]Message, error) {
	if d.err != nil {
		return nil, d.err
	}
	d.rest, d.expanded = packet, 0
	d.limit("bytes in a packet", len(packet), MaxPacket)
	if len(packet) == 0 {
		d.fail("it is empty")
	}
	var messages []Message
	at := 0
	for len(d.rest) > 0 {
		at = len(packet) - len(d.rest)
		if m := d.readMessage(); m != nil {
			messages = append(messages, m)
		}
	}
	d.rest = nil
	if d.err != nil {
		d.err = fmt.Errorf("bad packet, in the message at byte %d: %w", at, d.err)
		return nil, d.err
	}
	return messages, nil
}

// readMessage returns nil for a part.
func (d *Decoder) readMessage() Message {
	k := kind(d.take(1)[0])
	if len(d.frame.commands) > 0 && k != kindPart && k != kindFrame {
		d.fail("a message of kind %d interrupts a frame", k)
	}
	switch k {
	case kindHello:
		return d.readHello()
	case kindOffer:
		return Offer{d.document()}
	case kindReady:
		return Ready{
			Identity: d.document(), Seed: d.document(),
			TickRate: d.natural(), ChecksumVersion: d.natural(), Have: d.natural(), Restorable: d.flag(),
		}
	case kindWelcome:
		return Welcome{Seat: d.text(MaxText), Key: d.text(MaxText), Tick: d.natural(), Seq: d.integer(), Epoch: d.integer()}
	case kindInput:
		var input batch
		tick := d.readTick()
		d.readCommands(&input, d.moreSeats)
		return Input{tick, input.commands}
	case kindFrame:
		m := Frame{Tick: d.readTick(), Lead: d.integer()}
		d.readCommands(&d.frame, MaxSeats-1)
		m.Commands, d.frame = d.frame.commands, batch{}
		return m
	case kindPart:
		d.readCommands(&d.frame, MaxSeats-1)
	case kindChecks:
		return d.readChecks()
	case kindStanding:
		agreed := d.natural()
		return Standing{agreed, d.notNegative(agreed - d.integer()), d.flag()}
	case kindWant:
		return Want{d.natural()}
	case kindState:
		return d.readState()
	case kindPing:
		return Ping{d.varint()}
	case kindPong:
		return Pong{d.varint()}
	case kindBye:
		return Bye{d.text(MaxText)}
	case kindSeated:
		return Seated{d.text(MaxText), d.natural()}
	case kindRoster:
		return Roster{d.natural(), d.natural()}
	default:
		d.fail("%d is no kind of message; the kinds are %d to %d", k, kindHello, kindRoster)
	}
	return nil
}

func (d *Decoder) readHello() Hello {
	m := Hello{Version: d.varint()}
	if m.Version != Version && m.Version != Version2 {
		d.rest = nil
		return m
	}
	allFlags := byte(3)
	if m.Version == Version2 {
		allFlags = 7
	}
	flags := d.byteUpTo("the flags", allFlags)
	m.Spectator, m.Authority, m.KeepSeats = flags&1 != 0, flags&2 != 0, flags&4 != 0
	m.Seat, m.Key, m.Terms = d.text(MaxText), d.text(MaxText), d.document()
	if m.Version == Version2 {
		m.Save = d.text(MaxText)
		for range d.count("more seats", MaxSeats-1) {
			m.MoreSeats = append(m.MoreSeats, d.text(MaxText))
		}
	}
	d.moreSeats = len(m.MoreSeats)
	return m
}

func (d *Decoder) readTick() int64 {
	d.tick = d.notNegative(d.tick + d.integer())
	return d.tick
}

func (d *Decoder) readChecks() Checks {
	m := Checks{Epoch: d.integer(), Tick: d.natural()}
	for n := d.count("checksums", MaxChecks); n > 0 && d.err == nil; n-- {
		m.Sums = append(m.Sums, binary.LittleEndian.Uint64(d.take(8)))
	}
	return m
}

func (d *Decoder) readState() State {
	return State{
		Purpose: Purpose(d.byteUpTo("the purpose", byte(Start))), Tick: d.natural(), Epoch: d.integer(),
		From: d.text(MaxText), Sum: binary.LittleEndian.Uint64(d.take(8)), More: d.flag(),
		Data: bytes.Clone(d.take(d.count("bytes in a piece of state", MaxPiece))),
	}
}
