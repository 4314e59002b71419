package vehicle_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/vehicle"
)

const (
	carGravity = 9.81
	noAir      = `, "drag": 0, "downforce": 0`
)

var carLeft, carUp = dmath.Vec3{1, 0, 0}, dmath.Vec3{0, 1, 0}

func (g *garage) brakingDistance(steer float64) float64 {
	g.start(30)
	g.input(`"brake": 1, "steer": %v`, steer)
	g.until(20, "stopped", func() bool { return g.state().Speed < 0.01 })
	return math.Hypot(g.pos()[0], g.pos()[2])
}

func TestBrakingDistanceIsThatOfTheGrip(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		for _, rate := range []int{30, 240} {
			locked := newGarage(t, rate, preset, model, noAir+`, "rearGrip": 1, "abs": false, "brakes": 10`)
			want := 30 * 30 / (2 * locked.def.Grip.Or(0) * carGravity)
			locked.near("the distance with locked wheels", locked.brakingDistance(0), want, 0.02)
			eased := newGarage(t, rate, preset, model, noAir+`, "rearGrip": 1`)
			// ABS uses 96% of the grip, and must also stop the wheels, which add 3% to the mass.
			eased.near("the distance with ABS", eased.brakingDistance(0), want*1.03/0.96, 0.03)
		}
	})
}

func TestAHairOfSteeringLeavesBrakingAlone(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		for _, more := range []string{"", `, "abs": false, "steerAssist": false`} {
			g := newGarage(t, 60, preset, model, more)
			g.near("the distance at a steer of 1e-6", g.brakingDistance(1e-6), g.brakingDistance(0), 0.01)
		}
	})
}

func TestSurfacesScaleTheGrip(t *testing.T) {
	const locked = noAir + `, "rearGrip": 1, "abs": false, "brakes": 10`
	for _, model := range carModels {
		g := newGarage(t, 60, "hatchback", model, locked)
		g.add("ice", `{"transform": {"pos": [0, 0, 0]}, "surface": {"grip": 0.1, "size": [10, 1000]}}`)
		g.add("mud", `{"transform": {"pos": [0, 0, 0]}, "surface": {"grip": 0.5, "size": [10, 1000]}}`)
		g.add("aside", `{"transform": {"pos": [20, 0, 0]}, "surface": {"grip": 2, "size": [10, 1000]}}`)
		g.near("the distance on the newest patch", g.brakingDistance(0), 900/carGravity, 0.02)
	}
	g := newGarage(t, 60, "hatchback", "fourWheel", locked)
	must.Do(vehicle.Surfaces.Set(g.World, g.ID("floor"), vehicle.Surface{Grip: kernel.Some(0.5)}))
	g.near("the distance on a collider", g.brakingDistance(0), 900/carGravity, 0.02)
}

func TestTopSpeedBalancesTorqueAndDrag(t *testing.T) {
	for _, model := range carModels {
		for _, frontDrive := range []string{"0", "0.5", "1"} {
			const flat = `, "torque": [[1000, 200], [7000, 200]], "gears": [2, 1], "finalDrive": 4, "drag": 2, "frontDrive": `
			g := newGarage(t, 30, "hatchback", model, flat+frontDrive)
			g.input(`"throttle": 1`)
			g.run(60)
			g.near("the top speed", g.state().Speed, math.Sqrt((200*4/0.31-0.012*1200*carGravity)/2), 0.005)
		}
		g := newGarage(t, 30, "hatchback", model, "")
		g.input(`"throttle": 1, "gear": 2`)
		g.run(20)
		g.near("the speed at the redline", g.state().Speed, 6500*math.Pi/30/(2.05*3.9)*0.31, 0.01)
	}
}

func TestTurningRadiusAtWalkingPace(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		g := newGarage(t, 60, preset, model, noAir+`, "rolling": 0`)
		g.start(1.4)
		g.input(`"steer": 1, "gear": 0`)
		g.run(2)
		s := g.state()
		g.near("the rear axle's radius, to the right", s.Speed/-s.Angular[1], g.def.Wheelbase.Or(0)/math.Tan(g.def.MaxSteer.Or(0)), 0.02)
	})
}

func TestCorneringLimitIsTheGrip(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		g := newGarage(t, 60, preset, model, noAir+`, "steerAssist": false, "steerTime": 10, "maxSteer": 0.3`)
		g.start(28)
		g.input(`"steer": 1, "gear": 0`)
		most := 0.0
		for range 6 * 60 {
			g.tick()
			most = max(most, -g.state().Force.Dot(g.axis(carLeft))/g.def.Mass.Or(0))
		}
		g.near("the most lateral acceleration", most, g.def.Grip.Or(0)*carGravity, 0.07)
	})
}

func TestBrakingMovesLoadForward(t *testing.T) {
	for _, model := range carModels {
		g := newGarage(t, 60, "hatchback", model, noAir)
		g.start(30)
		g.input(`"brake": 0.4, "gear": 0`)
		g.run(2)
		s := g.state()
		front := s.Wheels[0].Load
		if model == "fourWheel" {
			front += s.Wheels[1].Load
		}
		g.near("the load moved", front-0.6*1200*carGravity, -s.Force[2]*0.52/2.55, 0.05)
	}
}

func TestALockedDifferentialKeepsItsWheelsTogether(t *testing.T) {
	gap := func(lock string) float64 {
		g := newGarage(t, 60, "sports", "fourWheel", `, "tractionControl": false, "diffLock": `+lock)
		g.add("ice", `{"transform": {"pos": [50, 0, 0]}, "surface": {"grip": 0.05, "size": [100, 1000]}}`)
		g.input(`"throttle": 0.4`)
		g.run(1)
		return g.state().Wheels[2].Speed - g.state().Wheels[3].Speed
	}
	if open, locked := gap("0"), gap("1"); open < 5 || math.Abs(locked) > 0.2 {
		t.Errorf("the wheel on ice is faster by %.3g when open and %.3g when locked", open, locked)
	}
}

// hillside is terrain that rises by 10% along X.
func hillside(t *testing.T) *physics.Terrain {
	picture := image.NewGray16(image.Rect(0, 0, 16, 16))
	for i := range 16 * 16 {
		picture.SetGray16(i%16, i/16, color.Gray16{Y: uint16(i % 16 * (65535 / 15))})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	terrain, err := physics.NewTerrain(physics.TerrainLayout{ChunkSize: 100, GridSize: [2]float64{1, 1}, MaxHeight: 10}, file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return terrain
}

func TestAParkedCarStaysOnASlope(t *testing.T) {
	terrain := hillside(t)
	park := func(t *testing.T, rate int, preset, model string, yaw, seconds float64, input string) {
		g := newGarage(t, rate, preset, model, "", terrain.Plugin())
		g.add("hill", `{"transform": {"pos": [0, 0, 0]}, "collider3d": {"shape": {"type": "heightfield", "ref": "scene"}}}`)
		must.Do(vehicle.Reset(g.World, g.id, vehicle.Place{Pos: dmath.Vec3{50, 5.1, 30}, Yaw: kernel.Some(yaw)}))
		g.input("%s", input)
		g.run(3) // it lands, and leans on its springs
		from := g.pos()
		g.run(seconds)
		g.near("the slope under it", -g.axis(carUp)[0], 0.1, 0.2)
		if moved := g.pos().Sub(from); moved.Dot(moved) > 1e-6*seconds*seconds/3600 {
			t.Errorf("at %d Hz with {%s} it moved by %v in %v s", rate, input, moved, seconds)
		}
	}
	eachCar(t, func(t *testing.T, preset, model string) {
		park(t, 30, preset, model, 0, 60, "")
		park(t, 240, preset, model, 0, 5, "")
		park(t, 50, preset, model, 1, 10, `"handbrake": 1`)
	})
}

func TestACarAtRestStaysAtEveryRate(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		for _, rate := range []int{30, 45, 60, 119, 120, 240} {
			g := newGarage(t, rate, preset, model, "")
			g.input(`"steer": 1`)
			g.run(2)
			if at := g.pos(); at.Dot(at) > 1e-12 {
				t.Errorf("at %d Hz it moved to %v", rate, at)
			}
		}
	})
}

func TestRatesAndHostModesAgree(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		drive := func(rate int, more string) dmath.Vec3 {
			g := newGarage(t, rate, preset, model, more)
			g.start(10)
			g.input(`"throttle": 1`)
			g.run(2)
			g.input(`"throttle": 0.3, "steer": 0.5`)
			g.run(2)
			return g.pos()
		}
		want := drive(120, "")
		for i, got := range []dmath.Vec3{drive(30, ""), drive(240, ""), drive(60, `, "hosted": true`)} {
			if off := got.Sub(want); off.Dot(off) > 0.02*0.02*want.Dot(want) {
				t.Errorf("drive %d ends at %v, over 2%% from %v", i, got, want)
			}
		}
	})
}

func TestNoKeysSpinOrRollACar(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		g, random := newGarage(t, 30, preset, model, ""), rand.New(rand.NewPCG(1, 2))
		g.start(25)
		for range 100 {
			g.input(`"steer": %d, "throttle": %d`, random.IntN(3)-1, min(random.IntN(6)-1, 1))
			g.run(0.1 * float64(1+random.IntN(10)))
			if s := g.state(); math.Abs(s.Linear.Dot(g.axis(carLeft))) > 3+0.35*math.Abs(s.Speed) || g.axis(carUp)[1] < 0.98 {
				t.Fatalf("at tick %d it is out of control: %+v", g.Tick(), s)
			}
		}
	})
}

func TestThrottleBelowZeroBrakesAndThenReverses(t *testing.T) {
	eachCar(t, func(t *testing.T, preset, model string) {
		g := newGarage(t, 30, preset, model, "")
		g.start(15)
		g.input(`"throttle": -1`)
		g.until(6, "reversing", func() bool { return g.state().Speed < -4 && g.state().Gear == -1 })
		g.input(`"throttle": 1`)
		g.until(5, "going ahead", func() bool { return g.state().Speed > 4 })
	})
}
