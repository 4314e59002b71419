package lockstep

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
)

const (
	// maxEvidence is how many confirmed states are kept while their checksums wait
	// for a verdict. A wrong state cannot be had again by running its tick again.
	maxEvidence = 256
	// sparseTicks is how far apart the other old snapshots are.
	sparseTicks = 64
	maxSpare    = 16
)

// moments are a world's snapshots, in order of tick.
type moments struct{ held, spare []*kernel.Snapshot }

func (m *moments) take(w *kernel.World) error {
	s := new(kernel.Snapshot)
	if n := len(m.spare); n > 0 {
		s, m.spare = m.spare[n-1], m.spare[:n-1]
	}
	if err := w.Snapshot(s); err != nil {
		return err
	}
	m.held = append(m.held, s)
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

// prune keeps a way back to every tick from settled on, the evidence from agreed
// on, and all that a rollback to confirmed needs. It returns the oldest tick kept.
func (m *moments) prune(settled, agreed, confirmed int64) int64 {
	oldest, evidence, live := max(m.count(settled)-1, 0), m.count(agreed)-1, m.count(confirmed)-1
	kept := m.held[:0]
	for i, s := range m.held {
		switch {
		case i < oldest:
			m.release(s)
		case i == oldest, i >= live, i >= evidence && i <= evidence+maxEvidence, s.Tick()-kept[len(kept)-1].Tick() >= sparseTicks:
			kept = append(kept, s)
		default:
			m.release(s)
		}
	}
	clear(m.held[len(kept):])
	m.held = kept
	return kept[0].Tick()
}
