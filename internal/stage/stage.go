// Package stage turns a world into what is drawn: props and a camera. It alone
// knows renderables and camera modes, and asks the plugins' drawers for the rest, so
// that a picture, the viewer and an exported site agree. It changes no state and never
// fails: what is malformed falls back to a default.
//
//   - stage.go: the walk over a world
//   - renderable.go: an entity's props
//   - mesh.go, hull.go: shapes made of triangles
//   - camera.go: the camera modes
//   - json.go: a set as a page takes it
package stage

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// reach bounds every coordinate and size, so that no product of them overflows.
const reach = 1e9

// A Prop is one shape in the world.
type Prop struct {
	ID       string        // its entity, which may have several
	Shape    drawing.Shape // never Hull
	Size     dmath.Vec3    // whole extents, or the scale of Mesh; none is negative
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

	sideView bool // the game is played in the XY plane
}

// Bounds is a box along the world's axes.
type Bounds struct{ Min, Max dmath.Vec3 }

// A Stage makes sets, and keeps meshes from one to the next. It is for one
// goroutine at a time, and any number of worlds.
type Stage struct {
	camera value.Value
	meshes meshCache
}

// New takes a scene's camera block. If that is undefined, the view frames everything.
func New(camera value.Value) *Stage { return &Stage{camera: camera} }

// Set returns what there is to see in w. It depends on no earlier call.
func (s *Stage) Set(w *kernel.World) *Set {
	set, drawers := &Set{}, drawing.Of(w)
	for _, d := range drawers {
		if d.Scenery != nil {
			p := s.prop(*d.Scenery, kernel.Transform{})
			p.ID = "$" + d.SceneryName // no entity of a scene may be called so
			set.add(p)
		}
	}
	for id := range w.Entities() {
		if at, ok := kernel.Transforms.Get(w, id); ok {
			s.addEntity(set, w, drawers, id, at)
		}
	}
	s.meshes.sweep()
	set.Bounds = boundsOf(set.Props)
	set.Camera = aim(s.camera, w, set)
	return set
}

func (s *Stage) addEntity(set *Set, w *kernel.World, drawers []drawing.Drawer, id kernel.ID, at kernel.Transform) {
	look := w.Get(id, "renderable")
	if hidden(look) {
		return
	}
	for _, d := range drawers {
		set.sideView = set.sideView || d.SideView != nil && d.SideView(id)
	}
	at.Rot = kernel.Some(unit(at.Rotation()))
	place := func(p Prop) {
		p.ID, p.Teleport = w.Name(id), at.Teleport.Or(false)
		set.add(p)
	}
	parts := look.Get("parts")
	if hasShape(look) || parts.Len() == 0 {
		if p, ok := s.body(drawers, id, at, look); ok {
			place(p)
		}
	}
	for i := range min(parts.Len(), maxParts) {
		if part := parts.At(i); part.Kind() == value.KindObject && !hidden(part) {
			place(paint(paint(primitive(part, at), look), part))
		}
	}
}

// body returns the prop that a renderable describes, or else a plugin's model.
func (s *Stage) body(drawers []drawing.Drawer, id kernel.ID, at kernel.Transform, look value.Value) (Prop, bool) {
	if !hasShape(look) {
		for _, d := range slices.Backward(drawers) {
			if d.Entity == nil {
				continue
			}
			if m, ok := d.Entity(id); ok {
				return paint(s.prop(m, at), look), true
			}
		}
	}
	return paint(primitive(look, at), look), look.Defined()
}

// prop places a plugin's model.
func (s *Stage) prop(m drawing.Model, at kernel.Transform) Prop {
	p := Prop{Shape: knownShape(m.Shape), Size: m.Size, Color: m.Color, Faint: m.Faint}
	if m.Shape == drawing.Triangles || m.Shape == drawing.Hull {
		p.Shape, p.Mesh = drawing.Triangles, s.meshes.of(m)
	}
	if m.Upright {
		at = kernel.Transform{Pos: at.Pos}
	}
	return posed(p, at, m.Offset, m.Rot)
}

// add leaves out a prop that is beyond reach.
func (s *Set) add(p Prop) {
	for i, size := range p.Size {
		p.Size[i] = dmath.Abs(size)
	}
	if near(p.Pos) && near(p.Size) && (p.Shape != drawing.Triangles || p.Mesh != nil) {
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
