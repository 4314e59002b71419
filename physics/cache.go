package physics

import (
	"cmp"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// A colliderCache is the colliders that a world's queries share.
type colliderCache struct {
	*engines.Mirror
	catchUp engines.CatchUpCharge
}

func newColliderCache(w *kernel.World, fill engines.Colliders) *colliderCache {
	return &colliderCache{Mirror: engines.NewMirror(w, Colliders, fill, func(id kernel.ID, s *planar.Shape) (has, valid bool) {
		c, at := Colliders.View(w, id), kernel.Transforms.View(w, id)
		has = c != nil && at != nil
		return has, has && c.outline(s, at)
	})}
}

func currentColliders(w *kernel.World) (*colliderCache, error) {
	c, ok := kernel.Lookup[*colliderCache](w)
	if !ok {
		return nil, engines.ErrNoPhysics
	}
	if err := c.Refresh(); err != nil {
		return nil, cmp.Or(w.Charge(int64(Colliders.Count(w)/collidersPerStep)), err)
	}
	return c, c.chargeQuery(w)
}

// What a script pays for: listing a collider, testing one without the tree, and reading a tile.
const (
	collidersPerStep = 2
	scannedPerStep   = 16
	cellsPerStep     = 4
)

// chargeQuery pays for a search across the whole tree, and for following the script's
// writes. The nodes really visited depend on the tree's history.
func (c *colliderCache) chargeQuery(w *kernel.World) error {
	if _, running := w.Charging(); !running {
		return w.Charge(0)
	}
	transforms, _ := kernel.Transforms.ScriptWrites(w)
	colliders, _ := Colliders.ScriptWrites(w)
	search := int64(dmath.Int32(dmath.Sqrt(float64(c.Len())))) / 4
	return w.Charge(search + c.catchUp.Steps(w, transforms+colliders, c.Len()/collidersPerStep))
}
