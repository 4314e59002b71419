// Package pages finds which parts of a large slice have changed, so that a copy or a
// digest of it costs what they do.
//
// Each page of the slice has a stamp, which the writer renews with [Stamps.Touch]. Once a
// copy or a digest has seen a stamp, it is never given out again. So two pages with one
// number and one stamp are equal, in the slice and in any copy of it.
package pages

import (
	"iter"
	"slices"
)

const (
	shift = 4
	size  = 1 << shift // elements in a page
)

// Stamps go with one slice. The zero Stamps are those of an empty one.
type Stamps struct {
	of  []uint64 // by page
	now uint64
}

// Touch says that an element changes before the next copy or digest.
func (s *Stamps) Touch(i int32) { s.of[i>>shift] = s.now }

// Add is Touch for an element that was just appended.
func (s *Stamps) Add(i int32) {
	if int(i>>shift) == len(s.of) {
		s.of = append(s.of, 0)
	}
	s.Touch(i)
}

// TouchAll touches every element.
func (s *Stamps) TouchAll() {
	for page := range s.of {
		s.of[page] = s.now
	}
}

// Succeed is for a slice that takes the place of another, whose copies and digests live on.
func (s *Stamps) Succeed(old *Stamps) {
	s.now = old.now
	s.TouchAll()
}

// Unlike yields the runs of pages that are not the same in other, as the bounds of their
// elements in a slice of length n.
func (s *Stamps) Unlike(other *Stamps, n int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		own, theirs := s.of, other.of
		for page := 0; page < len(own); page++ {
			first := page
			for page < len(own) && (page >= len(theirs) || own[page] != theirs[page]) {
				page++
			}
			if page > first && !yield(first*size, min(page*size, n)) {
				return
			}
		}
	}
}

// Copy returns dst made equal to src. One of them must be a copy of the other, or both of a third.
func Copy[T any](dst []T, dstStamps *Stamps, src []T, srcStamps *Stamps) []T {
	dst = slices.Grow(dst, max(len(src)-len(dst), 0))[:len(src)]
	for from, to := range srcStamps.Unlike(dstStamps, len(src)) {
		copy(dst[from:to], src[from:to])
	}
	dstStamps.of = append(dstStamps.of[:0], srcStamps.of...)
	srcStamps.now++
	dstStamps.now = max(dstStamps.now, srcStamps.now)
	return dst
}

// A Sum adds up a number for each element of a slice. The zero Sum is ready.
type Sum struct {
	seen  Stamps
	parts []uint64 // by page
	total uint64
}

// Of returns the sum over a slice of length n. It asks only about the pages that have changed.
func (s *Sum) Of(stamps *Stamps, n int, number func(i int) uint64) uint64 {
	for len(s.parts) > len(stamps.of) {
		last := len(s.parts) - 1
		s.total, s.parts = s.total-s.parts[last], s.parts[:last]
	}
	s.parts = append(s.parts, make([]uint64, len(stamps.of)-len(s.parts))...)
	for from, to := range stamps.Unlike(&s.seen, n) {
		for ; from < to; from += size {
			var part uint64
			for i := from; i < min(from+size, to); i++ {
				part += number(i)
			}
			s.total += part - s.parts[from>>shift]
			s.parts[from>>shift] = part
		}
	}
	s.seen.of = append(s.seen.of[:0], stamps.of...)
	stamps.now++
	return s.total
}
