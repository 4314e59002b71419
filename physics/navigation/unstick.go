package navigation

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

const (
	// After maxTries remedies that gain nothing, an agent is blocked even while it tries more.
	maxTries = 5
	// maxWaits of those may be spent waiting for other walkers to clear.
	maxWaits = 3
	// A blocked agent looks nearby at every review, and less often tries pushing, or looks afar.
	pushEvery, afarEvery = 4, 8
	// One who is shut out looks again when the layout changes, and after so many reviews.
	shutEvery = 32
	// An aim that jumps by up to sameWay of its distance still lies the same way.
	sameWay = 0.5
	// workPerPeriod is how many points all searches may visit between two reviews, on average.
	workPerPeriod = 1 << 15
)

// overrule returns what an agent does in this tick, given its watch and what steer said.
func (s *system) overrule(k *walker, b *body, touches bool) (toward dmath.Vec2, status Status) {
	w := s.watches.find(k.id)
	if w == nil || !w.overrules() || k.steered == Waiting {
		return k.toward, k.steered
	}
	// A chaser is sent again and again to where its quarry now is, and that is still one walk.
	leeway := max(float64(2*b.radius)+s.stride(k), float64(b.at.Sub(w.Seen).Norm()*sameWay))
	redirected := !isWithin(k.aim, w.Seen, leeway) || w.Mode == beside && !isWithin(k.aim, w.Aim, float64(b.radius*0.5))
	unfrozen := w.Mode == held && w.Tries == 0 && k.agent.Speed > 0 // it was held only by having no speed
	if k.steered != Moving || redirected || unfrozen {
		w.forget()
		return k.toward, k.steered
	}
	w.Seen, status = k.aim, Moving
	if w.Blocked {
		status = Blocked
	}
	switch w.Mode {
	case detouring:
		s.advance(w, b, s.stride(k), touches)
		if w.Mode == detouring {
			return w.Route[0], status
		}
	case yielding:
		return b.at, Waiting
	case held:
		return b.at, Blocked
	case beside:
		if !k.agent.Follow.Present() {
			w.forget()
		}
		return b.at, Arrived
	default:
	}
	return k.toward, status
}

// advance drops the points of a detour that an agent has passed. One who is jostled may
// never stand on a point, so near is enough.
func (s *system) advance(w *watch, b *body, stride float64, touches bool) {
	near := min(stride, float64(b.radius*0.25))
	if touches {
		near = max(stride, float64(b.radius*0.5))
	}
	for ; len(w.Route) > 0 && isWithin(b.at, w.Route[0], near+slack); w.Route = w.Route[1:] {
		if len(w.Route) > 1 && s.costGrid != nil && !isWithin(b.at, w.Route[0], slack) && !s.costGrid.isClear(b.at, w.Route[1], maxCost) {
			return
		}
	}
	if len(w.Route) == 0 {
		w.Mode, w.Route, w.RouteBest = walking, nil, 0
	}
}

// remedyDue serves those who have waited longest, until the searches are in debt. Those who
// have yet to say that they are blocked come first.
func (s *system) remedyDue() {
	all := s.watches.All
	s.due = s.due[:0]
	for i := range all {
		if all[i].place < 0 {
			all[i].Due = 0
		} else if all[i].Due != 0 {
			s.due = append(s.due, int32(i))
		}
	}
	turn := func(i int32) int64 {
		if all[i].Mode == held {
			return all[i].Due + afarEvery*s.period()
		}
		return all[i].Due
	}
	slices.SortFunc(s.due, func(a, b int32) int { return cmp.Or(cmp.Compare(turn(a), turn(b)), cmp.Compare(a, b)) })
	for _, i := range s.due {
		if s.watches.Debt > workPerPeriod/s.period() {
			return
		}
		w := &all[i]
		k, b := &s.walkers[w.place], &s.crowd.bodies[w.place]
		w.Due, w.Seen = 0, k.aim
		if w.Mode == held {
			s.retry(w, k, b)
		} else {
			s.remedy(w, k, b)
		}
	}
}

// remedy chooses what a stuck agent does next.
func (s *system) remedy(w *watch, k *walker, b *body) {
	c, tries := s.contactsOf(k, b), w.Tries
	w.Mode, w.Route, w.RouteBest, w.Stalls, w.Tries = walking, nil, 0, stalled, min(tries, maxTries)+1
	w.Shut = false
	if tries == 0 {
		w.Mark = w.Best
	}
	switch {
	case k.agent.Speed == 0:
		w.Mode, w.Tries = held, 0
	case c.occupant:
		w.Mode = beside
	case !c.anyone && !isWithin(b.at, w.From, s.pace(k)):
		w.forget() // walls that come and go have turned it back, or the game has
	case w.Jam == opposing && tries < maxWaits && tries%2 == 0:
		w.Mode, w.Stalls = yielding, 0
	case tries < maxTries && s.takeDetour(w, k, b, !c.shut && !c.gathered, !c.shut && tries < maxWaits):
	case c.gathered:
		w.Mode = beside
	case c.shut || c.rooted && s.findDetour(k, b, s.isRooted, true, false) == nil:
		w.Mode, w.Blocked, w.Shut = held, true, true // waiting for the others would not help
	case w.Jam == flowing && !c.standing && !w.Blocked:
		w.Tries = tries
	case w.Jam == alone || w.Blocked || tries >= maxWaits:
		w.Mode, w.Blocked = held, true
	}
	if w.Mode == held {
		w.Mark, w.Layout, w.Retries = min(w.Mark, w.Best, w.Last), s.layout(), 0
	}
}

// layout returns a digest of the walls, and of the agents that have no speed.
func (s *system) layout() uint32 {
	if !s.digest.Present() {
		var digest uint64
		if s.costGrid != nil {
			digest = xxh3.Hash(s.costGrid.costs)
		}
		var room [3 * 8]byte
		for i := range s.crowd.bodies {
			if b := &s.crowd.bodies[i]; s.isRooted(b) {
				digest = xxh3.HashSeed(appendFloats(room[:0], b.at[0], b.at[1], b.radius), digest)
			}
		}
		s.digest = kernel.Some(uint32(digest))
	}
	return s.digest.Or(0)
}

// retry looks for a way again.
func (s *system) retry(w *watch, k *walker, b *body) {
	c := s.contactsOf(k, b)
	w.Retries++
	switch {
	case c.occupant:
		w.Mode = beside
	case s.takeDetour(w, k, b, w.Retries%afarEvery == 0, false):
		w.Tries = min(w.Tries, maxTries) + 1
		w.Blocked = w.Tries > maxTries
	case c.gathered:
		w.Mode = beside
	case !w.Shut && w.Retries%pushEvery == 0 && c.anyone && s.findDetour(k, b, s.isRooted, false, false) != nil:
		w.Mode, w.Stalls = walking, stalled
	}
}

func (s *system) takeDetour(w *watch, k *walker, b *body, afar, partly bool) bool {
	route := s.findDetour(k, b, s.isInTheWay, afar, partly)
	if route != nil {
		w.Mode, w.Route, w.RouteBest, w.Stalls = detouring, route, lengthOf(b.at, route), stalled
	}
	return route != nil
}

func (s *system) isRooted(b *body) bool { return s.walkers[b.place].agent.Speed == 0 }

func (s *system) isInTheWay(b *body) bool {
	w := s.watchOf(b)
	return s.isStanding(b) || w != nil && w.Mode == walking && w.Stalls >= stalled
}
