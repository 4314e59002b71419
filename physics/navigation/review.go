package navigation

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

const (
	// minPeriod is the fewest ticks between reviews, so that jostling cannot pass for progress.
	minPeriod = 8
	// headway is the part of its pace that an agent must gain for progress, and brisk
	// the part that shows a jam to be moving.
	headway, brisk = 0.1, 0.3
	// After so many reviews without progress an agent is in the way of others.
	stalled = 2
	// farthest keeps distances finite.
	farthest = 1e300
)

// period returns the ticks between reviews: a second's, at most tick rates.
func (s *system) period() int64 {
	return int64(dmath.ClampInt(float64(1/s.dt)+0.5, minPeriod, 1<<30))
}

// pace returns how far an agent can go between reviews.
func (s *system) pace(k *walker) float64 { return float64(s.stride(k) * float64(s.period())) }

// patience returns how many reviews without progress make an agent stuck: three, and
// those that it needs to walk round one of its own size.
func (s *system) patience(k *walker, b *body) int32 {
	pace := s.pace(k)
	if pace == 0 {
		return 4
	}
	return 3 + int32(dmath.ClampInt(dmath.Ceil(float64(float64(4*b.radius)/pace)), 1, 60))
}

// supervise runs after the moves, on the places from before them.
func (s *system) supervise(tick int64) {
	l, period := &s.watches, s.period()
	l.Debt = max(l.Debt-max(workPerPeriod/period, 1), 0)
	reviewing := tick%period == period-1
	if reviewing {
		s.review(tick)
		l.tally()
	}
	if l.waiting && l.Debt == 0 {
		if !reviewing {
			s.link()
		}
		s.remedyDue()
		l.tally()
	}
	if len(l.All) == 0 {
		l.Debt = 0
	}
}

// link joins the watches and the walkers that are still on their way.
func (s *system) link() {
	for i := range s.watches.All {
		s.watches.All[i].place = -1
	}
	for i := range s.walkers {
		if k := &s.walkers[i]; k.steered == Moving {
			if w := s.watches.find(k.id); w != nil {
				w.place, k.watch = int32(i), s.watches.places[k.id]+1
			}
		}
	}
}

// watchOf returns nil for an agent that has no walk, or has only just begun one.
func (s *system) watchOf(b *body) *watch {
	if i := s.walkers[b.place].watch; i != 0 {
		return &s.watches.All[i-1]
	}
	return nil
}

// review gives each agent that is on its way a watch, and notes who needs a remedy.
func (s *system) review(tick int64) {
	l := &s.watches
	fresh, next := l.spare[:0], 0
	for i := range s.walkers {
		k := &s.walkers[i]
		inTurn := next < len(l.All) && l.All[next].id == k.id // which saves the lookup
		if inTurn {
			next++
		}
		if k.steered != Moving {
			continue
		}
		if inTurn {
			fresh = append(fresh, l.All[next-1])
		} else if w := l.find(k.id); w != nil {
			fresh, next = append(fresh, *w), int(l.places[k.id])+1
		} else {
			fresh = append(fresh, watch{id: k.id, Entity: value.String(s.world.Name(k.id))})
		}
		k.watch = int32(len(fresh))
		fresh[k.watch-1].place = int32(i)
	}
	l.All, l.spare = fresh, l.All
	clear(l.places)

	for i := range l.All {
		s.measure(&l.All[i])
	}
	s.jams.reset()
	for i := range l.All {
		if w := &l.All[i]; w.Stalls >= stalled && s.needsRemedy(w) && w.Due == 0 {
			w.Due = tick + 1
		}
	}
}

// measure counts a review with progress, or one without. Best can fall only so many
// times, which is why no walk to a fixed point goes on for ever.
func (s *system) measure(w *watch) {
	k, b := &s.walkers[w.place], &s.crowd.bodies[w.place]
	left, pace := s.distanceLeft(k, b), s.pace(k)
	least := float64(headway * pace)
	gained, progress := w.Last-left, left < w.Best-least && pace > 0
	// Jostling for a place gains some radii, and does not show that the way is open.
	through := w.Tries > 0 && left < w.Mark-float64(goodGain*b.radius) && (!w.Blocked || gained > float64(brisk*pace))
	switch {
	case w.Mode == unwatched:
		w.Mode, w.Aim, w.From, w.Best, w.Last, w.advanced = walking, k.aim, b.at, left, left, true
		return
	case !isWithin(k.aim, w.Aim, float64(b.radius*0.5)):
		// Distances to two aims do not compare, so moving at all is progress, unless it
		// is only shoving the one that it follows.
		shoving := k.agent.Follow.Present() && s.contactsOf(k, b).occupant
		progress = !shoving && !isWithin(b.at, w.From, max(least, float64(2*s.stride(k))))
		w.Aim, w.From, w.Best, w.Mark, gained = k.aim, b.at, left, left, 0
		w.Shut, through = false, progress
	}
	w.Last, w.advanced = left, false
	if w.Mode > detouring {
		w.Stalls++
		return
	}
	if progress {
		w.Best = left
	}
	if through {
		w.Tries, w.Mark, w.Blocked = 0, 0, false
	}
	if w.Mode == detouring {
		if rest := lengthOf(b.at, w.Route); rest < w.RouteBest-least {
			w.RouteBest, progress = rest, true
		}
	}
	switch {
	case progress:
		w.Stalls, w.Due = 0, 0
	case gained <= least: // one who makes up lost ground is not stuck
		w.Stalls++
	}
	w.advanced = w.Stalls < stalled || gained > float64(brisk*pace)
}

// distanceLeft returns the length of the way that steer has chosen.
func (s *system) distanceLeft(k *walker, b *body) float64 {
	if k.toward == k.aim {
		return min(b.at.Sub(k.aim).Norm(), farthest)
	}
	way := s.wayOf(k, b)
	return way.from(b.at)
}

func lengthOf(from dmath.Vec2, route []dmath.Vec2) (length float64) {
	for _, p := range route {
		length, from = length+p.Sub(from).Norm(), p
	}
	return min(length, farthest)
}

// needsRemedy also ends the waits whose cause has gone.
func (s *system) needsRemedy(w *watch) bool {
	k, b := &s.walkers[w.place], &s.crowd.bodies[w.place]
	patience := s.patience(k, b)
	switch w.Mode {
	case held:
		if w.Shut && (w.Layout != s.layout() || w.Last < w.Mark-float64(goodGain*b.radius)) {
			w.Mode, w.Stalls, w.Shut, w.Due = walking, stalled, false, 0
			return false
		}
		return k.agent.Speed > 0 && (!w.Shut || w.Stalls%shutEvery == 0)
	case beside:
		if !s.contactsOf(k, b).occupant {
			w.forget()
		}
		return false
	case yielding:
		if w.Stalls > stalled && s.jamOf(w) != flowing || w.Stalls > 10*patience {
			w.Mode, w.Stalls = walking, stalled
		}
		return false
	default:
	}
	if w.Stalls < patience {
		return false
	}
	// A queue that is moving clears by itself, though it may not clear one who stands.
	w.Jam = s.jamOf(w)
	if w.Jam != flowing || w.Stalls >= 10*patience {
		return true
	}
	c := s.contactsOf(k, b)
	return c.shut || c.standing && w.Stalls >= 2*patience
}
