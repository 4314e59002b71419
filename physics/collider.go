package physics

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/physics/internal/planar"
	"github.com/molen-sim/molen/value"
)

// defaultSize is the radius, or the half-extents, where none is given.
const defaultSize = 0.5

// A Shape is the outline of a [Collider].
type Shape uint8

// The shapes.
const (
	Circle Shape = iota
	AABB         // a box along the axes, which no [KinematicBody] moves, as in Molen JS
	Box          // the same box, which one does move
)

// Names returns the shapes as documents spell them.
func (Shape) Names() []string { return []string{"circle", "aabb", "box"} }

// A Collider is a shape in the XZ plane around an entity's position. Rotation
// and scale do not affect it. Two colliders meet if the mask of either shares a
// bit with the layer of the other.
type Collider struct {
	Shape       Shape                  `json:"shape"`
	Layer       float64                `json:"layer" molen:"integer,min=0,max=4294967295"`
	Mask        float64                `json:"mask" molen:"integer,min=0,max=4294967295"`
	IsStatic    kernel.Opt[bool]       `json:"isStatic"`
	Radius      kernel.Opt[float64]    `json:"radius" molen:"positive"`      // of a circle; 0.5 if absent
	HalfExtents kernel.Opt[dmath.Vec2] `json:"halfExtents" molen:"positive"` // of a box, in x and z; 0.5 if absent
	Sensor      kernel.Opt[bool]       `json:"sensor" molen:"added"`         // it stops nothing, and reports what enters and leaves
}

// Colliders is the component "collider".
var Colliders = kernel.Define[Collider]("collider")

// Validate refuses a size that belongs to the other shape.
func (c Collider) Validate() error {
	switch {
	case c.Shape == Circle && c.HalfExtents.Present():
		return &value.Error{Path: []string{"halfExtents"}, Message: "a circle has no halfExtents", Hint: `use "radius", or the shape "aabb"`}
	case c.Shape == AABB && c.Radius.Present():
		return &value.Error{Path: []string{"radius"}, Message: "an aabb has no radius", Hint: `use "halfExtents", or the shape "circle"`}
	case c.Shape == Box && c.Radius.Present():
		return &value.Error{Path: []string{"radius"}, Message: "a box has no radius", Hint: `use "halfExtents", or the shape "circle"`}
	}
	return nil
}

func colliderLister(w *kernel.World) engines.Colliders {
	colliders := kernel.Query2(w, kernel.Transforms.Read(), Colliders.Read())
	return func(list *engines.List) error {
		n := colliders.Count()
		shapes, ids, static := list.Edit(n), slices.Grow(list.IDs[:0], n)[:n], slices.Grow(list.Static[:0], n)[:n]
		sensor := slices.Grow(list.Sensor[:0], n)[:n]
		list.IDs, list.Static, list.Sensor = ids, static, sensor
		i := 0
		for row := range colliders.All() {
			c, s := row.B, &shapes[i]
			ids[i], static[i], sensor[i] = row.ID, c.IsStatic.Or(false), c.Sensor.Or(false)
			i++
			if c.outline(s, row.A) {
				continue
			}
			if c.Shape == Circle {
				return engines.NotPositive(w, row.ID, "collider.radius", s.Radius)
			}
			return engines.NotPositive(w, row.ID, "collider.halfExtents", s.Half)
		}
		return nil
	}
}

// outline fills in s, and reports whether its size is positive.
func (c *Collider) outline(s *planar.Shape, at *kernel.Transform) bool {
	s.Centre[0], s.Centre[1] = at.Pos[0], at.Pos[2]
	s.Layer, s.Mask = dmath.Uint32(c.Layer), dmath.Uint32(c.Mask)
	if c.Shape == Circle {
		s.Radius, s.Half = c.Radius.Or(defaultSize), dmath.Vec2{}
		return s.Radius > 0
	}
	s.Radius, s.Half = 0, c.HalfExtents.Or(dmath.Vec2{defaultSize, defaultSize})
	return min(s.Half[0], s.Half[1]) > 0
}
