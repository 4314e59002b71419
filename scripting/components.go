package scripting

import (
	"maps"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// componentViews keeps the view of each component that scripts have read.
type componentViews[V any] struct{ byName map[string]viewsByEntity[V] }

type viewsByEntity[V any] map[kernel.ID]*componentView[V]

type componentView[V any] struct {
	revision uint64
	of       value.Value
	view     V
	period   uint64 // of the budget, when it was last read
	id       V      // the entity's, once a query has needed it
	hasID    bool
}

// read returns an entity's component as it is now, or nil.
func (v *verbs[V]) read(id kernel.ID, component string) *componentView[V] {
	revision, ok := v.world.Revision(id, component)
	if !ok {
		return nil
	}
	views := v.components.byName[component]
	if views == nil {
		views = viewsByEntity[V]{}
		v.components.byName[component] = views
	}
	c := views[id]
	if c == nil {
		c = &componentView[V]{}
		views[id] = c
	}
	if revision == 0 || revision != c.revision {
		// A revision can move with the data unchanged, depending on storage.
		// Scripts must not see that through ===.
		if now := v.world.Get(id, component); !value.Identical(now, c.of) {
			c.of, c.view = now, v.js.View(now)
			// Whether the first read of a tick finds a change depends on the cache,
			// so only later ones pay for converting the data again.
			if c.period == v.Meter.Period {
				v.Charge(v.rereadSteps(component, now))
			}
		}
		c.revision = revision
	}
	c.period = v.Meter.Period
	return c
}

// rereadSteps is what converting a component costs. One that is kept as JSON needs none.
func (h *host) rereadSteps(component string, data value.Value) int64 {
	if !h.Meter.Component(component).Converted {
		return stepsPerRead
	}
	return work.Size(data) / 4
}

// ticksPerSweep is how often the views of components that are gone are forgotten. A script
// can see that, by === on a component that comes back as it was, so it happens at the same
// ticks in every world, whenever that joined.
const ticksPerSweep = 8

func (v *verbs[V]) sweepViews() {
	for component, views := range v.components.byName { //dmath:allow each cache is pruned on its own, and the world is only read
		maps.DeleteFunc(views, func(id kernel.ID, _ *componentView[V]) bool { return !v.world.Has(id, component) })
	}
}

// A cachedView is an entry of the cache, as saves and snapshots keep it.
type cachedView[V any] struct {
	id        kernel.ID
	component string
	of        value.Value
	view      V
}

// appendAll appends the entries, in any order.
func (c *componentViews[V]) appendAll(all []cachedView[V]) []cachedView[V] {
	for component, views := range c.byName { //dmath:allow callers use the list as a set
		for id, entry := range views { //dmath:allow likewise
			all = append(all, cachedView[V]{id, component, entry.of, entry.view})
		}
	}
	return all
}

// replaceAll makes these the only entries. The next read of each compares its data with the world's.
func (c *componentViews[V]) replaceAll(all []cachedView[V]) {
	clear(c.byName)
	entries := make([]componentView[V], len(all))
	for i, saved := range all {
		if c.byName[saved.component] == nil {
			c.byName[saved.component] = viewsByEntity[V]{}
		}
		entries[i] = componentView[V]{of: saved.of, view: saved.view}
		c.byName[saved.component][saved.id] = &entries[i]
	}
}
