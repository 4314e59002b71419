package vehicle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle/internal/road"
	"github.com/molen-sim/molen/value"
)

// maxMotion holds a car's speed and spin, so that nothing written by hand overflows.
const maxMotion = 1000

// A carSystem has no state but fitted. Its designs follow from the definitions.
type carSystem struct {
	world        *kernel.World
	cars         *kernel.Rows1[Car]
	surfaces     *kernel.Rows2[Surface, kernel.Transform]
	newTransform *kernel.Amender[kernel.Transform]
	newState     *kernel.Amender[CarState]
	newForce     *kernel.Amender[rigid.Force] // nil without the rigid engine
	retired      *kernel.Rows1[CarState]      // what were cars and still have a force; nil likewise
	terrain      *physics.Terrain
	fitted       fittedChassis

	ids      []kernel.ID
	fleet    []listedCar
	places   map[kernel.ID]int // in fleet
	revision uint64            // of all definitions, when fleet was made
	patches  []surfacePatch
	self     [1]kernel.ID
	body     road.Body
	ground   [4]road.Contact
}

type listedCar struct {
	design
	id       kernel.ID
	revision uint64
}

func setupCars(w *kernel.World) error {
	s := &carSystem{
		world: w, cars: kernel.Query1(w, Cars.Read(), kernel.With(kernel.Transforms)),
		surfaces:     kernel.Query2(w, Surfaces.Read(), kernel.Transforms.Read()),
		newTransform: kernel.Transforms.Amender(w), newState: CarStates.Amender(w),
	}
	kernel.Provide(w, s)
	if hasRigid(w) {
		s.newForce = rigid.Forces.Amender(w)
		s.retired = kernel.Query1(w, CarStates.Read(), kernel.With(rigid.Forces), kernel.Without(Cars))
		s.fitted = fittedChassis{}
		if err := w.AddProvider(s.fitted.provider(w)); err != nil {
			return err
		}
	}
	return w.AddSystemAt(kernel.PhasePhysics, -10, "car", s.run)
}

func hasRigid(w *kernel.World) bool {
	return slices.ContainsFunc(w.Plugins(), func(p kernel.Plugin) bool { return p.Name == "rigid" })
}

// designOf prepares an entity's car, and says what would stop it from running.
func designOf(w *kernel.World, id kernel.ID) (design, error) {
	var d design
	car, err := Cars.View(w, id).inWorld(w)
	if err == nil {
		d, err = car.design()
	}
	switch {
	case err != nil:
		err = value.Within(err, "car")
	case d.onBody() && !hasRigid(w):
		err = errors.New(`car.model is "fourWheel", which needs physics.engine "rigid"; set that, or the model "singleTrack"`)
	}
	return d, blame(w, id, err)
}

func blame(w *kernel.World, id kernel.ID, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("entity %q: %w", w.Name(id), err)
}

// list brings the fleet up to date, and keeps the designs that still hold.
func (s *carSystem) list() error {
	s.ids = s.cars.AppendIDs(s.ids[:0])
	revision := Cars.Revision(s.world)
	same := func(id kernel.ID, c listedCar) bool { return id == c.id }
	if (len(s.ids) == 0 || revision != 0 && revision == s.revision) && slices.EqualFunc(s.ids, s.fleet, same) {
		return nil
	}
	fleet, places := make([]listedCar, len(s.ids)), make(map[kernel.ID]int, len(s.ids))
	for i, id := range s.ids {
		d, err := currentDesign(s.world, id)
		if err != nil {
			return err
		}
		now, _ := s.world.Revision(id, Cars.Name())
		fleet[i], places[id] = listedCar{d, id, now}, i
	}
	s.fleet, s.places, s.revision = fleet, places, revision
	return nil
}

// currentDesign is designOf, from the fleet if the definition has not changed since.
func currentDesign(w *kernel.World, id kernel.ID) (design, error) {
	if s, ok := kernel.Lookup[*carSystem](w); ok {
		now, _ := w.Revision(id, Cars.Name())
		if i, listed := s.places[id]; listed && now != 0 && now == s.fleet[i].revision {
			return s.fleet[i].design, nil
		}
	}
	return designOf(w, id)
}

func (s *carSystem) run(t *kernel.Tick) error {
	if s.retired != nil {
		s.release()
	}
	err := s.list()
	// Every chassis is fitted before any ray is cast, so that the engine lists its bodies once.
	if err == nil && s.newForce != nil {
		err = s.fitFleet()
	}
	if err != nil || len(s.fleet) == 0 {
		return err
	}
	s.terrain, _ = kernel.Lookup[*physics.Terrain](s.world)
	s.listPatches()
	for i := range s.fleet {
		switch c := &s.fleet[i]; {
		case c.hosted:
			err = s.driveHosted(c, t.Dt)
		case c.Wheels == 4:
			err = s.driveBody(c, t.Dt)
		default:
			err = s.driveTrack(c, t.Dt)
		}
		if err != nil {
			return blame(s.world, s.fleet[i].id, err)
		}
	}
	return nil
}

// step runs the mechanics on the body and ground that have been filled in.
func (s *carSystem) step(c *listedCar, dt float64) (*CarState, error) {
	w, b := s.world, &s.body
	b.Linear, b.Angular, b.Gravity = b.Linear.Limit(maxMotion), b.Angular.Limit(maxMotion), geom.V(0, -c.Gravity, 0)
	in := CarInputs.View(w, c.id).held()
	state := s.newState.Amend(c.id)
	if state == nil {
		if err := CarStates.Set(w, c.id, CarState(c.Coasting(b.Linear.Dot(b.Axes.Z)))); err != nil {
			return nil, err
		}
		state = s.newState.Amend(c.id)
	}
	force, torque := c.Step((*road.State)(state), in, b, &s.ground, dt)
	if !(force.Dot(force)+torque.Dot(torque) < 1e100) || !dmath.IsFinite(state.RPM) {
		*state = CarState{}
		return nil, errors.New("its carState or carContacts has a number too large to work with")
	}
	force.Store(&state.Force)
	torque.Store(&state.Torque)
	b.Linear.Store(&state.Linear)
	b.Angular.Store(&state.Angular)
	return state, nil
}
