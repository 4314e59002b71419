package kinematics

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// maxImpacts is how many surfaces a body meets in one sweep before it waits for the next.
const maxImpacts = 16

// shape returns m where it is now.
func (m *mover) shape() planar.Shape {
	return planar.Shape{Centre: m.Lo, Half: m.half, Radius: m.Radius, Layer: m.Layer, Mask: m.Mask}
}

// moveSwept is the tick of a box or of a body that bounces. It leaves the colliders that it
// starts in, and is then swept against the rest.
func (s *system) moveSwept(m *mover, dt float64) error {
	own := m.shape()
	still := own.Sweep(0, 0)
	near := still.Probe(m.Skip)
	for other := s.nextSolid(&near, planar.None); other != planar.None; other = s.nextSolid(&near, other) {
		own = m.shape()
		normal, depth := own.Depth(s.colliders.At(other))
		if !own.IsSunk(depth) {
			continue
		}
		s.push(m, normal.Scale(depth), other)
		if normal.Dot(dmath.Vec2{m.vx, m.vz}) < 0 {
			m.deflect(normal)
		}
		if err := s.report(m, other, normal[0], normal[1]); err != nil {
			return err
		}
	}
	s.sensors.mark(m)
	return s.advance(m, dt)
}

// advance moves m for a time, as far as the tiles let it, and the colliders too if it is swept.
func (s *system) advance(m *mover, time float64) error {
	end := m.time + time
	for range maxImpacts {
		own := m.shape()
		dx, dz := float64(m.vx*time), float64(m.vz*time)
		sweep := own.Sweep(dx, dz)
		var first planar.Impact
		var cell [2]int
		found, other := false, planar.None
		if m.meetsTiles {
			first, cell, found = s.cells.Hit(&sweep)
		}
		if m.swept && sweep.Length > 0 {
			near := sweep.Probe(m.Skip)
			for i := s.nextSolid(&near, planar.None); i != planar.None; i = s.nextSolid(&near, i) {
				if impact, ok := sweep.Hit(s.colliders.At(i)); ok && (!found || impact.Before(&first)) {
					first, found, other = impact, true, i
				}
			}
		}
		if !found {
			m.MoveTo(m.Lo[0]+dx, m.Lo[1]+dz)
			break
		}
		at := m.Lo.Add(sweep.Dir.Scale(first.Distance))
		m.MoveTo(at[0], at[1])
		time -= float64(time * min(float64(first.Distance/sweep.Length), 1))
		m.time = end - time
		s.sensors.mark(m)
		m.deflect(first.Normal)
		var err error
		if other == planar.None {
			err = s.reportTiles(m, cell, first.Normal)
		} else {
			err = s.report(m, other, first.Normal[0], first.Normal[1])
		}
		if err != nil {
			return err
		}
	}
	m.time = end
	return nil
}

// push moves m by an offset, or as much of it as takes m along the tiles and not into them.
// A swept body is also stopped by colliders that are firmer than the one that pushes.
func (s *system) push(m *mover, by dmath.Vec2, pusher int) {
	own := m.shape()
	for range maxImpacts {
		var impact planar.Impact
		sweep, found := own.Sweep(by[0], by[1]), false
		if m.meetsTiles {
			impact, _, found = s.cells.Hit(&sweep)
		}
		if m.swept && sweep.Length > 0 && !s.colliders.Static[pusher] {
			near, least := sweep.Probe(m.Skip), s.firmness(pusher)
			for i := s.nextSolid(&near, planar.None); i != planar.None; i = s.nextSolid(&near, i) {
				if next, ok := sweep.Hit(s.colliders.At(i)); ok && (!found || next.Before(&impact)) && s.firmness(i) > least {
					impact, found = next, true
				}
			}
		}
		if !found {
			own.Centre = own.Centre.Add(by)
			break
		}
		own.Centre = own.Centre.Add(sweep.Dir.Scale(impact.Distance))
		by = sweep.Dir.Scale(sweep.Length - impact.Distance)
		by = by.Sub(impact.Normal.Scale(by.Dot(impact.Normal)))
	}
	m.MoveTo(own.Centre[0], own.Centre[1])
}

// firmness ranks a collider: a body, then one that only the game moves, then a static one.
func (s *system) firmness(collider int) int {
	switch {
	case s.colliders.Static[collider]:
		return 2
	case physics.KinematicBodies.Has(s.world, s.colliders.IDs[collider]):
		return 0
	}
	return 1
}

// deflect changes the velocity of m, which is moving into a surface.
func (m *mover) deflect(normal dmath.Vec2) {
	if !m.slide && m.bounce == 0 {
		m.vx, m.vz = 0, 0
		return
	}
	vel := dmath.Vec2{m.vx, m.vz}
	vel = vel.Sub(normal.Scale(float64((1 + m.bounce) * vel.Dot(normal))))
	m.vx, m.vz = vel[0], vel[1]
}

// reportTiles emits the collision with the first cell that m meets in a tick.
func (s *system) reportTiles(m *mover, cell [2]int, normal dmath.Vec2) error {
	if m.metTiles {
		return nil
	}
	m.metTiles = true
	return physics.Collisions.Emit(s.world, physics.Collision{
		A: s.colliders.IDs[m.Skip], B: s.tiles.Entity, Normal: dmath.Vec3{normal[0], 0, normal[1]}, Cell: s.tiles.AddressOf(cell[0], cell[1]),
	})
}
