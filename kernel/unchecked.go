package kernel

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/value"
)

// This file has the part of tooling that setup modules need: they work below the rules
// that plugins and scripts keep.

func (b tooling) SpawnUnchecked(id ID, components value.Value) (ID, error) {
	w := b.w
	w.storage.MustBeOutsidePass()
	if components.Kind() != value.KindObject {
		return ID{}, value.Mismatch("an object of components", components)
	}
	stores := w.catalog.spawning[:0]
	for name, data := range components.Members() {
		s, err := w.catalog.decode(name, data, &w.storage.Names)
		if err == nil {
			err = w.catalog.chargeWrite(s)
		}
		if err != nil {
			return ID{}, value.Within(err, name)
		}
		stores = append(stores, s)
	}
	w.catalog.spawning = stores
	return w.spawnScratch(id, stores)
}

func (b tooling) AddSystem(phase Phase, priority float64, name string, passing bool, run func(*Tick) error) (remove func()) {
	added := b.w.schedule.add(&system{name, phase, priority, run, nil})
	if passing {
		added.needed = func() bool { return true }
	}
	return func() {
		b.w.schedule.systems = slices.DeleteFunc(slices.Clone(b.w.schedule.systems), func(s *system) bool { return s == added })
	}
}

func (b tooling) DeclareCommand(c CommandType) {
	if known := b.w.commands.types[c.Name()]; known != nil {
		known.CommandType = c
		return
	}
	b.w.commands.types[c.Name()] = &commandType{CommandType: c}
}

func (b tooling) SubmitOwn(command value.Value) (tick int64, reason, err error) {
	c, reason := CommandFromJSON(command)
	if reason == nil {
		tick, reason = b.w.enqueue(c)
	}
	if errors.Is(reason, ErrLimit) || errors.Is(reason, ErrInterrupted) {
		return 0, nil, reason
	} else if reason != nil {
		err = b.w.Emit("command-rejected", rejection(command, reason))
	}
	return tick, reason, err
}

func (b tooling) Stepping() bool { return b.w.storage.Deferring }

// withoutRepeats drops each queued command that was also handed to the step. A recording
// hands over all that ran, including those that the game submits again as it is played.
func withoutRepeats(due []*queued) []*queued {
	kept := due[:0]
	for _, c := range due {
		last := len(kept) - 1
		if last < 0 || kept[last].handed == c.handed || bySender(kept[last], c) != 0 || kept[last].Type != c.Type || !value.Equal(kept[last].Payload, c.Payload) {
			kept = append(kept, c)
		} else if c.handed {
			kept[last] = c
		}
	}
	return kept
}
