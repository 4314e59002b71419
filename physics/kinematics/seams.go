package kinematics

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// Molen JS takes every contact for an obstacle. Two kinds are none, and would snag a body
// that moves along a flat wall.

// tolerance returns the greatest distance near a probe that may be only rounding.
func tolerance(p *planar.Probe) float64 {
	return max(1e-9, float64((dmath.Abs(p.Lo[0])+dmath.Abs(p.Lo[1]))*0x1p-48))
}

// isSeam reports whether m's contact with a box is at a corner that another box covers.
// That one is nearer, and its push takes m clear of both. A box that m's centre is inside
// does not count, since m may leave it by any side.
func (s *system) isSeam(m *mover, other int, nx, nz, depth float64) bool {
	box := s.colliders.At(other)
	if box.Radius != 0 || nx == 0 || nz == 0 {
		return false
	}
	corner, x, z := m.Probe, m.Lo[0], m.Lo[1]
	corner.Radius = tolerance(&m.Probe)
	corner.MoveTo(dmath.Clamp(x, box.Centre[0]-box.Half[0], box.Centre[0]+box.Half[0]), dmath.Clamp(z, box.Centre[1]-box.Half[1], box.Centre[1]+box.Half[1]))
	for i := s.nextSolid(&corner, planar.None); i != planar.None; i = s.nextSolid(&corner, i) {
		if cover := s.colliders.At(i); cover.Radius == 0 {
			if _, _, deeper := cover.Contact(x, z, m.Radius); deeper > depth && deeper < m.Radius {
				return true
			}
		}
	}
	return false
}

// isGraze reports whether m is in a collider only by the rounding of an earlier push,
// and is not moving into it.
func (m *mover) isGraze(nx, nz, depth float64) bool {
	const along = 1e-6 // the sine of an angle that counts as none
	inward := -(float64(m.vx*nx) + float64(m.vz*nz))
	return depth <= tolerance(&m.Probe) && inward < float64(along*(dmath.Abs(m.vx)+dmath.Abs(m.vz)))
}
