package space

import (
	"cmp"
	"slices"
)

// A pair is two colliders whose fat boxes met. Which pairs exist depends on
// history; which of them have a contact does not.
type pair struct {
	ends       [2]int32 // colliders; zero once it is dropped
	next, prev [2]int32 // in the list of each end
	contact    int32
	active     bool
	met        bool // within a step: a character has met the other end
}

// An activePair has the ranks of its ends as its key, the older first.
type activePair struct {
	key  uint64
	pair int32
}

func (p *pair) side(collider int32) int {
	if p.ends[0] == collider {
		return 0
	}
	return 1
}

// eligible reports whether two colliders can ever meet.
func (s *Space) eligible(a, b *collider) bool {
	if !a.present || !b.present || a.body == b.body || a.def.Layer&b.def.Mask == 0 || b.def.Layer&a.def.Mask == 0 {
		return false
	}
	most := max(s.bodies.at[a.body].def.Kind, s.bodies.at[b.body].def.Kind)
	return most == Dynamic || most == Kinematic && watched(a, b)
}

func watched(a, b *collider) bool {
	return a.def.Sensor || a.def.Events || b.def.Sensor || b.def.Events
}

// findPairs asks the tree about each collider that has a new fat box.
func (s *Space) findPairs() error {
	// Every overlap has a pair, so they need counting only if there may be too many pairs.
	room := s.overlapLimit() - int64(len(s.pairs.at)-len(s.pairs.free))
	counted := false
	for i := 0; ; i++ {
		if room < 0 && !counted {
			if err := s.checkCrowding(); err != nil {
				return err
			}
			counted = true
		}
		if i == len(s.moved) {
			break
		}
		slot := s.moved[i]
		c := s.colliders.edit(slot)
		if c.moved = false; !c.inTree {
			continue
		}
		s.found = s.tree.AppendOverlaps(s.found[:0], &c.fat)
		room -= int64(len(s.found))
		s.markPartners(slot)
		for _, near := range s.found {
			if s.partnered[near] {
				continue
			}
			// One that is yet to be asked about will find this pair itself.
			if other := &s.colliders.at[near]; !other.moved && other.fat.Overlaps(&c.fat) && s.eligible(c, other) {
				s.activate(s.addPair(slot, near))
			}
		}
		for _, partner := range s.partners {
			s.partnered[partner] = false
		}
	}
	s.moved = s.moved[:0]
	return nil
}

// markPartners notes the colliders that already have a pair with one.
func (s *Space) markPartners(slot int32) {
	if lack := len(s.colliders.at) - len(s.partnered); lack > 0 {
		s.partnered = append(s.partnered, make([]bool, lack)...)
	}
	s.partners = s.partners[:0]
	for at := s.colliders.at[slot].pairs; at != 0; {
		p := &s.pairs.at[at]
		partner := p.ends[0] ^ p.ends[1] ^ slot
		s.partners, s.partnered[partner] = append(s.partners, partner), true
		at = p.next[p.side(slot)]
	}
}

// paired walks the lists of both at once, since a floor's is long.
func (s *Space) paired(a, b int32) bool {
	for p, q := s.colliders.at[a].pairs, s.colliders.at[b].pairs; p != 0 && q != 0; {
		ofA, ofB := &s.pairs.at[p], &s.pairs.at[q]
		if ofA.ends[0]^ofA.ends[1] == a^b || ofB.ends[0]^ofB.ends[1] == a^b {
			return true
		}
		p, q = ofA.next[ofA.side(a)], ofB.next[ofB.side(b)]
	}
	return false
}

func (s *Space) addPair(a, b int32) int32 {
	slot := s.pairs.add()
	p := &s.pairs.at[slot]
	p.ends = [2]int32{a, b}
	for side, end := range p.ends {
		c := s.colliders.edit(end)
		if p.next[side], c.pairs = c.pairs, slot; p.next[side] != 0 {
			head := s.pairs.edit(p.next[side])
			head.prev[head.side(end)] = slot
		}
	}
	return slot
}

// dropPair leaves the slot of an active pair for gatherLive to free.
func (s *Space) dropPair(slot int32) {
	p := s.pairs.edit(slot)
	s.dropContact(p)
	for side, end := range p.ends {
		if next := s.pairs.edit(p.next[side]); p.next[side] != 0 {
			next.prev[next.side(end)] = p.prev[side]
		}
		if prev := s.pairs.edit(p.prev[side]); p.prev[side] != 0 {
			prev.next[prev.side(end)] = p.next[side]
		} else {
			s.colliders.edit(end).pairs = p.next[side]
		}
	}
	if p.ends = [2]int32{}; !p.active {
		s.pairs.remove(slot)
	}
}

func (s *Space) keyOf(p *pair) uint64 {
	a, b := s.colliders.at[p.ends[0]].rank, s.colliders.at[p.ends[1]].rank
	return uint64(min(a, b))<<32 | uint64(max(a, b))
}

func (s *Space) activate(slot int32) {
	if p := &s.pairs.at[slot]; !p.active {
		p.active, s.active = true, append(s.active, activePair{s.keyOf(p), slot})
	}
}

// rekey follows a change of ranks.
func (s *Space) rekey() {
	for i := range s.active {
		s.active[i].key = s.keyOf(&s.pairs.at[s.active[i].pair])
	}
	s.sortedActive, s.reranked = 0, false
}

// sortActive merges the newcomers into the rest.
func (s *Space) sortActive() {
	old, fresh := s.active[:s.sortedActive], s.active[s.sortedActive:]
	if len(fresh) == 0 {
		return
	}
	slices.SortFunc(fresh, func(a, b activePair) int { return cmp.Compare(a.key, b.key) })
	merged := s.merged[:0]
	for _, next := range fresh {
		for len(old) > 0 && old[0].key < next.key {
			merged, old = append(merged, old[0]), old[1:]
		}
		merged = append(merged, next)
	}
	s.active, s.merged = append(merged, old...), s.active
}
