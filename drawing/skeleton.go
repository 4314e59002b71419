package drawing

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Joint is where one joint of a skeleton is, in its entity's frame. It has the layout of
// molen_joint in the C library.
type Joint struct {
	Position [3]float32
	Rotation [4]float32 // x, y, z, w
}

// A Limb is a model in the frame of one joint. It has no mesh, and is not upright.
type Limb struct {
	Model
	Joint int
}

// A Body is the models on a skeleton. It never changes, so that its address can stand for it.
type Body struct {
	Limbs    []Limb
	Min, Max dmath.Vec3 // a box in the entity's frame that roughly holds it, for cameras and shadows
}

// Skeletons draws the entities that have joints. Every field is required.
type Skeletons struct {
	// Any reports whether some entity may have joints.
	Any func() bool
	// AppendJoints appends an entity's joints, if it has any.
	AppendJoints func(joints []Joint, id kernel.ID) []Joint
	// Names returns the names of those joints. The caller must not change them.
	Names func(id kernel.ID) []string
	// Body returns nil for an entity with no joints. It is drawn instead of any drawer's model.
	Body func(id kernel.ID) *Body
}

// SkeletonsOf returns those of the last drawer that has them, or nil.
func SkeletonsOf(w *kernel.World) (last *Skeletons) {
	for _, d := range Of(w) {
		if d.Skeletons != nil {
			last = d.Skeletons
		}
	}
	return last
}
