package lockstep

import (
	"errors"
	"fmt"
	"time"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/replay"
)

const pingInterval = time.Second

// Options say how to take part in a match. Only Build is required, and Terms of
// whoever opens a room without a ticket.
type Options struct {
	Build replay.Build
	Terms Terms  // proposed; a room that has terms keeps them
	Seat  string // "" takes any that is free

	Spectator bool // watches the confirmed ticks, and has no seat
	Authority bool // its checksums are right by definition
	// CommandsOnly ends the session where it would take another peer's state, to
	// join late or to be healed. Its world then follows from the commands alone.
	CommandsOnly bool

	// End is the tick at which to stop; 0 means never.
	End int64
	// SnapshotEvery is how many ticks apart the snapshots for rollback may be; 0
	// means 1. A tick whose checksum is compared gets one regardless.
	SnapshotEvery int

	// MaxTicks is the most new ticks that one [Session.Advance] runs, so that catching up does
	// not hold up a frame; 0 means 32. It must exceed the ticks that fall due between two calls.
	// A rollback runs its own, at most [Terms].Window, as well.
	MaxTicks int

	// Feed, if set, is made to follow the session's world and its events. Take its frames
	// from [Session.ReadFeed].
	Feed *feed.Feed

	// OnInput is called as the commands for a tick are about to be sent, which is
	// the best time to [Session.Submit] them.
	OnInput func(tick int64)
	// OnEvent and OnReport must not call the session, but for its getters.
	OnEvent  func(Event)
	OnReport func(Report)
}

// Stats are what a session has measured.
type Stats struct {
	RoundTrip        time.Duration // to the room, smoothed
	Rollbacks        int64
	RollbackDepth    int64 // how many ticks the last one ran again
	MaxRollbackDepth int64
	Stalls           int64 // ticks that were due before they could run
	Checks           int64 // checksums sent to be compared
	Heals            int64

	BytesSent, BytesReceived int64
}

// Dismissed is the error for a session that the room refused or ended.
type Dismissed struct{ Reason string }

func (d *Dismissed) Error() string { return "the room says: " + d.Reason }

// Over reports whether the match has ended because its players have gone.
func (d *Dismissed) Over() bool { return d.Reason == roomOverReason }

var errLeft = errors.New("the session has left its match")

// A Session is one peer of a match. It belongs to one goroutine at a time.
//
// Between calls the host may read the world, cast rays and run queries, but must
// not change it. It should take events from [Options].OnEvent, since the
// world's own listeners are called each time that a tick is run.
type Session struct {
	opts  Options
	terms Terms
	line  *timeline // nil until the room has made its offer
	pace  pacer
	stats Stats
	err   error // what ended it

	out         *wire.Outbox // nil until Connect
	in          wire.Decoder
	statePieces []byte // the pieces of a state

	nextPing, checksDue time.Duration

	seat, key         string
	welcomed, started bool
	disputed          bool
	hadOthers         bool  // another player has been in the match
	epoch, checked    int64 // checked is the first tick whose checksum has not gone
	nextFrame         int64 // on this connection

	unsent []kernel.Command
	seq    int64 // of the next command
	sent   int64 // the first tick that no input has covered
}

// NewSession returns a session that is ready to [Session.Connect].
func NewSession(opts Options) (*Session, error) {
	switch {
	case opts.Build == nil:
		return nil, errors.New("a session needs a Build function")
	case opts.End < 0 || opts.SnapshotEvery < 0 || opts.MaxTicks < 0:
		return nil, errors.New("a session's End, SnapshotEvery and MaxTicks cannot be negative")
	case opts.Spectator && opts.Seat != "":
		return nil, errors.New("a spectator has no seat")
	}
	if len(opts.Terms.Match.Seats) > 0 {
		if _, err := TermsFromJSON(opts.Terms.JSON()); err != nil {
			return nil, fmt.Errorf("the match's terms: %w", err)
		}
	}
	return &Session{opts: opts, seat: opts.Seat}, nil
}

// Connect greets the room over a new connection, which must deliver packets whole
// and in order. Call it again after losing one, to come back to the same seat.
// Commands that had not reached the room by then are dropped.
func (s *Session) Connect(send func(packet []byte)) {
	s.out = &wire.Outbox{Send: func(packet []byte) {
		s.stats.BytesSent += int64(len(packet))
		send(packet)
	}}
	s.in, s.statePieces, s.welcomed, s.started, s.unsent = wire.Decoder{}, nil, false, false, nil
	hello := wire.Hello{Version: wire.Version, Seat: s.seat, Spectator: s.opts.Spectator, Authority: s.opts.Authority, Key: s.key}
	if len(s.opts.Terms.Match.Seats) > 0 {
		hello.Terms = s.opts.Terms.JSON()
	}
	if s.err == nil {
		s.out.Add(hello)
		s.out.Flush()
	}
}

// Receive takes a packet from the room. An error ends the session; a *[Dismissed]
// means that the room ended it.
func (s *Session) Receive(now time.Duration, packet []byte) error {
	if s.out == nil {
		return errors.New("the session is not connected")
	}
	if s.err != nil {
		return s.err
	}
	s.stats.BytesReceived += int64(len(packet))
	messages, err := s.in.Decode(packet)
	for i := 0; err == nil && i < len(messages); i++ {
		err = s.handle(now, messages[i])
	}
	return s.flush(err)
}

// Advance rolls back what was mispredicted, and runs the ticks that are due. Call
// it at least once a tick, with the time since any fixed origin. An error ends the
// session: a *[kernel.Fault] is of a confirmed tick, and follows a [Report].
func (s *Session) Advance(now time.Duration) error {
	if s.err != nil || s.out == nil {
		return s.err
	}
	if s.line != nil && now >= s.nextPing {
		s.out.Add(wire.Ping{Stamp: int64(now)})
		s.nextPing = now + pingInterval
	}
	if !s.started {
		return s.flush(nil)
	}
	sent := s.sent
	err := s.play(now)
	if s.sent != sent || now >= s.checksDue || s.line.confirmed >= s.end() { // they share the input's packet if they can
		s.sendChecks()
		s.checksDue = now + 2*s.pace.tick
	}
	if err == nil {
		err = s.endOnFault()
	}
	s.line.prune(s.checked)
	return s.flush(err)
}

// flush sends what is waiting, and ends the session if there is an error.
func (s *Session) flush(err error) error {
	if err != nil && s.err == nil {
		s.err = err
		if s.line != nil {
			s.line.dropPredictions()
		}
		if _, theirs := errors.AsType[*Dismissed](err); !theirs {
			s.out.Add(wire.Bye{Reason: byeReason(err)})
		}
	}
	s.out.Flush()
	return s.err
}

// byeReason keeps the text of an error, which may hold paths, from the room.
func byeReason(err error) string {
	if fault, ok := errors.AsType[*kernel.Fault](err); ok {
		return fmt.Sprintf("tick %d faulted", fault.Tick)
	}
	if errors.Is(err, errLeft) || errors.Is(err, kernel.ErrInterrupted) {
		return ""
	}
	return "the session failed"
}

// Leave gives up the seat, and takes the world back to the last confirmed tick.
func (s *Session) Leave() {
	if s.out == nil {
		s.err = errLeft
		return
	}
	_ = s.flush(errLeft)
}

// World returns the world, predictions included, or nil until the room has named
// the terms. Ask anew for each frame: healing may replace it.
func (s *Session) World() *kernel.World {
	if s.line == nil {
		return nil
	}
	return s.line.world
}

// Seat returns the player's seat, which is the source of its commands.
func (s *Session) Seat() string { return s.seat }

// Terms returns the room's terms, once there is a world.
func (s *Session) Terms() Terms { return s.terms }

// Playing reports whether the match is under way, and this session in it.
func (s *Session) Playing() bool { return s.started && s.err == nil }

// Confirmed returns the first tick that may yet turn out otherwise.
func (s *Session) Confirmed() int64 {
	if s.line == nil {
		return 0
	}
	return s.line.confirmed
}

// Predicted reports whether an entity was spawned in a tick that is not confirmed.
// A rollback may remove it, or give its id to another.
func (s *Session) Predicted(id kernel.ID) bool {
	return s.line != nil && s.line.events.predictedSpawns[id] > 0 && s.line.world.Exists(id)
}

// Finished reports whether every tick before [Options].End is confirmed, and its
// checksum has been compared.
func (s *Session) Finished() bool {
	return s.opts.End > 0 && s.Confirmed() >= s.opts.End && s.line.agreed >= s.terms.lastCheck(s.opts.End)
}

// Disputed reports whether peers have differed with neither a majority nor an
// authority to say who was right. Nothing is compared after that.
func (s *Session) Disputed() bool { return s.disputed }

// Alone reports whether no other player has been in the match so far. Unless it has
// a spectator, this peer's checksums have then been compared with nobody's.
func (s *Session) Alone() bool { return !s.hadOthers }

// Stats returns what has been measured so far.
func (s *Session) Stats() Stats { return s.stats }
