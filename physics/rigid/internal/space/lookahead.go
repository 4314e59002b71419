package space

import "github.com/molen-sim/molen/physics/rigid/internal/prefetch"

// Pairs are worked on in creation order, which is not that of memory. So each stage
// fetches what it will need some pairs later, in rounds, of which each tells
// what else is needed.
const farAhead, nearAhead = 12, 6

func (s *Space) outgrowsCache() bool { return len(s.active) > prefetch.FewContacts }

// beforeSurveying looks ahead of an active pair.
func (s *Space) beforeSurveying(i int) {
	if i+3*farAhead >= len(s.active) {
		return
	}
	prefetch.Whole(&s.pairs.at[s.active[i+3*farAhead].pair])
	c := s.newerEnd(s.pairs.at[s.active[i+farAhead].pair].ends)
	prefetch.Span(&c.fat, &c.def.Events)
	s.fetchBody(s.newerEnd(s.pairs.at[s.active[i+nearAhead].pair].ends))
}

// newerEnd guesses by the slots. The older end is that of the pairs just before, and in the cache.
func (s *Space) newerEnd(ends [2]int32) *collider { return &s.colliders.at[max(ends[0], ends[1])] }

func (s *Space) fetchBody(c *collider) {
	b := &s.bodies.at[c.body]
	prefetch.Span(&b.index, &b.def.Kind)
}

// beforeTouching looks ahead of a live pair. Only those below end are this thread's to read.
func (s *Space) beforeTouching(i, end int) {
	if far := i + farAhead; far < len(s.live) {
		live := &s.live[far]
		c := s.newerEnd(live.ends)
		prefetch.Whole(&s.contacts.at[live.contact].contactHead)
		prefetch.Span(&c.body, &c.reach)
		if live.count > 0 {
			prefetch.Line(&s.solver.Contacts[live.first].Count)
		}
	}
	if near := i + nearAhead; near < end {
		live := &s.live[near]
		s.fetchBody(s.newerEnd(live.ends))
		if c := &s.contacts.at[live.contact]; c.Manifolds > 0 && live.count > 0 {
			last := 0
			if c.Reusable {
				last = len(c.first.Points) - 1
			}
			prefetch.Span(&c.first, &c.first.Points[last])
			prefetch.Whole(&s.solver.Contacts[live.first])
		}
	}
}

// beforeRemembering looks ahead of a live pair.
func (s *Space) beforeRemembering(i int) {
	if i += 2 * farAhead; i < len(s.live) {
		if live := &s.live[i]; live.points > 0 {
			c := &s.contacts.at[live.contact]
			prefetch.Span(&c.Manifolds, &c.first.Points[live.points-1])
			prefetch.Whole(&s.solver.Contacts[live.first])
		}
	}
}
