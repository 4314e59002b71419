package space

import "github.com/molen-sim/molen/physics/rigid/internal/prefetch"

// Pairs are worked on in creation order, which is not that of memory. So each stage
// fetches what it will need some pairs later, in two rounds where the first tells
// what else is needed.
const farAhead, nearAhead = 12, 6

func (s *Space) outgrowsCache() bool { return len(s.active) > prefetch.FewContacts }

// beforeSurveying looks ahead of an active pair.
func (s *Space) beforeSurveying(i int) {
	if i += 2 * farAhead; i < len(s.active) {
		prefetch.Whole(&s.pairs.at[s.active[i].pair])
	}
}

// beforeTouching looks ahead of a live pair. Only those below end are this thread's to read.
func (s *Space) beforeTouching(i, end int) {
	if far := i + farAhead; far < len(s.live) {
		live := &s.live[far]
		b := &s.colliders.at[live.ends[1]]
		prefetch.Whole(&s.contacts.at[live.contact].contactHead)
		prefetch.Span(&b.frame, &b.def.Friction)
		if live.count > 0 {
			prefetch.Line(&s.solver.Contacts[live.first].Count)
		}
	}
	if near := i + nearAhead; near < end {
		live := &s.live[near]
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
