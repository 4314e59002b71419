package kinematics

import (
	"cmp"
	"math"
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
	"github.com/molen-sim/molen/physics/internal/sensing"
)

const maxSubsteps = 256

type system struct {
	world    *kernel.World
	ground   Ground
	bodies   *kernel.Rows2[kernel.Transform, physics.KinematicBody]
	collided *kernel.Rows1[kernel.Transform] // the bodies that have a collider
	// Amending, where a writable query would do, lets a listener's raycast find
	// out which bodies have moved.
	transforms *kernel.Amender[kernel.Transform]
	fill       engines.Colliders
	skipped    skipped
	sensors    sensors

	// The rest lasts for one step, and is kept for its memory.
	terrain   *physics.Terrain
	tiles     *physics.Tiles // nil if there are none
	cells     planar.Cells
	colliders engines.List
	listed    []kernel.ID // collided, as the step began
	metBy     []int32     // by collider: 1 + the place of the last body to meet it
}

func newSystem(w *kernel.World, ground Ground) (*system, error) {
	fill, err := engines.CollidersOf(w)
	if err != nil {
		return nil, err
	}
	s := &system{
		world: w, ground: ground, fill: fill,
		transforms: kernel.Transforms.Amender(w),
		bodies:     kernel.Query2(w, kernel.Transforms.Read(), physics.KinematicBodies.Read()),
		collided:   kernel.Query1(w, kernel.Transforms.Read(), kernel.With(physics.KinematicBodies, physics.Colliders)),
		skipped:    skipped{world: w, ids: map[kernel.ID]bool{}},
	}
	if s.sensors.tracker, err = sensing.New(w, "$kinematicsSensors"); err != nil {
		return nil, err
	}
	return s, w.AddProvider(s.skipped.provider())
}

// step lists the colliders once, so no body sees another's move until the
// next tick.
func (s *system) step(t *kernel.Tick) error {
	if err := s.fill(&s.colliders); err != nil {
		return err
	}
	if s.ground == Terrain {
		s.terrain, _ = kernel.Lookup[*physics.Terrain](s.world)
	}
	if s.tiles = physics.TilesOf(s.world, physics.XZ); s.tiles != nil {
		s.cells = planar.Cells{Origin: s.tiles.Origin, Size: s.tiles.CellSize, Count: [2]int{s.tiles.Columns, s.tiles.Rows}, Walls: s.tiles, Payer: interruptPoller{s.world}}
	}
	s.sensors.begin(&s.colliders)
	s.listed = s.collided.AppendIDs(s.listed[:0])
	s.metBy = slices.Grow(s.metBy[:0], s.colliders.Len())[:s.colliders.Len()]
	clear(s.metBy)

	// All three lists are in creation order, so walking them together finds each
	// body's collider with no lookup.
	listed, place, fetched := s.listed, 0, 0
	for row := range s.bodies.All() {
		isListed := len(listed) > 0 && listed[0] == row.ID
		if isListed {
			for listed = listed[1:]; s.colliders.IDs[place] != row.ID; {
				place++
			}
		}
		if place >= fetched {
			s.colliders.Prefetch(place)
			fetched = place + planar.Batch
		}
		var err error
		switch {
		case !isListed || s.colliders.At(place).Radius == 0 && physics.Colliders.View(s.world, row.ID).Shape != physics.Box:
			err = s.skipped.report(row.ID, "no-circle-collider")
		case s.colliders.Static[place]:
			err = s.skipped.report(row.ID, "static-body")
		default:
			err = s.move(place, row.A, row.B, t.Dt)
		}
		if err = cmp.Or(s.cells.Err, err); err != nil {
			return err
		}
	}
	return s.sense()
}

// An interruptPoller lets the host end a long search of the tiles.
type interruptPoller struct{ world *kernel.World }

func (p interruptPoller) Pay(int64) error { return p.world.Charge(0) }

// nextSolid is the next collider that a probe finds and that is no sensor.
func (s *system) nextSolid(p *planar.Probe, after int) int {
	next := s.colliders.Next(p, after)
	for next != planar.None && s.colliders.Sensor[next] {
		next = s.colliders.Next(p, next)
	}
	return next
}

func (s *system) meetsTiles(shape *planar.Shape) bool {
	return s.tiles != nil && shape.Mask&s.tiles.Layer|shape.Layer&s.tiles.Mask != 0
}

// A mover is a body on its way through one tick.
type mover struct {
	planar.Probe            // its centre and radius; Skip is its own place
	half         dmath.Vec2 // of a box
	time         float64    // since the tick began
	bounce       float64
	vx, vz       float64
	slide        bool
	repeats      bool // it makes several passes, so it can meet a collider twice
	swept        bool // against colliders, rather than pushed out of them
	meetsTiles   bool
	metTiles     bool // and has reported it
}

// move reads the row before the first emit and writes only what a patch would,
// because listeners can change both components through the same pointers.
func (s *system) move(place int, transform *kernel.Transform, body *physics.KinematicBody, dt float64) error {
	id, own := s.colliders.IDs[place], s.colliders.At(place)
	vx, vy, vz := body.Vel[0], body.Vel[1], body.Vel[2]
	x, y, z := transform.Pos[0], transform.Pos[1]+float64(vy*dt), transform.Pos[2]
	var m mover
	m.Radius, m.Layer, m.Mask, m.Skip = own.Radius, own.Layer, own.Mask, place
	m.vx, m.vz, m.slide = vx, vz, body.Slide

	speed := math.Sqrt(float64(vx*vx) + float64(vz*vz))
	if !dmath.IsFinite(speed) {
		return engines.Overflow(s.world, id, "speed")
	}
	m.half, m.bounce = own.Half, dmath.Clamp(body.Bounce.Or(0), 0, 1)
	m.MoveTo(x, z)
	isSensor := s.colliders.Sensor[place]
	if m.meetsTiles = !isSensor && s.meetsTiles(own); m.meetsTiles {
		free := s.cells.Escape(m.shape())
		m.MoveTo(free[0], free[1])
	}
	s.sensors.mark(&m)
	var err error
	switch {
	case isSensor:
		m.MoveTo(x+float64(vx*dt), z+float64(vz*dt))
	case own.Radius == 0 || m.bounce > 0:
		m.swept, m.repeats = true, true
		err = s.moveSwept(&m, dt)
	default:
		err = s.moveInSubsteps(&m, speed, dt)
	}
	if err != nil {
		return err
	}
	x, z, m.time = m.Lo[0], m.Lo[1], dt
	s.sensors.mark(&m)

	y, rise := s.land(x, y, z, vy)
	if !dmath.IsFinite(x) || !dmath.IsFinite(y) || !dmath.IsFinite(z) {
		return engines.Overflow(s.world, id, "position")
	}
	pos := &s.transforms.Amend(id).Pos
	pos[0], pos[1], pos[2] = x, y, z
	if m.vx != vx || rise != vy || m.vz != vz {
		physics.KinematicBodies.Edit(s.world, id).Vel = dmath.Vec3{m.vx, rise, m.vz}
		physics.KinematicBodies.Keep(s.world, id)
	}
	return nil
}

// moveInSubsteps is the tick of a circle that does not bounce, as in Molen JS. A substep
// covers at most half the radius.
func (s *system) moveInSubsteps(m *mover, speed, dt float64) error {
	substeps, interval := 1, dt
	if needed := float64(float64(speed*dt) / float64(m.Radius*0.5)); needed > 1 {
		substeps = dmath.ClampInt(dmath.Ceil(needed), 1, maxSubsteps)
		interval = float64(dt / float64(substeps))
	}
	m.repeats = substeps > 1
	for range substeps {
		if !m.meetsTiles {
			m.MoveTo(m.Lo[0]+float64(m.vx*interval), m.Lo[1]+float64(m.vz*interval))
			m.time = m.time + interval
		} else if err := s.advance(m, interval); err != nil {
			return err
		}
		for other := s.nextSolid(&m.Probe, planar.None); other != planar.None; other = s.nextSolid(&m.Probe, other) {
			if err := s.collide(m, other); err != nil {
				return err
			}
			s.sensors.mark(m)
		}
	}
	return nil
}

// collide pushes m out of a collider that it touches.
func (s *system) collide(m *mover, other int) error {
	x, z := m.Lo[0], m.Lo[1]
	nx, nz, depth := s.colliders.At(other).Contact(x, z, m.Radius)
	if m.slide && s.isSeam(m, other, nx, nz, depth) {
		return nil
	}
	if m.meetsTiles {
		s.push(m, dmath.Vec2{nx, nz}.Scale(depth), other)
	} else {
		m.MoveTo(x+float64(nx*depth), z+float64(nz*depth))
	}
	if !m.slide {
		if !m.isGraze(nx, nz, depth) {
			m.vx, m.vz = 0, 0
		}
	} else if inward := float64(m.vx*nx) + float64(m.vz*nz); inward < 0 {
		m.vx, m.vz = m.vx-float64(inward*nx), m.vz-float64(inward*nz)
	}
	return s.report(m, other, nx, nz)
}

// report emits a collision, once a tick for each collider that m meets.
func (s *system) report(m *mover, other int, nx, nz float64) error {
	if m.repeats {
		mark := int32(m.Skip + 1)
		if s.metBy[other] == mark {
			return nil
		}
		s.metBy[other] = mark
	}
	ids := s.colliders.IDs
	return physics.Collisions.Emit(s.world, physics.Collision{A: ids[m.Skip], B: ids[other], Normal: dmath.Vec3{nx, 0, nz}})
}

// land returns the height and the vertical velocity once the ground has acted.
func (s *system) land(x, y, z, vy float64) (float64, float64) {
	var ground float64
	if s.terrain != nil {
		ground = s.terrain.HeightAt(x, z)
	}
	if s.ground != NoGround && y <= ground {
		if y = ground; vy < 0 {
			vy = 0
		}
	}
	return y, vy
}
