package fuzz

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// remembered is how many of the entities that have gone a player may still name.
const remembered = 64

// An entityList is the entities that are live, and those that were lately.
type entityList struct {
	ids  []kernel.ID
	live []string // the names of ids, which a world forgets once they are gone
	gone []string // oldest first
}

// update brings the list up to date, and returns those gone since the last call.
func (r *entityList) update(w *kernel.World) (left []string) {
	ids := slices.Collect(w.Entities())
	if slices.Equal(ids, r.ids) {
		return nil
	}
	// Both lists are in creation order, so one walk finds the survivors.
	live := make([]string, 0, len(ids))
	for i, id := range r.ids {
		if len(live) < len(ids) && ids[len(live)] == id {
			live = append(live, r.live[i])
		} else if !w.Exists(id) {
			left = append(left, r.live[i])
		}
	}
	for _, id := range ids[len(live):] {
		live = append(live, w.Name(id))
	}
	r.ids, r.live, r.gone = ids, live, append(r.gone, left...)
	r.gone = r.gone[max(0, len(r.gone)-remembered):]
	return left
}
