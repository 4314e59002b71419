package lockstep

import (
	"fmt"
	"strings"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

const (
	roomMaxBacklogBytes = 2 << 20 // a full delay and window of the largest inputs fit
	roomEntryBytes      = 64      // about what a command or a tick costs to keep, its text aside
	roomSpareLead       = 64      // ticks that an input may be ahead, beyond delay and window
)

// A roomSeat outlasts its connections, so that reconnecting resets neither its seq
// nor its budget of waiting time.
type roomSeat struct {
	index     int
	name      string
	member    *Member // nil while vacant
	taken     bool    // now or earlier
	saidBye   bool    // its last player left on purpose
	inGame    bool    // the game has had its $join, perhaps before the save, and no $leave since
	budget    time.Duration
	keptUntil time.Duration // for a player who lost the connection
	leaveDue  time.Duration // when the game is told of that loss; 0 if it is not to be

	seq     int64 // of its next command
	queue   []roomQueued
	backlog int // the queue's bytes
}

type roomQueued struct {
	command  wire.Command
	earliest int64 // tick
	size     int
}

func (s *roomSeat) announceJoin() {
	s.taken, s.saidBye, s.keptUntil, s.leaveDue = true, false, 0, 0
	if !s.inGame {
		s.enqueue(0, kernel.Join, value.Null())
	}
	s.inGame = true
}

func (s *roomSeat) announceLeave(earliest int64) {
	s.inGame, s.leaveDue = false, 0
	s.enqueue(earliest, kernel.Leave, value.Null())
}

func (s *roomSeat) enqueue(earliest int64, commandType string, payload value.Value) {
	command := wire.Command{Seat: s.index, Seq: s.seq, Type: commandType, Payload: payload}
	size := command.Size()
	s.queue = append(s.queue, roomQueued{command, earliest, size})
	s.seq++
	s.backlog += size + roomEntryBytes
}

// dequeue moves into a tick, in order, as many of the seat's commands as are due
// and fit.
func (s *roomSeat) dequeue(tick int64, into *roomTick) {
	n, bytes := 0, 0
	for _, q := range s.queue {
		if q.earliest > tick || n == wire.MaxCommands || bytes+q.size > wire.MaxInputBytes {
			break
		}
		into.commands = append(into.commands, q.command)
		n, bytes = n+1, bytes+q.size
	}
	s.queue = dropFirst(s.queue, n)
	s.backlog -= bytes + n*roomEntryBytes
	into.bytes += bytes + n*roomEntryBytes
}

// takeInput queues all of an input, or none of it.
func (m *Member) takeInput(input wire.Input) error {
	r := m.room
	if input.Tick <= m.covered {
		return fmt.Errorf("an input for tick %d came after one for tick %d", input.Tick, m.covered)
	}
	if open := r.history.open(); input.Tick > open+int64(r.terms.Delay+r.terms.Window+roomSpareLead) {
		return fmt.Errorf("an input for tick %d is too far ahead of the match, which is at tick %d", input.Tick, open)
	}
	var counts, bytes [maxSeats]int
	for _, c := range input.Commands {
		seat, size := m.seats[c.Seat], c.Size() // the decoder has checked the index
		next := seat.seq + int64(counts[c.Seat])
		counts[c.Seat]++
		bytes[c.Seat] += size + roomEntryBytes
		switch {
		case c.Type == "" || strings.HasPrefix(c.Type, "$"):
			return fmt.Errorf("a player may not send a command of type %q", c.Type)
		case c.Seq != next:
			return fmt.Errorf("a command has seq %d, and the seat's next is %d", c.Seq, next)
		case size > wire.MaxCommand:
			return fmt.Errorf("a command takes %d bytes, and the limit is %d", size, wire.MaxCommand)
		case seat.backlog+bytes[c.Seat] > roomMaxBacklogBytes:
			return fmt.Errorf("this peer has more than %d bytes of commands waiting", roomMaxBacklogBytes)
		}
	}
	for _, c := range input.Commands {
		m.seats[c.Seat].enqueue(input.Tick, c.Type, c.Payload)
	}
	m.covered = input.Tick
	return nil
}
