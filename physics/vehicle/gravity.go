package vehicle

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/flight"
)

// gravityIn returns a definition's own gravity, or else the downward part of the rigid engine's.
func gravityIn(w *kernel.World, own kernel.Opt[float64], least float64) (kernel.Opt[float64], error) {
	pull, ok := rigid.Gravity(w)
	if !ok || own.Present() {
		return own, nil
	}
	down := 0 - pull[1] // never -0
	if down < least || down > 30 {
		return own, wrong("missing", fmt.Sprintf("one, since physics.gravity pulls down by %v and not by %v to 30", down, least), "gravity")
	}
	return kernel.Some(down), nil
}

func (c Car) inWorld(w *kernel.World) (_ Car, err error) {
	c.Gravity, err = gravityIn(w, c.Gravity, 1)
	return c, err
}

func (p Plane) specInWorld(w *kernel.World) (_ flight.Spec, err error) {
	if p.Gravity, err = gravityIn(w, p.Gravity, 0); err != nil {
		return flight.Spec{}, err
	}
	return p.spec()
}
