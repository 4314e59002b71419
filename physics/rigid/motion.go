package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// Motion is how a body moves. The plugin gives it to every body that is not fixed,
// starting from the entity's velocity component if it has one. Writing a velocity
// here wakes the body.
type Motion struct {
	Linear  dmath.Vec3 `json:"linear"`  // of the centre of mass
	Angular dmath.Vec3 `json:"angular"` // in radians a second, about the world's axes
	Rest    float64    `json:"rest"`    // for how many seconds it has been nearly still
	Asleep  bool       `json:"asleep"`
}

// Motions is the component "rigidMotion".
var Motions = kernel.Define[Motion]("rigidMotion")

// motionOf returns the entity's Motion, or the one that it will start with.
func motionOf(w *kernel.World, id kernel.ID) Motion {
	if m := Motions.View(w, id); m != nil {
		return *m
	}
	if v := Velocities.View(w, id); v != nil {
		return Motion{Linear: v.Linear, Angular: v.Angular}
	}
	return Motion{}
}

func (m Motion) inSpace() space.Motion {
	return space.Motion{Linear: geom.VecOf(m.Linear), Angular: geom.VecOf(m.Angular), Rest: m.Rest, Asleep: m.Asleep}
}
