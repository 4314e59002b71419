package lockstep

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// RoomOptions configure a [Room]. A limit left at zero takes its default.
type RoomOptions struct {
	// Nonce is a random secret, new for each room, from which it makes the keys that
	// peers come back with.
	Nonce string
	// Record, if set, is called once, as the match starts, for where to write its
	// recording. The room does not close the writer.
	Record func() (io.Writer, error)
	// OnNote, if set, is given what is worth logging or counting.
	OnNote func(RoomNote)

	// MaxWait is how long one player may hold up the others before the match goes on
	// without waiting for it. It earns that back at a tenth of real time. Default 500 ms.
	MaxWait time.Duration
	// HandshakeTimeout is how long a peer has to build its world. Default 30 s.
	HandshakeTimeout time.Duration
	// IdleTimeout is how long a peer may send nothing at all. Default 2 minutes.
	IdleTimeout time.Duration
	// StateTimeout is how long a peer has to give its state before the next is asked.
	// Default 5 s.
	StateTimeout time.Duration
	// Linger is how long a match with no players waits for one to return. Default 30 s.
	Linger time.Duration

	// MaxSpectators defaults to 64.
	MaxSpectators int
	// HistoryTicks is how far a peer may fall behind. Default 4,096.
	HistoryTicks int
	// HistoryBytes bounds the commands kept for those who are behind, and so how late
	// one may join a game that can only be played from tick 0. Default 16 MiB.
	// Older commands are kept in packed form, in up to a quarter as much again, for
	// players who return when no peer has the match's state.
	HistoryBytes int
	// MaxStateBytes bounds a state that is passed on to join or heal, and a save to start
	// from, as they travel. Default 16 MiB.
	MaxStateBytes int
}

const (
	roomMaxHandshakes = 64
	roomOverReason    = "the match is over"
	// roomLastChecksWait is how long a room that its players have left waits for spectators.
	roomLastChecksWait = 5 * time.Second
)

func (o RoomOptions) withDefaults() RoomOptions {
	o.MaxWait = cmp.Or(o.MaxWait, 500*time.Millisecond)
	o.HandshakeTimeout = cmp.Or(o.HandshakeTimeout, 30*time.Second)
	o.IdleTimeout = cmp.Or(o.IdleTimeout, 2*time.Minute)
	o.StateTimeout = cmp.Or(o.StateTimeout, 5*time.Second)
	o.Linger = cmp.Or(o.Linger, 30*time.Second)
	o.MaxSpectators = cmp.Or(o.MaxSpectators, 64)
	o.HistoryTicks = cmp.Or(o.HistoryTicks, 4096)
	o.HistoryBytes = cmp.Or(o.HistoryBytes, 16<<20)
	o.MaxStateBytes = cmp.Or(o.MaxStateBytes, 16<<20)
	return o
}

// A RoomNote is something that happened in a room.
type RoomNote struct {
	// Kind is "joined", "left", "refused", "dropped" (by the room), "lagging",
	// "desync", "healed", "disputed", "started" or "recording-failed".
	Kind   string
	Peer   string // a seat, several as "p1+p2", "spectator N", or "" for nobody yet
	Tick   int64
	Reason string
}

// RoomStatus is a room at a glance.
type RoomStatus struct {
	Tick                int64 // the first that is not confirmed
	Players, Spectators int   // each seat of a peer counts as a player
	Disputed            bool
	Over                bool // nobody is admitted any more: close the room
}

// A Room coordinates one match. It orders the players' inputs, compares their
// checksums and passes on states, without running the game.
//
// It has no clock: each call is told the time, from any fixed origin. A room and its
// members belong to one goroutine at a time, and its callbacks must not call them.
type Room struct {
	options RoomOptions
	now     time.Duration
	wake    time.Duration // the earliest deadline that the last pass met
	members []*Member     // in the order they connected
	serial  int           // how many have connected

	terms *Terms      // nil until someone brings them
	game  *wire.Ready // the first world described, which all others must match
	seats []roomSeat
	start roomSave

	started, over bool
	upToDate      bool          // another pass at the same time would find nothing to do
	occupied      time.Duration // when the room last had someone to stay open for
	due           time.Duration // from when waiting for the open tick is charged
	paced         time.Duration // the earliest that it is sealed while someone lags
	history       roomHistory
	archive       roomArchive // the ticks before those

	// These are ticks of states, and multiples of CheckEvery.
	judged     int64  // earlier checks have their verdict, or never will
	settled    int64  // see wire.Standing
	settledSum uint64 // the checksum of the state at settled
	disputed   bool

	recorder roomRecorder
}

// NewRoom returns an empty room.
func NewRoom(options RoomOptions) *Room { return &Room{options: options.withDefaults()} }

// Connect adds a connection, which may do what the grant allows. The room calls
// send with each packet for it, which send may keep, and hangUp after the last if
// the room is the one to end it.
func (r *Room) Connect(now time.Duration, g Grant, send func(packet []byte), hangUp func()) *Member {
	r.elapse(now)
	r.serial++
	if r.serial == 1 {
		r.occupied = r.now
	}
	m := &Member{room: r, grant: g, hangUp: hangUp, serial: r.serial, connected: r.now, lastReceived: r.now, covered: -1}
	m.out.Send = send
	r.members = append(r.members, m)
	if r.over {
		m.dismiss(roomOverReason)
	} else if r.count(func(m *Member) bool { return m.phase < roomFetching }) > roomMaxHandshakes {
		m.dismiss("the room is full: too many peers are joining at once")
	}
	r.pass()
	return m
}

// Advance does what is due, and returns the time at which it next wants a call.
// Any other call may bring that time forward, so call Advance after those too.
func (r *Room) Advance(now time.Duration) (next time.Duration) {
	if now > r.now || !r.upToDate {
		r.elapse(now)
		r.pass()
	}
	return r.wake
}

// Close dismisses everyone with a reason, and finishes the recording. It returns
// the error that stopped the recording, if one did.
func (r *Room) Close(reason string) error {
	r.end(reason)
	r.closeRecording()
	return r.recorder.err
}

// Status returns the room's status.
func (r *Room) Status() RoomStatus {
	players := 0
	for _, m := range r.members {
		players += len(m.seats)
	}
	return RoomStatus{
		Tick:       r.history.open(),
		Players:    players,
		Spectators: r.count(func(m *Member) bool { return m.admitted() && !m.seated() }),
		Disputed:   r.disputed,
		Over:       r.over,
	}
}

// pass runs every stage of the room on what has come in, and sends the results.
func (r *Room) pass() {
	// Dismissing a member can unblock a stage that has already run.
	for again := true; again; {
		r.wake, r.upToDate = r.now+time.Second, r.started
		for _, m := range r.members {
			m.checkTimeouts()
		}
		r.announceLosses()
		r.shareSave()
		if r.started && !r.over {
			r.sealTicks()
			r.compareChecks()
			r.fetchStates()
			r.settle()
			r.record()
			r.forget()
		}
		r.checkEmpty()
		before := len(r.members)
		r.members = slices.DeleteFunc(r.members, func(m *Member) bool { return m.phase == roomGone })
		again = len(r.members) < before
	}
	for _, m := range r.members {
		m.flush()
	}
}

// reached reports whether a deadline has come, and if not asks to be woken for it.
func (r *Room) reached(deadline time.Duration) bool {
	if deadline > r.now {
		r.wake = min(r.wake, deadline)
	}
	return deadline <= r.now
}

// inUse reports whether there is someone to stay open for.
func (r *Room) inUse() bool {
	return r.count(func(m *Member) bool { return m.phase != roomGone && (m.seated() || !r.started) }) > 0
}

func (r *Room) checkEmpty() {
	if !r.started && r.count(func(m *Member) bool { return m.phase == roomOffered || m.admitted() }) == 0 {
		r.terms, r.game, r.seats, r.start, r.history = nil, nil, nil, roomSave{}, roomHistory{}
	}
	if r.over || r.serial == 0 || r.inUse() {
		return
	}
	mayReturn := !r.started || slices.ContainsFunc(r.seats, func(s roomSeat) bool { return s.taken && !s.saidBye })
	// Spectators run behind the players, so their last checksums may still be on the way.
	unchecked := r.count(func(m *Member) bool { return m.inSync() && m.agreed < r.judged }) > 0
	if !mayReturn && (!unchecked || r.reached(r.occupied+roomLastChecksWait)) || r.reached(r.occupied+r.options.Linger) {
		r.end(roomOverReason)
	}
}

func (r *Room) end(reason string) {
	r.over, r.upToDate = true, false
	for _, m := range r.members {
		if m.phase == roomPlaying && r.started {
			m.out.Add(m.standing())
		}
		m.endConnection("left", reason)
	}
}

func (r *Room) count(is func(*Member) bool) (n int) {
	for _, m := range r.members {
		if is(m) {
			n++
		}
	}
	return n
}

func (r *Room) note(kind, peer string, tick int64, reason string) {
	if r.options.OnNote != nil {
		r.options.OnNote(RoomNote{kind, peer, tick, reason})
	}
}
