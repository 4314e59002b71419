package feed

import (
	"slices"

	"github.com/molen-sim/molen/drawing"
)

// A jointFeed is what a feed keeps once it is asked for joints.
type jointFeed struct {
	source    *drawing.Skeletons // nil unless some entity had joints at the last look
	skeletons []skeleton         // by index in the roster
	scratch   []drawing.Joint
}

type skeleton struct {
	previous, current []drawing.Joint // at the last two ticks
	start, end        int32           // in the last frame's Joints
}

// ShowJoints has every later frame hold the joints of figures.
func (f *Feed) ShowJoints() {
	if f.joints != nil {
		return
	}
	f.joints = &jointFeed{}
	if f.world != nil && f.world.Fault() == nil {
		f.catchUp()
		f.noteJoints(false)
	}
}

// noteJoints does for joints what notePoses does for transforms.
func (f *Feed) noteJoints(stepped bool) {
	j := f.joints
	if j == nil {
		return
	}
	source := drawing.SkeletonsOf(f.world)
	if source == nil || !source.Any() {
		j.source = nil
		return
	}
	stepped, j.source = stepped && j.source != nil, source
	j.skeletons = append(j.skeletons, make([]skeleton, len(f.all)-len(j.skeletons))...)
	for i, index := range f.live {
		s := &j.skeletons[index]
		if stepped {
			s.previous, s.current = s.current, source.AppendJoints(s.previous[:0], f.ids[i])
			continue
		}
		j.scratch = source.AppendJoints(j.scratch[:0], f.ids[i])
		if !slices.Equal(j.scratch, s.current) {
			s.previous, s.current = append(s.previous[:0], j.scratch...), append(s.current[:0], j.scratch...)
		}
	}
}

func (f *Feed) readJoints() {
	j, frame := f.joints, &f.frame
	frame.Joints, frame.JointStarts = frame.Joints[:0], frame.JointStarts[:0]
	if j == nil || j.source == nil {
		return
	}
	t := float32(frame.Fraction)
	for _, index := range f.live {
		s := &j.skeletons[index]
		s.start = int32(len(frame.Joints))
		frame.Joints, frame.JointStarts = append(frame.Joints, s.current...), append(frame.JointStarts, s.start)
		s.end = int32(len(frame.Joints))
		if t == 1 || len(s.previous) != len(s.current) || f.previous[index].Flags&Placed == 0 {
			continue
		}
		for i := range s.previous {
			from, to := &s.previous[i], &frame.Joints[int(s.start)+i]
			for axis, x := range from.Position {
				to.Position[axis] = x + (to.Position[axis]-x)*t
			}
			to.Rotation = blend(from.Rotation, to.Rotation, t)
		}
	}
	frame.JointStarts = append(frame.JointStarts, int32(len(frame.Joints)))
}

// Joints returns the part of the last frame's Joints that is one entity's.
func (f *Feed) Joints(h Handle) []drawing.Joint {
	if len(f.frame.Joints) == 0 || f.ID(h).IsZero() {
		return nil
	}
	s := &f.joints.skeletons[h.index()]
	return f.frame.Joints[s.start:s.end]
}

// JointNames returns the names of an entity's joints as they are now, in the order of
// [Feed.Joints]. The caller must not change them.
func (f *Feed) JointNames(h Handle) []string {
	id := f.ID(h)
	if id.IsZero() {
		return nil
	}
	if source := drawing.SkeletonsOf(f.world); source != nil {
		return source.Names(id)
	}
	return nil
}
