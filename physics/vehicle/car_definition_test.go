package vehicle_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

func TestACarThatCannotWorkNamesItsField(t *testing.T) {
	g := newGarage(t, 60, "kart", "fourWheel", "")
	for definition, want := range map[string]string{
		`{"gears": [1], "torque": [[900, 9], [5000, 9]]}`:     "/mass",
		`{"mass": 900, "torque": [[900, 9], [5000, 9]]}`:      "/gears",
		`{"preset": "kart", "mass": 0}`:                       "/mass",
		`{"preset": "kart", "gears": []}`:                     "/gears",
		`{"preset": "kart", "gears": [1, 2]}`:                 "/gears/1",
		`{"preset": "kart", "torque": [[5000, 9], [900, 9]]}`: "/torque/1/0",
		`{"preset": "kart", "torque": [[900, 0], [5000, 0]]}`: "/torque",
		`{"preset": "kart", "size": [1, 1, 2]}`:               "/size/1",
		`{"preset": "cart"}`:                                  "/preset",
	} {
		issues := g.CheckEntity(value.MustParse(`{"car": ` + definition + `}`))
		if len(issues) != 1 || issues[0].Pointer() != "/car"+want {
			t.Errorf("%s gives %v, want an error at %s", definition, issues, want)
		}
	}
}

func TestCheckFindsWhatWouldFaultAStep(t *testing.T) {
	bare, err := kernel.New(kernel.Config{}, vehicle.Plugin())
	if err == nil {
		_, err = bare.SpawnJSON(kernel.ID{}, value.MustParse(`{"transform": {"pos": [0, 0, 0]}, "car": {"preset": "kart"}}`))
	}
	fixed, light := newGarage(t, 60, "kart", "fourWheel", ""), newGarage(t, 60, "kart", "fourWheel", "")
	must.Do(err)
	must.Do(vehicle.Check(fixed.World))
	must.Do(rigid.Bodies.Set(fixed.World, fixed.id, rigid.Body{Kind: rigid.Fixed}))
	light.run(0.1)
	must.Do(vehicle.Cars.Patch(light.World, light.id, func(c *vehicle.Car) { c.Mass = kernel.Some(0.0) }))
	both, heavy := newGarage(t, 60, "kart", "singleTrack", ""), newGarage(t, 60, "kart", "singleTrack", "")
	must.Do(both.Set(both.id, "plane", value.MustParse(`{"preset": "trainer"}`)))
	heavy.add("plane", `{"transform": {"pos": [0, 9, 0]}, "plane": {"preset": "trainer"}, "rigidbody": {"body": "dynamic"}}`)
	for want, w := range map[string]*kernel.World{
		"physics.engine": bare, "rigidbody.body": fixed.World, "mass": light.World,
		"both a car and a plane": both.World, "an aircraft moves itself": heavy.World,
	} {
		for _, err := range []error{vehicle.Check(w), w.Step()} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("the error is %v, want it to name %s", err, want)
			}
		}
	}
}

func TestAnErrorSaysWhenTheNumberIsThePresets(t *testing.T) {
	g := newGarage(t, 60, "kart", "fourWheel", "")
	for _, c := range [][3]string{
		{"car", `{"preset": "truck", "mass": 2}`, "is 3 in the preset;"},
		{"car", `{"preset": "truck", "mass": 2, "drag": 3}`, "is 3;"},
		{"car", `{"preset": "kart", "wheelbase": 9}`, "is 1.8 in the preset;"},
		{"plane", `{"preset": "trainer", "mass": 2}`, "is 16 in the preset;"},
	} {
		if err := g.CheckComponent(c[0], value.MustParse(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s gives %v, want %q", c[1], err, c[2])
		}
	}
}

func TestCheckRefusesAVehicleThatCouldNeverMove(t *testing.T) {
	for _, kind := range []string{`"car": {"preset": "kart"}`, `"plane": {"preset": "trainer"}`} {
		for more, want := range map[string]string{
			``: "transform is missing", `, "transform": {"pos": [9, 0, 0]}, "parent": {"id": "floor"}`: "has a parent",
		} {
			g := newGarage(t, 60, "kart", "fourWheel", "")
			g.add("hosted", `{"car": {"preset": "kart", "hosted": true}}`)
			must.Do(vehicle.Check(g.World))
			g.add("stuck", "{"+kind+more+"}")
			if err := vehicle.Check(g.World); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s%s gives %v, want %q", kind, more, err, want)
			}
		}
	}
}

func TestACarsOwnColliderGetsItsMass(t *testing.T) {
	g := newGarage(t, 30, "hatchback", "fourWheel", "")
	must.Do(g.Set(g.id, "collider3d", value.MustParse(`{"shape": {"type": "cuboid", "hx": 0.5, "hy": 0.2, "hz": 1}, "offset": [0, 0.6, 0.2]}`)))
	g.run(4)
	body, _, err := rigid.BodyOf(g.World, g.id)
	must.Do(err)
	if g.near("the mass", body.Mass, 1200, 1e-6); body.Linear.Dot(body.Linear) > 1e-6 {
		t.Errorf("it does not settle: %+v", body.Velocity)
	}
}

func TestARemovedCarStopsPushingItsBody(t *testing.T) {
	g := newGarage(t, 60, "hatchback", "fourWheel", "")
	g.input(`"throttle": 1`)
	g.run(1)
	g.Remove(g.id, "car")
	g.run(8)
	if motion, _ := rigid.Motions.Get(g.World, g.id); motion.Linear.Dot(motion.Linear) > 0.01 {
		t.Errorf("the wreck still moves at %v", motion.Linear)
	}
	must.Do(g.Set(g.id, "force", value.MustParse(`{"linear": [1, 0, 0]}`)))
	if g.tick(); !rigid.Forces.Has(g.World, g.id) {
		t.Error("the game's own force was removed")
	}
}

func TestAPatchOfNegativeSizeIsRefused(t *testing.T) {
	g := newGarage(t, 60, "kart", "singleTrack", "")
	if err := g.Set(g.id, "surface", value.MustParse(`{"size": [-3, 4]}`)); err == nil || !strings.Contains(err.Error(), "size") {
		t.Errorf("the error is %v, want it to name size", err)
	}
}

func TestCarVerbs(t *testing.T) {
	g := newGarage(t, 60, "kart", "fourWheel", "")
	call := func(name string, arguments ...string) (result value.Value) {
		var values []value.Value
		for _, text := range arguments {
			values = append(values, value.MustParse(text))
		}
		for _, verb := range g.Verbs() {
			if verb.Name() == "vehicle."+name {
				result, err := verb.Call(g.World, values)
				must.Do(err)
				return result
			}
		}
		t.Fatalf("no verb %s", name)
		return result
	}
	call("reset", `"car"`, `{"pos": [5, 0, 0], "dir": [1, 0, 0]}`)
	saved, hash := call("snapshot", `"car"`), call("hash", `"car"`).Text()
	call("drive", `"car"`, `{"throttle": 1}`)
	g.run(2)
	moved := g.pos()[0]
	call("restore", `"car"`, saved.String())
	if moved < 8 || g.hash() != hash || call("wheelRays", `"car"`).Len() != 4 || call("complete", `{"preset": "truck"}`).Get("mass").Float() != 6500 {
		t.Errorf("it drove to %v, and came back to %v", moved, g.pos())
	}
}

func TestASteadyStepOfACarAllocatesNothing(t *testing.T) {
	for _, model := range carModels {
		for _, mode := range []string{"", `, "hosted": true`} {
			g := newGarage(t, 60, "rally", model, mode)
			g.add("mud", `{"transform": {"pos": [0, 0, 0]}, "surface": {"grip": 0.5, "size": [9, 9]}}`)
			g.input(`"throttle": 1, "steer": 0.5`)
			g.run(1)
			if n := testing.AllocsPerRun(50, func() { _ = g.Step() }); n != 0 || g.Fault() != nil {
				t.Errorf("%s%s: %v allocations, and the fault %v", model, mode, n, g.Fault())
			}
		}
	}
}

func TestCarsAtTheEndsOfTheirRangesStayFinite(t *testing.T) {
	ends := []string{
		`"grip": 0.05`, `"rearGrip": 3`, `"springRate": 4, "damping": 1, "antiRoll": 1`, `"engineInertia": 1e-6`, `"shiftTime": 0, "steerTime": 0`,
		`"maxSteer": 1, "wheelbase": 0.2`, `"finalDrive": 100, "wheelRadius": 0.02`, `"diffLock": 1, "centerLock": 1`, `"brakes": 20, "abs": false`,
		`"tractionControl": false, "torque": [[1, 1e6], [1e5, 0]]`, `"mass": 10`, `"centerHeight": 5`, `"frontWeight": 0.2`,
	}
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 100 {
		more := ""
		for _, k := range random.Perm(len(ends))[:3] {
			more += ", " + ends[k]
		}
		g := newGarage(t, 30, "rally", carModels[i%2], more)
		for range 6 {
			g.input(`"steer": %d, "throttle": %d, "handbrake": %d`, random.IntN(3)-1, min(random.IntN(5)-1, 1), random.IntN(4)/3)
			g.run(0.5)
		}
		if !g.Components(g.id).Finite() {
			t.Errorf("with %s the car is %v", more, g.Components(g.id))
		}
	}
}
