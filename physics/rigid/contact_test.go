package rigid_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

func TestNoSnagAtSeams(t *testing.T) {
	floors := map[string]func(yard){
		"100 tiles": func(y yard) {
			for i := range 100 {
				y.put(fmt.Sprint("tile", i), dmath.Vec3{float64(i), -0.5, 0}, `"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 2}, "friction": 0}`)
			}
		},
		"a flat mesh": func(y yard) {
			var vertices, indices []string
			for i := range 101 {
				vertices = append(vertices, fmt.Sprintf("%d,0,-2, %d,0,2", i-1, i-1))
				if n := 2 * i; i < 100 {
					indices = append(indices, fmt.Sprintf("%d,%d,%d, %d,%d,%d", n, n+1, n+2, n+2, n+1, n+3))
				}
			}
			y.put("mesh", dmath.Vec3{}, `"collider3d": {"shape": {"type": "trimesh", "vertices": [%s], "indices": [%s]}, "friction": 0}`,
				strings.Join(vertices, ","), strings.Join(indices, ","))
		},
	}
	for name, lay := range floors {
		for _, speed := range []float64{3, 12, 60} {
			y := newYard(t, 1)
			lay(y)
			box := y.put("box", dmath.Vec3{0, 0.4, 0}, moving+`"collider3d": {"shape": {"type": "cuboid", "hx": 0.4, "hy": 0.4, "hz": 0.4}, "friction": 0},
				"velocity": {"linear": [%v, 0, 0], "angular": [0, 0, 0]}`, speed)
			for y.run(1); y.pos(box)[0] < 97; y.run(1) {
				if m := rigid.Motions.View(y.World, box); m.Linear[0] < speed*0.995 || dmath.Abs(y.pos(box)[1]-0.4) > 0.005 || m.Angular.Norm() > 0.05 {
					t.Fatalf("on %s at %v: caught at %v, with %+v", name, speed, y.pos(box), *m)
				}
			}
		}
	}
}

func TestThinFastBodyStopsAtThinWall(t *testing.T) {
	for _, wall := range []string{"fixed", "kinematicPosition"} {
		for _, spin := range []float64{0, 30} {
			y := newYard(t, 1)
			y.put("wall", dmath.Vec3{25, 0, 0}, `"rigidbody": {"body": %q}, `+boxShape, wall, 0.03, 200, 200)
			plate := y.put("plate", dmath.Vec3{}, `"rigidbody": {"body": "dynamic", "ccd": true, "gravityScale": 0}, `+boxShape+
				`, "velocity": {"linear": [1200, 0, 0], "angular": [0, %v, 0]}`, 0.03, 0.3, 0.3, spin)
			if y.run(3); y.pos(plate)[0] < 24 {
				t.Errorf("the plate is only at %v", y.pos(plate))
			}
			if y.run(12); y.pos(plate)[0] > 25 {
				t.Errorf("spinning at %v, the plate passed the %s wall: it is at %v", spin, wall, y.pos(plate))
			}
		}
	}
}

func TestEventsAndWaking(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	y.put("gate", dmath.Vec3{0, 3, 0}, `"collider3d": {"shape": {"type": "ball", "radius": 0.5}, "sensor": true}`)
	shelf := y.put("shelf", dmath.Vec3{0, 1, 0}, boxShape, 1, 0.1, 1)
	ball := y.put("ball", dmath.Vec3{0, 5, 0}, moving+`"collider3d": {"shape": {"type": "ball", "radius": 0.25}, "events": true}`)
	var log []string
	y.On("*", func(e *kernel.Event) error {
		p, err := e.JSON()
		log = append(log, fmt.Sprint(e.Type, " ", p.Get("a").Text(), " ", p.Get("b").Text(), " ", p.Get("sensor").Bool(), " ", dmath.Round(p.Get("normal").At(1).Float())))
		return err
	})
	if y.run(300); !y.asleep(ball) {
		t.Error("the ball does not sleep on the shelf")
	}
	y.Destroy(shelf)
	y.run(200)
	want := []string{"collision gate ball true 0", "collisionEnd gate ball true 0", "collision shelf ball false -1", "collisionEnd shelf ball false 0", "collision floor ball false -1"}
	if fmt.Sprint(log) != fmt.Sprint(want) {
		t.Errorf("heard %q", log)
	}
}

func TestChildCollidersMakeOneBody(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	table := y.put("table", dmath.Vec3{0, 2, 0}, moving+boxShape, 1, 0.1, 1)
	for i := range 4 {
		y.put(fmt.Sprint("leg", i), dmath.Vec3{}, boxShape+`, "parent": {"id": "table"}, "localTransform": {"pos": [%d, -0.6, %d]}`, 0.1, 0.5, 0.1, i%2*2-1, i/2*2-1)
	}
	if y.run(240); dmath.Abs(y.pos(table)[1]-1.1) > 0.01 || dmath.Abs(y.pos(y.ID("leg3"))[1]-0.5) > 0.01 {
		t.Errorf("the table is at %v, and a leg at %v", y.pos(table), y.pos(y.ID("leg3")))
	}
	y.Destroy(y.ID("leg0"))
	y.Destroy(y.ID("leg1"))
	if y.run(240); y.pos(table)[1] > 0.9 {
		t.Errorf("on two legs, the table is still at %v", y.pos(table))
	}
}

func TestKinematicBeltCarries(t *testing.T) {
	y := newYard(t, 1)
	belt := y.put("belt", dmath.Vec3{}, `"rigidbody": {"body": "kinematicPosition"}, `+boxShape, 5, 0.5, 5)
	crate := y.put("crate", dmath.Vec3{0, 1, 0}, moving+boxShape, 0.5, 0.5, 0.5)
	if y.run(120); !y.asleep(crate) {
		t.Error("the crate does not sleep on a still belt")
	}
	for range 240 {
		kernel.Transforms.Edit(y.World, belt).Pos[0] += 1.0 / 120
		y.run(1)
	}
	if at := y.pos(crate); at[0] < 1.85 || at[0] > 2 {
		t.Errorf("the belt went 2, and the crate is at %v", at)
	}
}

// Whatever the numbers, a step gives an error or finite state, which a keyframe holds.
func TestWildNumbersMakeNoNaN(t *testing.T) {
	wild, stepped := []float64{0, 1e-300, 1e-6, 1e-3, 1, 1, 1, 1, 1e3, 1e6, 1e30, 1e300}, 0
	for seed := range 60 {
		y := newYard(t, 1)
		for range seed * 7 {
			y.Rand().Next()
		}
		n := func() float64 { return wild[y.Rand().Int(len(wild))] }
		y.heap(2, 1)
		for i := range 4 {
			for _, part := range [][2]string{
				{"force", fmt.Sprintf(`{"linear": [%v, %v, 0], "torque": [0, %v, %v]}`, n(), -n(), n(), n())},
				{"impulse", fmt.Sprintf(`{"v": [%v, 0, %v], "torque": [%v, 0, 0]}`, -n(), n(), n())},
				{"rigidbody", fmt.Sprintf(`{"body": "dynamic", "gravityScale": %v, "angularDamping": %v}`, n(), n())},
				{"collider3d", fmt.Sprintf(`{"shape": %s, "density": %v, "friction": %v, "restitution": %v}`, mixedShapes[i], n(), n(), n())},
				{"joint", fmt.Sprintf(`{"type": "prismatic", "other": "b%d", "anchor1": [1, 0, 0], "anchor2": [0, 0, 0], "motor": {"targetVel": %v, "maxForce": %v}}`, (i+1)%4, n(), n())},
			} {
				if y.Rand().Int(3) == 0 {
					_ = y.Set(y.ID(fmt.Sprint("b", i)), part[0], value.MustParse(part[1])) // a refusal is as good
				}
			}
		}
		if y.Step() == nil {
			stepped++
			y.run(20)
			y.agrees(y.loadInto(newYard(t, 1)), 2)
		}
	}
	if stepped < 20 {
		t.Errorf("only %d worlds got past their first step", stepped)
	}
}

func TestAnEndingNamesThePairAsItsBeginningDid(t *testing.T) {
	y := newYard(t, 1)
	var ends []rigid.CollisionEnd
	rigid.CollisionEnds.On(y.World, func(e *rigid.CollisionEnd) error { ends = append(ends, *e); return nil })
	old := y.put("old", dmath.Vec3{}, `"collider3d": {"sensor": true, "shape": {"type": "ball", "radius": 1}}`)
	young := y.put("new", dmath.Vec3{}, moving+boxShape, 2, 2, 2)
	y.run(1)
	y.Destroy(young)
	y.run(1)
	if len(ends) != 1 || ends[0].A != old {
		t.Errorf("the endings are %v", ends)
	}
}
