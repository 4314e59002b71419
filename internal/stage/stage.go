// Package stage turns a world into what is drawn: props and a camera. It alone
// knows renderables and camera modes, and asks the plugins' drawers for the rest, so
// that a picture, the viewer and an exported site agree. It changes no state and never
// fails: what is malformed falls back to a default.
//
//   - stage.go: the walk over a world
//   - renderable.go: an entity's props
//   - mesh.go, hull.go: shapes made of triangles
//   - pictures.go: tiles and sprites
//   - material.go: materials, and a terrain's layers
//   - limbs.go: bodies on skeletons
//   - camera.go: the camera modes
//   - looks.go: the same for a renderer that takes its poses from the view feed
//   - json.go: a set, and looks, as a page takes them
package stage

import (
	"slices"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/drawing"
	"github.com/molen-sim/molen/internal/art"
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
	Coarse   bool // it is one of many small ones, so a page may spend few triangles on it
	Teleport bool
	Mesh     *Mesh     // for Triangles
	Material *art.File // nil, or a baked image that multiplies its colours
	Surface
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
	joints []drawing.Joint // scratch
	pictures
}

// New takes a scene's camera block. If that is undefined, the view frames everything.
func New(camera value.Value) *Stage { return &Stage{camera: camera} }

// Set returns what there is to see in w. It depends on no earlier call.
func (s *Stage) Set(w *kernel.World) *Set {
	set, drawers := &Set{}, drawing.Of(w)
	parts := s.appendTiles(nil, w)
	for _, d := range drawers {
		for _, own := range s.appendScenery(nil, d) {
			p := own.posed(kernel.Transform{})
			p.ID = "$" + d.SceneryName // no entity of a scene may be called so
			set.add(p)
		}
	}
	for _, p := range parts {
		p.ID = "$tiles"
		set.add(p.Prop)
	}
	for id := range w.Entities() {
		at, ok := kernel.Transforms.Get(w, id)
		if !ok {
			continue
		}
		parts = s.appendParts(parts[:0], w, drawers, id, &set.sideView)
		if len(parts) > 0 && parts[0].body != nil {
			parts = slices.Delete(s.appendLimbs(parts, parts[0], w, id), 0, 1)
		}
		at.Rot = kernel.Some(unit(at.Rotation()))
		for _, part := range parts {
			p := part.posed(at)
			p.ID, p.Teleport = w.Name(id), at.Teleport.Or(false)
			set.add(p)
		}
	}
	s.meshes.sweep()
	set.Bounds = boundsOf(set.Props)
	followed, ok := kernel.Transforms.Get(w, w.Find(s.camera.Get("entity").Text()))
	set.Camera = aim(s.camera, followed, ok, set)
	return set
}

func (s *Stage) appendScenery(parts []part, d drawing.Drawer) []part {
	if d.Scenery != nil && "$"+d.SceneryName == GroundID {
		parts = s.appendGround(parts, *d.Scenery)
	} else if d.Scenery != nil {
		parts = append(parts, s.model(*d.Scenery))
	}
	for _, m := range d.MoreScenery {
		parts = append(parts, s.model(m))
	}
	return parts
}

// appendParts appends an entity's parts. It sets sideView if the entity moves in the XY plane.
func (s *Stage) appendParts(parts []part, w *kernel.World, drawers []drawing.Drawer, id kernel.ID, sideView *bool) []part {
	look := w.Get(id, "renderable")
	if hidden(look) {
		return parts
	}
	for _, d := range drawers {
		*sideView = *sideView || d.SideView != nil && d.SideView(id)
	}
	listed := look.Get("parts")
	if p, ok := s.ownSprite(w, id, look); ok {
		parts = append(parts, paint(p, look))
	} else if s.library.Level != nil && id == w.Find(s.library.Level.ID()) {
		return parts // its tiles are drawn
	} else if hasShape(look) || listed.Len() == 0 {
		if p, ok := s.body(drawers, id, look); ok {
			parts = append(parts, p)
		}
	}
	for i := range min(listed.Len(), maxParts) {
		if own := listed.At(i); own.Kind() == value.KindObject && !hidden(own) {
			p, ok := s.namedSprite(w, own)
			if !ok {
				p = primitive(own)
			}
			parts = append(parts, s.painted(p, look, own))
		}
	}
	return parts
}

// body returns the part that a renderable describes, or else a plugin's model.
func (s *Stage) body(drawers []drawing.Drawer, id kernel.ID, look value.Value) (part, bool) {
	if !hasShape(look) {
		for _, d := range slices.Backward(drawers) {
			if d.Skeletons == nil {
				continue
			}
			if body := d.Skeletons.Body(id); body != nil {
				return jointed(body, look), true
			}
			break
		}
		for _, d := range slices.Backward(drawers) {
			if d.Entity == nil {
				continue
			}
			if m, ok := d.Entity(id); ok {
				return s.painted(s.model(m), look), true
			}
		}
	}
	return s.painted(primitive(look), look), look.Defined()
}

func (s *Stage) model(m drawing.Model) part {
	p := Prop{Shape: knownShape(m.Shape), Size: m.Size, Pos: m.Offset, Rot: unit(m.Rot), Color: m.Color, Faint: m.Faint}
	if m.Shape == drawing.Triangles || m.Shape == drawing.Hull {
		p.Shape, p.Mesh = drawing.Triangles, s.meshes.of(m)
	}
	own := part{Prop: p, upright: m.Upright}
	if m.Material != "" {
		s.dress(&own, m.Material)
	}
	return own
}

func (s *Set) add(p Prop) {
	for i, size := range p.Size {
		p.Size[i] = dmath.Abs(size)
	}
	if p.drawable() {
		s.Props = append(s.Props, p)
	}
}

// drawable is false for a prop that is beyond reach, or whose mesh is empty.
func (p *Prop) drawable() bool {
	return near(p.Pos) && near(p.Size) && (p.Shape != drawing.Triangles || p.Mesh != nil)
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
