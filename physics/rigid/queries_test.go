package rigid_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/value"
)

// gallery has a sensor, a ball on layer 2 and a crate along +X, at 2, 5 and 9.
func gallery(t *testing.T) yard {
	y := newYard(t, 1)
	y.put("gate", dmath.Vec3{2, 0, 0}, `"collider3d": {"shape": {"type": "ball", "radius": 0.5}, "sensor": true}`)
	y.put("ball", dmath.Vec3{5, 0, 0}, `"collider3d": {"shape": {"type": "ball", "radius": 1}, "layer": 2}`)
	y.put("crate", dmath.Vec3{9, 0, 0}, moving+boxShape+`, "velocity": {"linear": [0, 0, 1], "angular": [0, 0, 2]}`, 1, 1, 1)
	return y
}

// call calls a verb with JSON arguments, and gives its result or its error as text.
func (y yard) call(name, arguments string) string {
	verbs := y.Verbs()
	var list []value.Value
	for _, argument := range value.MustParse("[" + arguments + "]").Elements() {
		list = append(list, argument)
	}
	result, err := verbs[slices.IndexFunc(verbs, func(v *kernel.Verb) bool { return v.Name() == "physics."+name })].Call(y.World, list)
	switch {
	case err != nil:
		return err.Error()
	case !result.Defined():
		return "undefined"
	}
	return result.String()
}

func TestVerbs(t *testing.T) {
	const ray, cube = `[0,0,0], [3,0,0], 20`, `{"type": "cuboid", "hx": 0.1, "hy": 2, "hz": 0.1}`
	y := gallery(t)
	before := y.Checksum()
	for _, c := range [][3]string{
		{"raycast", ray, `{"id":"gate","distance":1.5,"point":[1.5,0,0],"normal":[-1,`},
		{"raycast", ray + `, {"sensors": false}`, `"ball","distance":4,`},
		{"raycast", ray + `, {"mask": 2}`, `"ball"`},
		{"raycast", ray + `, {"exclude": ["gate", "ball", "nobody"]}`, `"crate","distance":8,`},
		{"raycast", `[0,0,0], [1e-300,0,0], 1e300`, `"gate"`},
		{"raycast", `[0,0,0], [1,0,0], 1`, `null`},
		{"raycast", `[5,0,0], [1,0,0], 9`, `"distance":0,`},
		{"raycast", `[5,0,0], [1,0,0], 9, false`, `"distance":1,`},
		{"raycast", `[5,0,0], [1,0,0], 9, {"solid": false}`, `"distance":1,`},
		{"raycast", ray + `, {"masks": 2}`, `did you mean "mask"`},
		{"raycast", `[0,0,0], [0,0,0], 1`, `dir is [0 0 0]`},
		{"raycast", `[0,0,0], [1,0,0], -1`, `maxDist is -1`},
		{"castShape", cube + `, [0,2.8,0], [1,0,0], 20, {"exclude": ["ball"]}`, `"crate"`},
		{"castShape", cube + `, [0,2.8,0], [1,0,0], 20, {"rot": [1,0,0,1]}`, `null`},
		{"castShape", `{"type": "bal"}, ` + ray, `did you mean "ball"`},
		{"overlapSphere", `[3,0,0], 1.1`, `["gate","ball"]`},
		{"overlapSphere", `[3,0,0], 0.99`, `["gate"]`},
		{"overlapSphere", `[3,0,0], 9, {"mask": 1, "sensors": false}`, `["crate"]`},
		{"overlapSphere", `[3,0,0], -1`, `radius`},
		{"overlapShape", cube + `, [3.5,0,0]`, `[]`},
		{"overlapShape", cube + `, [3.5,0,0], {"rot": [0,0,1,1]}`, `["gate","ball"]`},
		{"overlapShape", `{"type": "trimesh", "vertices": [0,0,0,1,0,0,0,0,1], "indices": [0,1,2]}, [0,0,0]`, `a query needs a ball`},
		{"velocityOf", `"crate"`, `{"linear":[0,0,1],"angular":[0,0,2]}`},
		{"velocityOf", `"nobody"`, `undefined`},
		{"applyImpulse", `"nobody", [1,0,0]`, `"nobody" is no body`},
		{"applyImpulse", `"ball", [1,0,0]`, `undefined`},
	} {
		if got := y.call(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s(%s) gave %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if y.Checksum() != before {
		t.Error("a query changed the state")
	}
	y.call("applyImpulse", `"crate", [8,0,0]`)
	if got, want := y.call("velocityOf", `"crate"`), `{"linear":[1,0,1],"angular":[0,0,2]}`; got != want {
		t.Errorf("after an impulse: %s, want %s", got, want)
	}
}

func TestQueriesRefuseNaN(t *testing.T) {
	y, bad, x := gallery(t), dmath.Vec3{0, math.NaN(), 0}, dmath.Vec3{1, 0, 0}
	for _, ray := range []rigid.Ray{{Origin: bad, Dir: x}, {Dir: bad}, {Dir: x, MaxDist: math.NaN()}} {
		if _, _, err := rigid.Raycast(y.World, ray, rigid.Filter{}); err == nil {
			t.Errorf("no error for %v", ray)
		}
	}
	for _, shape := range []rigid.Shape{{}, rigid.Ball(math.NaN()), rigid.ConvexHull([]dmath.Vec3{{}, x, {0, 0, 1}, bad})} {
		if _, err := rigid.OverlapShape(y.World, shape, kernel.Transform{}, rigid.Filter{}); err == nil {
			t.Errorf("no error for %v", shape)
		}
	}
	if rigid.ApplyImpulse(y.World, y.ID("crate"), bad, x) == nil || rigid.ApplyImpulse(y.World, y.ID("crate"), x, bad) == nil {
		t.Error("no error for an impulse")
	}
}

func TestAWheelAllocatesNothing(t *testing.T) {
	y := gallery(t)
	gate, ball, crate := y.ID("gate"), y.ID("ball"), y.ID("crate")
	wheel := func() rigid.Hit {
		hit, _, err := rigid.Raycast(y.World, rigid.Ray{Dir: dmath.Vec3{1, 0, 0}, MaxDist: 20}, rigid.Filter{Exclude: []kernel.ID{gate, ball}})
		y.ok(err)
		_, _, err = rigid.BodyOf(y.World, hit.Body)
		y.ok(err)
		y.ok(rigid.ApplyImpulse(y.World, hit.Body, hit.Normal, hit.Point))
		return hit
	}
	if hit := wheel(); hit.Body != crate || hit.Friction != 0.5 || fmt.Sprint(hit.Velocity) != "[0 -2 1]" {
		t.Errorf("got %+v", hit)
	}
	if n := testing.AllocsPerRun(100, func() { wheel() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
