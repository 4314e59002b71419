package rigid_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
)

// newBob is a cube of mass 1, tied by its centre to a hook at the origin.
func newBob(t *testing.T, at dmath.Vec3, kind, more string) (yard, kernel.ID) {
	t.Helper()
	y := newYard(t, 1)
	y.hook("hook")
	return y, y.put("bob", at, moving+unitCube+jointText, kind, "hook", 0, 0, 0, 0, 0, 0, more)
}

func (y yard) jointLoad(id kernel.ID) rigid.JointLoad {
	y.t.Helper()
	load, ok, err := rigid.JointForce(y.World, id)
	if y.ok(err); !ok {
		y.t.Fatal("it has no joint")
	}
	return load
}

// periodOf returns the time between the first two moments at which a number rises through zero.
func (y yard) periodOf(number func() float64) float64 {
	var times []float64
	for before := number(); len(times) < 2 && y.Tick() < 20*yardRate; {
		y.run(1)
		now := number()
		if before < 0 && now >= 0 {
			times = append(times, (float64(y.Tick())-now/(now-before))/yardRate)
		}
		before = now
	}
	if len(times) < 2 {
		y.t.Fatal("it does not swing")
	}
	return times[1] - times[0]
}

func TestRodAndRopeSwingAsAPendulum(t *testing.T) {
	for _, kind := range []string{"distance", "rope"} {
		const length, angle = 2, 0.1
		y, bob := newBob(t, dmath.Vec3{length * math.Sin(angle), -length * math.Cos(angle), 0}, kind, "")
		want := 2 * math.Pi * math.Sqrt(length/gravity) * (1 + angle*angle/16)
		wantNear(t, kind+": the period", y.periodOf(func() float64 { return y.pos(bob)[0] }), want, 0.002)
		wantNear(t, kind+": the length", y.pos(bob).Norm(), length, 1e-4)
		wantNear(t, kind+": the pull at the bottom", y.jointLoad(bob).Force[1], gravity*(3-2*math.Cos(angle)), 0.01)
	}
}

func TestRodPushesAndRopeDoesNot(t *testing.T) {
	y, bob := newBob(t, dmath.Vec3{0, 2, 0}, "distance", `, "length": 2`)
	y.run(yardRate / 4)
	wantNear(t, "the height on a rod", y.pos(bob)[1], 2, 1e-4)
	y, bob = newBob(t, dmath.Vec3{0, 1, 0}, "rope", `, "length": 3`)
	y.run(yardRate / 2)
	wantNear(t, "the speed on a slack rope", y.motion(bob).Linear[1], -gravity/2, 1e-3)
	wantNear(t, "its pull", y.jointLoad(bob).Force.Norm(), 0, 0)
	y.run(yardRate)
	wantNear(t, "the height on a taut one", y.pos(bob)[1], -3, 1e-4)
}

func TestBodiesOnARopeCollide(t *testing.T) {
	y := newYard(t, 1)
	y.floor()
	crate := y.put("crate", dmath.Vec3{0, 1, 0}, moving+unitCube+jointText, "rope", "floor", 0, 0, 0, 0, 0, 0, `, "length": 5`)
	y.run(yardRate)
	wantNear(t, "its height", y.pos(crate)[1], 0.5, 0.01)
}

func TestSpringObeysHooke(t *testing.T) {
	const stiffness, damping = 40.0, 1.0
	y, bob := newBob(t, dmath.Vec3{0, -2, 0}, "spring", fmt.Sprintf(`, "stiffness": %v, "damping": %v`, stiffness, damping))
	omega, sag := math.Sqrt(stiffness-damping*damping/4), gravity/stiffness
	for range 8 {
		y.run(yardRate / 4)
		at := float64(y.Tick()) / yardRate
		swing := math.Exp(-damping*at/2) * (math.Cos(omega*at) + damping/2/omega*math.Sin(omega*at))
		wantNear(t, fmt.Sprint("the height at ", at), y.pos(bob)[1], -2-sag*(1-swing), 0.03*sag)
	}
	for more, want := range map[string]float64{
		`, "length": 1, "stiffness": 100, "damping": 20`: -1 - gravity/100,
		`, "stiffness": 1e300`:                           -2,
		`, "stiffness": 1, "limits": [1, 2.5]`:           -2.5,
	} {
		y, bob = newBob(t, dmath.Vec3{0, -2, 0}, "spring", more)
		y.run(2 * yardRate)
		wantNear(t, "the height with"+more[1:], y.pos(bob)[1], want, 0.001)
		wantNear(t, "the force with"+more[1:], y.jointLoad(bob).Force[1], gravity, 0.03)
	}
}

func TestMotorDrivesToAPosition(t *testing.T) {
	y, bob := newBob(t, dmath.Vec3{}, "prismatic", `, "motor": {"targetPos": 3, "targetVel": 2, "maxForce": 1000}`)
	y.run(yardRate)
	wantNear(t, "a lift's speed on its way", y.motion(bob).Linear[1], 2, 1e-4)
	y.run(2 * yardRate)
	wantNear(t, "its height", y.pos(bob)[1], 3, 2e-4)
	if !y.asleep(bob) {
		t.Error("the lift is still awake")
	}
	for motor, want := range map[string]float64{
		`"targetPos": 8, "targetVel": 0, "maxForce": 1000`:                                    8,
		`"targetPos": -0.5, "targetVel": 1, "maxForce": 30`:                                   -0.5,
		`"targetPos": 0, "targetVel": 0, "maxForce": 1000, "stiffness": 2000, "damping": 200`: -2 * gravity / 2000,
	} {
		y, arm := newArm(t, moving, "revolute", `, "axis": [0, 0, 1], "motor": {`+motor+`}`)
		y.run(4 * yardRate)
		wantNear(t, "the miss with "+motor, y.pos(arm).Sub(dmath.Vec3{2 * math.Cos(want), 2 * math.Sin(want), 0}).Norm(), 0, 0.001)
	}
	y, bob = newBob(t, dmath.Vec3{}, "prismatic", `, "motor": {"targetPos": 3, "targetVel": 2, "maxForce": 5}`)
	y.run(yardRate)
	wantNear(t, "the speed of a lift that is too weak", y.motion(bob).Linear[1], 5-gravity, 1e-3)
}

func TestJointForceIsThatOfStatics(t *testing.T) {
	for kind, more := range map[string]string{
		"fixed": "", "revolute": `, "axis": [0, 0, 1], "limits": [0, 1]`, "prismatic": `, "motor": {"targetVel": 0, "maxForce": 99}`,
	} {
		y, arm := newArm(t, moving, kind, more)
		wantNear(t, "the force before a step", y.jointLoad(arm).Force.Norm(), 0, 0)
		y.run(yardRate)
		load := y.jointLoad(arm)
		wantNear(t, kind+": the force's miss", load.Force.Sub(dmath.Vec3{0, gravity, 0}).Norm(), 0, 0.001)
		wantNear(t, kind+": the torque's miss", load.Torque.Sub(dmath.Vec3{0, 0, 2 * gravity}).Norm(), 0, 0.001)
		if _, ok, _ := rigid.JointForce(y.World, y.ID("hook")); ok {
			t.Error("the hook has no joint, but a force")
		}
	}
}

func TestJointForceSurvivesALoadAndARollback(t *testing.T) {
	y, bob := newBob(t, dmath.Vec3{2, 0, 0}, "rope", "")
	y.run(50)
	var saved kernel.Snapshot
	y.ok(y.Snapshot(&saved))
	want, loaded := y.jointLoad(bob), y.loadInto(newYard(t, 1))
	if got := loaded.jointLoad(bob); got != want || want.Force.Norm() < 1 {
		t.Errorf("after a load it is %v, not %v", got, want)
	}
	y.agrees(loaded, 20)
	y.ok(y.Restore(&saved))
	if got := y.jointLoad(bob); got != want {
		t.Errorf("after a rollback it is %v, not %v", got, want)
	}
}

func (y yard) noteBreaks() *[]string {
	var broken []string
	y.On("jointBreak", func(e *kernel.Event) error {
		payload, err := e.JSON()
		broken = append(broken, payload.Get("id").Text()+" from "+payload.Get("other").Text())
		return err
	})
	return &broken
}

// A pendulum that is let go level pulls with 3·g·sin(angle).
func TestRopeBreaksAtItsForce(t *testing.T) {
	y, bob := newBob(t, dmath.Vec3{2, 0, 0}, "rope", fmt.Sprintf(`, "breakForce": %v`, 1.5*gravity))
	broken := y.noteBreaks()
	for rigid.Joints.Has(y.World, bob) && y.Tick() < yardRate {
		y.run(1)
	}
	wantNear(t, "the height at which it broke", y.pos(bob)[1], -1.03, 0.03) // it falls 0.03 in a tick
	before := y.motion(bob).Linear
	y.run(yardRate)
	wantNear(t, "the miss of a free fall", y.motion(bob).Linear.Sub(before).Sub(dmath.Vec3{0, -gravity, 0}).Norm(), 0, 0.001)
	if fmt.Sprint(*broken) != "[bob from hook]" {
		t.Errorf("the events are %q", *broken)
	}
}

func TestJointSetRightAfterABreakTakesHoldAnew(t *testing.T) {
	y, bob := newBob(t, dmath.Vec3{0, -2, 0}, "rope", `, "breakForce": 5`)
	y.run(1)
	if rigid.Joints.Has(y.World, bob) {
		t.Fatal("the rope held")
	}
	y.ok(kernel.Transforms.Set(y.World, bob, kernel.Transform{Pos: dmath.Vec3{0, -6, 0}}))
	y.ok(rigid.Joints.Set(y.World, bob, rigid.Joint{Type: rigid.RopeJoint, Other: y.ID("hook")}))
	wantNear(t, "the new rope's force before a step", y.jointLoad(bob).Force.Norm(), 0, 0)
	y.agrees(y.loadInto(newYard(t, 1)), yardRate/2)
	wantNear(t, "the height on it", y.pos(bob)[1], -6, 0.001)
}

func TestOnlyTheWeakestJointBreaks(t *testing.T) {
	for torque, want := range map[float64]string{4.6 * gravity: "[]", 0.9 * gravity: "[1 from 0]"} {
		y := newYard(t, 1)
		y.hook("0")
		broken := y.noteBreaks()
		for i := range 3 {
			x := float64(i)
			y.tie(fmt.Sprint(i+1), dmath.Vec3{x + 0.5, 0, 0}, moving+unitCube, "fixed", fmt.Sprint(i), dmath.Vec3{x, 0, 0}, fmt.Sprintf(`, "breakTorque": %v`, torque))
		}
		if y.run(yardRate); fmt.Sprint(*broken) != want {
			t.Errorf("with a breakTorque of %v the events are %q", torque, *broken)
		}
	}
}

func TestJointSetAsItsOtherIsDestroyedLetsGo(t *testing.T) {
	for _, c := range []struct {
		tick    int64
		spawned bool
	}{{0, false}, {5, false}, {5, true}} {
		y := newYard(t, 1, kernel.Plugin{Name: "game", Setup: func(w *kernel.World) error {
			return w.AddSystem("game", func(*kernel.Tick) (err error) {
				if w.Tick() != c.tick {
					return nil
				}
				other := w.ID("hook")
				if c.spawned {
					other, err = w.Spawn(kernel.Transforms.With(kernel.Transform{}), rigid.Bodies.With(rigid.Body{}))
				}
				w.Destroy(other)
				return errors.Join(err, rigid.Joints.Set(w, w.ID("crate"), rigid.Joint{Other: other}))
			})
		}})
		y.hook("hook")
		crate := y.put("crate", dmath.Vec3{}, moving+unitCube)
		y.run(yardRate)
		wantNear(t, fmt.Sprintf("%+v: the speed of its fall", c), y.motion(crate).Linear[1], -gravity, 0.001)
	}
}

func TestBadJointsAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"spring", "", "needs a stiffness"},
		{"spring", `, "stiffness": 1, "limits": [-2, -1]`, "greatest length"},
		{"rope", `, "length": 1e7`, "length"},
		{"spherical", `, "motor": {"targetVel": 0, "maxForce": 1, "targetPos": 1}`, "targetPos"},
	} {
		y, _ := newBob(t, dmath.Vec3{}, c[0], c[1])
		if err := rigid.Check(y.World); err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), `"bob"`) {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestAnUndampedSpringKeepsItsSwing(t *testing.T) {
	for _, hertz := range []float64{1.03, 9.7} {
		stiffness := 4 * math.Pi * math.Pi * hertz * hertz
		for kind, more := range map[string]string{
			"spring":    fmt.Sprintf(`, "stiffness": %v`, stiffness),
			"prismatic": fmt.Sprintf(`, "motor": {"targetPos": -2, "targetVel": 0, "maxForce": 1e6, "stiffness": %v}`, stiffness),
		} {
			y, bob := newBob(t, dmath.Vec3{0, -2, 0}, kind, more)
			y.ok(rigid.Motions.Set(y.World, bob, rigid.Motion{Linear: dmath.Vec3{0, 3, 0}}))
			sag, swing := gravity/stiffness, 0.0
			y.run(20 * yardRate)
			for range 4 * yardRate {
				y.run(1)
				swing = max(swing, math.Abs(y.pos(bob)[1]+2+sag))
			}
			want := math.Sqrt(sag*sag + 9/stiffness)
			wantNear(t, fmt.Sprintf("after 20 s, the swing of a %s joint of %v Hz", kind, hertz), swing, want, 0.02*want)
		}
	}
}

// Each of these springs is slow enough for the sub-steps to follow, and together they are not.
func TestManySpringsOnOneBodyStayCalm(t *testing.T) {
	y := newYard(t, 1)
	bob := y.put("bob", dmath.Vec3{}, moving+unitCube)
	for i := range 40 {
		y.put(fmt.Sprint("hook", i), dmath.Vec3{0, 2, 0}, `"rigidbody": {"body": "fixed"}`+jointText, "spring", "bob", 0, 0, 0, 0, 0, 0, `, "stiffness": 5e4`)
	}
	y.run(yardRate)
	wantNear(t, "the height", y.pos(bob)[1], 0, 0.001)
}
