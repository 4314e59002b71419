package netsim

import (
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

const ms = time.Millisecond

// Seeded makes up a match of [Tally]: its terms, its peers, their paths and their
// mishaps. It may have a referee, late spectators, players who fall silent, and
// peers that play [HiddenTally]. Nothing has run yet.
func Seeded(seed uint64) *Network { return seeded(seed, false) }

// SeededWithDesyncs is [Seeded] with the first player as the authority, no hidden
// state, and others whose state is spoiled now and then. The last tick is one that
// is checked.
func SeededWithDesyncs(seed uint64) *Network { return seeded(seed, true) }

func seeded(seed uint64, desyncs bool) *Network {
	n := New(seed, lockstep.RoomOptions{IdleTimeout: 40 * time.Second})
	n.HiddenState = !desyncs && n.chance(35)
	terms := n.drawTerms()
	end := 60 + n.Rand.Int64N(120)
	if desyncs || n.HiddenState {
		end -= end % int64(terms.CheckEvery)
	}
	length := time.Duration(end) * time.Second / 30
	seats, spectators := len(terms.Match.Seats), pick(n, 0, 1, 1, 3)
	datagrams, rough, busy := n.chance(35), n.chance(70), pick(n, 5, 25, 60)
	peers, refereed := seats+spectators, !desyncs && n.chance(60)
	if refereed {
		peers++
	}
	for i := range peers {
		var p *Peer
		referee := i == seats+spectators
		opts := lockstep.Options{
			Build: Tally, Terms: terms, End: end, SnapshotEvery: pick(n, 1, 1, 2, 7), Spectator: i >= seats,
			Authority: referee || desyncs && i == 0, CommandsOnly: referee, OnInput: func(int64) { p.PlayAtRandom(busy) },
		}
		if !opts.Spectator {
			opts.Seat = terms.Match.Seats[i]
		}
		if n.HiddenState && n.chance(60) {
			opts.Build = HiddenTally
		}
		p = n.Add(opts, n.drawPath(datagrams))
		arrival := n.between(0, 300*ms)
		if i >= terms.Quorum && n.chance(70) && (!referee || n.chance(30)) {
			arrival = n.between(0, length)
		}
		n.After(arrival, p.Connect)
		if referee {
			n.Referee = p
		}
		if desyncs && i > 0 {
			n.After(arrival+n.between(0, length), p.spoil)
			n.After(arrival+n.between(0, length), p.spoil)
		}
		// The first peer stays, so that there is always a state to join from.
		for range pick(n, 0, 1, 1, 3) {
			if rough {
				n.After(arrival+n.between(0, length), func() { p.mishap(i > 0) })
			}
		}
		if i > 0 && i < seats && n.chance(15) {
			n.After(arrival+n.between(0, length), p.fallSilent)
		}
	}
	return n
}

func pick[T any](n *Network, choices ...T) T { return choices[n.Rand.IntN(len(choices))] }

func (n *Network) drawTerms() lockstep.Terms {
	seats := pick(n, 2, 2, 2, 3, 3, 4, 4, 2+n.Rand.IntN(15))
	return lockstep.Terms{
		Match:      kernel.Match{Seed: value.Int(n.Rand.Uint32()), Seats: lockstep.Seats(seats), RejectFaults: n.chance(20)},
		Delay:      pick(n, 0, 1, 2, 3, 8),
		Window:     pick(n, 0, 0, 1, 4, 8, 20),
		CheckEvery: pick(n, 1, 1, 1, 5, 60),
		Quorum:     pick(n, seats, 1+n.Rand.IntN(seats)),
	}
}

func (n *Network) drawPath(datagrams bool) Path {
	return Path{
		Delay: n.between(0, pick(n, 5*ms, 50*ms, 150*ms)), Jitter: pick(n, 0, 10*ms, 80*ms),
		Datagrams: datagrams, Loss: pick(n, 0, 2, 10, 25), Repeat: pick(n, 0, 10),
		Skew: n.Rand.IntN(41) - 20, Frame: pick(n, 16*ms, 16*ms, 33*ms, n.between(7*ms, 33*ms)),
	}
}

func (p *Peer) mishap(mayGo bool) {
	n := p.net
	if p.conn == nil || p.Left {
		return
	}
	switch kind := n.Rand.IntN(10); {
	case kind < 3:
		p.Stall(n.between(50*ms, 3000*ms))
	case kind < 6:
		p.Silence(n.between(50*ms, 3000*ms))
	case !mayGo || !p.Session.Playing():
	case kind < 9:
		p.Disconnect(n.between(0, 2000*ms)) // at times after it is back
		n.After(n.between(0, 2000*ms), p.Connect)
	case p != n.Referee:
		p.Leave()
	}
}

// fallSilent is for longer than the match lasts, or for good.
func (p *Peer) fallSilent() {
	if !p.Session.Playing() || p.conn == nil {
		return
	}
	p.FellSilent = true
	if p.net.chance(50) {
		p.Vanish()
	} else {
		p.Stall(p.net.between(6*time.Second, 15*time.Second))
	}
}

func (p *Peer) spoil() {
	if w := p.Session.World(); p.net.Peers[0].Session.Playing() && p.Session.Playing() && w.Tick() < p.opts.End {
		w.Rand().Next()
	}
}
