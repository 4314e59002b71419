package figures

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Carrier lets a plugin say how one gets on and off the mounts that it moves. The plugin gives
// the world one with [kernel.Provide]. Every field is required.
type Carrier struct {
	// Moves reports whether a mount is the plugin's. The others are asked only about those.
	Moves    func(mount kernel.ID) bool
	UnderWay func(mount kernel.ID) bool
	// Park runs whenever someone gets on or off.
	Park func(mount kernel.ID) error
	// Footing returns the height of the ground at an exit, or false if the rider cannot stand there.
	Footing func(rider, mount kernel.ID, exit dmath.Vec3) (height float64, ok bool, err error)
}

// carrierOf returns nil for a mount that no plugin moves.
func carrierOf(w *kernel.World, mount kernel.ID) *Carrier {
	if c, found := kernel.Lookup[*Carrier](w); found && c.Moves(mount) {
		return c
	}
	return nil
}
