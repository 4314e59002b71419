package rigid

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/solver"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

type system struct {
	*engine
	walkers       *walkers
	forces        *kernel.Rows1[Force]
	impulses      *kernel.Rows1[Impulse]
	setVelocities *kernel.Rows1[SetVelocity]
	newTransform  *kernel.Amender[kernel.Transform]
	newMotion     *kernel.Amender[Motion]
	newVelocity   *kernel.Amender[Velocity]
}

func newSystem(e *engine) *system {
	w := e.world
	return &system{
		engine: e, walkers: newWalkers(w),
		forces: kernel.Query1(w, Forces.Read()), impulses: kernel.Query1(w, Impulses.Read()), setVelocities: kernel.Query1(w, SetVelocities.Read()),
		newTransform: kernel.Transforms.Amender(w), newMotion: Motions.Amender(w), newVelocity: Velocities.Amender(w),
	}
}

func (s *system) run(t *kernel.Tick) error {
	err := s.refresh()
	if err == nil {
		err = s.kick()
	}
	if err == nil {
		err = s.walkers.run(s.engine, t.Dt)
	}
	if err == nil {
		err = s.refresh()
	}
	if err != nil {
		return err
	}
	for row := range s.forces.All() {
		s.space.Push(row.ID, geom.VecOf(row.A.Linear.Or(dmath.Vec3{})), geom.VecOf(row.A.Torque.Or(dmath.Vec3{})))
	}
	s.walkers.announce(s.engine)
	events, err := s.space.Step(t.Dt, s.world.Threads())
	if err == nil {
		err = s.writeBack()
	}
	if err != nil {
		return err
	}
	breaks := s.breakJoints()
	for i := 0; err == nil && i < len(breaks); i++ {
		err = JointBreaks.Emit(s.world, breaks[i])
	}
	for i := 0; err == nil && i < len(events); i++ {
		err = s.emit(&events[i])
	}
	if err == nil {
		err = s.walkers.follow(s.engine, t.Dt)
	}
	return err
}

// runLate follows the hierarchy.
func (s *system) runLate(t *kernel.Tick) error { return s.walkers.followParents(s.engine, t.Dt) }

// kick applies and removes each setVelocity, and then each impulse.
func (s *system) kick() error {
	w := s.world
	for row := range s.setVelocities.All() {
		if body, _ := s.space.Body(row.ID); body.Kind == space.Dynamic {
			m := motionOf(w, row.ID)
			if err := Motions.Set(w, row.ID, Motion{Linear: row.A.Linear.Or(m.Linear), Angular: row.A.Angular.Or(m.Angular)}); err != nil {
				return err
			}
		}
		SetVelocities.Remove(w, row.ID)
	}
	for row := range s.impulses.All() {
		body, _ := s.space.Body(row.ID)
		if err := s.strike(row.ID, &body, geom.VecOf(row.A.V.Or(dmath.Vec3{})), geom.VecOf(row.A.Torque.Or(dmath.Vec3{}))); err != nil {
			return err
		}
		Impulses.Remove(w, row.ID)
	}
	return nil
}

// strike adds a linear and an angular impulse to a body's Motion, if it is dynamic.
func (e *engine) strike(id kernel.ID, body *space.BodyInfo, linear, angular geom.Vec) error {
	if body.Kind != space.Dynamic {
		return nil
	}
	m := motionOf(e.world, id).inSpace()
	const most = 1e100 // leaves room to multiply
	return Motions.Set(e.world, id, Motion{
		Linear:  m.Linear.AddScaled(linear.Limit(most), float64(1/body.Mass)).Limit(solver.MaxSpeed).Array(),
		Angular: m.Angular.Add(body.InvInertia.Apply(angular.Limit(most))).Limit(solver.MaxSpeed).Array(),
	})
}

func (s *system) writeBack() error {
	w := s.world
	velocities := Velocities.Count(w) > 0
	s.poses.Suspend() // the picture has all of this already
	for b := range s.space.Stepped() {
		if b.Kind == space.Dynamic {
			t := s.newTransform.Amend(b.ID)
			b.Pose.Pos.Store(&t.Pos)
			t.Rot = kernel.Some(b.Pose.Rot.Array())
		}
		now := b.Motion
		if m := s.newMotion.Amend(b.ID); m != nil {
			now.Linear.Store(&m.Linear)
			now.Angular.Store(&m.Angular)
			m.Rest, m.Asleep = now.Rest, now.Asleep
		} else if err := Motions.Set(w, b.ID, Motion{now.Linear.Array(), now.Angular.Array(), now.Rest, now.Asleep}); err != nil {
			return err
		}
		if !velocities {
			continue
		}
		if v := s.newVelocity.Amend(b.ID); v != nil {
			v.Linear, v.Angular = now.Linear.Array(), now.Angular.Array()
		}
	}
	s.poses.Take(&kernel.Changes{})
	return nil
}

func (s *system) emit(e *space.Event) error {
	a, b := s.world.ID(e.A), s.world.ID(e.B)
	switch {
	case !e.Began:
		return CollisionEnds.Emit(s.world, CollisionEnd{A: a, B: b, Sensor: e.Sensor})
	case e.Sensor:
		return Collisions.Emit(s.world, Collision{A: a, B: b, Sensor: true})
	}
	return Collisions.Emit(s.world, Collision{A: a, B: b, Normal: kernel.Some(e.Normal.Array()), Point: kernel.Some(e.Point.Array())})
}
