package rigid

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
)

// A character follows its platform as soon as that has moved. The game moves one before
// the characters walk, the solver just after, and a parent at the end of the tick.

// creep is the speed below which a dynamic platform's velocity is all that is followed.
const creep = 0.05

// A rider stands on a body that may yet move in this step: a dynamic one or a character.
type rider struct {
	id, platform kernel.ID
	at           geom.Vec  // of its shape, when it had walked
	from         geom.Pose // of the platform then
	velocity     geom.Vec  // of a dynamic platform that races; otherwise zero
}

// board moves a character with a platform that the game has moved. All do so before any
// walks, so that those on one platform meet each other in their places.
func (k *walkers) board(e *engine, id kernel.ID, dt float64) (start, error) {
	w, s := e.world, &k.stride
	body, _ := e.space.Body(id)
	from := start{pose: body.Pose, placed: body.Pose.Pos != body.Last.Pos}
	tuning, _ := Walkers.Get(w, id)
	platform, known := tuning.Platform.Get()
	if !physics.Characters.View(w, id).Grounded || !known && len(k.movers) == 0 || isCharacter(w, platform) || followsParent(w, platform) {
		return from, nil
	}
	if err := s.begin(e, id, &from.pose, dt); err != nil {
		return from, err
	}
	if !known {
		platform = s.stoodOn(k.movers)
	}
	// A game that moves a fixed body may carry its characters by itself.
	if under, ok := e.space.Body(platform); !ok || under.Kind == space.Fixed && (from.placed || !k.moves(platform) || s.leaps(&under, known)) {
		return from, nil
	}
	if !s.races(platform) && s.ride(platform) {
		from.platform, from.at = platform, s.at.Pos
		e.show(id, geom.Pose{Pos: confined(s.at.Pos.Sub(s.offset)), Rot: from.pose.Rot})
	}
	return from, nil
}

// leaps reports whether fixed ground has been put somewhere else, to judge by its speed
// at the feet.
func (s *stride) leaps(ground *space.BodyInfo, wasMoving bool) bool {
	most := float64(maxStartSpeed * s.dt)
	if wasMoving {
		most = float64(maxMoverSpeed * s.dt)
	}
	return s.shiftOf(&ground.Last, &ground.Pose).Len() > most
}

// trails reports whether a fixed body has been put exactly under a moving character, as
// an endless floor is. If it carried that one, each would chase the other ever faster.
func (k *walkers) trails(e *engine, m *space.Mover) bool {
	from, to := m.Last.Pos, m.Pose.Pos
	if m.Kind != space.Fixed || from.Y != to.Y || from == to {
		return false
	}
	return slices.ContainsFunc(k.ids, func(id kernel.ID) bool {
		body, _ := e.space.Body(id)
		at := body.Last.Pos
		intent, _ := physics.MoveIntents.Get(e.world, id)
		if v := motionOf(e.world, id).Linear; v[0] == 0 && v[2] == 0 && intent.Dir == (dmath.Vec2{}) {
			return false // a platform may well pass through the very place of one who stands
		}
		over := at.Y >= m.Box.Min.Y && at.X >= m.Box.Min.X && at.X <= m.Box.Max.X && at.Z >= m.Box.Min.Z && at.Z <= m.Box.Max.Z
		return over && (to.X == from.X || to.X == at.X) && (to.Z == from.Z || to.Z == at.Z)
	})
}

func (k *walkers) moves(body kernel.ID) bool {
	return slices.ContainsFunc(k.movers, func(m space.Mover) bool { return m.ID == body })
}

// platformOf returns the ground, if it can move or is a fixed body that does.
func (k *walkers) platformOf(e *engine, ground kernel.ID) (platform kernel.Opt[kernel.ID]) {
	if body, _ := e.space.Body(ground); body.Kind != space.Fixed || body.Pose != body.Last && k.moves(ground) {
		return kernel.Some(ground)
	}
	return platform
}

// followsParent reports whether the hierarchy moves a platform, after the physics phase.
func followsParent(w *kernel.World, id kernel.ID) bool {
	parent, body := gameplay.Parents.View(w, id), Bodies.View(w, id)
	return parent != nil && w.Exists(parent.ID) && (body == nil || body.Kind != Dynamic) && !isCharacter(w, id)
}

// noteRider lists a character that has walked, if what it stands on may yet move. It
// returns the velocity of a dynamic platform that races.
func (k *walkers) noteRider(e *engine, id, platform kernel.ID) (velocity geom.Vec) {
	s := &k.stride
	body, _ := e.space.Body(platform)
	if body.Kind != space.Dynamic && !isCharacter(e.world, platform) {
		return velocity
	}
	if s.races(platform) {
		velocity = s.velocityOf(platform, &body)
	}
	k.riders = append(k.riders, rider{id: id, platform: platform, at: s.at.Pos, from: body.Pose, velocity: velocity})
	return velocity
}

// goAhead moves each rider by its platform's velocity, so that to the solver it keeps
// pace with the cargo.
func (k *walkers) goAhead(e *engine, dt float64) error {
	s := &k.stride
	for _, r := range k.riders {
		if r.velocity == (geom.Vec{}) {
			continue
		}
		body, _ := e.space.Body(r.id)
		if err := s.begin(e, r.id, &body.Pose, dt); err != nil {
			return e.blame(r.id, err)
		}
		move := r.velocity.Scale(dt)
		s.carry(r.platform, move)
		k.place(e, r.id, body.Pose, s.at.Pos.Sub(s.offset))
		if s.at.Pos.Sub(r.at).Sub(move).Len() < skin { // or else the character is in the platform's way
			k.carried = append(k.carried, r)
		}
	}
	return nil
}

// follow puts each rider where the step has taken the place that it stood on.
func (k *walkers) follow(e *engine, dt float64) error {
	s := &k.stride
	for _, r := range k.riders {
		body, _ := e.space.Body(r.id)
		platform, _ := e.space.Body(r.platform)
		ahead := r.velocity != geom.Vec{}
		if platform.Pose == r.from && !ahead {
			continue
		}
		if err := s.begin(e, r.id, &body.Pose, dt); err != nil {
			return e.blame(r.id, err)
		}
		s.at.Pos = r.at
		if move := s.shiftOf(&r.from, &platform.Pose); ahead || platform.Kind != space.Dynamic || move.Len() > float64(creep*dt) {
			s.carry(r.platform, move)
			k.place(e, r.id, body.Pose, s.at.Pos.Sub(s.offset))
		}
	}
	return nil
}

// followParents moves the characters whose platforms the hierarchy has just moved.
func (k *walkers) followParents(e *engine, dt float64) error {
	w, s := e.world, &k.stride
	k.list(w)
	for _, id := range k.ids {
		tuning, _ := Walkers.Get(w, id)
		platform, ok := tuning.Platform.Get()
		if !ok || !followsParent(w, platform) || !physics.Characters.View(w, id).Grounded {
			continue
		}
		if err := e.refresh(); err != nil {
			return err
		}
		body, _ := e.space.Body(id)
		if err := s.begin(e, id, &body.Pose, dt); err != nil {
			return e.blame(id, err)
		}
		if s.ride(platform) {
			k.place(e, id, body.Pose, s.at.Pos.Sub(s.offset))
		}
	}
	return nil
}

func (s *stride) feet() geom.Vec { return s.at.Pos.Add(geom.Vec{Y: s.sole}) }

// shiftOf returns how far the point at the feet goes with a body.
func (s *stride) shiftOf(from, to *geom.Pose) geom.Vec {
	return to.Apply(from.Undo(s.feet())).Sub(s.feet())
}

// velocityOf returns a dynamic body's velocity at the feet, with this tick's impulses.
func (s *stride) velocityOf(id kernel.ID, body *space.BodyInfo) geom.Vec {
	m := motionOf(s.world, id).inSpace()
	return m.Linear.Add(m.Angular.Cross(s.feet().Sub(body.Center)))
}

// races reports whether a body is dynamic, and faster than a creep at the feet.
func (s *stride) races(id kernel.ID) bool {
	body, _ := s.space.Body(id)
	return body.Kind == space.Dynamic && s.velocityOf(id, &body).Len() > creep
}

// stoodOn returns the fixed body that was all the character's ground until it moved.
func (s *stride) stoodOn(movers []space.Mover) kernel.ID {
	const reach = 2 * skin
	for i := range movers {
		m := &movers[i]
		if m.Kind != space.Fixed {
			continue
		}
		there := s.at
		there.Pos = there.Pos.Add(s.shiftOf(&m.Last, &m.Pose))
		box := s.shape.Bounds(&there)
		if box = box.Grown(reach); !box.Overlaps(&m.Box) {
			continue
		}
		if _, ok := s.castAt(m.ID, &there, geom.Vec{Y: -1}, reach); !ok {
			continue
		}
		s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &s.at, reach, &s.filter)
		if !slices.ContainsFunc(s.touches, func(t space.Touch) bool {
			body, _ := s.space.Body(t.Body)
			return body.Pose == body.Last && t.Normal.Y >= s.flat && s.blocks(t.Collider)
		}) {
			return m.ID
		}
	}
	return kernel.ID{}
}

// ride follows the body that the character stood on, and reports whether that moves it.
// The game has already moved a kinematic one, and the solver is about to move a dynamic one.
func (s *stride) ride(platform kernel.ID) bool {
	body, _ := s.space.Body(platform)
	there := s.at
	var move geom.Vec
	if body.Kind == space.Dynamic {
		move = body.Linear.Add(body.Angular.Cross(s.feet().Sub(body.Center))).Scale(s.dt)
		move.Y = 0 // the ground is found again where it is
	} else if body.Pose != body.Last {
		move = s.shiftOf(&body.Last, &body.Pose)
		there.Pos = there.Pos.Add(move)
	}
	if move.Len() < negligible {
		return false
	}
	s.touches = s.space.AppendTouches(s.touches[:0], s.shape, &there, 10*skin, &s.filter)
	if !slices.ContainsFunc(s.touches, func(t space.Touch) bool { return t.Body == platform }) {
		return false // the game has put the character somewhere else
	}
	s.carry(platform, move)
	return true
}

// carry moves with a platform, and through whatever else goes along with that.
func (s *stride) carry(platform kernel.ID, move geom.Vec) {
	kept := len(s.filter.Skip)
	s.filter.Skip, s.passes = append(s.filter.Skip, platform), (*stride).goesAlong
	s.carrier, s.carriage = platform, move
	s.slide(move, nil)
	s.filter.Skip, s.passes = s.filter.Skip[:kept], nil
}

// goesAlong reports whether a body makes most of the move that the character is carried by.
func (s *stride) goesAlong(id kernel.ID) bool {
	body, _ := s.space.Body(id)
	move := s.shiftOf(&body.Last, &body.Pose)
	if body.Kind == space.Dynamic {
		move = s.velocityOf(id, &body).Scale(s.dt)
	} else if isCharacter(s.world, id) {
		// One on a fixed body has not noted it as its platform before it first moves.
		tuning, _ := Walkers.Get(s.world, id)
		carrier, _ := s.space.Body(s.carrier)
		if carrier.Kind == space.Fixed || slices.Contains(s.filter.Skip, tuning.Platform.Or(kernel.ID{})) {
			return true
		}
	}
	return move.Dot(s.carriage) > float64(s.carriage.Dot(s.carriage)/2)
}
