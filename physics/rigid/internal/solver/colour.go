package solver

import (
	"math/bits"

	"github.com/molen-sim/molen/physics/rigid/internal/prefetch"
)

const (
	overflow  = 32 // the colour of contacts for which none is left; its batches are solved in turn
	perColour = 4  // buckets: one for each number of points
	skipped   = (overflow + 1) * perColour
)

// A colouring sorts contacts into batches, and batches into colours in which no body is
// moved twice. It depends only on the order of the contacts.
type colouring struct {
	batches []batch
	colours [overflow + 1][]batch
	plans   []plan   // by batch
	taken   []uint32 // by body: its colours
	buckets []uint32 // by contact
	sizes   []int    // by bucket
	next    []int    // by bucket: the batch being filled
}

// A plan is the contacts of a batch. It is apart from the batch, so that this stays in
// the cache of the thread that solves it.
type plan struct {
	contacts indices
	used     int32
	lively   bool // some contact bounces
}

func (s *Solver) colour() {
	s.chooseBuckets()
	s.spreadOverflow()
	next := resize(s.next, len(s.sizes)+1)
	s.next, next[0] = next, 0
	for bucket, size := range s.sizes {
		next[bucket+1] = next[bucket] + jobsFor(size, width)
	}
	total := next[len(s.sizes)]
	s.batches, s.plans = resize(s.batches, total), resize(s.plans, total)
	for colour := range overflow {
		s.colours[colour] = s.batches[next[colour*perColour]:next[(colour+1)*perColour]]
	}
	s.colours[overflow] = s.batches[next[overflow*perColour]:]
	clear(s.plans)
	for i, bucket := range s.buckets {
		if bucket == skipped {
			continue
		}
		p := &s.plans[next[bucket]]
		p.contacts[p.used] = int32(i)
		if p.used++; p.used == width {
			next[bucket]++
		}
	}
}

// chooseBuckets gives each contact the first colour that neither of its bodies has.
func (s *Solver) chooseBuckets() {
	s.taken, s.buckets, s.sizes = resize(s.taken, len(s.Bodies)), resize(s.buckets, len(s.Contacts)), resize(s.sizes, skipped+1)
	clear(s.taken)
	clear(s.sizes)
	for i := range s.Contacts {
		if ahead := i + width*batchesAhead; len(s.Contacts) > prefetch.FewContacts && ahead < len(s.Contacts) {
			prefetch.Line(&s.Contacts[ahead])
		}
		c, bucket := &s.Contacts[i], skipped
		if c.Count > 0 {
			colour := bits.TrailingZeros32(^(s.taken[c.A] | s.taken[c.B]))
			s.taken[s.movable(c.A)] |= 1 << colour
			s.taken[s.movable(c.B)] |= 1 << colour
			s.taken[0], bucket = 0, colour*perColour+int(c.Count)-1
			s.sizes[bucket]++
		}
		s.buckets[i] = uint32(bucket)
	}
}

// spreadOverflow moves the contacts that have no colour to further buckets, each
// after the last that moves either of its bodies. That gives what solving them
// one at a time would, without a whole batch for each.
func (s *Solver) spreadOverflow() {
	for from := uint32(overflow * perColour); from < skipped; from++ {
		if s.sizes[from] == 0 {
			continue
		}
		first, after := uint32(len(s.sizes)), s.taken // by body: the bucket after its last
		clear(after)
		for i, bucket := range s.buckets {
			if bucket != from {
				continue
			}
			a, b := s.movable(s.Contacts[i].A), s.movable(s.Contacts[i].B)
			if bucket = max(first, after[a], after[b]); int(bucket) == len(s.sizes) {
				s.sizes = append(s.sizes, 0)
			}
			after[a], after[b] = bucket+1, bucket+1
			after[0], s.buckets[i] = 0, bucket
			s.sizes[bucket]++
		}
		s.sizes[from] = 0
	}
}

// movable returns a body's index, or 0 if impulses do not move it.
func (s *Solver) movable(body int32) int32 {
	if s.inertias[body].invMass == 0 {
		return 0
	}
	return body
}
