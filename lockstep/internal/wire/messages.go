// Package wire is the protocol between a session and its room, which
// docs/reference/protocol.md describes.
//
// A state "at" a tick is the one before that tick runs. The checksum "of" a tick
// is taken after it.
package wire

import "github.com/molen-sim/molen/value"

// The protocol's versions. A [Hello] states the lowest that has all its fields, so that
// a peer which needs no more can play in a room that knows only the first.
const (
	Version = 1
	// Version2 adds several seats to a connection, a save to start from, and seats that are kept.
	Version2 = 2
)

// A Message is one of this file's structs, by value. A packet holds one or more.
type Message interface{ kind() kind }

// Hello opens a connection. The room answers with an [Offer].
type Hello struct {
	Version   int64
	Seat      string // "" for any that is free
	Spectator bool
	Authority bool
	Key       string      // from an earlier [Welcome], to come back
	Terms     value.Value // proposed, for a room that has none yet

	// From version 2:
	MoreSeats []string // beside Seat; each is "" for any that is free
	Save      string   // the SHA-256 of a save that the peer has, or ""
	KeepSeats bool     // hold its seats if the connection is lost, and send it each [Roster]
}

// A Roster says who is in the room. Each set has a bit for each index into the match's seats.
type Roster struct {
	Present int64
	Lagging int64 // present, and not waited for
}

// An Offer gives the room's terms, from which the peer builds its world.
type Offer struct{ Terms value.Value }

// Ready describes the world that the peer built. The room answers with a
// [Welcome], after a [State] if the peer needs one.
type Ready struct {
	Identity        value.Value
	Seed            value.Value
	TickRate        int64
	ChecksumVersion int64
	Restorable      bool  // false if the game can only be played from tick 0
	Have            int64 // the tick of its last agreed state, from which it can go on
}

// Seated gives a peer one of its [Hello].MoreSeats. They come in order, before the [Welcome].
type Seated struct {
	Seat string
	Seq  int64 // of the seat's next command
}

// Welcome admits a peer. Frames follow, from Tick on.
type Welcome struct {
	Seat  string // "" for a spectator
	Key   string
	Tick  int64
	Seq   int64 // of the seat's next command
	Epoch int64 // for its [Checks]
}

// A Command is one as it travels.
type Command struct {
	Seat    int // an index: in a [Frame] into the match's seats, and in an [Input] into the peer's own
	Seq     int64
	Type    string
	Payload value.Value
}

// Input gives a peer's commands for a tick, and says that it has no others up
// to that tick. Ticks only go up, and may skip. Each seat's seqs go up by one.
type Input struct {
	Tick     int64
	Commands []Command
}

// A Frame is a confirmed tick. Frames come in order, without gaps.
type Frame struct {
	Tick     int64
	Commands []Command
	// Lead is the tick of the receiver's latest input less this one: how early, or
	// if negative how late, it was. It is 0 for a spectator.
	Lead int64
}

// Checks are the checksums of consecutive checked ticks, from Tick on. A tick t is
// checked if t+1 is a multiple of the terms' CheckEvery.
type Checks struct {
	Epoch int64 // the room ignores all but the latest that it gave this peer
	Tick  int64
	Sums  []uint64
}

// Standing says how far the comparing has come. Both ticks are ones that a
// [Want] may name: multiples of CheckEvery.
type Standing struct {
	Agreed   int64 // the receiver's checks of earlier ticks need no more attention
	Settled  int64 // so do everyone's: no state before this will be wanted
	Disputed bool
}

// Want asks a peer for its state at a tick, which it answers with a [State]. Before
// the [Welcome] it asks for the save.
type Want struct{ Tick int64 }

// Purpose says why a [State] is sent.
type Purpose uint8

// The purposes.
const (
	Answer  Purpose = iota // to a [Want]
	Join                   // to start from
	Heal                   // the receiver's state at this tick is wrong
	Dispute                // it differs, and nobody knows which is wrong
	Start                  // the save that the terms name, in either direction
)

// A State is a piece, of at most [MaxPiece] bytes, of a state that only sessions
// can read. The whole is empty if nobody could give it.
type State struct {
	Purpose Purpose
	Tick    int64
	From    string // the name of the peer that gave it; not in an answer
	Sum     uint64 // the checksum that it should have; not in an answer
	Epoch   int64  // of a heal: for the receiver's [Checks], which start again at Tick
	More    bool
	Data    []byte
}

// Ping asks for a [Pong] with the same stamp.
type Ping struct{ Stamp int64 }

// Pong answers a [Ping].
type Pong struct{ Stamp int64 }

// Bye ends a connection for good, from either side. From a room it is a refusal,
// or the end of the match.
type Bye struct{ Reason string }
