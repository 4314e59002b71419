package space

import (
	"slices"

	"github.com/molen-sim/molen/physics/rigid/internal/collide"
)

// A livePair has a contact, and these places among the solver's contacts.
type livePair struct {
	pair, contact  int32
	ends           [2]int32 // as in the pair, which later stages then need not fetch
	first, count   int32
	watched, stirs bool  // it gives events; an end is a dynamic body that sleeps
	points         uint8 // of its first manifold, once it has been touched
	standing       standing
}

// A standing is what this step finds of an active pair.
type standing uint8

const (
	pairIdle    standing = iota // only the fat boxes meet
	pairLive                    // their own boxes do
	pairParted                  // not even the fat ones do
	pairAsleep                  // neither end is awake
	pairDropped                 // it has no ends
)

const pairsPerJob = 128

func pairJobs(n int) int { return (n + pairsPerJob - 1) / pairsPerJob }

// surveying is the stage that reads each active pair, and changes nothing but its place in live.
type surveying Space

func (j *surveying) Do(job, _ int) {
	s := (*Space)(j)
	for i := job * pairsPerJob; i < min((job+1)*pairsPerJob, len(s.active)); i++ {
		if s.outgrowsCache() {
			s.beforeSurveying(i)
		}
		s.survey(s.active[i].pair, &s.live[i])
	}
}

func (s *Space) survey(slot int32, live *livePair) {
	p := &s.pairs.at[slot]
	a, b := &s.colliders.at[p.ends[0]], &s.colliders.at[p.ends[1]]
	bodyA, bodyB := &s.bodies.at[a.body], &s.bodies.at[b.body]
	*live = livePair{}
	live.pair, live.contact, live.ends = slot, p.contact, p.ends
	switch {
	case p.ends[0] == 0:
		live.standing = pairDropped
	case bodyA.index|bodyB.index == 0:
		live.standing = pairAsleep
	case p.met || a.box.Overlaps(&b.box) && (bodyA.joints == 0 || !s.jointed(a.body, b.body)):
		live.standing, live.watched = pairLive, watched(a, b)
		if !a.def.Sensor && !b.def.Sensor && max(bodyA.def.Kind, bodyB.def.Kind) == Dynamic && (len(s.riders) == 0 || !s.carries(a.body, b.body)) {
			live.stirs = bodyA.index == 0 && bodyA.def.Kind == Dynamic || bodyB.index == 0 && bodyB.def.Kind == Dynamic
			live.count = 1
			if a.hollow || b.hollow {
				live.count = collide.MaxManifolds
			}
		}
	case !a.fat.Overlaps(&b.fat):
		live.standing = pairParted
	}
}

// gatherLive gives a contact to just those active pairs whose own boxes meet, and
// lists them in creation order. It returns how many manifolds they may have.
func (s *Space) gatherLive() (places int32) {
	s.sortActive()
	s.live = slices.Grow(s.live[:0], len(s.active))[:len(s.active)]
	s.pool.Run(pairJobs(len(s.active)), (*surveying)(s))
	kept, listed := s.active[:0], s.live[:0]
	s.anyWatched, s.anyStirs = false, false
	for i, entry := range s.active {
		live, p := &s.live[i], &s.pairs.at[entry.pair]
		switch live.standing {
		case pairDropped:
			s.pairs.remove(entry.pair)
			continue
		case pairAsleep:
			s.editPair(entry.pair).active = false
			continue
		case pairParted:
			p.active = false
			s.dropPair(entry.pair)
			continue
		case pairIdle:
			if live.contact != 0 {
				s.dropContact(p)
			}
		case pairLive:
			if live.contact == 0 {
				s.addContact(p)
				live.contact, live.ends = p.contact, p.ends
			}
			if live.count > 1 {
				s.addExtras(p)
			}
			s.anyWatched, s.anyStirs = s.anyWatched || live.watched, s.anyStirs || live.stirs
			listed = append(listed, *live)
			listed[len(listed)-1].first, places = places, places+live.count
		}
		kept = append(kept, entry)
	}
	s.active, s.sortedActive, s.live = kept, len(kept), listed
	return places
}
