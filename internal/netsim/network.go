// Package netsim plays matches between a room and its sessions over a simulated
// network, in virtual time. A seed decides everything.
//
//   - network.go, peer.go, connection.go: the parts, for a scripted scenario
//   - match.go: the match that "molen match" plays
//   - verify.go: what must hold at the end; outcome.go: what must even if peers differ
//
// Package testgame has a small game for tests, and makes up whole matches of it.
package netsim

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/molen-sim/molen/lockstep"
)

// A Network is a room, its peers and a clock.
type Network struct {
	Room  *lockstep.Room
	Peers []*Peer
	Notes []lockstep.RoomNote
	Rand  *rand.Rand

	// These are set by whoever makes up the match.
	Referee     *Peer // nil if the match has none
	HiddenState bool  // some peers keep state that is not saved, and so may rightly differ

	now       time.Duration
	agenda    []appointment // the next is last
	roomDue   time.Duration
	recording bytes.Buffer
}

type appointment struct {
	at time.Duration
	do func()
}

// New returns a network with an empty room. It sets the options' Nonce, Record
// and OnNote.
func New(seed uint64, opts lockstep.RoomOptions) *Network {
	n := &Network{Rand: rand.New(rand.NewPCG(seed, 0))}
	opts.Nonce = "netsim"
	opts.Record = func() (io.Writer, error) { return &n.recording, nil }
	opts.OnNote = func(note lockstep.RoomNote) { n.Notes = append(n.Notes, note) }
	n.Room = lockstep.NewRoom(opts)
	return n
}

// Now returns the room's time.
func (n *Network) Now() time.Duration { return n.now }

// After calls do once a time has passed. Ties go to whoever asked first.
func (n *Network) After(wait time.Duration, do func()) {
	at := n.now + max(wait, 0)
	place := sort.Search(len(n.agenda), func(i int) bool { return n.agenda[i].at <= at })
	n.agenda = slices.Insert(n.agenda, place, appointment{at, do})
}

// Run lets a time pass.
func (n *Network) Run(d time.Duration) { n.RunUntil(d, func() bool { return false }) }

// RunUntil lets time pass until done, and reports whether that was within the limit.
func (n *Network) RunUntil(limit time.Duration, done func() bool) bool {
	for end := n.now + limit; !done(); {
		last := len(n.agenda) - 1
		if last < 0 || n.agenda[last].at > end {
			n.now = end
			return false
		}
		next := n.agenda[last]
		n.agenda, n.now = n.agenda[:last], next.at
		next.do()
	}
	return true
}

// Finished reports whether every peer has reached its End, failed or left.
func (n *Network) Finished() bool {
	return !slices.ContainsFunc(n.Peers, func(p *Peer) bool { return p.Err == nil && !p.Left && !p.Session.Finished() })
}

// Recorded returns the file that the room would leave if it were killed now.
func (n *Network) Recorded() []byte { return n.recording.Bytes() }

// Close closes the room, and returns its recording.
func (n *Network) Close() ([]byte, error) {
	err := n.Room.Close("the simulation is over")
	return n.recording.Bytes(), err
}

// advanceRoom calls the room after news, and otherwise only when it asked to be
// called, so that a forgotten timeout shows as a match that hangs.
func (n *Network) advanceRoom() {
	due := max(n.Room.Advance(n.now), n.now+time.Millisecond)
	if n.roomDue > n.now && n.roomDue <= due {
		return
	}
	n.roomDue = due
	n.After(due-n.now, func() {
		if n.roomDue == due {
			n.advanceRoom()
		}
	})
}

// Between returns a time from lo to hi.
func (n *Network) Between(lo, hi time.Duration) time.Duration {
	return lo + time.Duration(n.Rand.Int64N(int64(hi-lo)+1))
}

// Chance reports true so many times in a hundred.
func (n *Network) Chance(percent int) bool { return n.Rand.IntN(100) < percent }
