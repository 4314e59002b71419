package navigation

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A spotList has every entity with a transform in order of x, and then of creation. The
// order follows from the state alone, so scripts can be charged for what a search visits.
// It is cut into runs, so that an entity can change its place without moving all the others.
type spotList struct {
	world   *kernel.World
	rows    *kernel.Rows1[kernel.Transform]
	journal *kernel.Journal // nil until the first query, so that a game without any pays nothing
	changes kernel.Changes

	runs   [][]spot // none is empty
	count  int
	sorted []spot             // the memory of the runs that have not grown
	byID   map[kernel.ID]spot // empty until a change is followed
}

type spot struct {
	at   dmath.Vec2
	id   kernel.ID
	rank int32
}

const (
	runLength = 64 // when made; a run is split at twice that
	// The list is made anew once one entity in so many has changed.
	relistShare = 4
	// fewChanges are followed however short a list is.
	fewChanges = 16
)

func compareSpots(a, b spot) int {
	if a.at[0] != b.at[0] {
		return cmp.Compare(a.at[0], b.at[0])
	}
	return cmp.Compare(a.rank, b.rank)
}

func (l *spotList) refresh() {
	if l.journal == nil {
		l.journal = l.world.NewJournal(kernel.Transforms)
	}
	l.journal.Take(&l.changes)
	if l.changes.Lost || l.changes.Reranked {
		l.relist()
	} else {
		for _, id := range l.changes.IDs {
			l.follow(id)
		}
	}
	l.changes = kernel.Changes{IDs: l.changes.IDs[:0]}
	l.journal.SetLimit(fewChanges + l.count/relistShare)
}

func (l *spotList) relist() {
	l.sorted = l.sorted[:0]
	for row := range l.rows.All() {
		l.sorted = append(l.sorted, spot{ground(row.A), row.ID, l.world.Rank(row.ID)})
	}
	slices.SortFunc(l.sorted, compareSpots)
	l.runs, l.count = slices.AppendSeq(l.runs[:0], slices.Chunk(l.sorted, runLength)), len(l.sorted)
	clear(l.byID)
}

func (l *spotList) follow(id kernel.ID) {
	if len(l.byID) == 0 {
		for _, run := range l.runs {
			for _, s := range run {
				l.byID[s.id] = s
			}
		}
	}
	if old, listed := l.byID[id]; listed {
		l.remove(old)
	}
	if t := kernel.Transforms.View(l.world, id); t != nil && l.world.Exists(id) {
		l.insert(spot{ground(t), id, l.world.Rank(id)})
	}
}

// locate returns the place of the first spot that is not before s, or else the end of the
// last run. The list must not be empty.
func (l *spotList) locate(s spot) (run, i int) {
	run, _ = slices.BinarySearchFunc(l.runs[:len(l.runs)-1], s, func(run []spot, s spot) int { return compareSpots(run[len(run)-1], s) })
	i, _ = slices.BinarySearchFunc(l.runs[run], s, compareSpots)
	return run, i
}

func (l *spotList) remove(s spot) {
	run, i := l.locate(s)
	l.runs[run] = slices.Delete(l.runs[run], i, i+1)
	if len(l.runs[run]) == 0 {
		l.runs = slices.Delete(l.runs, run, run+1)
	}
	l.count--
	delete(l.byID, s.id)
}

func (l *spotList) insert(s spot) {
	l.count++
	l.byID[s.id] = s
	if len(l.runs) == 0 {
		l.runs = append(l.runs, []spot{s})
		return
	}
	run, i := l.locate(s)
	grown := slices.Insert(l.runs[run], i, s)
	l.runs[run] = grown
	if len(grown) >= 2*runLength {
		l.runs[run] = grown[:runLength:runLength]
		l.runs = slices.Insert(l.runs, run+1, grown[runLength:])
	}
}

// An outwardWalk visits the spots in order of their distance along x from a point.
type outwardWalk struct {
	x             float64
	left, right   []spot   // what remains of the runs that it is in; empty only at an end
	before, after [][]spot // the runs beyond those
}

func (l *spotList) walkFrom(x float64) outwardWalk {
	if len(l.runs) == 0 {
		return outwardWalk{}
	}
	run, i := l.locate(spot{at: dmath.Vec2{x, 0}, rank: -1})
	o := outwardWalk{x, l.runs[run][:i], l.runs[run][i:], l.runs[:run], l.runs[run+1:]}
	if i == 0 && run > 0 {
		o.left, o.before = l.runs[run-1], l.runs[:run-1]
	}
	return o
}

// next returns nil at the end.
func (o *outwardWalk) next() (s *spot) {
	last := len(o.left) - 1
	switch {
	case len(o.right) > 0 && (last < 0 || o.right[0].at[0]-o.x < o.x-o.left[last].at[0]):
		s, o.right = &o.right[0], o.right[1:]
		if len(o.right) == 0 && len(o.after) > 0 {
			o.right, o.after = o.after[0], o.after[1:]
		}
	case last >= 0:
		s, o.left = &o.left[last], o.left[:last]
		if n := len(o.before); last == 0 && n > 0 {
			o.left, o.before = o.before[n-1], o.before[:n-1]
		}
	}
	return s
}
