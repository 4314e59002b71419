package platformer

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
)

// The layers of the list.
const (
	blocking = 1 << iota
	oneWay
	sensorLayer
	bodyLayer // only queries list bodies
	moving    // with another layer: a platform that has just moved
	expels    // with blocking: it pushes out a body that is a little way inside
)

const (
	// footing is how far feet may be under a top and still stand on it.
	footing = 1e-9
	// slack widens the search for solids, to cover footing and its rounding.
	slack = 10 * footing
)

// solids holds the solids where they stood when the step began.
type solids struct {
	engines.List
	query *kernel.Rows2[kernel.Transform, physics.PlatformSolid]
	// doubtful says that a sweep has met a solid that rounding may have misjudged.
	doubtful bool
	cursor   planar.Cursor
	// What the list has besides fixed boxes.
	hasSlopes, hasPlatforms, hasSensors bool
}

// A box is a body by its centre and half-extents.
type box struct {
	id                          kernel.ID
	x, y, halfWidth, halfHeight float64
}

func (s *solids) list(w *kernel.World) error {
	shapes := s.Edit(s.query.Count())
	s.IDs = s.IDs[:0]
	s.hasSlopes, s.hasPlatforms, s.hasSensors = false, false, false
	for row := range s.query.All() {
		shape := &shapes[len(s.IDs)]
		shape.Centre[0], shape.Centre[1], shape.Half, shape.Layer = row.A.Pos[0], row.A.Pos[1], row.B.HalfExtents, layerOf(row.B)
		if min(shape.Half[0], shape.Half[1]) <= 0 {
			return engines.NotPositive(w, row.ID, "platformSolid.halfExtents", shape.Half)
		}
		s.hasSlopes = s.hasSlopes || row.B.Slope.Present()
		s.hasPlatforms = s.hasPlatforms || row.B.Vel.Present()
		s.hasSensors = s.hasSensors || shape.Layer == sensorLayer
		s.IDs = append(s.IDs, row.ID)
	}
	return nil
}

func layerOf(solid *physics.PlatformSolid) uint32 {
	switch {
	case solid.Sensor.Or(false):
		return sensorLayer
	case solid.OneWay.Or(false):
		return oneWay
	}
	return blocking
}

// next returns the first other solid after a place that b could reach in a move.
func (s *solids) next(b *box, dx, dy float64, layers uint32, after int) int {
	p := planar.Probe{
		Lo:     dmath.Vec2{(b.x - b.halfWidth) + min(dx, 0), (b.y - b.halfHeight) + min(dy, 0)},
		Hi:     dmath.Vec2{(b.x + b.halfWidth) + max(dx, 0), (b.y + b.halfHeight) + max(dy, 0)},
		Radius: slack, Mask: layers, Skip: planar.None,
	}
	i := s.cursor.Next(&s.Index, &p, after)
	if i != planar.None && s.IDs[i] == b.id {
		return s.cursor.Next(&s.Index, &p, i)
	}
	return i
}

func (s *solids) edges(i int) (left, right, bottom, top float64) {
	c, h := &s.At(i).Centre, &s.At(i).Half
	return c[0] - h[0], c[0] + h[0], c[1] - h[1], c[1] + h[1]
}

// sweepX shortens a move to what the solids allow, and returns the last solid
// to shorten it. Each solid is tested with the move that the earlier ones left.
func (s *solids) sweepX(b *box, move float64) (_ float64, hit int) {
	hit = planar.None
	back, front := b.x-b.halfWidth, b.x+b.halfWidth
	for i := planar.None; move != 0; {
		if i = s.next(b, move, 0, blocking, i); i == planar.None {
			break
		}
		s.doubtful = s.doubtful || s.grazes(b, i)
		switch left, right, bottom, top := s.edges(i); {
		case b.y+b.halfHeight <= bottom || b.y-b.halfHeight >= top:
		case move > 0 && front <= left && front+move >= left:
			move, hit = (left-b.x)-b.halfWidth, i
		case move < 0 && back >= right && back+move <= right:
			move, hit = (right-b.x)+b.halfWidth, i
		}
	}
	return move, hit
}

// sweepY is sweepX for a vertical move, where a move of 0 still finds the floor.
func (s *solids) sweepY(b *box, move float64) (_ float64, hit int) {
	hit = planar.None
	feet, head := b.y-b.halfHeight, b.y+b.halfHeight
	for i := planar.None; ; {
		if i = s.next(b, 0, move, blocking|oneWay, i); i == planar.None {
			return move, hit
		}
		s.doubtful = s.doubtful || s.grazes(b, i)
		switch left, right, bottom, top := s.edges(i); {
		case b.x+b.halfWidth <= left || b.x-b.halfWidth >= right:
		case move <= 0 && feet >= top-footing && feet+move <= top:
			move, hit = (top-b.y)+b.halfHeight, i
		case move > 0 && s.At(i).Layer == blocking && head <= bottom && head+move >= bottom:
			move, hit = (bottom-b.y)-b.halfHeight, i
		}
	}
}

// contactWith returns the contact of a sweep that hit a solid, or None.
func (s *solids) contactWith(hit int, f face) contact {
	if hit == planar.None {
		return contact{}
	}
	return contact{piece{id: s.IDs[hit]}, f, true}
}
