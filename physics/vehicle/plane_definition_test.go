package vehicle_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

func TestPlaneErrorsNameTheField(t *testing.T) {
	s := newSortie(t, 30, trainerPlane, 100, 40)
	for field, bad := range map[string]string{
		"preset": `"jumbo"`, "mass": "0", "wingArea": "0", "span": "1", "length": "-8", "gearHeight": "9", "liftSlope": "0",
		"maxLift": "0.2", "drag": "0", "efficiency": "1.5", "thrust": "-1", "thrustSpeed": "0", "trim": "0.3", "elevator": "0",
		"crashSpeed": "0", "airDensity": "0",
	} {
		plane := value.MustParse(trainerPlane).With(value.M(field, value.MustParse(bad)))
		if err := s.w.CheckComponent("plane", plane); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s of %s: got %v", field, bad, err)
		}
	}
	if err := s.w.CheckComponent("wind", value.MustParse(`{"velocity": [1e308, 0, 0]}`)); err == nil || !strings.Contains(err.Error(), "velocity") {
		t.Errorf("a wind past the limit: got %v", err)
	}
	vehicle.Planes.Edit(s.w, s.id).Mass = kernel.Some(0.0) // which nothing checks until the step
	if err := s.w.Step(); err == nil || !strings.Contains(err.Error(), "mass") {
		t.Errorf("a step with no mass: got %v", err)
	}
}

func TestPlaneRefusesADynamicBody(t *testing.T) {
	s := newSortie(t, 30, trainerPlane, 100, 40, levelRunway)
	must.Do(s.w.Set(s.id, "rigidbody", value.MustParse(`{"body": "dynamic"}`)))
	if err := s.w.Step(); err == nil || !strings.Contains(err.Error(), "kinematicPosition") {
		t.Errorf("got %v", err)
	}
}

// Whatever its size and shape, an aircraft parks, and gains no energy without an engine.
func TestPlaneOfAnyValidShapeIsStable(t *testing.T) {
	r := rand.New(rand.NewPCG(10, 1))
	between := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, r.Float64()) }
	for tried := 0; tried < 60; {
		mass := between(0.1, 1e6)
		area := mass / between(1, 2000)
		span := math.Sqrt(area * between(1, 60))
		length := span * between(0.25, 3)
		gear := min(span, length) * between(0.05, 0.25)
		plane := vehicle.Plane{
			Mass: kernel.Some(mass), WingArea: kernel.Some(area), Span: kernel.Some(span), Length: kernel.Some(length),
			GearHeight: kernel.Some(gear), Thrust: kernel.Some(0.0), Assist: kernel.Some(tried%2 == 0),
		}
		if plane.Validate() != nil {
			continue
		}
		tried++
		parked, flying := newSortie(t, 30, trainerPlane, gear, 0), newSortie(t, 30, trainerPlane, 5000, 60)
		for _, s := range []*sortie{parked, flying} {
			must.Do(vehicle.Planes.Set(s.w, s.id, plane))
		}
		parked.hold(`{"brake": 1}`, 8)
		if parked.speed() > 1e-3 || parked.state().Wheels != 3 {
			t.Errorf("span %v, length %v and gear %v do not park: %+v", span, length, gear, parked.state())
		}
		for range 8 {
			stick := func() kernel.Opt[float64] { return kernel.Some(2*r.Float64() - 1) }
			must.Do(vehicle.PlaneInputs.Set(flying.w, flying.id, vehicle.PlaneInput{Pitch: stick(), Roll: stick(), Yaw: stick()}))
			flying.hold("", 1)
			if head := flying.pos()[1] + flying.speed()*flying.speed()/(2*9.81); !dmath.IsFinite(head) || head > 5000+60*60/(2*9.81) {
				t.Fatalf("%+v gains energy: %+v", plane, flying.state())
			}
		}
	}
}
