package tooldata

import (
	"unsafe"

	"github.com/molen-sim/molen/value"
)

// A Column is one component of a world, for code that reaches it by name many times. It is
// good for the world's life. ID is kernel.ID.
type Column[ID any] interface {
	// Flat reports whether the component is kept as plain numbers, so that a write keeps no
	// hold of the data that it is given.
	Flat() bool
	// Locate returns the entity's slot, or -1 if it lacks the component, and what
	// World.Revision does. Slots are small numbers, which change between steps.
	Locate(id ID) (slot int32, revision uint64)
	// JSON returns the component in a slot. If earlier, a result for any slot, is identical, it returns that.
	JSON(slot int32, earlier value.Value) value.Value
	// Refill returns the component in a slot whose revision is not 0. It may overwrite earlier,
	// a result of its own that nothing uses any more, or undefined.
	Refill(slot int32, earlier value.Value) value.Value
	// PatchUnchecked is Patch without the component's rules.
	PatchUnchecked(id ID, members []value.Member) error
	// Rows finds the Go value of each of some entities, or nil if it lacks the component. They are
	// for reading, until the world next changes. It is quickest if the entities are in creation order.
	Rows(ids []ID, into []unsafe.Pointer)
	// Numbers returns a function that reads one number of each of some entities, as
	// shape.Shape.NumberAt does. It is quickest if they are in creation order.
	Numbers(path []string) (func(ids []ID, into []float64), error)
	// Patch is World.Patch.
	Patch(id ID, members []value.Member) error
}
