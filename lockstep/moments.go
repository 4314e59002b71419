package lockstep

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// A peer needs the snapshots from the confirmed tick on, to roll back. Older ones
// wait for the room's verdicts, which a silent peer can hold up for minutes, so
// those are thinned to a budget.
const (
	maxOldBytes = 64 << 20
	minOld      = 8 // snapshots that fit the budget however large they are
	// maxEvidence is how many states after the agreed one are kept for a desync
	// report. A wrong state cannot be had again by running its tick again.
	maxEvidence = 256
	// maxServable is how many are kept after the oldest, which is where the slowest
	// peer is, and so where it is likeliest to need healing.
	maxServable = 64
	// sparseTicks is the least distance between the other old snapshots.
	sparseTicks = 64
	// measureEvery is how many snapshots one estimate of their size is used for.
	measureEvery = 16
	maxSpare     = 16
)

// moments are a world's snapshots, in order of tick.
type moments struct {
	held, spare []*kernel.Snapshot
	affordable  int // how many old ones fit the budget, by the last estimate
	measureIn   int // how many more are taken before that is out of date
}

func (m *moments) take(w *kernel.World) error {
	s := new(kernel.Snapshot)
	if n := len(m.spare); n > 0 {
		s, m.spare = m.spare[n-1], m.spare[:n-1]
	}
	if err := w.Snapshot(s); err != nil {
		return err
	}
	m.held, m.measureIn = append(m.held, s), max(m.measureIn-1, 0)
	return nil
}

// count returns how many are at or before a tick.
func (m *moments) count(tick int64) int {
	n, _ := slices.BinarySearchFunc(m.held, tick, func(s *kernel.Snapshot, tick int64) int {
		if s.Tick() <= tick {
			return -1
		}
		return 1
	})
	return n
}

// latest returns the last at or before a tick, or nil.
func (m *moments) latest(tick int64) *kernel.Snapshot {
	if n := m.count(tick); n > 0 {
		return m.held[n-1]
	}
	return nil
}

func (m *moments) release(s *kernel.Snapshot) {
	if len(m.spare) < maxSpare {
		m.spare = append(m.spare, s)
	}
}

func (m *moments) dropAfter(tick int64) {
	n := m.count(tick)
	for _, s := range m.held[n:] {
		m.release(s)
	}
	m.held = slices.Delete(m.held, n, len(m.held))
}

// dropBefore drops the snapshots that no tick from this one on is reached from, and
// returns the oldest tick kept.
func (m *moments) dropBefore(tick int64) int64 {
	n := max(m.count(tick)-1, 0)
	for _, s := range m.held[:n] {
		m.release(s)
	}
	m.held = slices.Delete(m.held, 0, n)
	return m.held[0].Tick()
}

// thin keeps the oldest snapshot, and all that a rollback to confirmed needs. Of
// the budget for those between, half goes to the ones from agreed on (for desync
// reports), a quarter to the oldest (for healing others), and a quarter is spread
// evenly, to keep reruns short.
func (m *moments) thin(agreed, confirmed int64) {
	live := m.count(confirmed) - 1
	if live <= minOld {
		return
	}
	if m.measureIn == 0 {
		m.affordable, m.measureIn = int(max(maxOldBytes/max(m.held[live].Size(), 1), minOld)), measureEvery
	}
	servable, evidence := min(m.affordable/4, maxServable), m.count(agreed)-1
	evidenceEnd := evidence + min(m.affordable/2, maxEvidence)
	spacing := int64(sparseTicks)
	for (confirmed-m.held[0].Tick())/spacing >= int64(m.affordable/4) {
		spacing *= 2
	}
	kept := m.held[:0]
	for i, s := range m.held {
		if i <= servable || i >= live || i >= evidence && i <= evidenceEnd || s.Tick()/spacing > kept[len(kept)-1].Tick()/spacing {
			kept = append(kept, s)
		} else if len(m.spare) < m.affordable/4 {
			m.release(s)
		}
	}
	clear(m.held[len(kept):])
	m.held = kept
}
