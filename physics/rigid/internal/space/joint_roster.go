package space

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
)

// PutJoint lists an entity's joint.
func (s *Space) PutJoint(id kernel.ID, name func(kernel.ID) string, def JointDef) {
	slot := slotFor(s, &s.joints, s.jointOf, id, name, (*joint).labelled)
	j := &s.joints.at[slot]
	if j.def.Other != def.Other || j.other == "" {
		j.other = name(def.Other)
	}
	j.present, j.ends = true, [2]int32{}
	j.define(def)
	s.jointOrder = append(s.jointOrder, slot)
	if a, b := s.bodyOf[def.Other], s.bodyOf[id]; a != b && s.bodies.at[a].present && s.bodies.at[b].present {
		j.ends, j.next = [2]int32{a, b}, [2]int32{s.bodies.at[a].joints, s.bodies.at[b].joints}
		s.bodies.at[a].joints, s.bodies.at[b].joints = slot, slot
	}
}

// CheckJoints refuses a new joint that lacks a body. An old one whose body has been
// destroyed just lets go, as any id may dangle.
func (s *Space) CheckJoints() error {
	for _, slot := range s.jointOrder {
		switch j := &s.joints.at[slot]; {
		case j.ends[0] != 0 || j.known && j.memory.Other == j.other:
		case j.other == j.name:
			return fmt.Errorf("entity %q: its joint leads to itself", j.name)
		case !s.bodies.at[s.bodyOf[j.id]].present:
			return fmt.Errorf("entity %q has a joint, but is no body: it needs a transform and a rigidbody", j.name)
		default:
			return fmt.Errorf("entity %q: its joint leads to %q, which is no body%s", j.name, j.other, s.nearestBody(j.other))
		}
	}
	return nil
}

func (s *Space) nearestBody(name string) string {
	names := make([]string, len(s.bodyOrder))
	for i, slot := range s.bodyOrder {
		names[i] = s.bodies.at[slot].name
	}
	return kernel.Suggest(name, names)
}

func (s *Space) noticeJoints() {
	for i := range s.joints.at {
		j := &s.joints.at[i]
		m, holding := &j.memory, j.present && j.ends[0] != 0
		same := j.known && j.present && m.Other == j.other && m.Kind == uint8(j.def.Kind) && m.Holding == holding
		if j.id.IsZero() || same && m.Digest == j.digest {
			continue
		}
		if s.waking = append(s.waking, s.bodyOf[j.id], s.bodyOf[j.heldID]); !j.present {
			delete(s.jointOf, j.id)
			s.joints.remove(int32(i))
			s.renumber()
			continue
		}
		if !same {
			s.takeHold(j, holding)
		}
		j.known, j.heldID, m.Digest, s.waking = true, j.def.Other, j.digest, append(s.waking, j.ends[0])
	}
}
