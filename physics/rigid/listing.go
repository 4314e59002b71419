package rigid

import (
	"cmp"
	"slices"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// affected is the entities that must be listed again because some have changed.
type affected struct {
	entities []kernel.ID // for their bodies and colliders
	joints   []kernel.ID // for their joints
	linked   []kernel.ID
	ranked   []rankedID
	seen     map[kernel.ID]bool // empty between uses
}

type rankedID struct {
	id   kernel.ID
	rank int32
}

// find starts from the entities that changed. It adds their descendants, down to the next
// bodies, whose colliders may be elsewhere now, and then the joints that lead to any of those.
func (a *affected) find(e *engine, changed []kernel.ID) {
	if a.seen == nil {
		a.seen = map[kernel.ID]bool{}
	}
	a.entities = a.entities[:0]
	for _, id := range changed {
		a.entities = a.appendNew(a.entities, id)
	}
	for i := 0; i < len(a.entities); i++ {
		a.linked = e.space.AppendLinked(a.linked[:0], space.ChildOf, a.entities[i])
		for _, child := range a.linked {
			if !e.hasBody(child) {
				a.entities = a.appendNew(a.entities, child)
			}
		}
	}
	a.joints = append(a.joints[:0], a.entities...)
	for _, id := range a.entities {
		a.linked = e.space.AppendLinked(a.linked[:0], space.JoinedTo, id)
		for _, tied := range a.linked {
			a.joints = a.appendNew(a.joints, tied)
		}
	}
	a.unsee(a.joints)
}

func (a *affected) appendNew(ids []kernel.ID, id kernel.ID) []kernel.ID {
	if a.seen[id] {
		return ids
	}
	a.seen[id] = true
	return append(ids, id)
}

// unsee empties seen. Clearing it would cost as much as the most it ever held.
func (a *affected) unsee(ids []kernel.ID) {
	for _, id := range ids {
		delete(a.seen, id)
	}
}

// existing keeps the entities that exist, in creation order.
func (a *affected) existing(w *kernel.World, ids []kernel.ID) []kernel.ID {
	a.ranked = a.ranked[:0]
	for _, id := range ids {
		if w.Exists(id) {
			a.ranked = append(a.ranked, rankedID{id, w.Rank(id)})
		}
	}
	slices.SortFunc(a.ranked, func(a, b rankedID) int { return cmp.Compare(a.rank, b.rank) })
	ids = ids[:0]
	for _, r := range a.ranked {
		ids = append(ids, r.id)
	}
	return ids
}

// listChanged brings the roster up to date with the entities that changed.
func (e *engine) listChanged(changed []kernel.ID) error {
	if len(changed) == 0 {
		return nil
	}
	for _, id := range changed {
		e.linkToParent(id)
	}
	a := &e.affected
	a.find(e, changed)
	for _, id := range a.joints {
		e.space.UnlistJoint(id)
	}
	for _, id := range a.entities {
		e.space.Unlist(id)
		if !Colliders.Has(e.world, id) {
			delete(e.defined, id)
		}
	}
	return e.list(a.existing(e.world, a.entities), a.existing(e.world, a.joints))
}

// listAll makes the roster from nothing. Tests hold listChanged to it.
func (e *engine) listAll() error {
	e.space.UnlistAll()
	all := slices.Collect(e.world.Entities())
	for _, id := range all {
		e.linkToParent(id)
	}
	return e.list(all, all)
}

func (e *engine) linkToParent(id kernel.ID) {
	var parent kernel.ID
	if p := gameplay.Parents.View(e.world, id); p != nil && e.world.Exists(id) {
		parent = p.ID
	}
	e.space.Link(id, space.ChildOf, parent)
}

// list tells the space of the bodies and colliders of some entities, and the joints of others.
// Of several errors it returns the same one whenever it is given the same.
func (e *engine) list(entities, joints []kernel.ID) error {
	w := e.world
	for _, id := range entities {
		if err := e.listBody(id); err != nil {
			return e.blame(id, err)
		}
	}
	for _, id := range entities {
		if !Colliders.Has(w, id) || !kernel.Transforms.Has(w, id) {
			continue
		}
		if err := e.listCollider(id); err != nil {
			return e.blame(id, err)
		}
	}
	for _, id := range joints {
		if !Joints.Has(w, id) {
			continue
		}
		if err := e.listJoint(id); err != nil {
			return e.blame(id, err)
		}
	}
	for _, id := range entities {
		if i, isBody := e.space.Find(id); isBody && !e.place(i) {
			return e.blame(id, errTooFar)
		}
	}
	e.space.EndRoster()
	return nil
}
