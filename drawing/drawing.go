// Package drawing lets a plugin say how its components look in pictures, the viewer and
// exported sites. In its Setup, the plugin calls [Add].
//
// An entity needs a transform to be drawn. A renderable that has a shape or a size is drawn
// instead of a plugin's model; one that has neither gives the model its colour and opacity.
package drawing

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Shape names the form of a model.
type Shape string

// The shapes. Cylinders, capsules and cones stand along Y.
const (
	Box       Shape = "box"
	Sphere    Shape = "sphere"
	Cylinder  Shape = "cylinder"
	Capsule   Shape = "capsule"
	Cone      Shape = "cone"
	Triangles Shape = "mesh"
	Hull      Shape = "hull" // the convex hull of a mesh's points
)

// A Model is one shape in an entity's frame.
type Model struct {
	Shape   Shape
	Size    dmath.Vec3 // whole extents, or the scale of Mesh
	Offset  dmath.Vec3
	Rot     dmath.Quat // zero means none
	Upright bool       // it ignores the entity's rotation and scale
	Color   [3]uint8
	Faint   bool // seen through
	Mesh    Mesh // for Triangles and Hull

	// Material is a reference, as in a renderable's materialRef, that was given to [UseMaterial].
	// Its image is multiplied by the colours. Without the image, only the colours are drawn.
	Material string
}

// A Mesh is triangles that are built when they are first drawn.
type Mesh struct {
	// Key is comparable, and equal only for equal meshes, in any world.
	Key any
	// Build returns three indices of points for each triangle. Colors is nil, or has red,
	// green and blue from 0 to 1 for each point.
	Build func() (points []dmath.Vec3, indices []int, colors []dmath.Vec3)
	// UVs is nil, or returns a place in the material's image for each point. The image's top left
	// is 0, 0, and it repeats beyond 1.
	UVs func() []dmath.Vec2
}

// UseMaterial, in a plugin's Configure, has a scene load the material of a reference such as
// "matgraph:stone.json" or "pixelgrid:pack:ID/PATH". One that cannot be loaded is a warning.
func UseMaterial(scene kernel.Scene, reference string) {
	if loader, ok := scene.(interface{ UseMaterial(reference string) }); ok {
		loader.UseMaterial(reference)
	}
}

// A Drawer draws one plugin's part of one world. It must change no state. Every field is optional.
type Drawer struct {
	// Entity returns an entity's model, if it has one. The last drawer that gives one wins.
	Entity func(id kernel.ID) (Model, bool)
	// SideView reports whether the entity moves in the XY plane. If any does, a scene with
	// no camera is seen from the side.
	SideView func(id kernel.ID) bool
	// Scenery is drawn at the origin, as no entity's. Tools show it as "$" and SceneryName.
	Scenery     *Model
	SceneryName string
	// MoreScenery is drawn likewise, each model at its offset. Models may share a mesh.
	MoreScenery []Model
	// Skeletons draws entities from their joints, and gives those to the view feed.
	Skeletons *Skeletons
}

type drawers []Drawer

// Add gives a world a drawer.
func Add(w *kernel.World, d Drawer) { kernel.Provide(w, append(drawers(Of(w)), d)) }

// Of returns a world's drawers, in the order they were added. The caller must not change them.
func Of(w *kernel.World) []Drawer {
	all, _ := kernel.Lookup[drawers](w)
	return all
}
