package rigid

import (
	"math"
	"math/bits"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// What scripts pay for queries.
const (
	workPerStep      = 8  // of [space.Filter].Work
	stepsPerQuery    = 8  // for the way through the tree
	stepsPerPoint    = 12 // of a hull that a query brings, which may have to be built
	stepsPerCollider = 4  // that is listed again
	entitiesPerStep  = 4  // that are passed on the way
)

// rosterCharges charges a script whose query makes the engine list all bodies again,
// because of what the script has written since its last one.
type rosterCharges struct {
	scales  uint64 // a digest of the bodies' scales, which are part of the roster too
	rebuild kernel.RebuildCharge[[2]uint64]
}

func (b *rosterCharges) noteScale(scale float64) {
	const multiplier = 0x9E3779B97F4A7C15
	b.scales = bits.RotateLeft64(b.scales^math.Float64bits(scale), 31) * multiplier
}

// chargeRefresh also pays if the refresh failed, since the next will start again.
func (e *engine) chargeRefresh(failed bool) error {
	w := e.world
	if _, running := w.Charging(); !running {
		return nil
	}
	_, changes := kernel.Transforms.ScriptWrites(w)
	for _, count := range [...]func(*kernel.World) (uint64, uint64){
		Bodies.ScriptWrites, Colliders.ScriptWrites, Joints.ScriptWrites, gameplay.Parents.ScriptWrites, gameplay.LocalTransforms.ScriptWrites,
	} {
		writes, _ := count(w)
		changes += writes
	}
	due := e.charges.rebuild.Due(w, [2]uint64{changes, e.charges.scales})
	if !due && !failed {
		return nil
	}
	return w.Charge(stepsPerCollider*int64(Colliders.Count(w)) + int64(w.EntityCount()/entitiesPerStep))
}

func (e *engine) chargeQuery(f *space.Filter) error {
	if !f.Counting {
		return nil
	}
	return e.world.Charge(stepsPerQuery + f.Work/workPerStep)
}

// chargeShape pays for building a query's shape, whether or not it is still cached.
func chargeShape(w *kernel.World, s Shape) error {
	numbers := s.JSON.Get("points").Len() + s.JSON.Get("vertices").Len() + s.JSON.Get("indices").Len()
	return w.Charge(stepsPerPoint * int64(numbers/3))
}
