package lockstep

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// A peer needs the snapshots from the confirmed tick on, to roll back. Older ones
// are kept until the room has compared their checksums, which a silent peer can
// delay for minutes, so they are thinned to a budget.
const (
	maxOldBytes = 64 << 20
	minOld      = 8 // snapshots that fit the budget however large they are
	// maxForReports is how many states after the agreed one are kept for a desync
	// report. A wrong state cannot be reproduced by running its tick again.
	maxForReports = 256
	// maxForHealing is how many are kept after the oldest, which is where the slowest
	// peer is, and so where it is likeliest to need healing.
	maxForHealing = 64
	// sparseTicks is the least distance between the other old snapshots.
	sparseTicks = 64
	// measureEvery is how many snapshots one estimate of their size is used for.
	measureEvery = 16
	maxSpare     = 16
)

// A snapshotList holds a world's snapshots, in order of tick.
type snapshotList struct {
	held, spare []*kernel.Snapshot
	maxOld      int // how many old ones fit the budget, by the last estimate
	measureIn   int // how many more are taken before that is out of date
}

func (l *snapshotList) take(w *kernel.World) error {
	s := new(kernel.Snapshot)
	if n := len(l.spare); n > 0 {
		s, l.spare = l.spare[n-1], l.spare[:n-1]
	}
	if err := w.Snapshot(s); err != nil {
		return err
	}
	l.held, l.measureIn = append(l.held, s), max(l.measureIn-1, 0)
	return nil
}

// count returns how many snapshots are at or before a tick.
func (l *snapshotList) count(tick int64) int {
	n, _ := slices.BinarySearchFunc(l.held, tick, func(s *kernel.Snapshot, tick int64) int {
		if s.Tick() <= tick {
			return -1
		}
		return 1
	})
	return n
}

// latest returns the last snapshot at or before a tick, or nil.
func (l *snapshotList) latest(tick int64) *kernel.Snapshot {
	if n := l.count(tick); n > 0 {
		return l.held[n-1]
	}
	return nil
}

func (l *snapshotList) release(s *kernel.Snapshot) {
	if len(l.spare) < maxSpare {
		l.spare = append(l.spare, s)
	}
}

func (l *snapshotList) dropAfter(tick int64) {
	n := l.count(tick)
	for _, s := range l.held[n:] {
		l.release(s)
	}
	l.held = slices.Delete(l.held, n, len(l.held))
}

// dropBefore keeps the last snapshot at or before a tick and all later ones, and
// returns the oldest tick kept.
func (l *snapshotList) dropBefore(tick int64) int64 {
	n := max(l.count(tick)-1, 0)
	for _, s := range l.held[:n] {
		l.release(s)
	}
	l.held = slices.Delete(l.held, 0, n)
	return l.held[0].Tick()
}

// thin keeps the oldest snapshot, and all that a rollback to confirmed needs. Of
// the budget for those between, half goes to the ones from agreed on (for desync
// reports), a quarter to the oldest (for healing others), and a quarter is spread
// evenly, to keep reruns short.
func (l *snapshotList) thin(agreed, confirmed int64) {
	live := l.count(confirmed) - 1
	if live <= minOld {
		return
	}
	if l.measureIn == 0 {
		l.maxOld, l.measureIn = int(max(maxOldBytes/max(l.held[live].Size(), 1), minOld)), measureEvery
	}
	forHealing, reportStart := min(l.maxOld/4, maxForHealing), l.count(agreed)-1
	reportEnd := reportStart + min(l.maxOld/2, maxForReports)
	spacing := int64(sparseTicks)
	for (confirmed-l.held[0].Tick())/spacing >= int64(l.maxOld/4) {
		spacing *= 2
	}
	kept := l.held[:0]
	for i, s := range l.held {
		if i <= forHealing || i >= live || i >= reportStart && i <= reportEnd || s.Tick()/spacing > kept[len(kept)-1].Tick()/spacing {
			kept = append(kept, s)
		} else if len(l.spare) < l.maxOld/4 {
			l.release(s)
		}
	}
	clear(l.held[len(kept):])
	l.held = kept
}
