package rigid

import (
	"math"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/engines"
	"github.com/molen-sim/molen/value"
)

var sensorColor = [3]uint8{0x5c, 0xe1, 0xe6}

// addDrawer draws each collider but a heightfield, since the terrain is drawn anyway.
func addDrawer(w *kernel.World) error {
	var scratch []byte
	drawing.Add(w, drawing.Drawer{Entity: func(id kernel.ID) (drawing.Model, bool) {
		c := Colliders.View(w, id)
		if c == nil {
			return drawing.Model{}, false
		}
		resolved, _ := resolveAsset(w, c.Shape)                // one that fails is not drawn
		shape, body := resolved.JSON, w.Get(id, Bodies.Name()) // by name, as a game may define it where nothing moves
		m := drawing.Model{Offset: c.Offset.Or(dmath.Vec3{}), Rot: c.RotOffset.Or(dmath.Quat{})}
		m.Color = engines.Color(body.Defined() && body.Get("body").Text() != "fixed")
		if c.Sensor.Or(false) {
			m.Color, m.Faint = sensorColor, true
		}
		twice := func(key string) float64 { return float64(2 * shape.Get(key).Float()) }
		switch width := twice("radius"); shape.Get("type").Text() {
		case "ball":
			m.Shape, m.Size = drawing.Sphere, dmath.Vec3{width, width, width}
		case "cuboid":
			m.Shape, m.Size = drawing.Box, dmath.Vec3{twice("hx"), twice("hy"), twice("hz")}
		case "capsule":
			m.Shape, m.Size = drawing.Capsule, dmath.Vec3{width, twice("halfHeight") + width, width}
		case "cylinder":
			m.Shape, m.Size = drawing.Cylinder, dmath.Vec3{width, twice("halfHeight"), width}
		case "convexHull", "trimesh":
			points := shape.Get("vertices")
			m.Shape, m.Size = drawing.Triangles, dmath.Vec3{1, 1, 1}
			if !points.Defined() {
				m.Shape, points = drawing.Hull, shape.Get("points")
			}
			scratch = c.Shape.JSON.AppendExact(append(scratch[:0], assetsOf(w).digest...))
			m.Mesh = drawnMesh(xxh3.Hash128(scratch), points, shape.Get("indices"))
		}
		return m, m.Shape != ""
	}})
	return nil
}

func drawnMesh(key xxh3.Uint128, coordinates, corners value.Value) drawing.Mesh {
	return drawing.Mesh{Key: key, Build: func() (points []dmath.Vec3, indices []int, _ []dmath.Vec3) {
		for i := 0; i+2 < coordinates.Len(); i += 3 {
			points = append(points, dmath.Vec3{coordinates.At(i).Float(), coordinates.At(i + 1).Float(), coordinates.At(i + 2).Float()})
		}
		for _, corner := range corners.Elements() {
			indices = append(indices, dmath.ClampInt(corner.Float(), -1, math.MaxInt32))
		}
		return points, indices, nil
	}}
}
