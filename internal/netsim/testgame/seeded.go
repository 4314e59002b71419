package testgame

import (
	"slices"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/value"
)

const ms = time.Millisecond

// Seeded makes up a match of [Tally]: its terms, its peers, their paths and their
// mishaps. It may have a referee, late spectators, players who fall silent, and
// peers that play [HiddenTally]. Nothing has run yet.
func Seeded(seed uint64) *netsim.Network { return seeded(seed, Variant{}) }

// SeededWithDesyncs is [Seeded] with the first player as the authority, no hidden
// state, and others whose state is spoiled now and then. The last tick is one that
// is checked.
func SeededWithDesyncs(seed uint64) *netsim.Network { return seeded(seed, Variant{Desyncs: true}) }

// A Variant says how a match differs from one of [Seeded].
type Variant struct {
	Desyncs bool // as in [SeededWithDesyncs]
	// Shared lets a peer hold several seats, or all. No peer has hidden state.
	Shared bool
	// Save is what the match starts from. The first peer brings it, and some others.
	Save *keyframe.Keyframe
}

// Seeded makes up a match of this variant.
func (v Variant) Seeded(seed uint64) *netsim.Network { return seeded(seed, v) }

// drawMachines returns the seats of each peer that plays, in no order within a peer.
func drawMachines(n *netsim.Network, seats []string, shared bool) (machines [][]string) {
	for len(seats) > 0 {
		count := 1
		if shared {
			count = min(pick(n, 1, 1, 2, 2, 3, len(seats)), len(seats))
		}
		own := slices.Clone(seats[:count])
		n.Rand.Shuffle(count, func(i, j int) { own[i], own[j] = own[j], own[i] })
		machines, seats = append(machines, own), seats[count:]
	}
	return machines
}

func seeded(seed uint64, v Variant) *netsim.Network {
	desyncs := v.Desyncs
	n := netsim.New(seed, lockstep.RoomOptions{IdleTimeout: 40 * time.Second})
	n.HiddenState = !desyncs && !v.Shared && n.Chance(35)
	terms := drawTerms(n)
	if v.Save != nil {
		terms.Match = v.Save.Config().Match
		terms.Quorum = pick(n, len(terms.Match.Seats), 1+n.Rand.IntN(len(terms.Match.Seats)))
		terms = must.Get(terms.From(v.Save))
	}
	machines := drawMachines(n, terms.Match.Seats, v.Shared)
	end := terms.Save.Tick + 60 + n.Rand.Int64N(120)
	if desyncs || n.HiddenState {
		end -= end % int64(terms.CheckEvery)
	}
	length := time.Duration(end-terms.Save.Tick) * time.Second / 30
	seats, spectators := len(machines), pick(n, 0, 1, 1, 3)
	datagrams, rough, busy := n.Chance(35), n.Chance(70), pick(n, 5, 25, 60)
	peers, refereed := seats+spectators, !desyncs && n.Chance(60)
	if refereed {
		peers++
	}
	seatsBefore := 0
	for i := range peers {
		var p *netsim.Peer
		referee := i == seats+spectators
		opts := lockstep.Options{
			Build: Tally, Terms: terms, End: end, SnapshotEvery: pick(n, 1, 1, 2, 7), Spectator: i >= seats,
			Authority: referee || desyncs && i == 0, CommandsOnly: referee, OnInput: func(int64) { PlayAtRandom(p, busy) },
		}
		if !opts.Spectator {
			opts.Seats = machines[i]
		}
		if v.Save != nil && (i == 0 || n.Chance(30)) {
			opts.Save = v.Save
		}
		if n.HiddenState && n.Chance(60) {
			opts.Build = HiddenTally
		}
		p = n.Add(opts, drawPath(n, datagrams))
		arrival := n.Between(0, 300*ms)
		if seatsBefore >= terms.Quorum && n.Chance(70) && (!referee || n.Chance(30)) {
			arrival = n.Between(0, length)
		}
		seatsBefore += len(opts.Seats)
		n.After(arrival, p.Connect)
		if referee {
			n.Referee = p
		}
		if desyncs && i > 0 {
			n.After(arrival+n.Between(0, length), func() { spoil(p) })
			n.After(arrival+n.Between(0, length), func() { spoil(p) })
		}
		// The first peer stays, so that there is always a state to join from.
		for range pick(n, 0, 1, 1, 3) {
			if rough {
				n.After(arrival+n.Between(0, length), func() { mishap(p, i > 0) })
			}
		}
		if i > 0 && i < seats && n.Chance(15) {
			n.After(arrival+n.Between(0, length), func() { fallSilent(p) })
		}
	}
	return n
}

func pick[T any](n *netsim.Network, choices ...T) T { return choices[n.Rand.IntN(len(choices))] }

func drawTerms(n *netsim.Network) lockstep.Terms {
	seats := pick(n, 2, 2, 2, 3, 3, 4, 4, 2+n.Rand.IntN(15))
	return lockstep.Terms{
		Match:      kernel.Match{Seed: value.Int(n.Rand.Uint32()), Seats: lockstep.Seats(seats), RejectFaults: n.Chance(20)},
		Delay:      pick(n, 0, 1, 2, 3, 8),
		Window:     pick(n, 0, 0, 1, 4, 8, 20),
		CheckEvery: pick(n, 1, 1, 1, 5, 60),
		Quorum:     pick(n, seats, 1+n.Rand.IntN(seats)),
	}
}

func drawPath(n *netsim.Network, datagrams bool) netsim.Path {
	return netsim.Path{
		Delay: n.Between(0, pick(n, 5*ms, 50*ms, 150*ms)), Jitter: pick(n, 0, 10*ms, 80*ms),
		Datagrams: datagrams, Loss: pick(n, 0, 2, 10, 25), Repeat: pick(n, 0, 10),
		Skew: n.Rand.IntN(41) - 20, Frame: pick(n, 16*ms, 16*ms, 33*ms, n.Between(7*ms, 33*ms)),
	}
}

func mishap(p *netsim.Peer, mayGo bool) {
	n := p.Net
	if !p.Connected() || p.Left {
		return
	}
	switch kind := n.Rand.IntN(10); {
	case kind < 3:
		p.Stall(n.Between(50*ms, 3000*ms))
	case kind < 6:
		p.Silence(n.Between(50*ms, 3000*ms))
	case !mayGo || !p.Session.Playing():
	case kind < 9:
		p.Disconnect(n.Between(0, 2000*ms)) // at times after it is back
		n.After(n.Between(0, 2000*ms), p.Connect)
	case p != n.Referee:
		p.Leave()
	}
}

// fallSilent is for longer than the match lasts, or for good.
func fallSilent(p *netsim.Peer) {
	if !p.Session.Playing() || !p.Connected() {
		return
	}
	p.FellSilent = true
	if p.Net.Chance(50) {
		p.Vanish()
	} else {
		p.Stall(p.Net.Between(6*time.Second, 15*time.Second))
	}
}

func spoil(p *netsim.Peer) {
	if w := p.Session.World(); p.Net.Peers[0].Session.Playing() && p.Session.Playing() && w.Tick() < p.Session.End() {
		w.Rand().Next()
	}
}
