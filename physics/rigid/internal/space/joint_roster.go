package space

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/kernel"
)

// UnlistJoint takes an entity's joint off the roster.
func (s *Space) UnlistJoint(id kernel.ID) {
	slot := s.jointOf[id]
	if !s.joints.at[slot].present {
		return
	}
	j := s.changeJoint(slot)
	if j.present = false; j.ends[0] == 0 {
		return
	}
	for side, end := range j.ends {
		if next := s.joints.edit(j.next[side]); j.next[side] != 0 {
			next.prev[next.side(end)] = j.prev[side]
		}
		if prev := s.joints.edit(j.prev[side]); j.prev[side] != 0 {
			prev.next[prev.side(end)] = j.next[side]
		} else {
			s.bodies.edit(end).joints = j.next[side]
		}
	}
}

// PutJoint lists an entity's joint. The order of a body's joints depends on history.
func (s *Space) PutJoint(e Entity, def JointDef) {
	slot := slotFor(s, &s.joints, s.jointOf, e.ID, e.Name, (*joint).labelled)
	j := s.changeJoint(slot)
	if j.def.Other != def.Other || j.other == "" {
		j.other = e.Name(def.Other)
	}
	if j.rank != e.Rank {
		s.dropFromOrder(slot)
	}
	j.present, j.rank, j.ends = true, e.Rank, [2]int32{}
	j.define(def)
	s.Link(e.ID, JoinedTo, def.Other)
	if i, found := s.findInOrder(slot); !found {
		s.jointOrder = slices.Insert(s.jointOrder, i, slot)
	}
	a, b := s.bodyOf[def.Other], s.bodyOf[e.ID]
	if a == b || !s.bodies.at[a].present || !s.bodies.at[b].present {
		return
	}
	j.ends, j.prev = [2]int32{a, b}, [2]int32{}
	for side, end := range j.ends {
		on := s.bodies.edit(end)
		if j.next[side], on.joints = on.joints, slot; j.next[side] != 0 {
			head := s.joints.edit(j.next[side])
			head.prev[head.side(end)] = slot
		}
	}
}

func (s *Space) settleJoint(slot int32) {
	j := s.joints.edit(slot)
	if j.unsettled = false; !j.present {
		s.dropFromOrder(slot)
		s.Link(j.id, JoinedTo, kernel.ID{})
	}
}

// findInOrder returns where a joint is in jointOrder, or belongs. Joints whose entities
// are gone may share a rank.
func (s *Space) findInOrder(slot int32) (i int, found bool) {
	rank := s.joints.at[slot].rank
	i, _ = slices.BinarySearchFunc(s.jointOrder, rank, func(at, rank int32) int { return cmp.Compare(s.joints.at[at].rank, rank) })
	for ; i < len(s.jointOrder) && s.joints.at[s.jointOrder[i]].rank == rank; i++ {
		if s.jointOrder[i] == slot {
			return i, true
		}
	}
	return i, false
}

func (s *Space) dropFromOrder(slot int32) {
	if i, found := s.findInOrder(slot); found {
		s.jointOrder = slices.Delete(s.jointOrder, i, i+1)
	}
}

// CheckJoints refuses a new joint that lacks a body, and of several the oldest. One
// whose other body has been destroyed just lets go, as any id may dangle.
func (s *Space) CheckJoints() error {
	var bad *joint
	for _, slot := range s.dirtyJoints {
		j := &s.joints.at[slot]
		if sound := !j.present || j.ends[0] != 0 || j.known && j.memory.Other == j.other || s.lostOther(j); !sound && (bad == nil || j.rank < bad.rank) {
			bad = j
		}
	}
	switch {
	case bad == nil:
		return nil
	case bad.other == bad.name:
		return fmt.Errorf("entity %q: its joint leads to itself", bad.name)
	case !s.bodies.at[s.bodyOf[bad.id]].present:
		return fmt.Errorf("entity %q has a joint, but is no body: it needs a transform and a rigidbody", bad.name)
	}
	return fmt.Errorf("entity %q: its joint leads to %q, which is no body%s", bad.name, bad.other, s.nearestBody(bad.other))
}

// lostOther reports whether a joint lacks only its other body, which has gone since the last step.
func (s *Space) lostOther(j *joint) bool {
	other := &s.bodies.at[s.bodyOf[j.def.Other]]
	return s.bodies.at[s.bodyOf[j.id]].present && !other.present && (other.known || s.JustDestroyed != nil && s.JustDestroyed(j.def.Other))
}

func (s *Space) nearestBody(name string) string {
	var names []string
	for _, slot := range s.bodiesInOrder() {
		names = append(names, s.bodies.at[slot].name)
	}
	return kernel.Suggest(name, names)
}

func (s *Space) noticeJoints() {
	for _, slot := range s.dirtyJoints {
		j := s.joints.edit(slot)
		j.dirty = false
		m, holding := &j.memory, j.present && j.ends[0] != 0
		same := j.known && j.present && m.Other == j.other && m.Kind == uint8(j.def.Kind) && m.Holding == holding
		if same && m.Digest == j.digest {
			continue
		}
		if s.waking = append(s.waking, s.bodyOf[j.id], s.bodyOf[j.heldID]); !j.present {
			delete(s.jointOf, j.id)
			s.joints.remove(slot)
			s.renumber()
			continue
		}
		if !same {
			s.takeHold(j, holding)
		}
		j.known, j.heldID, m.Digest, s.waking = true, j.def.Other, j.digest, append(s.waking, j.ends[0])
	}
	s.dirtyJoints = s.dirtyJoints[:0]
}
