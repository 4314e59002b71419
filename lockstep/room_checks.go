package lockstep

import (
	"fmt"
	"slices"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
)

const roomMaxHealsAMinute = 10

func (r *Room) checkEvery() int64 { return int64(r.terms.CheckEvery) }

// reported returns the tick of the latest state whose checksum the member has sent.
func (m *Member) reported() int64 {
	if len(m.sums) == 0 {
		return m.agreed
	}
	return m.agreed + int64(len(m.sums))*m.room.checkEvery()
}

func (m *Member) takeChecks(checks wire.Checks) error {
	if checks.Epoch != m.epoch || len(checks.Sums) == 0 {
		return nil
	}
	every := m.room.checkEvery()
	if next := m.reported() + every - 1; checks.Tick != next {
		return fmt.Errorf("a checksum is of tick %d, and this peer's next is of tick %d", checks.Tick, next)
	}
	if last := checks.Tick + int64(len(checks.Sums)-1)*every; last >= m.room.history.open() {
		return fmt.Errorf("a checksum is of tick %d, which is not confirmed", last)
	}
	m.sums = append(m.sums, checks.Sums...)
	m.room.noteVotes(m, checks)
	return nil
}

// inSync reports whether the member is in the match and not known to differ.
func (m *Member) inSync() bool { return m.phase == roomPlaying && m.need == nil }

// compareChecks reaches verdicts in the order of their ticks. Each member is brought
// up to them first, so that one that has gone wrong has no vote in the next.
func (r *Room) compareChecks() {
	for more := true; more; more = !r.disputed && r.judge() {
		for _, m := range r.members {
			m.compareSums()
		}
	}
}

func (m *Member) compareSums() {
	r := m.room
	for m.inSync() && len(m.sums) > 0 && (m.agreed < r.judged || r.disputed) {
		tick := m.agreed + r.checkEvery() - 1
		if verdict, known := r.history.verdict(tick); known && verdict != m.sums[0] && !r.disputed {
			m.differs(tick, verdict)
			return
		}
		m.agreed, m.sums = tick+1, dropFirst(m.sums, 1)
	}
}

// dropFirst takes n elements off a queue. One that it empties keeps its memory, so a
// queue that seldom holds more than one tick's worth is not allocated anew in each.
func dropFirst[E any](queue []E, n int) []E {
	clear(queue[:n])
	if n == len(queue) {
		return queue[:0]
	}
	return queue[n:]
}

func (m *Member) differs(tick int64, verdict uint64) {
	r := m.room
	r.note("desync", m.name, tick, fmt.Sprintf("its checksum is %016x, not %016x", m.sums[0], verdict))
	m.heals = slices.DeleteFunc(m.heals, func(at time.Duration) bool { return at <= r.now-time.Minute })
	if len(m.heals) >= roomMaxHealsAMinute {
		m.dismiss(fmt.Sprintf("this peer went wrong again at tick %d, after %d heals in a minute", tick, len(m.heals)))
		return
	}
	m.need = &stateNeed{purpose: wire.Heal, tick: tick + 1, sum: verdict}
	if r.settled > tick+1 {
		// It came in behind the others, who no longer have that state.
		m.need.tick, m.need.sum = r.settled, r.settledSum
	}
}

// voters returns those whose checksums decide the next verdict. The first of a
// voter's sums, if it has any, is its vote: one, however many seats it holds.
func (r *Room) voters(into []*Member) []*Member {
	for _, m := range r.members {
		switch {
		case !m.inSync() || m.agreed > r.judged:
		case m.hello.Authority:
			return append(into[:0], m)
		case m.seated():
			into = append(into, m)
		}
	}
	return into
}

// judge tries for the next verdict, and reports whether that changed anything.
func (r *Room) judge() bool {
	tick := r.judged + r.checkEvery() - 1
	if tick >= r.history.open() {
		return false
	}
	voters := r.voters(make([]*Member, 0, maxSeats))
	votes := make([]uint64, 0, maxSeats)
	for _, m := range voters {
		if len(m.sums) > 0 {
			votes = append(votes, m.sums[0])
		}
	}
	sum, found := roomMajority(votes, len(voters))
	switch {
	case tick < r.history.base:
	case found:
		r.history.at(tick).verdict = kernel.Some(sum)
	case len(votes) < len(voters):
		return false
	case len(voters) > 0:
		r.dispute(tick, voters)
		return true
	case r.count(func(m *Member) bool { return m.inSync() && m.seated() }) == 0:
		return false // whoever returns may still report it
	}
	r.judged = tick + 1
	return true
}

func roomMajority(votes []uint64, voters int) (uint64, bool) {
	for i, sum := range votes {
		n := 0
		for _, other := range votes[i:] {
			if other == sum {
				n++
			}
		}
		if 2*n > voters {
			return sum, true
		}
	}
	return 0, false
}

func (r *Room) dispute(tick int64, voters []*Member) {
	r.disputed = true
	if r.recorder.log != nil {
		r.recorder.log.Disputed(tick)
		r.recorder.flushAt = r.now // or a kill could leave a file that ends in agreement
	}
	r.note("disputed", "", tick, "no checksum has a majority")
	for _, m := range voters {
		m.need = &stateNeed{purpose: wire.Dispute, tick: tick + 1}
		for _, other := range voters {
			if other.sums[0] != m.sums[0] {
				m.need.differing = append(m.need.differing, stateDonor{other, other.sums[0]})
			}
		}
	}
}

// settle moves up the tick before which peers may drop their states. It never goes
// back, and stops only on a state that a joiner could check.
func (r *Room) settle() {
	tick := r.judged
	if r.disputed {
		tick = r.history.open() - r.history.open()%r.checkEvery()
	}
	for _, m := range r.members {
		if m.admitted() {
			tick = min(tick, m.agreed)
		}
	}
	if sum, known := r.history.verdict(tick - 1); tick > r.settled && (known || r.disputed) {
		r.settled, r.settledSum = tick, sum
	}
}
