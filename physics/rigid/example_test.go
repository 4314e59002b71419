package rigid_test

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

// crateOverGround returns a world with level ground at 0, and a unit cube at 2.
func crateOverGround() (w *kernel.World, crate kernel.ID) {
	w, _ = kernel.New(kernel.Config{TickRate: 60}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{}))
	_, _ = w.SpawnAs(w.ID("ground"),
		kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{0, -1, 0}}),
		rigid.Colliders.With(rigid.Collider{Shape: rigid.Cuboid(50, 1, 50), Events: kernel.Some(true)}))
	crate, _ = w.SpawnAs(w.ID("crate"),
		kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{0, 2, 0}}),
		rigid.Bodies.With(rigid.Body{Kind: rigid.Dynamic}),
		rigid.Colliders.With(rigid.Collider{Shape: rigid.Cuboid(0.5, 0.5, 0.5), Density: kernel.Some(6.0)}))
	return w, crate
}

func ExamplePlugin() {
	w, crate := crateOverGround()
	rigid.Collisions.On(w, func(c *rigid.Collision) error {
		fmt.Println(w.Name(c.B), "hit", w.Name(c.A))
		return nil
	})
	for range 120 {
		_ = w.Step()
	}
	fmt.Printf("height %.1f, asleep %v\n", kernel.Transforms.View(w, crate).Pos[1], rigid.Motions.View(w, crate).Asleep)
	// Output:
	// crate hit ground
	// height 0.5, asleep true
}

// A ramp of one triangle, which rises along x.
func ExampleTrimesh() {
	w, _ := crateOverGround()
	ramp := rigid.Trimesh([]dmath.Vec3{{10, 0, -4}, {10, 0, 4}, {18, 4, 0}}, []int{0, 1, 2})
	_, _ = w.SpawnAs(w.ID("ramp"), kernel.Transforms.With(kernel.Transform{}), rigid.Colliders.With(rigid.Collider{Shape: ramp}))

	hit, _, _ := rigid.Raycast(w, rigid.Ray{Origin: dmath.Vec3{14, 9, 0}, Dir: dmath.Vec3{0, -1, 0}, MaxDist: 10}, rigid.Filter{})
	fmt.Printf("%s at height %.1f\n", w.Name(hit.ID), hit.Point[1])
	// Output: ramp at height 2.0
}

// The world's terrain is solid once an entity has it as its shape.
func ExampleHeightfield() {
	png, _ := physics.GenerateHeightmap(physics.HeightmapOptions{Side: 65, Seed: 7})
	island, _ := physics.NewTerrain(physics.TerrainLayout{ChunkSize: 64, GridSize: [2]float64{1, 1}, MaxHeight: 20}, png)
	w, _ := kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), island.Plugin(), rigid.Plugin(rigid.Options{}))
	_, _ = w.Spawn(kernel.Transforms.With(kernel.Transform{}), rigid.Colliders.With(rigid.Collider{Shape: rigid.Heightfield()}))

	hit, _, _ := rigid.Raycast(w, rigid.Ray{Origin: dmath.Vec3{32, 30, 32}, Dir: dmath.Vec3{0, -1, 0}, MaxDist: 30}, rigid.Filter{})
	fmt.Printf("%.1f %.1f\n", hit.Point[1], island.HeightAt(32, 32))
	// Output: 16.6 16.6
}

func ExampleRaycast() {
	w, crate := crateOverGround()
	down := rigid.Ray{Origin: dmath.Vec3{0, 2, 0}, Dir: dmath.Vec3{0, -1, 0}, MaxDist: 10}
	hit, ok, err := rigid.Raycast(w, down, rigid.Filter{Exclude: []kernel.ID{crate}})
	fmt.Println(w.Name(hit.ID), hit.Distance, ok, err)
	// Output: ground 2 true <nil>
}

func ExampleCastShape() {
	w, _ := crateOverGround()
	from := kernel.Transform{Pos: dmath.Vec3{-5, 2, 0}}
	hit, _, _ := rigid.CastShape(w, rigid.Capsule(0.5, 0.3), from, dmath.Vec3{1, 0, 0}, 10, rigid.Filter{})
	fmt.Printf("%s after %.1f\n", w.Name(hit.ID), hit.Distance)
	// Output: crate after 4.2
}

func ExampleOverlapSphere() {
	w, _ := crateOverGround()
	ids, _ := rigid.OverlapSphere(w, dmath.Vec3{0, 0.75, 0}, 1, rigid.Filter{})
	for _, id := range ids {
		fmt.Println(w.Name(id))
	}
	// Output:
	// ground
	// crate
}

func ExampleApplyImpulse() {
	w, crate := crateOverGround()
	_ = rigid.ApplyImpulse(w, crate, dmath.Vec3{0, 0, 12}, dmath.Vec3{0, 2.5, 0}) // at the top
	body, _, _ := rigid.BodyOf(w, crate)
	fmt.Printf("mass %.0f, inertia %.0f\n", body.Mass, body.Inertia[0][0])
	fmt.Printf("speed %.0f, spin %.0f, top %.0f\n", body.Linear[2], body.Angular[0], body.VelocityAt(dmath.Vec3{0, 2.5, 0})[2])
	// Output:
	// mass 6, inertia 1
	// speed 2, spin 6, top 5
}

func ExampleCheck() {
	w, crate := crateOverGround()
	_ = rigid.Joints.Set(w, crate, rigid.Joint{Type: rigid.RevoluteJoint, Other: w.ID("gruond")})
	fmt.Println(rigid.Check(w))
	// Output: entity "crate": its joint leads to "gruond", which is no body; did you mean "ground"?
}
