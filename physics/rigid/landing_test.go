package rigid_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

func flatMesh(cells int) string { return bumpyMesh(cells, 1, 0) }

// bumpyMesh returns a square of cells about the origin.
func bumpyMesh(cells int, size, bump float64) string {
	var vertices, indices []string
	row := cells + 1
	for i := range row * row {
		x, z := float64(float64(2*(i%row)-cells)*size/2), float64(float64(2*(i/row)-cells)*size/2)
		vertices = append(vertices, fmt.Sprintf("%v,%v,%v", x, bump*(dmath.Sin(2.1*x)+dmath.Cos(float64(1.7*z)+x)), z))
	}
	for i := range cells * cells {
		n := i/cells*row + i%cells
		indices = append(indices, fmt.Sprintf("%d,%d,%d, %d,%d,%d", n, n+row, n+1, n+1, n+row, n+row+1))
	}
	return fmt.Sprintf(`{"type": "trimesh", "vertices": [%s], "indices": [%s]}`, strings.Join(vertices, ","), strings.Join(indices, ","))
}

func (y yard) setTurn(id kernel.ID, q dmath.Quat) {
	y.ok(kernel.Transforms.Set(y.World, id, kernel.Transform{Pos: y.pos(id), Rot: kernel.Some(q)}))
}

// toss spawns a body over the origin, at any height, turn and spin.
func (y yard) toss(name, shape string) kernel.ID {
	r := y.Rand()
	some := func() float64 { return r.Range(-1, 1) }
	id := y.put(name, dmath.Vec3{0, r.Range(1.5, 8), 0}, moving+`"collider3d": {"shape": %s}`, shape)
	y.setTurn(id, dmath.Quat{some(), some(), some(), some()}.Unit())
	y.ok(rigid.Motions.Set(y.World, id, rigid.Motion{Angular: dmath.Vec3{some(), some(), some()}}))
	return id
}

func TestRollingOverSeams(t *testing.T) {
	for _, tile := range []string{`{"type": "cuboid", "hx": 0.5, "hy": 0.1, "hz": 2}`, flatMesh(1)} {
		for _, shape := range []string{`"ball"`, `"capsule", "halfHeight": 0.1`} {
			for _, speed := range []float64{1, 6} {
				y, top := yardAt(t, 60, rigid.Options{}), 0.0
				if strings.Contains(tile, "cuboid") {
					top = 0.1
				}
				for i := range 26 {
					y.put(fmt.Sprint("tile", i), dmath.Vec3{float64(i), -top, 0}, `"collider3d": {"shape": %s}`, tile)
				}
				id := y.put("roller", dmath.Vec3{0, 0.3, 0}, moving+`"collider3d": {"shape": {"type": %s, "radius": 0.3}},
					"velocity": {"linear": [%v, 0, 0], "angular": [0, 0, %v]}`, shape, speed, -speed/0.3)
				y.setTurn(id, dmath.Quat{math.Sqrt2 / 2, 0, 0, math.Sqrt2 / 2})
				for range 240 {
					if y.run(1); y.motion(id).Linear[0] < 0.99*speed || math.Abs(y.pos(id)[1]-0.3) > 0.005 {
						t.Fatalf("a %s at %v over %s: caught at %v, with %+v", shape, speed, tile, y.pos(id), y.motion(id))
					}
				}
			}
		}
	}
}

// A thin body sinks deep in the tick in which it falls flat. It must neither hang
// there gathering speed, nor be pinned between triangles, nor rock for ever.
func TestDroppedBodiesLieFlatAndSleep(t *testing.T) {
	const hollowCube = `{"type": "trimesh", "vertices": [-0.5,-0.5,-0.5, 0.5,-0.5,-0.5, -0.5,0.5,-0.5, 0.5,0.5,-0.5, -0.5,-0.5,0.5, 0.5,-0.5,0.5, -0.5,0.5,0.5, 0.5,0.5,0.5],
		"indices": [1,3,7, 1,7,5, 0,4,6, 0,6,2, 2,6,7, 2,7,3, 0,1,5, 0,5,4, 4,5,7, 4,7,6, 0,2,3, 0,3,1]}`
	for _, c := range []struct {
		name, shape string
		onMesh      bool
		rate, drops int
		height      float64
	}{
		{"a plate on a box", `{"type": "cuboid", "hx": 0.5, "hy": 0.01, "hz": 0.5}`, false, 30, 60, 0.01},
		{"a plate on a mesh", `{"type": "cuboid", "hx": 0.5, "hy": 0.01, "hz": 0.5}`, true, 60, 60, 0.01},
		{"a rod on a mesh", `{"type": "cuboid", "hx": 0.02, "hy": 1, "hz": 0.02}`, true, 60, 60, 0.02},
		{"a mesh on a box", hollowCube, false, 60, 120, 0.5},
	} {
		t.Run(c.name, func(t *testing.T) {
			y := yardAt(t, c.rate, rigid.Options{})
			if c.onMesh {
				y.put("floor", dmath.Vec3{}, `"collider3d": {"shape": %s}`, flatMesh(40))
			} else {
				y.floor()
			}
			for i := range c.drops {
				id := y.toss(fmt.Sprint("body", i), c.shape)
				for tick := 0; tick < 10*c.rate && !y.asleep(id); tick++ {
					y.run(1)
				}
				if !y.asleep(id) || math.Abs(y.pos(id)[1]-c.height) > 0.002 {
					t.Errorf("drop %d ends at %v, with %+v", i, y.pos(id), y.motion(id))
				}
				y.Destroy(id)
			}
		})
	}
}

func TestPlatesDoNotHangInUnevenGround(t *testing.T) {
	y := yardAt(t, 30, rigid.Options{})
	y.put("ground", dmath.Vec3{}, `"collider3d": {"shape": %s}`, bumpyMesh(60, 0.5, 0.15))
	for i := range 120 {
		id, held := y.toss(fmt.Sprint("plate", i), `{"type": "cuboid", "hx": 0.5, "hy": 0.01, "hz": 0.5}`), 0
		for range 90 {
			before := y.pos(id)
			if y.run(1); y.pos(id).Sub(before).Norm() < 0.001 && y.motion(id).Linear.Norm() > 1 {
				held++
			}
		}
		if held > 5 {
			t.Errorf("drop %d hung in place for %d ticks, gathering speed", i, held)
		}
		y.Destroy(id)
	}
}

func TestALargeBodyRestsOnAFineMesh(t *testing.T) {
	for shape, height := range map[string]float64{`"cuboid", "hx": 5, "hy": 0.5, "hz": 5`: 0.5, `"ball", "radius": 5`: 5} {
		y := yardAt(t, 60, rigid.Options{})
		y.put("floor", dmath.Vec3{}, `"collider3d": {"shape": %s}`, bumpyMesh(96, 0.125, 0))
		id := y.put("body", dmath.Vec3{0, height + 0.02, 0}, moving+`"collider3d": {"shape": {"type": %s}}`, shape)
		y.run(20)
		wantNear(t, "the miss of a "+shape, y.pos(id).Sub(dmath.Vec3{0, height, 0}).Norm(), 0, 0.01)
	}
}
