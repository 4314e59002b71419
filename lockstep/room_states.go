package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// A stateNeed is a state that a member is waiting for.
type stateNeed struct {
	purpose   wire.Purpose
	tick      int64
	sum       uint64       // what it should have, unless in a dispute
	differing []stateDonor // in a dispute, those who differ from the member
	donor     stateDonor   // who is being asked, if anyone
	tried     []*Member
	tooLarge  bool // an answer was over the limit
}

// A stateDonor is a peer with a state to give, and that state's checksum.
type stateDonor struct {
	member *Member
	sum    uint64
}

// A stateRequest is a Want that is not fully answered. A peer has one at a time, and the
// answer serves everyone who waits for it.
type stateRequest struct {
	tick     int64
	deadline time.Duration
	expired  bool // the answer is still allowed, but is thrown away
	data     []byte
}

func (r *Room) fetchStates() {
	for _, m := range r.members {
		if ask := m.asked; ask != nil && !ask.expired && r.reached(ask.deadline) {
			ask.expired, ask.data = true, nil
		}
	}
	for _, m := range r.members {
		if m.need != nil {
			r.upToDate = false // the end of its wait can unblock the stages before this one
			m.fetch()
		}
	}
}

// fetch makes sure that someone is being asked for the state that m needs.
func (m *Member) fetch() {
	r, need := m.room, m.need
	if d := need.donor.member; d != nil && d.asked != nil && !d.asked.expired {
		return
	}
	need.donor = stateDonor{}
	if need.purpose == wire.Heal && m.reported() < need.tick {
		return // it has yet to reach the state that is to be replaced
	}
	busy := false
	for _, donor := range r.donors(need) {
		d := donor.member
		switch {
		case d.phase != roomPlaying || slices.Contains(need.tried, d) || d.asked != nil && d.asked.expired:
			continue
		case d.asked == nil:
			d.asked = &stateRequest{tick: need.tick, deadline: r.now + r.options.StateTimeout}
			d.send(wire.Want{Tick: need.tick})
			r.wake = min(r.wake, d.asked.deadline)
		case d.asked.tick != need.tick:
			busy = true
			continue
		}
		need.donor, need.tried = donor, append(need.tried, d)
		return
	}
	if !busy {
		m.deliver(nil)
	}
}

// donors returns who could meet a need, the best first.
func (r *Room) donors(need *stateNeed) (donors []stateDonor) {
	if need.purpose == wire.Dispute {
		return need.differing
	}
	for _, m := range r.members {
		if m.phase == roomPlaying && m.agreed >= need.tick {
			donors = append(donors, stateDonor{m, need.sum})
		}
	}
	rank := func(m *Member) int {
		switch {
		case m.hello.Authority:
			return 0
		case m.seated() && !m.lagging:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(donors, func(a, b stateDonor) int { return rank(a.member) - rank(b.member) })
	return donors
}

// takeState takes a piece of an answer.
func (m *Member) takeState(piece wire.State) error {
	r, ask := m.room, m.asked
	if ask == nil || piece.Purpose != wire.Answer || piece.Tick != ask.tick {
		return errors.New("this peer sent a state that was not asked for")
	}
	if len(ask.data)+len(piece.Data) > r.options.MaxStateBytes {
		// The game's size is no fault of the peer that was asked.
		ask.expired, ask.data = true, nil
		for _, other := range r.members {
			if other.need != nil && other.need.donor.member == m {
				other.need.tooLarge = true
			}
		}
	}
	if !ask.expired {
		ask.data = append(ask.data, piece.Data...)
	}
	if len(piece.Data) >= wire.MaxPiece/2 {
		ask.deadline = r.now + r.options.StateTimeout
	}
	if piece.More {
		return nil
	}
	m.asked = nil
	for _, other := range r.members {
		if need := other.need; need != nil && need.donor.member == m {
			if len(ask.data) > 0 {
				other.deliver(ask.data)
			}
			need.donor = stateDonor{}
		}
	}
	return nil
}

// deliver ends the member's wait, with no data if nobody could give any.
func (m *Member) deliver(data []byte) {
	r, need := m.room, m.need
	m.need = nil
	if need.purpose != wire.Join && m.standing() != m.sentStanding {
		m.sendStanding() // its report starts from the last state that was agreed
	}
	switch {
	case need.purpose == wire.Dispute:
		m.sendState(need, data)
		m.compareSums()
	case data == nil && need.tooLarge && (need.purpose == wire.Heal || !r.hasAllTicks()):
		m.dismiss(fmt.Sprintf("this peer needs the state at tick %d, which is over the room's limit of %d bytes", need.tick, r.options.MaxStateBytes))
	case data == nil && need.purpose == wire.Join:
		m.welcomeWithoutState()
	case data == nil:
		m.dismiss(fmt.Sprintf("this peer went wrong at tick %d, and no other could give the right state", m.agreed+r.checkEvery()-1))
	case need.purpose == wire.Join:
		m.sendState(need, data)
		m.welcome(need.tick)
	default:
		m.epoch++
		m.agreed, m.sums, m.heals = need.tick, nil, append(m.heals, r.now)
		m.sendState(need, data)
		r.note("healed", m.name, need.tick-1, "by "+need.donor.member.name)
	}
}

func (m *Member) sendState(need *stateNeed, data []byte) {
	state := wire.State{Purpose: need.purpose, Tick: need.tick, Sum: need.donor.sum, Epoch: m.epoch, Data: data}
	if need.donor.member != nil {
		state.From = need.donor.member.name
	} else {
		state.From, state.Sum = need.differing[0].member.name, need.differing[0].sum
	}
	m.out.AddState(state)
	m.unsent = true
}
