package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const pingInterval = time.Second

// Options say how to take part in a match. Only Build is required, and Terms of
// whoever opens a room without a ticket.
type Options struct {
	Build replay.Build
	Terms Terms  // proposed; a room that has terms keeps them
	Seat  string // "" takes any that is free
	// Seats, in place of Seat, has one entry for each player at this machine. The session
	// gets all of them or none. An entry that is "" takes any seat that is free.
	Seats []string
	// Save is the keyframe that the match must start from. It goes into the Terms, as by
	// [Terms.From], and to a room that lacks it. A peer that gives none gets the room's.
	Save *keyframe.Keyframe

	// KeepSeats is for a host that stores [Session.Key], to come back after a restart. If its
	// connection is lost, the room gives its seats to nobody who asks for any, for five minutes,
	// and the game gets no $leave or $join if it is back within 30 seconds.
	// The session is also told of [Session.Roster]. A relay of molen 0.1.0 refuses it.
	KeepSeats bool
	// Key is an earlier session's, whose place this one takes. If that match is gone, it is refused.
	Key string

	Spectator bool // watches the confirmed ticks, and has no seat
	Authority bool // its checksums are right by definition
	// CommandsOnly ends the session where it would take another peer's state, to
	// join late or to be healed. Its world then follows from the commands alone. It
	// accepts a room that starts from a save only if Save or Terms name that save.
	CommandsOnly bool

	// End is the tick at which to stop; 0 means never.
	End int64
	// Ticks, in place of End, is how many to play from the match's first, which for a
	// room that starts from a save is not 0.
	Ticks int64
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
	line  *timeline // nil until the room has made its offer, and given its save
	save  *save     // of the options, or else from the room; may be nil
	pace  pacer
	stats Stats
	err   error // what ended it

	out         *wire.Outbox // nil until Connect
	in          wire.Decoder
	statePieces []byte // the pieces of a state

	nextPing, checksDue time.Duration

	seats             []string      // none for a spectator; "" until the room has chosen
	seated            []wire.Seated // ahead of the Welcome
	key               string
	roster            wire.Roster
	offered           bool // on any connection
	awaitsSave        bool
	welcomed, started bool
	disputed          bool
	hadOthers         bool    // another player has been in the match
	present           seatSet // who is in it after the latest frame before the end
	epoch, checked    int64   // checked is the first tick whose checksum has not gone
	nextFrame         int64   // on this connection

	unsent []kernel.Command
	seqs   []int64 // of each seat's next command
	sent   int64   // the first tick that no input has covered
}

// NewSession returns a session that is ready to [Session.Connect]. With Terms and a Save, it
// builds a world to see that the save loads.
func NewSession(opts Options) (*Session, error) {
	switch {
	case opts.Build == nil:
		return nil, errors.New("a session needs a Build function")
	case opts.End < 0 || opts.Ticks < 0 || opts.SnapshotEvery < 0 || opts.MaxTicks < 0:
		return nil, errors.New("a session's End, Ticks, SnapshotEvery and MaxTicks cannot be negative")
	case opts.End > 0 && opts.Ticks > 0:
		return nil, errors.New("a session takes End or Ticks, and not both")
	case opts.Spectator && (opts.Seat != "" || len(opts.Seats) > 0):
		return nil, errors.New("a spectator has no seat")
	case opts.Seat != "" && len(opts.Seats) > 0:
		return nil, errors.New("a session takes Seat or Seats, and not both")
	case len(opts.Seats) > maxSeats:
		return nil, fmt.Errorf("a session asks for %d seats, and a match has at most %d", len(opts.Seats), maxSeats)
	}
	s := &Session{opts: opts, seats: slices.Clone(opts.Seats), key: opts.Key}
	if len(s.seats) == 0 && !opts.Spectator {
		s.seats = []string{opts.Seat}
	}
	if opts.Save != nil {
		if err := s.bringSave(); err != nil {
			return nil, err
		}
	}
	if len(s.opts.Terms.Match.Seats) > 0 {
		if _, err := TermsFromJSON(s.opts.Terms.JSON()); err != nil {
			return nil, fmt.Errorf("the match's terms: %w", err)
		}
	}
	return s, nil
}

// Connect greets the room over a new connection, which must deliver packets whole
// and in order. Call it again after losing one, to come back to the same seats.
// Commands that had not reached the room by then are dropped.
func (s *Session) Connect(send func(packet []byte)) {
	s.out = &wire.Outbox{Send: func(packet []byte) {
		s.stats.BytesSent += int64(len(packet))
		send(packet)
	}}
	s.in, s.statePieces, s.welcomed, s.started, s.unsent = wire.Decoder{}, nil, false, false, nil
	s.seated, s.awaitsSave = nil, false
	if s.err == nil {
		s.out.Add(s.hello())
		s.out.Flush()
	}
}

func (s *Session) hello() wire.Hello {
	hello := wire.Hello{Version: wire.Version, Seat: s.Seat(), Spectator: s.opts.Spectator, Authority: s.opts.Authority, Key: s.key, KeepSeats: s.opts.KeepSeats}
	if len(s.opts.Terms.Match.Seats) > 0 {
		hello.Terms = s.opts.Terms.JSON()
	}
	if len(s.seats) > 1 {
		hello.MoreSeats = s.seats[1:]
	}
	if s.save != nil {
		hello.Save = s.save.id.SHA256
	}
	if len(s.seats) > 1 || s.save != nil || s.opts.Terms.Save != (SaveID{}) || s.opts.KeepSeats {
		hello.Version = wire.Version2
	}
	return hello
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
	if s.offered && now >= s.nextPing {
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

// Leave gives up the seats, and takes the world back to the last confirmed tick.
func (s *Session) Leave() {
	if s.out == nil {
		s.err = errLeft
		return
	}
	_ = s.flush(errLeft)
}

// World returns the world, predictions included, or nil until the room has named
// the terms and given any save. Ask anew for each frame: healing may replace it.
func (s *Session) World() *kernel.World {
	if s.line == nil {
		return nil
	}
	return s.line.world
}

// Seat returns the player's seat, which is the source of its commands. Of several,
// it is the first.
func (s *Session) Seat() string {
	if len(s.seats) == 0 {
		return ""
	}
	return s.seats[0]
}

// Seats returns the seats of this machine's players, in the order of [Options].Seats. One
// that was left to the room is "" until the room has admitted the session.
func (s *Session) Seats() []string { return slices.Clone(s.seats) }

// peerName is what logs and reports call the peer in some seats.
func peerName(seats []string) string { return strings.Join(seats, "+") }

// End returns the tick at which the session stops, or 0 if there is none. With
// [Options].Ticks it is known once the room has named its terms.
func (s *Session) End() int64 {
	if s.opts.Ticks > 0 {
		return s.terms.Save.Tick + min(s.opts.Ticks, value.MaxInteger)
	}
	return s.opts.End
}

// Terms returns the room's terms, once it has named them.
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

// Finished reports whether every tick before [Session.End] is confirmed, and its
// checksum has been compared.
func (s *Session) Finished() bool {
	return s.Confirmed() >= s.end() && s.line.agreed >= s.terms.lastCheck(s.end())
}

// Disputed reports whether peers have differed with neither a majority nor an
// authority to say who was right. Nothing is compared after that.
func (s *Session) Disputed() bool { return s.disputed }

// Alone reports whether no other peer's player has been in the match so far. Unless it has
// a spectator, this peer's checksums have then been compared with nobody's.
func (s *Session) Alone() bool { return !s.hadOthers }

// Deserted reports whether other peers' players have been in the match, and all of them have
// left before [Session.End]. Only a spectator can then have checked this peer's last ticks.
func (s *Session) Deserted() bool {
	return s.hadOthers && s.present&^seatSetOf(s.seats, s.terms.Match.Seats) == 0
}

// Stats returns what has been measured so far.
func (s *Session) Stats() Stats { return s.stats }
