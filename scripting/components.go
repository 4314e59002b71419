package scripting

import (
	"maps"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// componentViews keeps the view of each component that scripts have read.
type componentViews[V any] struct {
	byName map[string]*columnViews[V]
	recent [16]*columnViews[V] // by a few bytes of the name, which spares most lookups
}

// columnViews are the views of one component.
type columnViews[V any] struct {
	name   string
	column tooldata.Column[kernel.ID] // nil until it is first needed
	byID   map[kernel.ID]*componentView[V]
	bySlot []*componentView[V] // guesses, which hold if the entity is right
}

type componentView[V any] struct {
	entity   kernel.ID // zero once the view has been forgotten
	revision uint64
	of       value.Value
	view     V
	period   uint64 // of the budget, when it was last read
	id       V      // the entity's, once a query has needed it
	hasID    bool
	unshared bool // of has no part in common with an earlier view
}

func (c *componentViews[V]) named(component string) *columnViews[V] {
	if c.byName[component] == nil {
		c.byName[component] = &columnViews[V]{name: component, byID: map[kernel.ID]*componentView[V]{}}
	}
	return c.byName[component]
}

// column returns the views of a component, or nil if the world does not know the name.
func (v *verbs[V]) column(component string) *columnViews[V] {
	bucket := len(component)
	if bucket > 0 {
		bucket += 3*int(component[0]) + int(component[bucket-1])
	}
	recent := &v.components.recent[bucket%len(v.components.recent)]
	if *recent != nil && (*recent).name == component {
		return *recent
	}
	views := v.components.byName[component]
	if views == nil || views.column == nil {
		column := v.tools.Column(component)
		if column == nil {
			return nil
		}
		views = v.components.named(component)
		views.column = column
	}
	*recent = views
	return views
}

// read returns an entity's component as it is now, or nil.
func (v *verbs[V]) read(id kernel.ID, views *columnViews[V]) *componentView[V] {
	if views == nil {
		return nil
	}
	slot, revision := views.column.Locate(id)
	if slot < 0 {
		return nil
	}
	c := views.of(id, int(slot))
	switch {
	case revision != 0 && revision == c.revision:
	case revision != 0 && c.period != v.Meter.Period && !v.js.IsHeld(c.view):
		// Nothing can tell the old view from a new one, so its memory is used again.
		if !c.unshared {
			c.of = value.Value{}
		}
		c.of, c.unshared = views.column.Refill(slot, c.of), true
		v.js.Review(c.view, c.of)
	default:
		// A revision can move with the data unchanged, depending on storage.
		// Scripts must not see that through ===.
		if now := views.column.JSON(slot, c.of); !value.Same(now, c.of) {
			c.of, c.view, c.unshared = now, v.js.View(now), false
			// Whether the first read of a tick finds a change depends on the cache,
			// so only later ones pay for converting the data again.
			if c.period == v.Meter.Period {
				v.Charge(v.rereadSteps(views.name, now))
			}
		}
	}
	c.revision = revision
	c.period = v.Meter.Period
	return c
}

func (views *columnViews[V]) of(id kernel.ID, slot int) *componentView[V] {
	if slot >= len(views.bySlot) {
		views.bySlot = append(views.bySlot, make([]*componentView[V], slot+1-len(views.bySlot))...)
	}
	c := views.bySlot[slot]
	if c == nil || c.entity != id {
		if c = views.byID[id]; c == nil {
			c = &componentView[V]{entity: id}
			views.byID[id] = c
		}
		views.bySlot[slot] = c
	}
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
		if views.column == nil {
			views.column = v.tools.Column(component)
		}
		maps.DeleteFunc(views.byID, func(id kernel.ID, c *componentView[V]) bool {
			if views.column != nil {
				if slot, _ := views.column.Locate(id); slot >= 0 {
					return false
				}
			}
			*c = componentView[V]{}
			return true
		})
	}
}

// A cachedView is an entry of the cache, as saves and snapshots keep it.
type cachedView[V any] struct {
	id        kernel.ID
	component string
	of        value.Value
	view      V
}

// appendHeldViews appends the entries that a script may hold, in any order.
func (v *verbs[V]) appendHeldViews(all []cachedView[V]) []cachedView[V] {
	for component, views := range v.components.byName { //dmath:allow callers use the list as a set
		for id, entry := range views.byID { //dmath:allow likewise
			if v.js.IsHeld(entry.view) {
				all = append(all, cachedView[V]{id, component, entry.of, entry.view})
			}
		}
	}
	return all
}

// replaceAll makes these the only entries. The next read of each compares its data with the world's.
func (c *componentViews[V]) replaceAll(all []cachedView[V]) {
	for _, views := range c.byName { //dmath:allow each is emptied on its own
		clear(views.byID)
		clear(views.bySlot)
	}
	entries := make([]componentView[V], len(all))
	for i, saved := range all {
		entries[i] = componentView[V]{entity: saved.id, of: saved.of, view: saved.view}
		c.named(saved.component).byID[saved.id] = &entries[i]
	}
}
