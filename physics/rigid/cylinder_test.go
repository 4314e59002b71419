package rigid_test

import (
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/internal/geom"
	"github.com/molen-sim/molen/physics/rigid"
)

const (
	drum = `"collider3d": {"shape": {"type": "cylinder", "halfHeight": %v, "radius": %v}}`
	// lyingDrum has its axis along Z.
	lyingDrum = `"collider3d": {"shape": {"type": "cylinder", "halfHeight": %v, "radius": %v}, "rotOffset": [1, 0, 0, 1]}`
)

// levelFloors each lay a floor at the height 0.
var levelFloors = map[string]func(yard){
	"a box": yard.floor,
	"a cap": func(y yard) { y.put("floor", dmath.Vec3{0, -0.5, 0}, drum, 0.5, 50) },
	"tiles": func(y yard) {
		for i := range 20 {
			y.put(fmt.Sprint("tile", i), dmath.Vec3{float64(i) - 2.3, -0.5, 0}, boxShape, 0.5, 0.5, 3)
		}
	},
	"a mesh": func(y yard) {
		var points []dmath.Vec3
		var indices []int
		for i := range 20 {
			x := float64(i) - 2.3
			points = append(points, dmath.Vec3{x, 0, -2}, dmath.Vec3{x, 0, 2}, dmath.Vec3{x + 1, 0, 2}, dmath.Vec3{x + 1, 0, -2})
			indices = append(indices, 4*i, 4*i+1, 4*i+2, 4*i, 4*i+2, 4*i+3)
		}
		y.put("floor", dmath.Vec3{}, `"collider3d": {"shape": %v}`, rigid.Trimesh(points, indices).JSON)
	},
}

func TestCylinderMassAndInertia(t *testing.T) {
	y := newYard(t, 1)
	id := y.put("drum", dmath.Vec3{}, floating+`"collider3d": {"shape": %v}, "impulse": {"v": [1, 0, 0], "torque": [1, 1, 1]}`, rigid.Cylinder(1.5, 0.5).JSON)
	y.run(1)
	const mass = math.Pi * 0.25 * 3
	m := y.motion(id)
	wantNear(t, "the mass", 1/m.Linear[0], mass, 1e-5)
	for i, want := range []float64{mass * (3*0.25 + 9) / 12, mass * 0.25 / 2, mass * (3*0.25 + 9) / 12} {
		wantNear(t, "the inertia", 1/m.Angular[i], want, 1e-5)
	}
}

func TestCylinderRollsDownASlope(t *testing.T) {
	for name, lay := range levelFloors {
		for _, angle := range []float64{0.004, 0.3} {
			for _, halfHeight := range []float64{0.1, 0.8} {
				y := yardAt(t, 60, rigid.Options{NoSleep: true})
				lay(y)
				// The floor is level, and gravity leans.
				weight := math.Pi * 0.25 * 2 * halfHeight * gravity
				id := y.put("drum", dmath.Vec3{0, 0.5, 0}, floating+lyingDrum+`, "force": {"linear": [%v, %v, 0]}`,
					halfHeight, 0.5, weight*math.Sin(angle), -weight*math.Cos(angle))
				bump := 0.0
				for range 180 {
					y.run(1)
					bump = max(bump, math.Abs(y.pos(id)[1]-0.5))
				}
				what, want := fmt.Sprintf("on %s at %v, %v long: ", name, angle, 2*halfHeight), 3*gravity*math.Sin(angle)*2/3
				wantNear(t, what+"the speed", y.motion(id).Linear[0], want, want/100)
				wantNear(t, what+"the rim's speed", -y.motion(id).Angular[2]*0.5, want, want/100)
				wantNear(t, what+"the way aside", y.pos(id)[2], 0, 0.01)
				wantNear(t, what+"the highest bump", bump, 0, 0.001)
			}
		}
	}
}

func TestCylinderSlidesOnItsCap(t *testing.T) {
	for name, lay := range levelFloors {
		y := yardAt(t, 60, rigid.Options{})
		lay(y)
		id := y.put("puck", dmath.Vec3{0, 0.1, 0}, moving+drum+`, "velocity": {"linear": [8, 0, 0], "angular": [0, 0, 0]}`, 0.1, 0.4)
		y.run(180)
		wantNear(t, "the slide on "+name, y.pos(id)[0], 8*8/(2*0.5*gravity), 0.1)
	}
}

func TestCylindersStackAndSleep(t *testing.T) {
	for name, lay := range levelFloors {
		for _, offset := range []float64{0, 0.06} {
			y := yardAt(t, 60, rigid.Options{})
			lay(y)
			var top kernel.ID
			var at dmath.Vec3
			for i := range 10 {
				at = dmath.Vec3{y.Rand().Range(-1, 1) * offset, 0.5 + 1.01*float64(i), y.Rand().Range(-1, 1) * offset}
				shape := fmt.Sprintf(drum, 0.5, 0.5)
				if i == 6 {
					shape = unitCube
				}
				top = y.put(fmt.Sprint("drum", i), at, moving+"%s", shape)
			}
			y.run(300)
			if at[1] = 9.5; !y.asleep(top) || geom.VecOf(y.pos(top).Sub(at)).Len() > 0.06 {
				t.Errorf("on %s, out of line by %v: the top is at %v, not %v, with %+v", name, offset, y.pos(top), at, y.motion(top))
			}
		}
	}
}

func TestCylinderTipsOnlyPastItsRim(t *testing.T) {
	for _, heading := range []float64{0, 0.4, math.Pi / 4} {
		for _, lean := range []float64{0.23, 0.27} { // the radius is a quarter of the half height
			y := yardAt(t, 60, rigid.Options{})
			y.floor()
			weight := math.Pi * 0.0625 * 2 * gravity
			id := y.put("post", dmath.Vec3{0, 1, 0}, moving+drum+`, "force": {"linear": [%v, 0, %v]}`, 1, 0.25, weight*lean*math.Cos(heading), weight*lean*math.Sin(heading))
			y.run(240)
			if stands := y.pos(id)[1] > 0.99; stands != (lean < 0.25) {
				t.Errorf("leaning by %v toward %v, it is at %v", lean, heading, y.pos(id))
			}
		}
	}
}

func TestNudgedBarrelWobblesToRest(t *testing.T) {
	floors := maps.Clone(levelFloors)
	floors["a stool"] = func(y yard) { y.put("floor", dmath.Vec3{0, -0.05, 0}, boxShape, 0.45, 0.05, 0.45) }
	floors["a mat"] = func(y yard) {
		mat := rigid.Trimesh([]dmath.Vec3{{-0.6, 0, -0.6}, {-0.6, 0, 0.6}, {0.6, 0, 0.6}, {0.6, 0, -0.6}}, []int{0, 1, 2, 0, 2, 3})
		y.put("floor", dmath.Vec3{}, `"collider3d": {"shape": %v}`, mat.JSON)
	}
	for name, lay := range floors {
		for _, rate := range []int{30, 60, 120} {
			y := yardAt(t, rate, rigid.Options{})
			lay(y)
			id := y.put("barrel", dmath.Vec3{0, 0.95, 0}, moving+drum+`, "velocity": {"linear": [0.1, 0, 0], "angular": [0.4, 2, 0.1]}`, 0.85, 0.35)
			y.run(20 * rate)
			if !y.asleep(id) || y.pos(id)[1] < 0.84 {
				t.Errorf("on %s at %d Hz it is at %v with %+v", name, rate, y.pos(id), y.motion(id))
			}
		}
	}
}

func TestLogsPileBetweenWalls(t *testing.T) {
	y := yardAt(t, 60, rigid.Options{})
	y.floor()
	y.put("left", dmath.Vec3{-2.51, 0.5, 0}, boxShape, 0.5, 0.5, 3)
	y.put("right", dmath.Vec3{2.51, 0.5, 0}, boxShape, 0.5, 0.5, 3)
	var top kernel.ID
	for row := range 4 {
		for i := range 4 - row {
			at := dmath.Vec3{1.003 * (float64(i) - float64(3-row)/2), 0.5 + 0.88*float64(row), y.Rand().Range(-0.2, 0.2)}
			top = y.put(fmt.Sprint("log", row, "-", i), at, moving+lyingDrum, 1.5, 0.5)
		}
	}
	y.run(300)
	wantNear(t, "the top log's height", y.pos(top)[1], 0.5+3*math.Sqrt(0.75), 0.03)
	if !y.asleep(top) {
		t.Errorf("the top log is awake: %+v", y.motion(top))
	}
}

func TestHeapOfCylindersSettlesAndReloads(t *testing.T) {
	y := newYard(t, 1)
	y.heap(3, 1)
	var drums []kernel.ID
	for i := range 36 {
		r := y.Rand()
		drums = append(drums, y.put(fmt.Sprint("drum", i), dmath.Vec3{float64(i%3) - 1, 3.5 + 1.2*float64(i/9), float64(i/3%3) - 1},
			`"rigidbody": {"body": "dynamic", "angularDamping": 3}, `+drum+`, "velocity": {"linear": [0, -4, 0], "angular": [%v, 0, %v]}`,
			r.Range(0.05, 0.5), r.Range(0.1, 0.45), r.Range(-5, 5), r.Range(-5, 5)))
	}
	y.run(120)
	y.agrees(y.loadInto(newYard(t, 1)), 30)
	y.run(1800)
	for i, id := range drums {
		at := y.pos(id)
		if bowl := 0.1 + 1.9*max(math.Abs(at[0]), math.Abs(at[2]))/9; at[1] < bowl+0.04 || !y.asleep(id) {
			t.Errorf("drum %d is at %v with %+v", i, at, y.motion(id))
		}
	}
}
