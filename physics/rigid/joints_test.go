package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

const jointText = `, "joint": {"type": %q, "other": %q, "anchor1": [%v, %v, %v], "anchor2": [%v, %v, %v] %s}`

func (y yard) hook(name string) { y.put(name, dmath.Vec3{}, `"rigidbody": {"body": "fixed"}`) }

// tie spawns a body at a place, joined at a point to another that has not turned.
func (y yard) tie(name string, at dmath.Vec3, body, kind, other string, point dmath.Vec3, more string) kernel.ID {
	y.t.Helper()
	a, b := point.Sub(y.pos(y.ID(other))), point.Sub(at)
	return y.put(name, at, body+jointText, kind, other, a[0], a[1], a[2], b[0], b[1], b[2], more)
}

// newArm is a cube 2 along +X from its joint to a hook at the origin.
func newArm(t *testing.T, body, kind, more string) (yard, kernel.ID) {
	t.Helper()
	y := newYard(t, 1)
	y.hook("hook")
	return y, y.tie("arm", dmath.Vec3{2, 0, 0}, body+unitCube, kind, "hook", dmath.Vec3{}, more)
}

func (y yard) turn(id kernel.ID) dmath.Quat {
	return kernel.Transforms.View(y.World, id).Rot.Or(dmath.Quat{0, 0, 0, 1})
}

// jointGap returns how far apart the anchors of a body's joint are.
func (y yard) jointGap(id kernel.ID) float64 {
	j := rigid.Joints.View(y.World, id)
	return y.pos(id).Add(y.turn(id).Rotate(j.Anchor2)).Sub(y.pos(j.Other).Add(y.turn(j.Other).Rotate(j.Anchor1))).Norm()
}

func TestFixedJointsHoldABeam(t *testing.T) {
	y := newYard(t, 1)
	y.hook("0")
	var tip kernel.ID
	for i := range 10 {
		x := float64(i)
		tip = y.tie(fmt.Sprint(i+1), dmath.Vec3{x + 1, 0, 0}, moving+unitCube, "fixed", fmt.Sprint(i), dmath.Vec3{x + 0.5, 0, 0}, "")
	}
	y.run(2 * yardRate)
	wantNear(t, "the sag of ten cubes", y.pos(tip).Sub(dmath.Vec3{10, 0, 0}).Norm(), 0, 0.005)
	if !y.asleep(tip) {
		t.Error("the beam is still awake")
	}
}

func TestJointedBodiesKeepTheirMomentum(t *testing.T) {
	for _, kind := range []string{"fixed", "revolute", "spherical", "prismatic"} {
		y := newYard(t, 1)
		a := y.put("a", dmath.Vec3{}, floating+unitCube+`, "impulse": {"v": [1, 2, 3]}`)
		b := y.tie("b", dmath.Vec3{2, 0, 0}, floating+unitCube, kind, "a", dmath.Vec3{1, 0, 0}, "")
		y.run(2 * yardRate)
		var linear, angular dmath.Vec3
		for _, id := range []kernel.ID{a, b} {
			m := y.motion(id)
			linear, angular = linear.Add(m.Linear), angular.Add(y.pos(id).Cross(m.Linear)).Add(m.Angular.Scale(1.0/6))
		}
		wantNear(t, kind+": the change of momentum", linear.Sub(dmath.Vec3{1, 2, 3}).Norm(), 0, 1e-3)
		wantNear(t, kind+": the angular momentum", angular.Norm(), 0, 0.02)
	}
}

func TestHingeStopsAtItsLimits(t *testing.T) {
	for _, c := range []struct {
		more string
		want float64
	}{
		{`, "axis": [0, 0, 1], "limits": [-0.5, 0.25]`, -0.5},
		{`, "axis": [0, 0, -1], "limits": [-0.5, 0.25]`, -0.25},
		{`, "axis": [0, 0, 1], "limits": [0, 4], "motor": {"targetVel": 3, "maxForce": 100}`, 4},
	} {
		y, arm := newArm(t, moving+`"impulse": {"v": [0, 0, 5]}, `, "revolute", c.more)
		y.run(2 * yardRate)
		wantNear(t, "the miss with"+c.more[1:], y.pos(arm).Sub(dmath.Vec3{2 * math.Cos(c.want), 2 * math.Sin(c.want), 0}).Norm(), 0, 0.002)
	}
}

func TestSliderStopsAtItsLimit(t *testing.T) {
	y, arm := newArm(t, moving+`"impulse": {"torque": [1, 2, 3]}, `, "prismatic", `, "axis": [3, 4, 0], "limits": [-5, 1]`)
	y.run(yardRate / 2)
	wantNear(t, "the speed down the rail", y.motion(arm).Linear.Norm(), 0.8*gravity/2, 0.005)
	y.run(yardRate)
	wantNear(t, "the miss at its end", y.pos(arm).Sub(dmath.Vec3{-1, -4, 0}).Norm(), 0, 0.002)
	wantNear(t, "the turn", y.turn(arm).Rotate(dmath.Vec3{1, 1, 0}).Sub(dmath.Vec3{1, 1, 0}).Norm(), 0, 0.001)
}

func TestBallJointStaysInItsCone(t *testing.T) {
	y, arm := newArm(t, moving+`"impulse": {"v": [0, 3, 4]}, `, "spherical", `, "axis": [1, 0, 0], "limits": [0, 0.6]`)
	widest := 0.0
	for range 3 * yardRate {
		y.run(1)
		widest = max(widest, math.Acos(y.pos(arm)[0]/y.pos(arm).Norm()))
	}
	wantNear(t, "the widest angle", widest, 0.6, 0.005)
}

func TestMotors(t *testing.T) {
	for _, c := range []struct {
		kind    string
		axis    int
		inertia float64
	}{{"revolute", 1, 4 + 1.0/6}, {"spherical", 0, 1.0 / 6}, {"prismatic", 2, 1}} {
		var axis dmath.Vec3
		axis[c.axis] = 1
		y, arm := newArm(t, floating, c.kind, fmt.Sprintf(`, "axis": [%v, %v, %v], "motor": {"targetVel": -2, "maxForce": %v}`,
			axis[0], axis[1], axis[2], c.inertia))
		for _, want := range []float64{-1, -2, -2} {
			y.run(yardRate)
			m := y.motion(arm)
			if c.kind == "prismatic" {
				m.Angular = m.Linear
			}
			wantNear(t, fmt.Sprintf("the %s motor's speed at tick %d", c.kind, y.Tick()), m.Angular[c.axis], want, 0.005)
		}
	}
}

// chain lays 20 links out along +X from a hook, each of mass 1, and a ball last.
func (y yard) chain(kind string, ballMass float64) (parts []kernel.ID) {
	const link = moving + `"collider3d": {"shape": {"type": "cuboid", "hx": 0.15, "hy": 0.05, "hz": 0.05}, "density": 333.3}`
	y.hook("0")
	for i := range 21 {
		x, body, half := 0.3*float64(i), link, 0.15
		if i == 20 {
			body, half = fmt.Sprintf(moving+`"collider3d": {"shape": {"type": "ball", "radius": 0.5}, "density": %v}`, ballMass*6/math.Pi), 0.5
		}
		parts = append(parts, y.tie(fmt.Sprint(i+1), dmath.Vec3{x + half, 0, 0}, body, kind, fmt.Sprint(i), dmath.Vec3{x, 0, 0}, `, "axis": [0, 0, 1]`))
	}
	return parts
}

func TestChainHoldsTogether(t *testing.T) {
	for _, c := range []struct {
		kind      string
		rate      int
		ball, gap float64
	}{
		{"spherical", 120, 1, 0.01}, {"spherical", 120, 100, 0.01}, {"revolute", 120, 100, 0.01},
		{"spherical", 120, 1000, 0.01}, {"spherical", 60, 100, 0.02}, {"spherical", 30, 100, 0.05},
	} {
		y := yardAt(t, c.rate, rigid.Options{})
		parts := y.chain(c.kind, c.ball)
		widest, farSide := 0.0, -6.5
		for range 8 * c.rate {
			y.run(1)
			for _, id := range parts {
				widest = max(widest, y.jointGap(id))
			}
			if ball := y.pos(parts[20]); ball[0] < 0 {
				farSide = max(farSide, ball[1])
			}
		}
		wantNear(t, fmt.Sprintf("%+v: the widest gap", c), widest, 0, c.gap)
		if c.ball > 1 {
			wantNear(t, "the ball's height on the far side", farSide, 0, 0.3)
		}
	}
}

func TestChainIsRestoredInMidSwing(t *testing.T) {
	y := newYard(t, 1)
	y.chain("spherical", 100)
	y.run(90)
	y.agrees(y.loadInto(newYard(t, 1)), 60)
}

// Four rods make a loop, which hangs from a corner of its own and folds flat.
func TestLoopOfJointsHolds(t *testing.T) {
	y := newYard(t, 1)
	corners := []dmath.Vec3{{0, 2, 0}, {2, 0, 0}, {0, -2, 0}, {-2, 0, 0}}
	middle := func(i int) dmath.Vec3 { return corners[i%4].Add(corners[(i+1)%4]).Scale(0.5) }
	var rods []kernel.ID
	for i, corner := range corners {
		a, b := corner.Sub(middle(i+3)), corner.Sub(middle(i))
		rods = append(rods, y.put(fmt.Sprint(i), middle(i), moving+unitCube+jointText, "revolute", fmt.Sprint((i+3)%4),
			a[0], a[1], a[2], b[0], b[1], b[2], `, "axis": [0, 0, 1]`))
	}
	hook := y.tie("hook", corners[1], `"rigidbody": {"body": "fixed"}`, "spherical", "0", corners[1], "")
	widest := 0.0
	for range 4 * yardRate {
		y.run(1)
		for _, id := range append(rods, hook) {
			widest = max(widest, y.jointGap(id))
		}
	}
	wantNear(t, "the widest gap", widest, 0, 0.01)
}

func TestJointsThatCannotBeMetStayCalm(t *testing.T) {
	for _, kind := range []string{"fixed", "revolute", "spherical", "prismatic"} {
		const more = `, "limits": [0.5, 1], "motor": {"targetVel": 1e300, "maxForce": 1e300}`
		y := newYard(t, 1)
		y.hook("hook")
		locked := y.tie("locked", dmath.Vec3{2, 0, 0}, `"rigidbody": {"body": "dynamic", "lockRot": true}, `+unitCube, kind, "hook", dmath.Vec3{}, more)
		y.put("rival", dmath.Vec3{2, 0, 3}, `"rigidbody": {"body": "fixed"}`+jointText, "fixed", "locked", 0, 0, 0, 0, 0, 0, "")
		y.tie("still", dmath.Vec3{0, 9, 0}, `"rigidbody": {"body": "fixed"}`, kind, "hook", dmath.Vec3{}, more)
		y.run(yardRate)
		if kind != "prismatic" {
			wantNear(t, kind+": the way from between the two", y.pos(locked).Sub(dmath.Vec3{2, 0, 1.5}).Norm(), 0, 1.51)
		}
	}
}

func TestJointFollowsAKinematicBody(t *testing.T) {
	y := newYard(t, 1)
	crane := y.put("crane", dmath.Vec3{}, `"rigidbody": {"body": "kinematicPosition"}`)
	load := y.tie("load", dmath.Vec3{0, -2, 0}, moving+unitCube, "fixed", "crane", dmath.Vec3{}, "")
	y.run(yardRate)
	for tick := range yardRate {
		y.ok(kernel.Transforms.Set(y.World, crane, kernel.Transform{Pos: dmath.Vec3{3 * float64(tick+1) / yardRate, 0, 0}}))
		y.run(1)
	}
	wantNear(t, "the load's lag", y.pos(load).Sub(dmath.Vec3{3, -2, 0}).Norm(), 0, 0.002)
}

func TestJointLetsGoOfADestroyedBody(t *testing.T) {
	y, arm := newArm(t, moving, "fixed", "")
	if y.run(2 * yardRate); !y.asleep(arm) {
		t.Fatal("the arm is still awake")
	}
	y.Destroy(y.ID("hook"))
	y.run(yardRate)
	wantNear(t, "the speed of its fall", y.motion(arm).Linear[1], -gravity, 0.001)
	y.agrees(y.loadInto(newYard(t, 1)), 5)
}
