package scene_test

import (
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/scene"
)

func TestBodiesAreTriedBeforeTickZero(t *testing.T) {
	const ball = `"collider3d":{"shape":{"type":"ball","radius":1}`
	const hinge = `"joint":{"type":"revolute","anchor1":[0,0,0],"anchor2":[0,0,0],"other":`
	for components, want := range map[string]string{
		`"collider3d":{"shape":{"type":"convexHull","points":[0,0,0,1,0,0,0,0,1,1,0,1]}}`:            "collider3d.shape",
		`"collider3d":{"shape":{"type":"convexHull","points":[0,0,0,1,0,0,0,0,1,0,1,0,7]}}`:          "three for each point",
		`"collider3d":{"shape":{"type":"trimesh","vertices":[0,0,0,1,0,0,0,0,1],"indices":[0,1,3]}}`: "indices[2]",
		`"collider3d":{"shape":{"type":"ball","radius":1e-9}}`:                                       "0.001",
		`"collider3d":{"shape":{"type":"heightfield","ref":"scene"}}`:                                "terrain",

		ball + `,"density":1e9}`:          "collider3d.density",
		ball + `,"friction":1e9}`:         "collider3d.friction",
		hinge + `"post","axis":[0,0,0]}`:  "axis",
		hinge + `"post","limits":[1,-1]}`: "out of order",
		hinge + `"posts"}`:                `did you mean "post"`,
		hinge + `"door"}`:                 "itself",

		`"joint":{"type":"spherical","anchor1":[0,0,0],"anchor2":[0,0,0],"other":"post","limits":[-2,-1]}`: "cone",
	} {
		const body = `"transform":{"pos":[0,0,0]},"rigidbody":{"body":"dynamic"}`
		entities := `"entities":[{"id":"post","components":{` + body + `}},{"id":"door","components":{` + body + `,` + components + `}}]`
		_, err := scene.Validate(files{"scene.json": pond(`"physics":{"engine":"rigid"},` + entities)}.fs(), "scene.json", "", scene.Options{})
		wantError(t, err, `entity "door"`, want)
		files{"scene.json": pond(entities)}.build(t, scene.Options{}) // under another engine they are data
	}
	prefab := `"physics":{"engine":"rigid"},"prefabs":{"lead":{"components":{` + ball + `,"density":1e9}}}}`
	wantOneIssue(t, files{"scene.json": pond(prefab)}, "/prefabs/lead", "density")
}

func TestACrateLandsOnTheTerrainUnderTheSceneGravity(t *testing.T) {
	const terrain = "../testdata/conformance/terrain-ground/terrain/"
	w := files{
		"terrain.json": read(t, terrain+"terrain.json"), "height.png": read(t, terrain+"height.png"),
		"scene.json": pond(`"physics":{"engine":"rigid","gravity":[0,-100,0]},"terrain":{"descriptor":"terrain.json","heightmap":"height.png"},
		"entities":[{"components":{"transform":{"pos":[0,0,0]},"collider3d":{"shape":{"type":"heightfield","ref":"scene"},"friction":9}}},
		{"id":"crate","components":{"transform":{"pos":[5,60,7]},"rigidbody":{"body":"dynamic","lockRot":true},
			"collider3d":{"shape":{"type":"cuboid","hx":0.1,"hy":0.5,"hz":0.1}}}}]`),
	}.build(t, scene.Options{})
	for range 2 * w.TickRate() { // too short for that fall on Earth
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	ground, _ := kernel.Lookup[*physics.Terrain](w)
	at := kernel.Transforms.View(w, w.ID("crate")).Pos
	if above := at[1] - ground.HeightAt(at[0], at[2]); dmath.Abs(above-0.5) > 0.15 {
		t.Errorf("the crate is at %v, %v above the ground", at, above)
	}
}
