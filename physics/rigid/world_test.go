package rigid_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// A yard is a world at 120 Hz whose errors end the test.
type yard struct {
	*kernel.World
	t testing.TB
}

func newYard(t testing.TB, threads int, more ...kernel.Plugin) yard {
	t.Helper()
	plugins := append([]kernel.Plugin{gameplay.Plugin(), physics.Plugin(), rigid.Plugin(rigid.Options{})}, more...)
	w, err := kernel.New(kernel.Config{TickRate: 120, Threads: threads}, plugins...)
	y := yard{w, t}
	y.ok(err)
	return y
}

func (y yard) ok(err error) {
	y.t.Helper()
	if err != nil {
		y.t.Fatal(err)
	}
}

// put spawns an entity with a position, and more components as the inside of a JSON object.
func (y yard) put(name string, at dmath.Vec3, format string, args ...any) kernel.ID {
	y.t.Helper()
	text := fmt.Sprintf(`{"transform": {"pos": [%v, %v, %v]}, %s}`, at[0], at[1], at[2], fmt.Sprintf(format, args...))
	id, err := y.SpawnJSON(y.ID(name), value.MustParse(text))
	y.ok(err)
	return id
}

const (
	moving   = `"rigidbody": {"body": "dynamic"}, `
	boxShape = `"collider3d": {"shape": {"type": "cuboid", "hx": %v, "hy": %v, "hz": %v}}`
)

func (y yard) floor() { y.put("floor", dmath.Vec3{0, -0.5, 0}, boxShape, 50, 0.5, 50) }

func (y yard) run(ticks int) {
	y.t.Helper()
	for range ticks {
		y.ok(y.Step())
	}
}

func (y yard) pos(id kernel.ID) dmath.Vec3 { return kernel.Transforms.View(y.World, id).Pos }

func (y yard) asleep(id kernel.ID) bool { return rigid.Motions.View(y.World, id).Asleep }

// loadInto moves the state through the bytes of a keyframe.
func (y yard) loadInto(other yard) yard {
	y.t.Helper()
	k, err := keyframe.Take(y.World)
	y.ok(err)
	k, err = keyframe.Parse(k.Bytes())
	y.ok(err)
	y.ok(k.Load(other.World))
	return other
}

// agrees fails unless both worlds have one hash and checksum now and after each of some ticks.
func (y yard) agrees(other yard, ticks int) {
	y.t.Helper()
	for i := 0; ; i++ {
		if y.Checksum() != other.Checksum() || y.Hash() != other.Hash() {
			a, _ := keyframe.Take(y.World)
			b, _ := keyframe.Take(other.World)
			var fields []keyframe.Field
			for _, d := range keyframe.Diff(a, b) {
				fields = append(fields, keyframe.Filter{}.Fields(d)...)
			}
			y.t.Fatalf("the worlds differ at tick %d: %v", y.Tick(), fields[:min(len(fields), 3)])
		}
		if i == ticks {
			return
		}
		y.run(1)
		other.run(1)
	}
}

var mixedShapes = []string{
	`{"type": "ball", "radius": 0.4}`,
	`{"type": "cuboid", "hx": 0.45, "hy": 0.3, "hz": 0.35}`,
	`{"type": "capsule", "halfHeight": 0.25, "radius": 0.25}`,
	`{"type": "convexHull", "points": [0.5,0,0, -0.4,0.1,0, 0,0.45,0.1, 0,-0.4,0, 0.1,0,0.5, 0,0.1,-0.45, 0.3,0.3,0.3]}`,
}

// heap drops mixed shapes into a bowl of triangles.
func (y yard) heap(side, layers int) {
	y.floor()
	y.put("bowl", dmath.Vec3{}, `"collider3d": {"shape": {"type": "trimesh",
		"vertices": [0,0.1,0, 9,2,9, -9,2,9, -9,2,-9, 9,2,-9], "indices": [0,2,1, 0,3,2, 0,4,3, 0,1,4]}}`)
	for i := range side * side * layers {
		r := y.Rand()
		along := func(n int) float64 { return float64(float64(2*n-side+1)*0.55) + r.Range(-0.04, 0.04) }
		at := dmath.Vec3{along(i % side), 2 + float64(float64(i/side/side)*1.1), along(i / side % side)}
		y.put(fmt.Sprint("b", i), at, moving+`"collider3d": {"shape": %s, "restitution": 0.2, "events": %v},
			"velocity": {"linear": [0, -4, 0], "angular": [%v, %v, %v]}`,
			mixedShapes[r.Int(len(mixedShapes))], i%7 == 0, r.Range(-5, 5), r.Range(-5, 5), r.Range(-5, 5))
	}
}
