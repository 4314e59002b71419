package engines

import "github.com/molen-sim/molen/kernel"

// Chosen returns a scene's physics.engine, or "".
func Chosen(s kernel.Scene) string { return s.Get("physics").Get("engine").Text() }

// IsRigid reports whether a scene has rigid bodies.
func IsRigid(s kernel.Scene) bool { return Chosen(s) == "rigid" || Chosen(s) == "rapier" }

// WarnOfBody warns of a component whose system the scene lacks a setting for, or else
// of an entity that has it and no transform.
func WarnOfBody(s kernel.Scene, component string, hasSystem bool, setting string) {
	if hasSystem {
		s.WarnIdle(kernel.IdleRule{Component: component, Lacks: "transform"})
	} else {
		s.WarnIdle(kernel.IdleRule{Component: component, Message: "does nothing, since the scene lacks " + setting})
	}
}

// Color returns the colour of a collider that has no renderable.
func Color(moves bool) [3]uint8 {
	if moves {
		return [3]uint8{0xf2, 0xa6, 0x41}
	}
	return [3]uint8{0x7d, 0x86, 0x94}
}
