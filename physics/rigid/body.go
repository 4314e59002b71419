package rigid

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// A BodyState is a body as it is now, along the world's axes.
type BodyState struct {
	Kind   BodyKind
	Mass   float64    // 0 unless it is dynamic
	Center dmath.Vec3 // of mass
	// Inertia is about the centre. Both tensors are zero if nothing can turn the body.
	Inertia, InverseInertia [3]dmath.Vec3
	Velocity
}

// VelocityAt returns the velocity of the body's material at a point.
func (b *BodyState) VelocityAt(point dmath.Vec3) dmath.Vec3 {
	return b.Linear.Add(b.Angular.Cross(point.Sub(b.Center)))
}

// BodyOf describes an entity's body, if it is one. It allocates nothing.
func BodyOf(w *kernel.World, id kernel.ID) (state BodyState, ok bool, err error) {
	e, err := engineOf(w)
	if err != nil {
		return state, false, err
	}
	b, ok := e.space.Body(id)
	if !ok {
		return state, false, nil
	}
	rows := func(m geom.Mat) [3]dmath.Vec3 { return [3]dmath.Vec3{m.X.Array(), m.Y.Array(), m.Z.Array()} }
	return BodyState{
		Kind: [...]BodyKind{space.Fixed: Fixed, space.Kinematic: KinematicPosition, space.Dynamic: Dynamic}[b.Kind],
		Mass: b.Mass, Center: b.Center.Array(), Inertia: rows(b.InvInertia.Inverse()), InverseInertia: rows(b.InvInertia),
		Velocity: Velocity{b.Linear.Array(), b.Angular.Array()},
	}, true, nil
}

// ApplyImpulse strikes a body at a point in the world, and wakes it. Its velocity
// changes at once, unless it is not dynamic. It allocates nothing.
func ApplyImpulse(w *kernel.World, id kernel.ID, impulse, point dmath.Vec3) error {
	if !dmath.IsFinite(largest(impulse)) {
		return fmt.Errorf("the impulse is %v; expected finite numbers", impulse)
	}
	if err := checkPoint("the point", point); err != nil {
		return err
	}
	e, err := engineOf(w)
	if err != nil {
		return err
	}
	body, ok := e.space.Body(id)
	if !ok {
		return fmt.Errorf("entity %q is no body; one that was just spawned can be given an impulse component", w.Name(id))
	}
	linear := geom.VecOf(impulse)
	return e.strike(id, &body, linear, geom.VecOf(point).Sub(body.Center).Cross(linear))
}

// Check returns what would stop the first step of a world that has just been
// filled: a shape that cannot be built, a number past its limit, or a joint that
// lacks a body. The error names the entity. Check changes no state.
func Check(w *kernel.World) error {
	e, err := engineOf(w)
	if err != nil {
		return err
	}
	return e.space.CheckJoints()
}
