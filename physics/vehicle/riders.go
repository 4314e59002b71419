package vehicle

import (
	"errors"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

// StowedBodies is the component "stowedBody".
var StowedBodies = kernel.Define[StowedBody]("stowedBody")

// A StowedBody keeps a rider's rigid body while it is in a car or an aircraft, which it would
// otherwise push from inside. The plugin adds it and removes it.
type StowedBody struct {
	Body     kernel.Opt[rigid.Body] `json:"rigidbody"`
	Collider rigid.Collider         `json:"collider3d"`
}

const (
	restingSpeed = 0.7 // the most at which one can get on or off
	stepHeight   = 0.6 // the most that the ground at an exit may be above it, or below a car's
	planeDrop    = 2.5 // below an aircraft's, whose origin is not on the ground
	waistHeight  = 0.9
)

// seats lets riders get into cars and aircraft.
type seats struct {
	world  *kernel.World
	riders *kernel.Rows1[figures.Rider]
	stowed *kernel.Rows1[StowedBody]
}

func setupSeats(w *kernel.World) error {
	seated := func(p kernel.Plugin) bool { return slices.Contains(p.Components, kernel.Component(figures.Riders)) }
	if !slices.ContainsFunc(w.Plugins(), seated) {
		return nil
	}
	s := &seats{w, kernel.Query1(w, figures.Riders.Read()), kernel.Query1(w, StowedBodies.Read())}
	kernel.Provide(w, &figures.Carrier{Moves: s.moves, UnderWay: s.underWay, Park: s.park, Footing: s.footing})
	if !hasRigid(w) {
		return nil
	}
	needed := func() bool { return figures.Riders.Count(w)+StowedBodies.Count(w) > 0 }
	return w.AddSystemWhen(needed, kernel.PhasePhysics, -20, "vehicle-riders", s.stow)
}

func (s *seats) moves(id kernel.ID) bool { return Cars.Has(s.world, id) || Planes.Has(s.world, id) }

func (s *seats) underWay(id kernel.ID) bool {
	if car := CarStates.View(s.world, id); car != nil {
		return car.Linear.Norm() > restingSpeed
	}
	plane := PlaneStates.View(s.world, id)
	return plane != nil && !plane.Crashed && (plane.Wheels == 0 || plane.Velocity.Norm() > restingSpeed)
}

func (s *seats) park(id kernel.ID) error {
	if Cars.Has(s.world, id) {
		return CarInputs.Set(s.world, id, CarInput{Brake: kernel.Some(1.0), Handbrake: kernel.Some(1.0)})
	}
	return PlaneInputs.Set(s.world, id, PlaneInput{Brake: kernel.Some(1.0)})
}

// footing finds the ground as the vehicle's wheels do, and refuses an exit that is in or behind a wall.
func (s *seats) footing(rider, id kernel.ID, exit dmath.Vec3) (height float64, ok bool, err error) {
	w, drop := s.world, stepHeight
	if Planes.Has(w, id) {
		drop = planeDrop
	}
	center := kernel.Transforms.View(w, id).Pos
	terrain, _ := kernel.Lookup[*physics.Terrain](w)
	filter := rigid.Filter{Exclude: []kernel.ID{rider, id}, SkipSensors: true}
	switch {
	case hasRigid(w) && (Planes.Has(w, id) || rigid.Bodies.Has(w, id)):
		down := rigid.Ray{Origin: exit.Add(dmath.Vec3{0, stepHeight, 0}), Dir: dmath.Vec3{0, -1, 0}, MaxDist: stepHeight + drop}
		hit, found, err := rigid.Raycast(w, down, filter)
		if !found || err != nil || hit.Distance == 0 {
			return 0, false, err
		}
		height = hit.Point[1]
	case terrain != nil:
		height = terrain.HeightAt(exit[0], exit[2])
	case Cars.Has(w, id):
		height = center[1]
	}
	if height > exit[1]+stepHeight || height < exit[1]-drop {
		return 0, false, nil
	}
	center[1] = height + waistHeight
	way := dmath.Vec3{exit[0] - center[0], 0, exit[2] - center[2]}
	if !hasRigid(w) || way.Norm() == 0 {
		return height, true, nil
	}
	_, blocked, err := rigid.Raycast(w, rigid.Ray{Origin: center, Dir: way.Div(way.Norm()), MaxDist: way.Norm()}, filter)
	return height, !blocked, err
}

// stow takes the bodies of those who have got in, and gives back those of all who are out, however that came about.
func (s *seats) stow(*kernel.Tick) (err error) {
	w := s.world
	for row := range s.stowed.All() {
		if rider := figures.Riders.View(w, row.ID); rider != nil && s.moves(rider.Vehicle) {
			continue
		}
		if body, had := row.A.Body.Get(); had {
			err = errors.Join(err, rigid.Bodies.Set(w, row.ID, body))
		}
		err = errors.Join(err, rigid.Colliders.Set(w, row.ID, row.A.Collider))
		StowedBodies.Remove(w, row.ID)
	}
	for row := range s.riders.All() {
		collider, solid := rigid.Colliders.Get(w, row.ID)
		if !solid || !s.moves(row.A.Vehicle) {
			continue
		}
		kept := StowedBody{Collider: collider}
		if body, has := rigid.Bodies.Get(w, row.ID); has {
			kept.Body = kernel.Some(body)
		}
		err = errors.Join(err, StowedBodies.Set(w, row.ID, kept))
		rigid.Bodies.Remove(w, row.ID)
		rigid.Colliders.Remove(w, row.ID)
	}
	return err
}
