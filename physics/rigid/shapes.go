package rigid

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid/internal/collide"
	"github.com/molen-sim/molen/physics/rigid/internal/space"
	"github.com/molen-sim/molen/value"
)

const (
	minDensity, maxDensity = 1e-6, 1e6
	maxFriction            = 1e3
	maxRestitution         = 10
	recentShapes           = 32
)

// A shapeCache shares built shapes by content. A shape stays for as long as a
// collider or a snapshot holds it, so a rollback rebuilds none. The zero
// shapeCache is ready.
type shapeCache struct {
	built   map[xxh3.Uint128]weak.Pointer[collide.Shape]
	keys    []xxh3.Uint128 // of built
	sweepAt int            // the length of keys at which the dead are dropped

	recent [recentShapes]builtShape // hulls and meshes, found without reading them
	next   int
	bytes  []byte
}

type builtShape struct {
	source value.Value
	scale  float64
	shape  *collide.Shape
	key    xxh3.Uint128
}

// define returns a collider as the space takes it, and a digest of all of that.
func (c *shapeCache) define(w *kernel.World, collider *Collider, scale float64) (def space.ColliderDef, digest uint64, err error) {
	def = space.ColliderDef{
		Local: geom.Pose{
			Pos: geom.VecOf(collider.Offset.Or(dmath.Vec3{})).Scale(scale),
			Rot: geom.QuatOf(collider.RotOffset.Or(dmath.Quat{0, 0, 0, 1})),
		},
		Layer: collider.Layer.Or(1), Mask: collider.Mask.Or(math.MaxUint16),
		Sensor: collider.Sensor.Or(false), Events: collider.Events.Or(false),
		Friction: collider.Friction.Or(0.5), Restitution: collider.Restitution.Or(0), Density: collider.Density.Or(1),
		RollingResistance: collider.RollingResistance.Or(0),
	}
	if err := checkMaterial(&def); err != nil {
		return def, 0, inCollider(err)
	}
	built, err := c.find(w, collider.Shape, scale)
	if err != nil {
		return def, 0, inCollider(value.Within(err, "shape"))
	}
	def.Shape = built.shape
	b, p, q := c.bytes[:0], def.Local.Pos, def.Local.Rot
	for _, n := range [...]uint64{built.key.Hi, built.key.Lo, uint64(def.Layer), uint64(def.Mask), bit(def.Sensor), bit(def.Events)} {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	for _, x := range [...]float64{p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W, def.Friction, def.Restitution, def.Density} {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
	}
	if def.RollingResistance > 0 { // only then, so that older saves have the same digests
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(def.RollingResistance))
	}
	c.bytes = b
	return def, xxh3.Hash(b), nil
}

// inCollider gives plain text: of a wrapped *value.Error, a report would show only
// that, and lose the entity's name.
func inCollider(err error) error { return errors.New(value.Within(err, Colliders.Name()).Error()) }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func checkMaterial(def *space.ColliderDef) error {
	for _, field := range [...]struct {
		name             string
		found, low, high float64
	}{
		{"restitution", def.Restitution, 0, maxRestitution},
		{"friction", def.Friction, 0, maxFriction},
		{"rollingResistance", def.RollingResistance, 0, maxFriction},
		{"density", def.Density, minDensity, maxDensity},
	} {
		if !(field.found >= field.low && field.found <= field.high) {
			expected := fmt.Sprintf("a number from %v to %v", value.Number(field.low), value.Number(field.high))
			return value.Within(value.Mismatch(expected, value.Number(field.found)), field.name)
		}
	}
	return nil
}

// find returns a shape at a scale, and builds it only if no equal one is in use.
func (c *shapeCache) find(w *kernel.World, s Shape, scale float64) (builtShape, error) {
	if !s.JSON.Defined() {
		return builtShape{}, s.Validate()
	}
	for i := range c.recent {
		if known := &c.recent[i]; value.Same(known.source, s.JSON) && known.scale == scale {
			return *known, nil
		}
	}
	c.bytes = binary.LittleEndian.AppendUint64(s.JSON.AppendCanonical(c.bytes[:0]), math.Float64bits(scale))
	found := builtShape{source: s.JSON, scale: scale, key: xxh3.Hash128(c.bytes)}
	if found.shape = c.built[found.key].Value(); found.shape == nil {
		var err error
		if found.shape, err = build(w, s, scale); err != nil {
			return builtShape{}, err
		}
		c.add(found.key, found.shape)
	}
	if s.JSON.Depth() > 1 {
		c.recent[c.next], c.next = found, (c.next+1)%recentShapes
	}
	return found, nil
}

func (c *shapeCache) add(key xxh3.Uint128, shape *collide.Shape) {
	if len(c.keys) >= c.sweepAt {
		c.keys = slices.DeleteFunc(c.keys, func(key xxh3.Uint128) bool {
			dead := c.built[key].Value() == nil
			if dead {
				delete(c.built, key)
			}
			return dead
		})
		c.sweepAt = 2*len(c.keys) + recentShapes
	}
	if c.built == nil {
		c.built = map[xxh3.Uint128]weak.Pointer[collide.Shape]{}
	}
	if _, listed := c.built[key]; !listed {
		c.keys = append(c.keys, key)
	}
	c.built[key] = weak.Make(shape)
}

// scaled drops the sign of a zero, as the key of a shape does.
func scaled(number value.Value, scale float64) float64 {
	if x := float64(number.Float() * scale); x != 0 {
		return x
	}
	return 0
}

func build(w *kernel.World, s Shape, scale float64) (*collide.Shape, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	s, err := resolveAsset(w, s)
	if err != nil {
		return nil, err
	}
	size := func(key string) float64 { return scaled(s.JSON.Get(key), scale) }
	switch s.JSON.Get("type").Text() {
	case "ball":
		return collide.NewBall(size("radius"))
	case "cuboid":
		return collide.NewCuboid(geom.V(size("hx"), size("hy"), size("hz")))
	case "capsule":
		return collide.NewCapsule(size("halfHeight"), size("radius"))
	case "cylinder":
		return collide.NewCylinder(size("halfHeight"), size("radius"))
	case "convexHull":
		points, err := pointsOf(s, "points", scale)
		if err != nil {
			return nil, err
		}
		return collide.NewHull(points)
	case "trimesh":
		return buildMesh(s, scale)
	default:
		return buildTerrain(w, s.JSON.Get("ref"), scale)
	}
}

func pointsOf(s Shape, key string, scale float64) ([]geom.Vec, error) {
	numbers := s.JSON.Get(key)
	if numbers.Len()%3 != 0 {
		return nil, value.Within(fmt.Errorf("there are %d numbers; expected three for each point", numbers.Len()), key)
	}
	points := make([]geom.Vec, numbers.Len()/3)
	for i := range points {
		points[i] = geom.V(scaled(numbers.At(3*i), scale), scaled(numbers.At(3*i+1), scale), scaled(numbers.At(3*i+2), scale))
	}
	return points, nil
}

func buildMesh(s Shape, scale float64) (*collide.Shape, error) {
	vertices, err := pointsOf(s, "vertices", scale)
	if err != nil {
		return nil, err
	}
	indices := make([]int, s.JSON.Get("indices").Len())
	for i, index := range s.JSON.Get("indices").Elements() {
		n, _ := index.Int()
		if n >= int64(len(vertices)) { // here, since an int may have only 32 bits
			expected := fmt.Sprintf("the index of a vertex, from 0 to %d", len(vertices)-1)
			return nil, value.Within(value.Mismatch(expected, index), "indices", strconv.Itoa(i))
		}
		indices[i] = int(n)
	}
	return collide.NewMesh(vertices, indices)
}

func buildTerrain(w *kernel.World, ref value.Value, scale float64) (*collide.Shape, error) {
	if ref.Text() != "scene" {
		return nil, value.Within(value.Mismatch(`"scene"`, ref), "ref")
	}
	terrain, ok := kernel.Lookup[*physics.Terrain](w)
	if !ok {
		return nil, errors.New("a heightfield needs the scene to have a terrain with a heightmap")
	}
	layout := terrain.Layout()
	columns, rows := terrain.Pixels()
	extent := dmath.Vec2(layout.GridSize).Scale(layout.ChunkSize).Scale(scale)
	return collide.NewTerrain(collide.Grid{
		X: float64(layout.Origin[0] * scale), Z: float64(layout.Origin[1] * scale),
		CellX: float64(extent[0] / float64(columns-1)), CellZ: float64(extent[1] / float64(rows-1)),
		Columns: columns, Rows: rows,
		Low: float64(layout.MinHeight * scale), High: float64(layout.MaxHeight * scale),
		Height: func(column, row int) float64 { return float64(terrain.PixelHeight(column, row) * scale) },
	})
}
