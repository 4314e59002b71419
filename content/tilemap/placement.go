package tilemap

import (
	"math"

	"github.com/molen-sim/molen/content/tilemap/internal/tiled"
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/value"
)

// The world's plane is x and z from above, and x and y from the side, where rows run against it.

func (l *level) down() float64 {
	if l.side {
		return -1
	}
	return 1
}

func (l *level) length(pixels float64) float64 {
	return float64(float64(pixels/float64(l.source.TileWidth)) * l.cellSize[0])
}

func (l *level) toPlane(pixels [2]float64) dmath.Vec2 {
	return l.origin().Add(dmath.Vec2{l.length(pixels[0]), float64(l.down() * l.length(pixels[1]))})
}

// toWorld takes the coordinate that is out of the plane from rest.
func (l *level) toWorld(p dmath.Vec2, rest dmath.Vec3) dmath.Vec3 {
	if l.side {
		return dmath.Vec3{p[0], p[1], rest[2]}
	}
	return dmath.Vec3{p[0], rest[1], p[1]}
}

// pointIn returns a point of a cell, given in fractions from its top left.
func (l *level) pointIn(c cell, across, down float64) dmath.Vec2 {
	return l.corner.Add(dmath.Vec2{float64(c[0]) + across, float64(l.down() * (float64(c[1]) + down))}.Mul(l.cellSize))
}

// cellAt gives an edge to the cell that lies further along the world's axis, as physics does.
func (l *level) cellAt(p dmath.Vec2) cell {
	p = p.Sub(l.corner)
	c := cell{coordinate(float64(p[0] / l.cellSize[0])), coordinate(float64(p[1] / l.cellSize[1]))}
	if l.side {
		c[1] = -1 - c[1]
	}
	return c
}

// leastCorner returns the corner of the bounds that has the least coordinates in the plane.
func (l *level) leastCorner() dmath.Vec2 {
	if l.side {
		return l.pointIn(cell{l.bounds.least[0], l.bounds.end[1]}, 0, 0)
	}
	return l.pointIn(l.bounds.least, 0, 0)
}

// A placement is where an object is in the world's plane.
type placement struct {
	center, size dmath.Vec2
	half         dmath.Vec2 // of the upright box around it
	points       []dmath.Vec2
	rot          value.Value // undefined if it is not turned
}

func (l *level) place(o *tiled.Object, offset [2]float64) placement {
	sin, cos := sinCos(o.Rotation)
	at := func(x, y float64) dmath.Vec2 {
		return l.toPlane([2]float64{
			o.Pos[0] + offset[0] + (float64(x*cos) - float64(y*sin)),
			o.Pos[1] + offset[1] + (float64(x*sin) + float64(y*cos)),
		})
	}
	var size, anchor [2]float64
	if o.Shape != "point" && o.Points == nil {
		size = o.Size
	}
	if o.Tile.Set != nil {
		anchor = o.Tile.Set.Anchor
	}
	p := placement{
		center: at(float64(size[0]*(0.5-anchor[0])), float64(size[1]*(0.5-anchor[1]))),
		size:   dmath.Vec2{dmath.Abs(l.length(size[0])), dmath.Abs(l.length(size[1]))},
	}
	along, across := dmath.Abs(cos), dmath.Abs(sin)
	p.half = p.size.Scale(along).Add(dmath.Vec2{p.size[1], p.size[0]}.Scale(across)).Scale(0.5)
	for _, point := range o.Points {
		p.points = append(p.points, at(point[0], point[1]))
	}
	if o.Rotation != 0 {
		sin, cos = sinCos(float64(o.Rotation / -2)) // clockwise on the screen, in either view
		if p.rot = value.Numbers(0, sin, 0, cos); l.side {
			p.rot = value.Numbers(0, 0, sin, cos)
		}
	}
	return p
}

// sinCos is exact at right angles, so that a turned box still lines up with the tiles.
func sinCos(degrees float64) (sin, cos float64) {
	if quarters := dmath.Round(float64(degrees / 90)); float64(quarters*90) == degrees {
		sines, i := [4]float64{0, 1, 0, -1}, dmath.ClampInt(quarters, -1<<30, 1<<30)
		return sines[i&3], sines[(i+1)&3]
	}
	radians := float64(degrees * (math.Pi / 180))
	return dmath.Sin(radians), dmath.Cos(radians)
}
