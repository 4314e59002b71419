package solver

import "math/bits"

const (
	overflow  = 32 // the colour of contacts for which none is left; each has a batch to itself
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
	buckets []uint8  // by contact
}

// A plan is the contacts of a batch. It is apart from the batch, so that this stays in
// the cache of the thread that solves it.
type plan struct {
	contacts indices
	used     int32
}

func (s *Solver) colour() {
	sizes := s.chooseBuckets()
	var next [skipped + 1]int // by bucket: the batch being filled
	for bucket, size := range sizes[:skipped] {
		next[bucket+1] = next[bucket] + jobsFor(size, lanesIn(bucket))
	}
	s.batches, s.plans = resize(s.batches, next[skipped]), resize(s.plans, next[skipped])
	for colour := range s.colours {
		s.colours[colour] = s.batches[next[colour*perColour]:next[(colour+1)*perColour]]
	}
	clear(s.plans)
	for i, bucket := range s.buckets {
		if bucket == skipped {
			continue
		}
		p := &s.plans[next[bucket]]
		p.contacts[p.used] = int32(i)
		if p.used++; int(p.used) == lanesIn(int(bucket)) {
			next[bucket]++
		}
	}
}

func lanesIn(bucket int) int {
	if bucket >= overflow*perColour {
		return 1
	}
	return width
}

// chooseBuckets gives each contact the first colour that neither of its bodies has.
func (s *Solver) chooseBuckets() (sizes [skipped + 1]int) {
	s.taken, s.buckets = resize(s.taken, len(s.Bodies)), resize(s.buckets, len(s.Contacts))
	clear(s.taken)
	for i := range s.Contacts {
		c, bucket := &s.Contacts[i], skipped
		if c.Count > 0 {
			colour := bits.TrailingZeros32(^(s.taken[c.A] | s.taken[c.B]))
			s.taken[s.movable(c.A)] |= 1 << colour
			s.taken[s.movable(c.B)] |= 1 << colour
			s.taken[0], bucket = 0, colour*perColour+int(c.Count)-1
		}
		s.buckets[i] = uint8(bucket)
		sizes[bucket]++
	}
	return sizes
}

// movable returns a body's index, or 0 if impulses do not move it.
func (s *Solver) movable(body int32) int32 {
	if s.inertias[body].invMass == 0 {
		return 0
	}
	return body
}
