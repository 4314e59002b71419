// Package sensing remembers what is inside each sensor, and emits the events of entering
// and leaving, for kinematics and the platformer.
package sensing

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

type pair struct{ visitor, sensor kernel.ID }

type touch struct {
	pair
	stays     bool
	wasInside bool
}

// A Tracker is told of every overlap in a step, and reports the changes.
type Tracker struct {
	world  *kernel.World
	inside []pair // in the order of entering

	// These last for one step.
	touches []touch
	places  map[pair]int // in touches
	left    []pair
}

// New returns a tracker whose memory is saved under a name. That memory is in no hash, and
// in a save only while something is inside a sensor.
func New(w *kernel.World, name string) (*Tracker, error) {
	t := &Tracker{world: w, places: map[pair]int{}}
	w.OnRestore(t.forgetTouches) // a step that faulted leaves some
	return t, w.AddProvider(kernel.Provider{Name: name, Unchecked: true, Save: t.save, Load: t.load, Copy: t.copy, Restore: t.restore})
}

// Touch notes that a visitor was in a sensor during this step, and whether it still is at
// the end. If a pair is noted twice, the later word counts.
func (t *Tracker) Touch(visitor, sensor kernel.ID, stays bool) {
	p := pair{visitor, sensor}
	if place, ok := t.places[p]; ok {
		t.touches[place].stays = stays
		return
	}
	t.places[p] = len(t.touches)
	t.touches = append(t.touches, touch{pair: p, stays: stays})
}

// Report ends a step. It emits the leaves, in the order of their enters, and then the
// enters, in the order of [Tracker.Touch]. What passed through leaves right after it enters.
func (t *Tracker) Report() error {
	if len(t.inside)+len(t.touches) == 0 {
		return nil
	}
	defer t.forgetTouches()
	t.update()
	for _, p := range t.left {
		if err := t.leave(p); err != nil {
			return err
		}
	}
	for _, touch := range t.touches {
		if touch.wasInside {
			continue
		}
		err := physics.Collisions.Emit(t.world, physics.Collision{A: touch.visitor, B: touch.sensor, Sensor: kernel.Some(true)})
		if err == nil && !touch.stays {
			err = t.leave(touch.pair)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// update brings inside up to date, and fills left.
func (t *Tracker) update() {
	kept := t.inside[:0]
	t.left = t.left[:0]
	for _, p := range t.inside {
		place, touched := t.places[p]
		if touched {
			t.touches[place].wasInside = true
		}
		if touched && t.touches[place].stays {
			kept = append(kept, p)
		} else {
			t.left = append(t.left, p)
		}
	}
	for _, touch := range t.touches {
		if touch.stays && !touch.wasInside {
			kept = append(kept, touch.pair)
		}
	}
	t.inside = kept
}

func (t *Tracker) leave(p pair) error {
	return physics.CollisionEnds.Emit(t.world, physics.CollisionEnd{A: p.visitor, B: p.sensor, Sensor: true})
}

func (t *Tracker) forgetTouches() {
	t.touches = t.touches[:0]
	clear(t.places)
}

func (t *Tracker) save() value.Value {
	if len(t.inside) == 0 {
		return value.Value{}
	}
	pairs := make([]value.Value, len(t.inside))
	for i, p := range t.inside {
		pairs[i] = value.Array(value.String(t.world.Name(p.visitor)), value.String(t.world.Name(p.sensor)))
	}
	return value.Array(pairs...)
}

func (t *Tracker) load(saved value.Value) (commit func(), err error) {
	if saved.Defined() && saved.Kind() != value.KindArray {
		return nil, value.Mismatch("an array of pairs of entity ids", saved)
	}
	for _, p := range saved.Elements() {
		if p.Kind() != value.KindArray || p.Len() != 2 || p.At(0).Text() == "" || p.At(1).Text() == "" {
			return nil, value.Mismatch("a pair of entity ids", p)
		}
	}
	return func() {
		t.inside = t.inside[:0]
		for _, p := range saved.Elements() {
			t.inside = append(t.inside, pair{t.world.ID(p.At(0).Text()), t.world.ID(p.At(1).Text())})
		}
	}, nil
}

func (t *Tracker) copy(reuse any) any {
	pairs, ok := reuse.(*[]pair)
	if !ok {
		pairs = new([]pair)
	}
	*pairs = append((*pairs)[:0], t.inside...)
	return pairs
}

func (t *Tracker) restore(copied any) { t.inside = append(t.inside[:0], *copied.(*[]pair)...) }
