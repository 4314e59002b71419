package rigid

import (
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// What scripts pay for queries.
const (
	workPerStep     = 8  // of [space.Filter].Work
	stepsPerQuery   = 8  // for the way through the tree
	stepsPerPoint   = 12 // of a hull that a query brings, which may have to be built
	stepsPerListing = 4  // of an entity or a collider
	entitiesPerStep = 4  // that are passed when all are listed
)

// rosterCharges charges a script's query for listing again what scripts have written since
// their last one. It keeps its own list of that, since what the picture really lacks
// differs between peers. The first query of a period is free, as no loop can repeat it.
type rosterCharges struct {
	asked   bool
	period  uint64 // of the last query
	written []kernel.ID
}

func (c *rosterCharges) follow(w *kernel.World) {
	note := func(id kernel.ID) {
		if period, _ := w.Charging(); c.asked && period == c.period {
			c.written = append(c.written, id)
		}
	}
	onAnyWrite(w, Bodies, note)
	onAnyWrite(w, Colliders, note)
	onAnyWrite(w, Joints, note)
	onAnyWrite(w, gameplay.Parents, note)
	onAnyWrite(w, gameplay.LocalTransforms, note)
	kernel.Transforms.OnScriptWrite(w, func(id kernel.ID, old, next *kernel.Transform) {
		if old == nil || old.Scale.Or(unscaled) != next.Scale.Or(unscaled) {
			note(id)
		}
	})
}

func onAnyWrite[T any](w *kernel.World, component *kernel.ComponentOf[T], note func(kernel.ID)) {
	component.OnScriptWrite(w, func(id kernel.ID, _, _ *T) { note(id) })
}

// chargeRefresh pays for everything if the refresh failed, since the next will start again.
func (e *engine) chargeRefresh(failed bool) error {
	w, c := e.world, &e.charges
	period, running := w.Charging()
	if !running {
		return nil
	}
	written := c.written
	if period != c.period {
		written = nil
	}
	c.asked, c.period, c.written = true, period, c.written[:0]
	all := stepsPerListing*int64(Colliders.Count(w)) + int64(w.EntityCount()/entitiesPerStep)
	switch {
	case failed:
		return w.Charge(all)
	case len(written) > 0:
		return w.Charge(min(stepsPerListing*e.countListings(written), all))
	}
	return nil
}

// countListings counts the entities that some writes affect, and the colliders of their
// bodies, which are weighed again.
func (e *engine) countListings(written []kernel.ID) int64 {
	a := &e.affected
	a.find(e, written)
	n, bodies := len(a.joints), a.linked[:0]
	for _, id := range a.entities {
		bodies = a.appendNew(bodies, e.space.Owner(id))
	}
	for _, id := range bodies {
		n += e.space.CountColliders(id)
	}
	a.unsee(bodies)
	a.linked = bodies
	return int64(n)
}

func (e *engine) chargeQuery(f *space.Filter) error {
	if !f.Counting {
		return nil
	}
	return e.world.Charge(stepsPerQuery + f.Work/workPerStep)
}

// chargeShape pays for building a query's shape, whether or not it is still cached.
func chargeShape(w *kernel.World, s Shape) error {
	s, _ = resolveAsset(w, s) // building it reports an error
	numbers := s.JSON.Get("points").Len() + s.JSON.Get("vertices").Len() + s.JSON.Get("indices").Len()
	return w.Charge(stepsPerPoint * int64(numbers/3))
}
