package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
)

const (
	gravity  = 9.81
	yardRate = 120 // a yard's ticks in a second

	floating  = `"rigidbody": {"body": "dynamic", "gravityScale": 0}, `
	unitCube  = `"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.5, "hz": 0.5}}` // mass 1, inertia 1/6
	ballShape = `"collider3d": {"shape": {"type": "ball", "radius": %v}, "restitution": %v}`
)

func yardAt(t *testing.T, rate int, opts rigid.Options) yard {
	t.Helper()
	w, err := kernel.New(kernel.Config{TickRate: rate}, gameplay.Plugin(), physics.Plugin(), rigid.Plugin(opts))
	y := yard{w, t}
	y.ok(err)
	return y
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	report := t.Logf
	if !(math.Abs(got-want) <= tolerance) {
		report = t.Errorf
	}
	report("%s is %.5g, want %.5g within %.2g", what, got, want, tolerance)
}

func (y yard) motion(id kernel.ID) rigid.Motion { return *rigid.Motions.View(y.World, id) }

func TestFreeFall(t *testing.T) {
	y := newYard(t, 1)
	ball := y.put("ball", dmath.Vec3{}, moving+ballShape+`, "velocity": {"linear": [3, 0, 0], "angular": [0, 0, 0]}`, 0.5, 0)
	light := y.put("light", dmath.Vec3{0, 0, 5}, `"rigidbody": {"body": "dynamic", "gravityScale": 0.25}, `+unitCube)
	y.run(2 * yardRate)
	wantNear(t, "the speed after 2 s", y.motion(ball).Linear[1], -2*gravity, 0.001)
	wantNear(t, "the height", y.pos(ball)[1], -2*gravity, 0.05)
	wantNear(t, "the way across", y.pos(ball)[0], 6, 0.001)
	wantNear(t, "the height at a quarter of gravity", y.pos(light)[1], -gravity/2, 0.0125)
}

func TestBounceHeight(t *testing.T) {
	const drop = 4
	for _, e := range []float64{0, 0.5, 0.8, 1} {
		y := newYard(t, 1)
		y.put("floor", dmath.Vec3{0, -0.5, 0}, `"collider3d": {"shape": {"type": "cuboid", "hx": 9, "hy": 0.5, "hz": 9}, "restitution": %v}`, e)
		ball := y.put("ball", dmath.Vec3{0, drop + 0.5, 0}, moving+ballShape, 0.5, e)
		y.run(yardRate) // it lands after 0.9 s
		peak := 0.0
		for range yardRate {
			y.run(1)
			peak = max(peak, y.pos(ball)[1]-0.5)
		}
		wantNear(t, fmt.Sprint("the bounce at restitution ", e), peak, e*e*drop, 0.02*drop)
	}
}

func TestPendulumPeriod(t *testing.T) {
	const length, radius, swing = 2.0, 0.2, 0.3
	want := 2 * math.Pi * math.Sqrt((length*length+0.4*radius*radius)/(gravity*length)) * (1 + swing*swing/16)
	for _, kind := range []string{"revolute", "spherical"} {
		y := newYard(t, 1)
		y.put("hook", dmath.Vec3{}, `"rigidbody": {"body": "fixed"}`)
		across, down := length*math.Sin(swing), length*math.Cos(swing)
		bob := y.put("bob", dmath.Vec3{across, -down, 0}, moving+ballShape+`, "joint": {"type": %q, "other": "hook",
			"anchor1": [0, 0, 0], "anchor2": [%v, %v, 0], "axis": [0, 0, 1]}`, radius, 0, kind, -across, down)
		var crossings []float64
		reach := 0.0
		for tick := range 10 * yardRate {
			before := y.pos(bob)[0]
			y.run(1)
			if now := y.pos(bob)[0]; before > 0 && now <= 0 {
				crossings, reach = append(crossings, (float64(tick)+before/(before-now))/yardRate), 0
			}
			reach = max(reach, -y.pos(bob)[0])
		}
		if len(crossings) != 4 {
			t.Fatalf("the %s pendulum crossed at %v", kind, crossings)
		}
		wantNear(t, "the "+kind+" period", (crossings[3]-crossings[0])/3, want, 0.001*want)
		wantNear(t, "its fourth swing", reach, across, 0.01*across)
	}
}

// newSlope is a floor under slanted gravity, so that downhill is +X.
func newSlope(t *testing.T, angle float64) yard {
	t.Helper()
	y := yardAt(t, yardRate, rigid.Options{Gravity: kernel.Some(dmath.Vec3{gravity * math.Sin(angle), -gravity * math.Cos(angle), 0})})
	y.floor()
	return y
}

func (y yard) acceleration(id kernel.ID) float64 {
	y.run(yardRate / 2)
	before := y.motion(id).Linear[0]
	y.run(yardRate)
	return y.motion(id).Linear[0] - before
}

func TestSlopeAtWhichABoxSlips(t *testing.T) {
	const friction, degree = 0.5, math.Pi / 180
	for _, beyond := range []float64{-10, -0.5, 0.5, 10} {
		angle := math.Atan(friction) + beyond*degree
		y := newSlope(t, angle)
		box := y.put("box", dmath.Vec3{0, 0.25, 0}, moving+boxShape, 0.5, 0.25, 0.5)
		want := max(0, gravity*(math.Sin(angle)-friction*math.Cos(angle)))
		wantNear(t, fmt.Sprintf("the acceleration at %+g°", beyond), y.acceleration(box), want, 0.01)
		if beyond < 0 {
			wantNear(t, "the creep", y.pos(box)[0], 0, 0.005)
		}
	}
}

func TestRollingBall(t *testing.T) {
	const angle, radius = 0.3, 0.5
	y := newSlope(t, angle)
	ball := y.put("ball", dmath.Vec3{0, radius, 0}, moving+ballShape, radius, 0)
	want := 5.0 / 7 * gravity * math.Sin(angle)
	wantNear(t, "the acceleration", y.acceleration(ball), want, 0.01*want)
	m := y.motion(ball)
	wantNear(t, "the rim's speed", -m.Angular[2]*radius, m.Linear[0], 0.01*m.Linear[0])
}

func TestMomentumInACollision(t *testing.T) {
	const speed, ratio = 6, 8 // twice the radius
	for _, c := range []struct{ e, aside float64 }{{0, 0}, {0.5, 0}, {1, 0}, {0.5, 0.7}} {
		y := newYard(t, 1)
		small := y.put("small", dmath.Vec3{-3, c.aside, 0}, floating+ballShape+`, "setVelocity": {"linear": [%v, 0, 0]}`, 0.5, c.e, speed)
		big := y.put("big", dmath.Vec3{}, floating+ballShape, 1, c.e)
		y.run(yardRate / 2)
		a, b := y.motion(small), y.motion(big)
		wantNear(t, "the momentum along", a.Linear[0]+ratio*b.Linear[0], speed, 1e-4)
		wantNear(t, "the momentum across", a.Linear[1]+ratio*b.Linear[1], 0, 1e-4)
		orbit := y.pos(small).Cross(a.Linear)[2] + ratio*y.pos(big).Cross(b.Linear)[2]
		// A contact's arms are those of the tick's start, though the balls slide past each other in it.
		wantNear(t, "the angular momentum", orbit+0.1*a.Angular[2]+0.4*ratio*b.Angular[2], -speed*c.aside, 1e-4+0.01*speed*c.aside)
		if c.aside == 0 {
			wantNear(t, fmt.Sprint("the parting speed at restitution ", c.e), b.Linear[0]-a.Linear[0], c.e*speed, 0.01*speed)
		}
	}
}

func TestDamping(t *testing.T) {
	y := newYard(t, 1)
	box := y.put("box", dmath.Vec3{}, `"rigidbody": {"body": "dynamic", "gravityScale": 0, "linearDamping": 0.5, "angularDamping": 2},
		"setVelocity": {"linear": [4, 0, 0], "angular": [0, 10, 0]}, `+unitCube)
	y.run(yardRate)
	wantNear(t, "the speed", y.motion(box).Linear[0], 4*math.Exp(-0.5), 0.005)
	wantNear(t, "the spin", y.motion(box).Angular[1], 10*math.Exp(-2), 0.01)
}

func TestForcesAndImpulses(t *testing.T) {
	const heavy = floating + `"collider3d": {"shape": {"type": "cuboid", "hx": 0.5, "hy": 1, "hz": 1.5}, "density": 2}, `
	const mass, aboutY, aboutZ = 12.0, 10.0, 5.0
	y := newYard(t, 1)
	pushed := y.put("pushed", dmath.Vec3{}, heavy+`"force": {"linear": [6, 0, 0], "torque": [0, 4, 0]}`)
	struck := y.put("struck", dmath.Vec3{0, 9, 0}, heavy+`"impulse": {"v": [0, 0, 6], "torque": [0, 0, 4]}`)
	y.run(2 * yardRate)
	wantNear(t, "the speed from a force", y.motion(pushed).Linear[0], 2*6/mass, 1e-4)
	wantNear(t, "the spin from a torque", y.motion(pushed).Angular[1], 2*4/aboutY, 1e-4)
	wantNear(t, "the speed from an impulse", y.motion(struck).Linear[2], 6/mass, 1e-4)
	wantNear(t, "the spin from an impulse", y.motion(struck).Angular[2], 4/aboutZ, 1e-4)
}
