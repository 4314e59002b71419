package feed_test

import (
	"math"
	"slices"
	"testing"

	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

// withJoints gives each entity with a transform one joint, which is as high as the entity's x,
// and is turned over once that is not 0.
func withJoints() *stage {
	s := newStage(feed.Options{})
	drawing.Add(s.World, drawing.Drawer{Skeletons: &drawing.Skeletons{
		Any:   func() bool { return true },
		Names: func(kernel.ID) []string { return []string{"tip"} },
		AppendJoints: func(joints []drawing.Joint, id kernel.ID) []drawing.Joint {
			at := kernel.Transforms.View(s.World, id)
			if at == nil {
				return joints
			}
			x := float32(at.Pos[0])
			return append(joints, drawing.Joint{Position: [3]float32{1: x}, Rotation: [4]float32{0: min(x, 1), 3: 1 - min(x, 1)}})
		},
	}})
	return s
}

func TestJointsLieBetweenTicks(t *testing.T) {
	s := withJoints()
	walker := s.spawn("walker", at(0))
	s.spawn("score", `{}`)
	if f := s.feed.Read(1); len(f.Joints)+len(f.JointStarts) > 0 {
		t.Errorf("joints that nobody asked for: %v", f.Joints)
	}
	s.feed.ShowJoints()
	before := s.snapshot()
	s.step(func() {
		kernel.Transforms.Edit(s.World, walker).Pos[0] = 4
		s.spawn("new", at(7))
	})
	half := float32(math.Sqrt(0.5))
	want := []drawing.Joint{{Position: [3]float32{1: 2}, Rotation: [4]float32{0: half, 3: half}}, {Position: [3]float32{1: 7}, Rotation: [4]float32{0: 1}}}
	f := s.feed.Read(0.5)
	if !slices.Equal(f.Joints, want) || !slices.Equal(f.JointStarts, []int32{0, 1, 1, 2}) {
		t.Errorf("the joints are %v from %v, want %v", f.Joints, f.JointStarts, want)
	}
	if h := s.feed.Find("new"); !slices.Equal(s.feed.Joints(h), want[1:]) || s.feed.JointNames(h)[0] != "tip" || s.feed.Joints(0) != nil {
		t.Errorf("the new entity has %v", s.feed.Joints(h))
	}
	must.Do(s.Restore(before))
	if f := s.feed.Read(0.5); !slices.Equal(f.Joints, []drawing.Joint{{Rotation: [4]float32{3: 1}}}) {
		t.Errorf("after a restore the joints are %v", f.Joints)
	}
}

func TestJointsMakeNoGarbage(t *testing.T) {
	s := withJoints()
	s.spawn("walker", at(1))
	s.feed.ShowJoints()
	s.step(func() {})
	if n := testing.AllocsPerRun(20, func() { must.Do(s.Step()); s.feed.Read(0.5) }); n > 0 {
		t.Errorf("%v allocations in a step and a frame", n)
	}
}
