package rigid

import (
	"github.com/molen-sim/molen/dmath"
	d "github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Collider gives a shape to the nearest [Body] among its entity and that
// entity's ancestors. With none, it is fixed.
type Collider struct {
	Shape       Shape                  `json:"shape"`
	Offset      kernel.Opt[dmath.Vec3] `json:"offset"` // from the entity
	RotOffset   kernel.Opt[dmath.Quat] `json:"rotOffset"`
	Layer       kernel.Opt[uint16]     `json:"layer"`                     // the bits that it has; 1
	Mask        kernel.Opt[uint16]     `json:"mask"`                      // the bits that it meets; all
	Sensor      kernel.Opt[bool]       `json:"sensor"`                    // it reports overlaps, stops nothing and weighs nothing
	Events      kernel.Opt[bool]       `json:"events"`                    // it reports contacts
	Restitution kernel.Opt[float64]    `json:"restitution" molen:"min=0"` // 0
	Friction    kernel.Opt[float64]    `json:"friction" molen:"min=0"`    // 0.5
	Density     kernel.Opt[float64]    `json:"density" molen:"positive"`  // 1
	// RollingResistance is the steepest slope, as a tangent, on which a ball stays put; 0.
	RollingResistance kernel.Opt[float64] `json:"rollingResistance" molen:"min=0,added"`
}

// Colliders is the component "collider3d".
var Colliders = defineColliders()

func defineColliders() *kernel.ComponentOf[Collider] {
	t := kernel.Define[Collider]("collider3d")
	return t.WithSchema(t.Schema().With(value.M("properties", t.Schema().Get("properties").With(value.M("shape", shapes.Schema())))))
}

// A Shape is made by [Ball], [Cuboid], [Capsule], [Cylinder], [ConvexHull],
// [Trimesh] or [Heightfield]. It never changes, so a copy of even a large mesh costs nothing.
type Shape struct {
	JSON value.Value `molen:"rest"` // as documents write it
}

var shapes = d.Union("type",
	d.Case("ball", d.Required("radius", d.Positive)),
	d.Case("cuboid", d.Required("hx", d.Positive), d.Required("hy", d.Positive), d.Required("hz", d.Positive)),
	d.Case("capsule", d.Required("halfHeight", d.NonNegative), d.Required("radius", d.Positive)),
	d.Case("cylinder", d.Required("halfHeight", d.Positive), d.Required("radius", d.Positive)),
	d.Case("convexHull", d.Required("points", d.List(d.Num, 12))),
	d.Case("trimesh", d.Required("vertices", d.List(d.Num, 9)), d.Required("indices", d.List(d.Nat, 3))),
	d.Case("heightfield", d.Required("ref", d.Str)),
	d.Case("asset", d.Required("assetId", d.Str), d.Optional("collision", d.Enum("hull", "trimesh")), d.Optional("index", d.Nat)),
)

// Validate says whether the shape is well formed. [Check] judges its geometry.
func (s Shape) Validate() error {
	if !s.JSON.Defined() {
		return shapes.Check(value.Object())
	}
	return shapes.Check(s.JSON)
}

func shapeOf(kind string, members ...value.Member) Shape {
	return Shape{value.Object(value.M("type", value.String(kind))).With(members...)}
}

// Ball returns a sphere.
func Ball(radius float64) Shape { return shapeOf("ball", value.M("radius", value.Number(radius))) }

// Cuboid returns a box, given half of its size along each axis.
func Cuboid(hx, hy, hz float64) Shape {
	return shapeOf("cuboid", value.M("hx", value.Number(hx)), value.M("hy", value.Number(hy)), value.M("hz", value.Number(hz)))
}

// Capsule returns all that is within radius of the Y axis from -halfHeight to halfHeight.
func Capsule(halfHeight, radius float64) Shape {
	return shapeOf("capsule", value.M("halfHeight", value.Number(halfHeight)), value.M("radius", value.Number(radius)))
}

// Cylinder returns a round cylinder about the Y axis, with flat ends at -halfHeight and halfHeight.
func Cylinder(halfHeight, radius float64) Shape {
	return shapeOf("cylinder", value.M("halfHeight", value.Number(halfHeight)), value.M("radius", value.Number(radius)))
}

// ConvexHull returns the smallest convex solid that holds the points.
func ConvexHull(points []dmath.Vec3) Shape {
	return shapeOf("convexHull", value.M("points", flatten(points)))
}

// Trimesh returns a surface of triangles, each given by three indices.
func Trimesh(vertices []dmath.Vec3, indices []int) Shape {
	corners := value.ArrayOf(len(indices), func(i int) value.Value { return value.Int(indices[i]) })
	return shapeOf("trimesh", value.M("vertices", flatten(vertices)), value.M("indices", corners))
}

// Heightfield returns the surface of the world's terrain.
func Heightfield() Shape { return shapeOf("heightfield", value.M("ref", value.String("scene"))) }

func flatten(points []dmath.Vec3) value.Value {
	return value.ArrayOf(3*len(points), func(i int) value.Value { return value.Number(points[i/3][i%3]) })
}
