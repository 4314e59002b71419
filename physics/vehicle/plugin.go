package vehicle

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/rigid"
)

// Plugin adds the systems "car" and "plane", with their components and verbs.
// Four-wheel cars that molen moves also need rigid.Plugin, listed before it.
func Plugin() kernel.Plugin {
	return kernel.Plugin{
		Name:       "vehicle",
		Components: slices.Concat([]kernel.Component{Cars, CarInputs, CarStates, CarContacts, Surfaces, StowedBodies}, planeComponents),
		Verbs:      slices.Concat(verbs, planeVerbs),
		Setup:      func(w *kernel.World) error { return errors.Join(setupCars(w), setupPlanes(w), setupSeats(w)) },
		Configure: func(s kernel.Scene, _ *kernel.Plugin) error {
			s.Check(Check, Cars, Planes)
			s.WarnIdle(
				kernel.IdleRule{Component: "car", Lacks: "transform"}, kernel.IdleRule{Component: "carInput", Lacks: "car"},
				kernel.IdleRule{Component: "plane", Lacks: "transform"}, kernel.IdleRule{Component: "planeInput", Lacks: "plane"})
			return nil
		},
		Probe: kernel.Probe{
			With:   []kernel.Plugin{gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{})},
			Start:  engines.Spawner("[" + probeCars + "," + probePlane + "]"),
			Ticks:  20,
			Digest: "sha256:f1e0d0f05d650076d47052b27d0967b9dff993a2eb78a0d732f5e6f7ae5ba761",
		},
	}
}

// ForScenes adds no system to a scene, which asks for [Plugin] with "uses". It keeps the
// components of Molen JS's vehicles as data, with a warning that points to ours.
func ForScenes() kernel.Plugin {
	return kernel.Plugin{Configure: func(s kernel.Scene, _ *kernel.Plugin) error {
		for _, pair := range [][2]string{{"vehicle", "car"}, {"aircraft", "plane"}} {
			theirs, ours := pair[0], pair[1]
			data := []kernel.Component{kernel.DefineJSON(theirs, nil), kernel.DefineJSON(theirs+"Input", nil), kernel.DefineJSON(theirs+"State", nil)}
			s.Reserve(kernel.Plugin{Components: data},
				fmt.Sprintf(`and moves nothing; for that, add "uses": ["vehicle"] and give the entity a %q and a %q`, ours, ours+"Input"))
		}
		return nil
	}}
}

// Check returns what would stop a vehicle in the first step of a world that has just
// been filled. The error names the entity and the field. Check changes no state.
func Check(w *kernel.World) error {
	for id := range w.Entities() {
		if err := checkFree(w, id); err != nil {
			return blame(w, id, err)
		}
		if plane := Planes.View(w, id); plane != nil {
			if _, err := plane.specInWorld(w); err != nil {
				return blame(w, id, fmt.Errorf("plane: %w", err))
			}
			if err := checkAirframe(w, id, hasRigid(w)); err != nil {
				return blame(w, id, err)
			}
		}
		if !Cars.Has(w, id) {
			continue
		}
		d, err := designOf(w, id)
		if err == nil && hasRigid(w) {
			err = blame(w, id, checkBody(w, id, d))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkFree refuses a vehicle that would stand still for ever, with no fault to say why.
func checkFree(w *kernel.World, id kernel.ID) error {
	car := Cars.View(w, id)
	switch {
	case car == nil && !Planes.Has(w, id), car != nil && car.Hosted.Or(false): // a host places its own
		return nil
	case w.Get(id, gameplay.Parents.Name()).Defined():
		return errors.New("it has a parent, which would hold it in place; expected none on a vehicle")
	case !kernel.Transforms.Has(w, id):
		return errors.New("transform is missing; expected one, for the vehicle to start from")
	}
	return nil
}

// What a script pays for writing or reading a snapshot, and for working out a definition.
const (
	stepsPerSnapshot   = 128
	stepsPerDefinition = 64
)

var verbs = []*kernel.Verb{
	kernel.DefineVerb("vehicle.drive(id, input)", "Replaces a car's input: steer, throttle, brake, handbrake and gear.",
		func(w *kernel.World, id kernel.ID, input CarInput) error {
			if !Cars.Has(w, id) {
				return fmt.Errorf("entity %q has no car", w.Name(id))
			}
			return CarInputs.Set(w, id, input)
		}),
	kernel.DefineVerb("vehicle.reset(id, place)", "Puts a car or an aircraft at a pos, facing by yaw or dir, at rest or at a speed.", Reset),
	kernel.DefineVerb("vehicle.hash(id)", "Returns the hash of one vehicle's state.", Hash),
	kernel.DefineVerb("vehicle.snapshot(id)", "Returns one vehicle's state, as base64.",
		func(w *kernel.World, id kernel.ID) (string, error) {
			data, err := Snapshot(w, id)
			return base64.StdEncoding.EncodeToString(data), err
		}),
	kernel.DefineVerb("vehicle.restore(id, snapshot)", "Gives a vehicle the state in a snapshot of one with the same definition.",
		func(w *kernel.World, id kernel.ID, snapshot string) error {
			data, err := base64.StdEncoding.DecodeString(snapshot)
			if err != nil {
				return fmt.Errorf("the snapshot is damaged: %w", err)
			}
			return Restore(w, id, data)
		}),
	kernel.DefineVerb("vehicle.complete(car)", "Returns a car's definition with every field filled in from its preset.",
		func(w *kernel.World, car Car) (Car, error) {
			if err := w.Charge(stepsPerDefinition); err != nil {
				return car, err
			}
			car, err := car.inWorld(w)
			if err != nil {
				return car, err
			}
			return car.Complete()
		}),
	kernel.DefineVerb("vehicle.wheelRays(id)", "Returns the rays along which a car's wheels look for the ground.",
		func(w *kernel.World, id kernel.ID) ([]WheelRay, error) {
			if err := w.Charge(stepsPerDefinition); err != nil {
				return nil, err
			}
			return WheelRays(w, id, nil)
		}),
}

// probeCars start fast and askew, so that a few ticks reach a slide and a shift.
const probeCars = `
	{"transform": {"pos": [0, -1, 0]}, "collider3d": {"shape": {"type": "cuboid", "hx": 90, "hy": 1, "hz": 90}}, "surface": {"grip": 0.8}},
	{"transform": {"pos": [0, 0.02, 0], "rot": [0.01, 0.2, 0, 0.98]}, "velocity": {"linear": [1, 0, 12], "angular": [0, 0.3, 0]},
		"car": {"preset": "rally"}, "carInput": {"steer": 0.7, "throttle": 1, "gear": 2}},
	{"transform": {"pos": [-20, 0, 0]}, "car": {"preset": "sports", "model": "singleTrack"},
		"carInput": {"steer": -0.4, "throttle": 1, "brake": 0.1}}`
