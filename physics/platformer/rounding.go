package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A body that a solid has stopped may end a rounding error inside it. Molen JS's
// sweeps, sweepX and sweepY, take that for an overlap: the solid no longer stops the
// body, and the next tile in its row does. So a sweep that meets such a solid is made
// again with a tolerance. The first result stands, to the bit, unless the two disagree.

// moveX moves b as far as the solids allow, and returns the one that stopped it.
func (s *solids) moveX(b *box, wanted float64) (hit int) {
	s.doubtful = false
	move, hit := s.sweepX(b, wanted)
	if s.doubtful {
		move, hit = s.correct(b, 0, wanted, move, hit, false)
	}
	b.x = s.settle(b, 0, wanted, b.x+move, hit)
	return hit
}

// moveY is moveX for a vertical move. A body that is running along the ground is held
// by the least sliver of a ledge, since it is past it a tick later either way.
func (s *solids) moveY(b *box, wanted float64, running bool) (hit int) {
	s.doubtful = false
	move, hit := s.sweepY(b, wanted)
	if s.doubtful {
		move, hit = s.correct(b, 1, wanted, move, hit, running)
	}
	b.y = s.settle(b, 1, wanted, b.y+move, hit)
	return hit
}

// along returns the centre and the half-extent on an axis.
func (b *box) along(axis int) (centre, half float64) {
	if axis == 0 {
		return b.x, b.halfWidth
	}
	return b.y, b.halfHeight
}

// overlap returns how far b is past a solid's low and high faces on an axis, each
// measured inward, and the most of that which rounding can explain.
func (s *solids) overlap(b *box, i, axis int) (low, high, tolerance float64) {
	at, half := b.along(axis)
	centre, extent := s.At(i).Centre[axis], s.At(i).Half[axis]
	magnitude := dmath.Abs(at) + half + dmath.Abs(centre) + extent
	tolerance = max(min(footing, float64(half*0x1p-10)), float64(magnitude*0x1p-50))
	return (at + half) - (centre - extent), (centre + extent) - (at - half), tolerance
}

// grazes reports whether b is inside a solid by no more than rounding, on either axis.
func (s *solids) grazes(b *box, i int) bool {
	for axis := range 2 {
		low, high, tolerance := s.overlap(b, i, axis)
		if depth := min(low, high); depth > 0 && depth <= tolerance {
			return true
		}
	}
	return false
}

// correct returns the move and the hit of an exact sweep, or those of a tolerant one
// if that ends somewhere else.
func (s *solids) correct(b *box, axis int, wanted, exactMove float64, exactHit int, slivers bool) (float64, int) {
	move, hit := s.sweepTolerantly(b, axis, wanted, slivers)
	if hit != planar.None && exactHit != planar.None {
		_, _, tolerance := s.overlap(b, hit, axis)
		if dmath.Abs(move-exactMove) <= tolerance {
			return exactMove, exactHit
		}
	}
	return move, hit
}

// sweepTolerantly takes a graze for a touch: it stops a move into the solid, and not one
// along it, unless slivers count.
func (s *solids) sweepTolerantly(b *box, axis int, move float64, slivers bool) (_ float64, hit int) {
	at, half := b.along(axis)
	forward, layers := move > 0, uint32(blocking)
	if axis == 1 && !forward {
		layers |= oneWay
	}
	var reach dmath.Vec2
	reach[axis], hit = move, planar.None
	for i := s.next(b, reach[0], reach[1], layers, planar.None); i != planar.None; i = s.next(b, reach[0], reach[1], layers, i) {
		low, high, tolerance := s.overlap(b, i, 1-axis)
		if depth := min(low, high); depth <= 0 || depth <= tolerance && !slivers {
			continue
		}
		low, high, tolerance = s.overlap(b, i, axis)
		centre, extent := s.At(i).Centre[axis], s.At(i).Half[axis]
		switch {
		case forward && low <= tolerance && (at+half)+reach[axis] >= centre-extent:
			reach[axis], hit = ((centre-extent)-at)-half, i
		case !forward && high <= tolerance && (at-half)+reach[axis] <= centre+extent:
			reach[axis], hit = ((centre+extent)-at)+half, i
		}
	}
	return reach[axis], hit
}

// settle returns where a move that ends at a coordinate leaves b. A very long move rounds
// more coarsely than the place where it ends, so it can leave b too deep in what it hit.
func (s *solids) settle(b *box, axis int, wanted, end float64, hit int) float64 {
	const long = 1e5 // a shorter move rounds by far less than footing
	if hit == planar.None || dmath.Abs(wanted) < long {
		return end
	}
	moved := box{b.id, end, end, b.halfWidth, b.halfHeight}
	_, half := b.along(axis)
	centre, extent := s.At(hit).Centre[axis], s.At(hit).Half[axis]
	switch low, high, tolerance := s.overlap(&moved, hit, axis); {
	case min(low, high) <= tolerance:
		return end
	case wanted > 0:
		return (centre - extent) - half
	}
	return (centre + extent) + half
}
