package physics

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
)

// A colliderCache is the list that a world's queries share. Between two queries
// mostly few colliders change, and then only those are read again.
type colliderCache struct {
	engines.List
	fill    engines.Colliders
	watches [2]*kernel.Watch // of transform and collider
	listed  bool

	// places is the inverse of mapped, which is what IDs was when it was last needed.
	places   map[kernel.ID]int
	mapped   []kernel.ID
	isMapped bool

	rebuild kernel.RebuildCharge[uint64]

	changed []kernel.ID
	found   []int
}

func newColliderCache(w *kernel.World, fill engines.Colliders) *colliderCache {
	return &colliderCache{
		fill: fill, places: map[kernel.ID]int{},
		watches: [2]*kernel.Watch{kernel.Transforms.Watch(w), Colliders.Watch(w)},
	}
}

func currentColliders(w *kernel.World) (*colliderCache, error) {
	c, ok := kernel.Lookup[*colliderCache](w)
	if !ok {
		return nil, engines.ErrNoPhysics
	}
	if !c.catchUp(w) {
		err := c.fill(&c.List)
		c.listed, c.isMapped = err == nil, false
		if err != nil {
			return nil, cmp.Or(w.Charge(int64(Colliders.Count(w)/collidersPerStep)), err)
		}
	}
	return c, c.chargeQuery(w)
}

// What a script pays for: listing a collider, testing one without the tree, and reading a tile.
const (
	collidersPerStep = 2
	scannedPerStep   = 16
	cellsPerStep     = 4
)

// chargeQuery pays for a search across the whole tree, and for a new list if the
// script has added to it. The nodes really visited depend on the tree's history.
func (c *colliderCache) chargeQuery(w *kernel.World) error {
	if _, running := w.Charging(); !running {
		return w.Charge(0)
	}
	_, transforms := kernel.Transforms.ScriptWrites(w)
	_, colliders := Colliders.ScriptWrites(w)
	steps := int64(dmath.Int32(dmath.Sqrt(float64(c.Len())))) / 4
	if c.rebuild.Due(w, transforms+colliders) {
		steps += int64(c.Len() / collidersPerStep)
	}
	return w.Charge(steps)
}

// catchUp reports whether it could bring the list up to date without making it anew.
func (c *colliderCache) catchUp(w *kernel.World) bool {
	known, changed := c.listed, c.changed[:0]
	for _, watch := range c.watches {
		var complete bool
		changed, complete = watch.AppendChanged(changed, c.Len()/8)
		known = known && complete
	}
	if c.changed = changed; !known {
		return false
	}
	for _, id := range c.changed {
		if place, ok := c.placeOf(id); ok {
			shape := *c.At(place)
			if !Colliders.View(w, id).outline(&shape, kernel.Transforms.View(w, id)) {
				return false
			}
			c.Replace(place, shape)
		}
	}
	return true
}

func (c *colliderCache) placeOf(id kernel.ID) (place int, ok bool) {
	if !c.isMapped && !slices.Equal(c.mapped, c.IDs) {
		clear(c.places)
		for place, id := range c.IDs {
			c.places[id] = place
		}
		c.mapped = append(c.mapped[:0], c.IDs...)
	}
	c.isMapped = true
	place, ok = c.places[id]
	return place, ok
}
