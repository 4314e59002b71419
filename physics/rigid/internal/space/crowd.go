package space

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
)

// Bodies in one place have a contact with each other, so that a few thousand
// would need gigabytes. A dense pile has 13 pairs for each collider.
const (
	maxOverlaps            = 50_000
	maxOverlapsPerCollider = 64 // more
)

func (s *Space) overlapLimit() int64 {
	return maxOverlaps + maxOverlapsPerCollider*int64(s.colliderCount)
}

// checkCrowding counts the colliders whose own boxes meet, and not the pairs,
// which depend on history. So the fault is the same whenever this is called.
func (s *Space) checkCrowding() error {
	var ends, most int64 // each pair is met from both
	var worst string
	for _, slot := range s.bodiesInOrder() {
		b, before := &s.bodies.at[slot], ends
		for at := b.colliders; at != 0; at = s.colliders.at[at].next {
			c := &s.colliders.at[at]
			s.found = s.tree.AppendOverlaps(s.found[:0], &c.box)
			for _, near := range s.found {
				if other := &s.colliders.at[near]; other.box.Overlaps(&c.box) && s.eligible(c, other) {
					ends++
				}
			}
		}
		if ends-before > most {
			most, worst = ends-before, b.name
		}
		if ends > 2*s.overlapLimit() {
			return fmt.Errorf("%w: too many bodies overlap: the bounding boxes of more than %d pairs of colliders meet, and %q is in %d of those; do they lack positions?",
				kernel.ErrLimit, s.overlapLimit(), worst, most)
		}
	}
	return nil
}
