package lockstep

import (
	"errors"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// adopt makes another peer's state the first of the timeline. If it is not the
// state that was promised, the world keeps its own.
func (t *timeline) adopt(k *keyframe.Keyframe, tick int64, sum uint64, left seatSet) error {
	if k == nil || k.Tick() != tick {
		return errors.New("no other peer could give it")
	}
	var own kernel.Snapshot
	if err := t.world.Snapshot(&own); err != nil {
		return err
	}
	if err := k.Load(t.world); err != nil {
		return err
	}
	if t.world.Checksum() != sum {
		return errors.Join(errors.New("it does not have the checksum that the peers agreed on"), t.world.Restore(&own))
	}
	if tick >= t.first && tick <= t.received() {
		t.left = t.leftAt(tick)
		t.log = t.log[tick-t.first:]
	} else {
		t.log, t.left = nil, left
	}
	t.first, t.confirmed, t.predicted, t.faultedTick, t.fault = tick, tick, nil, -1, nil
	t.snapshots.dropAfter(-1)
	return t.snapshots.take(t.world)
}

// heal replaces the state at a tick, and runs up to the present again.
func (t *timeline) heal(k *keyframe.Keyframe, tick int64, sum uint64) error {
	until := t.present()
	if !t.restorable {
		return t.healFromStart(tick, sum, until)
	}
	if err := t.adopt(k, tick, sum, t.leftAt(tick)); err != nil {
		return err
	}
	return t.runAgain(until)
}

// healFromStart heals a game that cannot load a state, by playing it in a new
// world. The room takes the healed tick as agreed, so it is compared here.
func (t *timeline) healFromStart(tick int64, sum uint64, until int64) error {
	if err := t.rebuild(); err != nil {
		return err
	}
	t.confirmed = t.first
	if err := t.runAgain(until); err != nil {
		return err
	}
	if t.confirmed < tick || t.entry(tick-1).sum != sum {
		return errors.New("playing again from tick 0 does not give the checksum that the peers agreed on")
	}
	return nil
}
