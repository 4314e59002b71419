package rigid_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

func TestQueriesOfAndForCylinders(t *testing.T) {
	const can = `{"type": "cylinder", "halfHeight": 0.5, "radius": 0.5}`
	y := newYard(t, 1)
	y.put("pillar", dmath.Vec3{5, 0, 0}, drum, 2, 1)
	for _, c := range [][3]string{
		{"raycast", `[0,1.9,0], [1,0,0], 20`, `{"id":"pillar","distance":4,`},
		{"raycast", `[5.8,9,0.8], [0,-1,0], 20`, `null`},
		{"castShape", can + `, [0,0,0.9], [1,0,0], 20`, `{"id":"pillar","distance":3.7999`},
		{"castShape", can + `, [5,9,1.49], [0,-1,0], 20`, `{"id":"pillar","distance":6.4999`},
		{"overlapShape", can + `, [6.05,2.49,1.05]`, `["pillar"]`},
		{"overlapShape", can + `, [6.07,2.49,1.07]`, `[]`},
		{"overlapShape", can + `, [5,0,0]`, `["pillar"]`},
		{"overlapSphere", `[6.3,2.4,0], 0.501`, `["pillar"]`},
		{"overlapSphere", `[6.3,2.4,0], 0.499`, `[]`},
		{"overlapShape", `{"type": "cylinder", "halfHeight": 1e-9, "radius": 1}, [0,0,0]`, `a cylinder's half height is 1e-09`},
	} {
		if got := y.call(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s(%s) gave %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestCylindersAsCharactersAndInTheirWay(t *testing.T) {
	for _, shape := range []rigid.Shape{rigid.Capsule(0.6, 0.3), rigid.Cylinder(0.9, 0.3)} {
		for name, lay := range levelFloors {
			t.Run(shape.JSON.Get("type").Text()+" on "+name, func(t *testing.T) {
				y := newYard(t, 1)
				lay(y)
				y.put("dais", dmath.Vec3{3, 0.1, 0.2}, drum, 0.1, 1.2)
				y.put("pillar", dmath.Vec3{8, 2, 0}, drum, 2, 1)
				h := walkPut(y, dmath.Vec3{}, 1, 0)
				y.ok(rigid.Colliders.Patch(y.World, h.id, func(c *rigid.Collider) { c.Shape = shape }))
				h.walk(yardRate)
				h.isAt(3, 0.2+walkSkin, 0, 0.15)
				wantNear(t, "the height on the dais", h.pos(h.id)[1], 0.2, 2*walkSkin)
				y.ok(kernel.Transforms.Patch(y.World, y.ID("pillar"), func(t *kernel.Transform) { t.Pos[2] = h.pos(h.id)[2] }))
				h.walk(2 * yardRate)
				h.isAt(6.7-walkSkin, walkSkin, h.pos(y.ID("pillar"))[2], 0.02)
			})
		}
	}
}

func TestThrownCylindersStayOnTheTerrain(t *testing.T) {
	png, err := physics.GenerateHeightmap(physics.HeightmapOptions{Side: 65, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	island, err := physics.NewTerrain(physics.TerrainLayout{ChunkSize: 64, GridSize: [2]float64{1, 1}, MaxHeight: 3}, png)
	if err != nil {
		t.Fatal(err)
	}
	y := newYard(t, 1, island.Plugin())
	y.put("ground", dmath.Vec3{}, `"collider3d": {"shape": %v}`, rigid.Heightfield().JSON)
	for i := range 25 {
		r := y.Rand()
		// The first few start underground.
		y.put(fmt.Sprint("drum", i), dmath.Vec3{float64(20 + i%5*6), float64(i - 2), float64(20 + i/5*6)},
			`"rigidbody": {"body": "dynamic", "angularDamping": 5}, `+drum+`, "velocity": {"linear": [0, %v, 0], "angular": [%v, 0, %v]}`,
			0.1+0.02*float64(i), 0.4, -i, r.Range(-20, 20), r.Range(-20, 20))
	}
	y.run(5 * yardRate)
	for i := range 25 {
		at, half := y.pos(y.ID(fmt.Sprint("drum", i))), 0.1+0.02*float64(i)
		if height := at[1] - island.HeightAt(at[0], at[2]); height < min(half, 0.4)-0.03 || height > math.Hypot(half, 0.4)+0.03 {
			t.Errorf("drum %d is %v above the ground", i, height)
		}
	}
}

func TestFastCylinderIsStoppedByAThinDisc(t *testing.T) {
	for i := range 20 {
		y := yardAt(t, 60, rigid.Options{})
		y.put("wall", dmath.Vec3{0, 0, 9}, lyingDrum, 0.01, 30)
		id := y.put("shot", dmath.Vec3{}, floating+drum+`, "velocity": {"linear": [0, 0, %v], "angular": [%v, 40, 9]}`, 0.03+0.02*float64(i), 0.2, 100+20*i, 5*i)
		y.run(20)
		if at := y.pos(id); at[2] > 9 {
			t.Errorf("shot %d is at %v", i, at)
		}
	}
}
