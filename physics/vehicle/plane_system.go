package vehicle

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/flight"
)

// A planeSystem keeps nothing from one tick to the next.
type planeSystem struct {
	world        *kernel.World
	planes       *kernel.Rows1[Plane]
	winds        *kernel.Rows1[Wind]
	newTransform *kernel.Amender[kernel.Transform]
	newState     *kernel.Amender[PlaneState]
	onRigid      bool // the ground is the rigid engine's colliders

	ids   []kernel.ID
	self  [1]kernel.ID
	craft flight.Craft
}

func setupPlanes(w *kernel.World) error {
	s := &planeSystem{
		world:  w,
		planes: kernel.Query1(w, Planes.Read(), kernel.With(kernel.Transforms)), winds: kernel.Query1(w, Winds.Read()),
		newTransform: kernel.Transforms.Amender(w), newState: PlaneStates.Amender(w),
		onRigid: hasRigid(w),
	}
	// Before the rigid engine, which then carries an aircraft's kinematic body along.
	return w.AddSystemAt(kernel.PhasePhysics, -10, "plane", s.run)
}

func (s *planeSystem) run(t *kernel.Tick) error {
	s.ids = s.planes.AppendIDs(s.ids[:0])
	for _, id := range s.ids {
		if err := s.fly(id, t.Dt); err != nil {
			return fmt.Errorf("plane of entity %q: %w", s.world.Name(id), err)
		}
	}
	return nil
}

func (s *planeSystem) fly(id kernel.ID, dt float64) error {
	w, c := s.world, &s.craft
	before, _ := PlaneStates.Get(w, id)
	if before.Crashed || !Planes.Has(w, id) || !kernel.Transforms.Has(w, id) {
		return nil
	}
	if err := s.load(id, &before); err != nil {
		return err
	}
	c.Wind = s.windAt(c.Pos, float64(float64(w.Tick())*dt))
	if !s.onRigid {
		s.surveyTerrain(dt)
	} else if err := s.surveyColliders(id, dt); err != nil {
		return err
	}
	c.Step(dt)
	if err := s.store(id); err != nil {
		return err
	}
	switch {
	case c.Crashed:
		return PlaneCrashes.Emit(w, PlaneImpact{id, c.Impact})
	case c.Rolling > 0 && before.Wheels == 0 && before.Velocity != dmath.Vec3{}:
		return PlaneTouchdowns.Emit(w, PlaneImpact{id, c.Impact})
	}
	return nil
}

// checkAirframe refuses anything else that would move an aircraft.
func checkAirframe(w *kernel.World, id kernel.ID, onRigid bool) error {
	if Cars.Has(w, id) {
		return errors.New("it has both a car and a plane; expected one")
	}
	if onRigid {
		if body, ok := rigid.Bodies.Get(w, id); ok && body.Kind == rigid.Dynamic {
			return errors.New(`its rigidbody is "dynamic"; expected "kinematicPosition" or none, since an aircraft moves itself`)
		}
	}
	return nil
}

// load fills the craft from an entity's components.
func (s *planeSystem) load(id kernel.ID, state *PlaneState) error {
	w := s.world
	spec, err := Planes.View(w, id).specInWorld(w)
	if err != nil {
		return err
	}
	if err := checkAirframe(w, id, s.onRigid); err != nil {
		return err
	}
	at := kernel.Transforms.View(w, id)
	in, _ := PlaneInputs.Get(w, id)
	lever := func(v kernel.Opt[float64], least float64) float64 { return dmath.Clamp(v.Or(0), least, 1) }
	s.craft = flight.Craft{
		Spec: spec, Pos: geom.VecOf(at.Pos), Rot: geom.QuatOf(at.Rotation()),
		Velocity: geom.VecOf(state.Velocity), Spin: geom.VecOf(state.Spin),
		Parts: flight.Controls{
			Throttle: state.Engine, Flaps: state.Flaps, GearUp: state.GearUp,
			Pitch: state.Elevator, Roll: state.Aileron, Yaw: state.Rudder,
		},
		Stall: state.Stall, Tread: state.Tread, Rolling: int(state.Wheels),
		Stick: flight.Controls{
			Throttle: lever(in.Throttle, 0), Flaps: lever(in.Flaps, 0),
			Pitch: lever(in.Pitch, -1), Roll: lever(in.Roll, -1), Yaw: lever(in.Yaw, -1),
		},
		Brake: lever(in.Brake, 0),
	}
	if !in.Gear.Or(true) {
		s.craft.Stick.GearUp = 1
	}
	return nil
}

func (s *planeSystem) store(id kernel.ID) error {
	c := &s.craft
	at := s.newTransform.Amend(id)
	at.Pos, at.Rot = c.Pos.Array(), kernel.Some(c.Rot.Array())
	now := PlaneState{
		Velocity: c.Velocity.Array(), Spin: c.Spin.Array(),
		Engine: c.Parts.Throttle, Flaps: c.Parts.Flaps, GearUp: c.Parts.GearUp,
		Elevator: c.Parts.Pitch, Aileron: c.Parts.Roll, Rudder: c.Parts.Yaw,
		Airspeed: c.Airspeed, Attack: c.Attack, Stall: c.Stall, Wheels: uint8(c.Rolling), Tread: c.Tread, Crashed: c.Crashed,
	}
	if state := s.newState.Amend(id); state != nil {
		*state = now
		return nil
	}
	return PlaneStates.Set(s.world, id, now)
}
