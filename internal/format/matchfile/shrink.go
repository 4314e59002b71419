package matchfile

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// excerptEntities is how many of those that differ an excerpt keeps.
const excerptEntities = 1000

func (d Dispute) runless() Dispute {
	d.NoRun = true
	return d
}

func (d Dispute) stateless() Dispute {
	d.NoStates, d.Peers[0].State, d.Peers[1].State = true, nil, nil
	return d
}

// excerpted cuts two states of one tick down to where they differ. Failing
// that, it drops a state that no rerun reaches.
func (d Dispute) excerpted() Dispute {
	a, b := d.Peers[0].State, d.Peers[1].State
	if a == nil || b == nil || a.Tick() != b.Tick() {
		for i, p := range d.Peers {
			if p.State != nil && p.State.Tick() != d.Tick {
				d.Peers[i].State = nil
			}
		}
		return d
	}
	keep := differingEntities(a, b)
	d.Excerpts, d.Peers[0].State, d.Peers[1].State = true, excerpt(a, keep), excerpt(b, keep)
	return d
}

func differingEntities(a, b *keyframe.Keyframe) map[string]bool {
	keep := map[string]bool{}
	var alike [2][]kernel.Entity
	for side, k := range []*keyframe.Keyframe{a, b} {
		others := []*keyframe.Keyframe{b, a}[side].JSON().Get("entities")
		for _, e := range k.State().Entities {
			if value.Identical(e.Components, others.Get(e.ID)) {
				alike[side] = append(alike[side], e)
			} else if len(keep) < excerptEntities {
				keep[e.ID] = true
			}
		}
	}
	for i := range min(len(alike[0]), len(alike[1])) { // one pair shows that the order differs
		if x, y := alike[0][i].ID, alike[1][i].ID; x != y {
			keep[x], keep[y] = true, true
			break
		}
	}
	return keep
}

func excerpt(k *keyframe.Keyframe, keep map[string]bool) *keyframe.Keyframe {
	var entities []value.Member
	var order []value.Value
	for _, e := range k.State().Entities {
		if keep[e.ID] {
			entities, order = append(entities, value.M(e.ID, e.Components)), append(order, value.String(e.ID))
		}
	}
	// A keyframe is as valid with fewer entities, and nil reads as a missing state.
	cut, _ := keyframe.FromJSON(k.JSON().With(value.M("entities", value.Object(entities...)), value.M("entityOrder", value.Array(order...))))
	return cut
}
