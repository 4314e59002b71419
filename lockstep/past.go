package lockstep

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// Nothing in this file restores or steps the live world. A game may keep state
// that no snapshot holds, and either could change that.

var errUnrepeatable = errors.New("running the ticks again gives another state")

// stateAt returns the state at a confirmed tick: from its snapshot
// if that was kept, and otherwise from a rerun.
func (t *timeline) stateAt(tick int64) (*keyframe.Keyframe, error) {
	from := t.snapshots.latest(tick)
	switch {
	case from == nil || tick < t.first || tick > t.confirmed:
		return nil, fmt.Errorf("this peer has no state of tick %d", tick)
	case from.Tick() == tick:
		return t.keyframeOf(from)
	}
	w, err := t.worldBefore(from)
	if err != nil {
		return nil, err
	}
	if t.repeat(w, tick, nil) != nil || t.terms.checks(tick) && w.Checksum() != t.entry(tick-1).sum {
		return nil, errUnrepeatable
	}
	return keyframe.Take(w)
}

func (t *timeline) keyframeOf(s *kernel.Snapshot) (*keyframe.Keyframe, error) {
	state, err := s.Save()
	if err != nil {
		return nil, err
	}
	return keyframe.Of(t.world, state), nil
}

// worldBefore returns a new world to rerun in. It has the snapshot's state, or if
// the game cannot load one, that of the match's first tick.
func (t *timeline) worldBefore(s *kernel.Snapshot) (*kernel.World, error) {
	w, err := t.newWorld()
	if err != nil || !t.restorable || s.Tick() == w.Tick() {
		return w, err
	}
	state, err := s.Save()
	if err != nil {
		return nil, err
	}
	return w, w.Load(state)
}

// excerpt returns the room's ticks up to until, with the state before them. They
// start at the last snapshot that is no later than from.
func (t *timeline) excerpt(from, until int64) (run matchfile.Run, err error) {
	run.Header = matchfile.HeaderOf(t.world)
	tick := int64(0)
	if start := t.snapshots.latest(max(from, t.first)); t.restorable && start.Tick() > 0 {
		tick = start.Tick()
		run.Start, err = t.keyframeOf(start)
	} else if t.start != nil {
		tick = t.start.id.Tick
		run.Start, err = withLeft(t.start.keyframe, nil)
	}
	for ; tick < until; tick++ {
		run.Ticks = append(run.Ticks, t.entry(tick).commands)
	}
	return run, err
}
