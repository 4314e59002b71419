package navigation

import "github.com/molen-sim/molen/dmath"

// contacts says who is next to an agent.
type contacts struct {
	anyone   bool
	standing bool // one who is not walking
	occupant bool // one who covers its aim
	gathered bool // one who has arrived at its goal
	rooted   bool // one who has no speed
	shut     bool // one no wider, whom such agents keep from the same aim
}

// neighbours returns those whom an agent touches, or will within a few ticks. The list
// is good until the next call.
func (s *system) neighbours(b *body) []*body {
	margin := float64(2*s.stride(&s.walkers[b.place])) + float64(b.radius*0.25)
	s.near, _ = s.crowd.appendNear(s.near[:0], b.at, b.radius+margin)
	return s.near
}

func (s *system) contactsOf(k *walker, b *body) (c contacts) {
	g := s.costGrid
	for _, other := range s.neighbours(b) {
		if other.place == b.place {
			continue
		}
		them, w := &s.walkers[other.place], s.watchOf(other)
		c.anyone = true
		c.standing = c.standing || s.isStanding(other)
		c.rooted = c.rooted || s.isRooted(other)
		c.shut = c.shut || w != nil && w.Mode == held && w.Shut && isWithin(them.aim, k.aim, b.radius) && other.radius <= b.radius
		covers := isWithin(other.at, k.aim, b.radius+other.radius)
		reached, ended := them.agent.Reached.Get()
		gathered := ended && reached == k.aim && them.agent.Status.Or(Idle) == Arrived && !k.agent.Follow.Present()
		if (covers || gathered) && (g == nil || g.isClear(b.at, other.at, maxCost)) { // bodies touch through thin walls
			c.occupant = c.occupant || covers && (g == nil || g.isClear(other.at, k.aim, maxCost))
			c.gathered = c.gathered || gathered
		}
	}
	return c
}

func (s *system) isStanding(b *body) bool {
	k, w := &s.walkers[b.place], s.watchOf(b)
	return k.steered != Moving || k.agent.Speed == 0 || w != nil && w.Mode > detouring
}

// A jam is what a stuck agent is in: the walkers that it touches, those that they touch, and so on.
type jam uint8

const (
	alone    jam = iota
	flowing      // one of them is making headway
	leading      // none is, and the agent is not against the oldest
	opposing     // none is, and the agent walks against the oldest
)

// jams holds those that one review has worked out.
type jams struct {
	of      []jam // by watch; empty until one is asked for
	known   []bool
	members []*watch
}

func (j *jams) reset() { j.of = j.of[:0] }

func (s *system) jamOf(start *watch) jam {
	j := &s.jams
	if len(j.of) == 0 {
		j.of, j.known = zeroed(j.of, len(s.watches.All)), zeroed(j.known, len(s.watches.All))
	}
	index := func(w *watch) int32 { return s.walkers[w.place].watch - 1 }
	if j.known[index(start)] {
		return j.of[index(start)]
	}
	j.members, j.known[index(start)] = append(j.members[:0], start), true
	oldest, flows := start, false
	for i := 0; i < len(j.members); i++ {
		w := j.members[i]
		flows = flows || w.advanced
		if w.place < oldest.place {
			oldest = w
		}
		for _, other := range s.neighbours(&s.crowd.bodies[w.place]) {
			next := s.watchOf(other)
			if next != nil && next.Mode != unwatched && next.Mode <= yielding && !j.known[index(next)] && s.walkers[other.place].agent.Speed > 0 {
				j.members, j.known[index(next)] = append(j.members, next), true
			}
		}
	}
	for _, w := range j.members {
		switch kind := &j.of[index(w)]; {
		case len(j.members) == 1:
		case flows:
			*kind = flowing
		case s.walkers[w.place].aim != s.walkers[oldest.place].aim && s.headingOf(w).Dot(s.headingOf(oldest)) < 0:
			*kind = opposing
		default:
			*kind = leading
		}
	}
	return j.of[index(start)]
}

func (s *system) headingOf(w *watch) dmath.Vec2 {
	return s.walkers[w.place].toward.Sub(s.crowd.bodies[w.place].at)
}
