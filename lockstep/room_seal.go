package lockstep

import (
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// The open tick is sealed once the input of every active player covers it. A player
// who keeps another waiting pays from the budget of each of its seats, and when one is
// used up it is lagging: not waited for, while its commands go into whichever tick is open.
const (
	roomRefillRatio  = 10 // a budget grows by this fraction of real time
	roomRecoverRatio = 4  // a lagging player is waited for again with this fraction of MaxWait
	roomMaxDueAhead  = 8  // ticks: running fast earns no more slack than this
	roomMaxBurst     = 4  // ticks that may be sealed at once while someone lags
)

func (r *Room) tickLength() time.Duration { return time.Second / time.Duration(r.game.TickRate) }

// player returns who is playing in the seat, or nil.
func (s *roomSeat) player() *Member {
	if s.member == nil || s.member.phase != roomPlaying {
		return nil
	}
	return s.member
}

// budget returns how long the player may yet keep the others waiting.
func (m *Member) budget() time.Duration {
	least := m.seats[0].budget
	for _, seat := range m.seats[1:] {
		least = min(least, seat.budget)
	}
	return least
}

// countInputs counts the active players whose input for the open tick is there or
// is missing, and the lagging ones.
func (r *Room) countInputs() (there, missing, lagging int) {
	for i := range r.seats {
		switch m := r.seats[i].player(); {
		case m == nil:
		case m.lagging:
			lagging++
		case m.covered >= r.history.open():
			there++
		default:
			missing++
		}
	}
	return there, missing, lagging
}

// elapse accounts for the time since the last call, in which nothing changed.
func (r *Room) elapse(now time.Duration) {
	since := r.now
	r.now = max(r.now, now)
	if r.inUse() {
		r.occupied = r.now
	}
	if !r.started {
		return
	}
	there, _, _ := r.countInputs()
	var spent [maxSeats]bool
	overdue := r.now - max(since, r.due)
	for i := range r.seats {
		seat := &r.seats[i]
		m := seat.player()
		if there == 0 || overdue <= 0 || m == nil || m.lagging || m.covered >= r.history.open() {
			seat.budget = min(seat.budget+(r.now-since)/roomRefillRatio, r.options.MaxWait)
			continue
		}
		seat.budget = max(seat.budget-overdue, 0)
		spent[i] = seat.budget == 0
	}
	for i := range r.seats { // only now, so that all of a peer's seats have paid
		if m := r.seats[i].player(); spent[i] && !m.lagging {
			m.lagging = true
			r.note("lagging", m.name, r.history.open(), "")
		}
	}
}

func (r *Room) sealTicks() {
	for {
		r.readmitLagging()
		there, missing, lagging := r.countInputs()
		if there > 0 && missing > 0 {
			r.awaitMissing()
		}
		// Unpaced, the others could outrun a lagging player for good.
		if there == 0 || missing > 0 || lagging > 0 && !r.reached(r.paced) {
			return
		}
		r.seal()
		length := r.tickLength()
		r.due = min(max(r.due, r.now)+length, r.now+roomMaxDueAhead*length)
		r.paced = min(max(r.paced, r.now-(roomMaxBurst-1)*length), r.now) + length
	}
}

func (r *Room) readmitLagging() {
	there, missing, _ := r.countInputs()
	for i := range r.seats {
		if m := r.seats[i].player(); m != nil && m.lagging && m.covered >= r.history.open() {
			short := r.options.MaxWait/roomRecoverRatio - m.budget()
			m.lagging = there+missing > 0 && !r.reached(r.now+short*roomRefillRatio)
		}
	}
}

// awaitMissing asks to be woken when the first budget would run out.
func (r *Room) awaitMissing() {
	for i := range r.seats {
		if m := r.seats[i].player(); m != nil && !m.lagging && m.covered < r.history.open() {
			r.wake = min(r.wake, max(r.due, r.now)+max(m.budget(), time.Millisecond))
		}
	}
}

func (r *Room) seal() {
	tick, sealed := r.history.open(), roomTick{bytes: roomEntryBytes}
	for i := range r.seats {
		r.seats[i].dequeue(tick, &sealed)
	}
	r.history.add(sealed)
	for _, m := range r.members {
		if m.phase == roomPlaying {
			frame := wire.Frame{Tick: tick, Commands: sealed.commands}
			if m.covered >= 0 {
				frame.Lead = m.covered - tick
			}
			m.out.AddFrame(frame)
			m.unsent = true
		}
	}
}
