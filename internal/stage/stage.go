// Package stage turns a world into what is drawn: props and a camera. It alone
// knows renderables, colliders, terrain and camera modes, so that a picture, the
// viewer and an exported site agree. It changes no state and never fails: what is
// malformed falls back to a default.
//
//   - stage.go: the walk over a world
//   - renderable.go, collider.go: an entity's props
//   - mesh.go, hull.go, terrain.go: shapes made of triangles
//   - camera.go: the camera modes
//   - json.go: a set as a page takes it
package stage

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/value"
)

// reach bounds every coordinate and size, so that no product of them overflows.
const reach = 1e9

// A Shape names the form of a prop.
type Shape string

// The shapes. Cylinders, capsules and cones stand along Y.
const (
	Box       Shape = "box"
	Sphere    Shape = "sphere"
	Cylinder  Shape = "cylinder"
	Capsule   Shape = "capsule"
	Cone      Shape = "cone"
	Triangles Shape = "mesh"
)

// A Prop is one shape in the world.
type Prop struct {
	ID       string // its entity, which may have several
	Shape    Shape
	Size     dmath.Vec3 // whole extents, or the scale of Mesh; none is negative
	Pos      dmath.Vec3
	Rot      dmath.Quat
	Color    [3]uint8
	Faint    bool // seen through
	Teleport bool
	Mesh     *Mesh // for Triangles
}

// A Set is a world at one tick, as it is drawn. It stays good when the world moves on.
type Set struct {
	Camera Camera
	Props  []Prop
	Bounds Bounds // of Props

	sideOn bool // the game is played in the XY plane
}

// Bounds is a box along the world's axes.
type Bounds struct{ Min, Max dmath.Vec3 }

// A Stage makes sets, and keeps meshes from one to the next. It is for one
// goroutine at a time, and any number of worlds.
type Stage struct {
	camera  value.Value
	meshes  meshCache
	terrain *physics.Terrain
	ground  *Mesh // of terrain
}

// New takes a scene's camera block. If that is undefined, the view frames everything.
func New(camera value.Value) *Stage { return &Stage{camera: camera} }

// Set returns what there is to see in w. It depends on no earlier call.
func (s *Stage) Set(w *kernel.World) *Set {
	set := &Set{}
	if terrain, ok := kernel.Lookup[*physics.Terrain](w); ok {
		if terrain != s.terrain {
			s.terrain, s.ground = terrain, terrainMesh(terrain)
		}
		set.add(Prop{ID: terrainID, Shape: Triangles, Mesh: s.ground, Size: one, Rot: dmath.Identity(), Color: [3]uint8{255, 255, 255}})
	}
	for id := range w.Entities() {
		if at, ok := kernel.Transforms.Get(w, id); ok {
			s.dress(set, w, id, at)
		}
	}
	s.meshes.sweep()
	set.Bounds = boundsOf(set.Props)
	set.Camera = aim(s.camera, w, set)
	return set
}

// dress adds an entity's props.
func (s *Stage) dress(set *Set, w *kernel.World, id kernel.ID, at kernel.Transform) {
	look := w.Get(id, "renderable")
	if hidden(look) {
		return
	}
	set.sideOn = set.sideOn || w.Has(id, "platformBody") || w.Has(id, "platformSolid")
	at.Rot = kernel.Some(unit(at.Rotation()))
	place := func(p Prop) {
		p.ID, p.Teleport = w.Name(id), at.Teleport.Or(false)
		set.add(p)
	}
	parts := look.Get("parts")
	if hasShape(look) || parts.Len() == 0 {
		if p, ok := s.body(w, id, at, look); ok {
			place(p)
		}
	}
	for i := range min(parts.Len(), maxParts) {
		if part := parts.At(i); part.Kind() == value.KindObject && !hidden(part) {
			place(paint(paint(primitive(part, at), look), part))
		}
	}
}

// body returns the prop that a renderable describes, or else the entity's collider.
func (s *Stage) body(w *kernel.World, id kernel.ID, at kernel.Transform, look value.Value) (Prop, bool) {
	if !hasShape(look) {
		if p, ok := s.collider(w, id, at); ok {
			return paint(p, look), true
		}
	}
	return paint(primitive(look, at), look), look.Defined()
}

// add leaves out a prop that is beyond reach.
func (s *Set) add(p Prop) {
	for i, size := range p.Size {
		p.Size[i] = dmath.Abs(size)
	}
	if near(p.Pos) && near(p.Size) && (p.Shape != Triangles || p.Mesh != nil) {
		s.Props = append(s.Props, p)
	}
}

func near(v dmath.Vec3) bool {
	return dmath.Abs(v[0]) <= reach && dmath.Abs(v[1]) <= reach && dmath.Abs(v[2]) <= reach
}

// Center returns the middle of the box.
func (b Bounds) Center() dmath.Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Radius returns the distance from the middle of the box to a corner.
func (b Bounds) Radius() float64 { return b.Max.Sub(b.Min).Scale(0.5).Norm() }

// Corners returns the corners of the box.
func (b Bounds) Corners() (corners [8]dmath.Vec3) {
	ends := [2]dmath.Vec3{b.Min, b.Max}
	for i := range corners {
		corners[i] = dmath.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}
	}
	return corners
}

func (b *Bounds) grow(p dmath.Vec3) {
	for i, x := range p {
		b.Min[i], b.Max[i] = min(b.Min[i], x), max(b.Max[i], x)
	}
}

// ToWorld places a point of the prop's mesh, or of a cube of side 1 around its shape.
func (p *Prop) ToWorld(point dmath.Vec3) dmath.Vec3 {
	return p.Pos.Add(p.Rot.Rotate(point.Mul(p.Size)))
}

// Corners returns the corners of a box around the prop.
func (p *Prop) Corners() [8]dmath.Vec3 {
	own := Bounds{one.Scale(-0.5), one.Scale(0.5)}
	if p.Mesh != nil {
		own = p.Mesh.bounds
	}
	corners := own.Corners()
	for i, c := range corners {
		corners[i] = p.ToWorld(c)
	}
	return corners
}

func boundsOf(props []Prop) Bounds {
	if len(props) == 0 {
		return Bounds{one.Scale(-1), one}
	}
	first := props[0].Corners()[0]
	b := Bounds{first, first}
	for i := range props {
		for _, c := range props[i].Corners() {
			b.grow(c)
		}
	}
	return b
}
