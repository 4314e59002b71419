package gameplay

import (
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A target is the place that one tween writes to.
type target struct {
	world     *kernel.World
	entity    kernel.ID
	component string
	path      path
	keys      []string // of the path
}

// open reports whether the entity has the component.
func (t *target) open(id kernel.ID, component string) bool {
	t.entity, t.component = id, component
	return t.world.Has(id, component)
}

func (t *target) read() value.Value { return t.path.get(t.world.Get(t.entity, t.component)) }

// write sets the component with an array of the numbers, or else the one number,
// at the path. Most tweens move a transform, which then need not pass through JSON.
func (t *target) write(numbers []float64, array bool) error {
	var poses *kernel.ComponentOf[kernel.Transform]
	switch t.component {
	case kernel.Transforms.Name():
		poses = kernel.Transforms
	case LocalTransforms.Name():
		poses = LocalTransforms
	default:
		return t.writeJSON(numbers, array)
	}
	pose := *poses.View(t.world, t.entity)
	if !t.path.writePose(&pose, numbers, array) {
		return t.writeJSON(numbers, array)
	}
	return poses.Set(t.world, t.entity, pose)
}

func (t *target) writeJSON(numbers []float64, array bool) error {
	var leaf value.Value
	if array {
		leaf = value.Numbers(numbers...)
	} else {
		leaf = value.Number(numbers[0])
	}
	t.keys = t.keys[:0]
	for _, s := range t.path {
		t.keys = append(t.keys, s.key)
	}
	if t.world.SetPart(t.entity, t.component, t.keys, leaf) {
		return nil
	}
	data, err := t.path.with(t.world.Get(t.entity, t.component), leaf)
	if err != nil {
		return err
	}
	return t.world.SetUnchecked(t.entity, t.component, data)
}

// writePose reports whether the numbers fitted a vector that the pose has.
func (p path) writePose(pose *kernel.Transform, numbers []float64, array bool) (fitted bool) {
	if len(p) == 0 {
		return false
	}
	switch p[0].key {
	case "pos":
		fitted = p[1:].writeVector(pose.Pos[:], numbers, array)
	case "rot":
		rot, present := pose.Rot.Get()
		fitted = present && p[1:].writeVector(rot[:], numbers, array)
		pose.Rot = kernel.Some(rot)
	case "scale":
		scale, present := pose.Scale.Get()
		fitted = present && p[1:].writeVector(scale[:], numbers, array)
		pose.Scale = kernel.Some(scale)
	}
	return fitted
}

func (p path) writeVector(vector, numbers []float64, array bool) (fitted bool) {
	switch {
	case array && len(p) == 0 && len(numbers) == len(vector):
		copy(vector, numbers)
	case !array && len(p) == 1 && p[0].index != noIndex && p[0].index < len(vector):
		vector[p[0].index] = numbers[0]
	default:
		return false
	}
	return true
}
