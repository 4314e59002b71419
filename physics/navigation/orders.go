package navigation

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// Go sends agents to a point. Like [Follow] and [Stop], it passes over an id
// that has no agent, since a unit may die while its order is on the way.
func Go(w *kernel.World, ids []kernel.ID, point dmath.Vec2) error {
	return order(w, ids, func(a *Agent) { a.Goal, a.Follow = kernel.Some(point), kernel.Opt[kernel.ID]{} })
}

// Follow sends agents after an entity. They keep their goals for when it is gone.
// The target itself is passed over, so a group can be sent after one of its own.
func Follow(w *kernel.World, ids []kernel.ID, target kernel.ID) error {
	others := slices.DeleteFunc(slices.Clone(ids), func(id kernel.ID) bool { return id == target })
	return order(w, others, func(a *Agent) {
		if a.Follow != kernel.Some(target) {
			a.Follow, a.Status = kernel.Some(target), kernel.Some(Moving)
		}
	})
}

// Stop takes away agents' goals, and what they follow.
func Stop(w *kernel.World, ids []kernel.ID) error {
	return order(w, ids, func(a *Agent) { a.Goal, a.Follow = kernel.Opt[dmath.Vec2]{}, kernel.Opt[kernel.ID]{} })
}

func order(w *kernel.World, ids []kernel.ID, change func(*Agent)) error {
	for _, id := range ids {
		if Agents.Has(w, id) {
			if err := Agents.Patch(w, id, change); err != nil {
				return err
			}
		}
	}
	return nil
}
