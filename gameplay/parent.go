package gameplay

import "github.com/molen-sim/molen/kernel"

// A Parent makes its entity's transform follow another's, offset by its
// localTransform.
type Parent struct {
	ID                kernel.ID                `json:"id" molen:"nonempty"`
	OnParentDestroyed kernel.Opt[OrphanPolicy] `json:"onParentDestroyed"`
}

// An OrphanPolicy says what becomes of an entity whose parent does not exist.
type OrphanPolicy uint8

// The policies.
const (
	DestroyOrphan OrphanPolicy = iota // the default
	DetachOrphan                      // removes its parent, and leaves it where it is
)

// Names returns the policies as documents spell them.
func (OrphanPolicy) Names() []string { return []string{"destroy", "detach"} }

// A HierarchyFailure names the entity at which a chain of parents meets itself.
type HierarchyFailure struct {
	Entity kernel.ID `json:"entity"`
	Code   string    `json:"code"` // "cycle"
}

// The components "parent" and "localTransform".
var (
	Parents         = kernel.Define[Parent]("parent")
	LocalTransforms = kernel.Define[kernel.Transform]("localTransform")
)

// HierarchyFailures is the event "hierarchy-error".
var HierarchyFailures = kernel.DefineEvent[HierarchyFailure]("hierarchy-error")

// SetParent attaches child to parent. If both have a transform, it sets the
// localTransform that keeps the child where it is, ignoring scales.
func SetParent(w *kernel.World, child, parent kernel.ID) error {
	if err := Parents.Set(w, child, Parent{ID: parent}); err != nil {
		return err
	}
	c, p := kernel.Transforms.View(w, child), kernel.Transforms.View(w, parent)
	if c == nil || p == nil {
		return nil
	}
	back := p.Rotation().Conj()
	return LocalTransforms.Set(w, child, kernel.Transform{
		Pos: back.Rotate(c.Pos.Sub(p.Pos)),
		Rot: kernel.Some(back.Mul(c.Rotation()).Unit()),
	})
}

// Unparent removes the entity's parent and localTransform. Its transform stays.
func Unparent(w *kernel.World, child kernel.ID) {
	Parents.Remove(w, child)
	LocalTransforms.Remove(w, child)
}
