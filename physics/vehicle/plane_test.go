package vehicle_test

import (
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

var flightRates = []int{30, 60, 144, 240}

// A sortie is a world with one aircraft.
type sortie struct {
	*testing.T
	w  *kernel.World
	id kernel.ID
}

// newSortie places an aircraft, facing +Z. Given colliders, it uses the rigid engine.
func newSortie(t *testing.T, rate int, plane string, height, speed float64, colliders ...string) *sortie {
	t.Helper()
	plugins := []kernel.Plugin{gameplay.Plugin(), physics.Plugin()}
	if len(colliders) > 0 {
		plugins = append(plugins, rigid.Plugin(rigid.Options{}))
	}
	w, err := kernel.New(kernel.Config{TickRate: rate}, append(plugins, vehicle.Plugin())...)
	s := &sortie{T: t, w: w}
	must.Do(err)
	s.id = s.spawn(`{"transform": {"pos": [0, 0, 0]}, "plane": ` + plane + `}`)
	must.Do(vehicle.Reset(w, s.id, vehicle.Place{Pos: dmath.Vec3{0, height, 0}, Speed: kernel.Some(speed)}))
	for _, c := range colliders {
		s.spawn(c)
	}
	return s
}

func (s *sortie) spawn(components string) kernel.ID {
	s.Helper()
	id, err := s.w.SpawnJSON(kernel.ID{}, value.MustParse(components))
	must.Do(err)
	return id
}

// hold sets the input, unless it is empty, and lets time pass.
func (s *sortie) hold(input string, seconds float64) {
	s.Helper()
	if input != "" {
		must.Do(s.w.Set(s.id, "planeInput", value.MustParse(input)))
	}
	for range int(math.Round(seconds * float64(s.w.TickRate()))) {
		must.Do(s.w.Step())
	}
}

func (s *sortie) pos() dmath.Vec3 { return kernel.Transforms.View(s.w, s.id).Pos }

func (s *sortie) state() vehicle.PlaneState { return *vehicle.PlaneStates.View(s.w, s.id) }

func (s *sortie) speed() float64 { v := s.state().Velocity; return dmath.Hypot(v[0], v[1], v[2]) }

func (s *sortie) near(what string, got, want, tolerance float64) {
	s.Helper()
	s.Logf("%d Hz: %s is %.5g, against %.5g", s.w.TickRate(), what, got, want)
	if !(math.Abs(got-want) <= tolerance) {
		s.Errorf("%s is off by more than %.3g", what, tolerance)
	}
}

const (
	trainerPlane  = `{"preset": "trainer"}`
	assistedPlane = `{"preset": "trainer", "assist": true}`
)

// The stick comes back slowly, so lift equals weight until the flow leaves the wing.
func TestPlaneStallSpeed(t *testing.T) {
	for _, rate := range []int{30, 240} {
		for _, c := range []struct {
			plane                      string
			flaps, mass, area, maxLift float64
		}{
			{trainerPlane, 0, 1000, 16, 1.5}, {trainerPlane, 1, 1000, 16, 2}, {`{"preset": "sailplane"}`, 0, 380, 11, 1.4},
		} {
			want := math.Sqrt(2 * c.mass * 9.81 / (1.225 * c.area * c.maxLift))
			s := newSortie(t, rate, c.plane, 3000, 1.2*want)
			for pitch := 0.2; pitch < 1 && s.state().Stall == 0; pitch += 0.004 / float64(rate) {
				must.Do(vehicle.PlaneInputs.Set(s.w, s.id, vehicle.PlaneInput{Pitch: kernel.Some(pitch), Flaps: kernel.Some(c.flaps)}))
				must.Do(s.w.Step())
			}
			s.near("the stall speed", s.state().Airspeed, want, 0.015*want)
			if s.state().Stall == 0 {
				t.Error("it never stalled")
			}
		}
	}
}

// Trimmed to the lift at which induced drag equals the rest, L/D = ½√(πeA / drag).
func TestPlaneBestGlideRatio(t *testing.T) {
	for _, rate := range []int{30, 240} {
		for _, c := range []struct {
			preset                          vehicle.PlanePreset
			aspect, e, drag, cl0, dl, speed float64
		}{
			{vehicle.Trainer, 11 * 11 / 16.0, 0.75, 0.033, 0.3, 4.8, 36},
			{vehicle.Sailplane, 15 * 15 / 11.0, 0.9, 0.011, 0.4, 5.6, 26.3},
		} {
			s := newSortie(t, rate, trainerPlane, 3000, c.speed)
			trim := (math.Sqrt(math.Pi*c.e*c.aspect*c.drag) - c.cl0) / c.dl
			must.Do(vehicle.Planes.Set(s.w, s.id, vehicle.Plane{Preset: c.preset, Trim: kernel.Some(trim)}))
			s.hold(`{"gear": false}`, 120)
			from := s.pos()
			s.hold("", 60)
			want := math.Sqrt(math.Pi*c.e*c.aspect/c.drag) / 2
			s.near("the glide ratio", (s.pos()[2]-from[2])/(from[1]-s.pos()[1]), want, 0.01*want)
		}
	}
}

func TestPlaneSwoopsDieAway(t *testing.T) {
	for _, plane := range []string{trainerPlane, `{"preset": "sailplane"}`} {
		s := newSortie(t, 30, plane, 3000, 32)
		swing := func() float64 {
			least, most := math.Inf(1), 0.0
			for range 60 {
				s.hold("", 1)
				least, most = min(least, s.speed()), max(most, s.speed())
			}
			return most - least
		}
		first := swing()
		swing()
		s.near("the swing in speed, as a share of that two minutes before", swing()/first, 0, 0.25)
	}
}

func TestPlaneInSteadyWindIsCarriedByIt(t *testing.T) {
	calm, windy := newSortie(t, 60, trainerPlane, 500, 40), newSortie(t, 60, trainerPlane, 500, 40)
	windy.spawn(`{"wind": {"velocity": [6, 0, 0]}}`)
	windy.spawn(`{"wind": {"velocity": [0, 1, -9]}}`)
	vehicle.PlaneStates.Edit(windy.w, windy.id).Velocity = dmath.Vec3{6, 1, 31}
	for _, s := range []*sortie{calm, windy} {
		s.hold(`{"throttle": 0.6, "roll": 0.1, "pitch": 0.1}`, 10)
	}
	for axis, drift := range []float64{60, 10, -90} {
		windy.near("the drift", windy.pos()[axis]-calm.pos()[axis], drift, 1e-6)
	}
}

func TestPlaneFeelsGustsAndOnlyNearbyThermals(t *testing.T) {
	gain := func(wind string) float64 {
		s := newSortie(t, 30, `{"preset": "sailplane"}`, 500, 27)
		s.spawn(wind)
		s.hold("", 10)
		return s.pos()[1] - 500
	}
	calm := gain(`{}`)
	inside := gain(`{"transform": {"pos": [0, 0, 130]}, "wind": {"velocity": [0, 3, 0], "radius": 300}}`)
	outside := gain(`{"transform": {"pos": [400, 0, 130]}, "wind": {"velocity": [0, 3, 0], "radius": 300}}`)
	gusty := gain(`{"wind": {"velocity": [0, 0, 0], "gust": 3}}`)
	if calm >= 0 || inside < calm+20 || outside != calm || math.Abs(gusty-calm) < 0.5 {
		t.Errorf("height gained: %v in calm, %v in a thermal, %v beside it, %v in gusts", calm, inside, outside, gusty)
	}
}

// Facing +Z, right is -X.
func TestPlaneControlsActTheRightWay(t *testing.T) {
	for _, plane := range []string{trainerPlane, assistedPlane} {
		after := func(input string) dmath.Vec3 {
			s := newSortie(t, 60, plane, 500, 42)
			s.hold(input, 3)
			return s.pos()
		}
		idle := after(`{}`)
		if after(`{"roll": 0.4}`)[0] > -2 || after(`{"yaw": 1}`)[0] > -2 ||
			after(`{"pitch": 0.3}`)[1] < idle[1]+2 || after(`{"throttle": 1}`)[2] < idle[2]+2 {
			t.Errorf("a control of %s does not act as named", plane)
		}
	}
}

func TestPlaneAssistHoldsATurnAndLevelsOut(t *testing.T) {
	s := newSortie(t, 30, assistedPlane, 500, 45)
	s.hold(`{"throttle": 1, "roll": 1}`, 15)
	s.near("the height after a turn", s.pos()[1], 500, 10)
	s.hold(`{"throttle": 1}`, 5)
	s.near("the climb", s.state().Velocity[1], 0, 0.2)
	s.near("the rate of turn", s.state().Spin[1], 0, 0.01)
	s.hold(`{"pitch": 1}`, 30)
	s.near("the stall, with the stick back and no power", s.state().Stall, 0, 0)
}

func TestPlaneAssistSettlesAtAnySpeed(t *testing.T) {
	for _, preset := range []string{"trainer", "sailplane"} {
		for _, speed := range []float64{35, 100, 250} {
			s := newSortie(t, 30, `{"preset": "`+preset+`", "assist": true, "thrust": 3000, "thrustSpeed": 500}`, 900, speed)
			s.hold(`{"throttle": 0.5, "pitch": -1, "roll": 1}`, 2)
			s.hold(`{"throttle": 0.5}`, 6)
			spin := s.state().Spin
			s.near("the spin", dmath.Hypot(spin[0], spin[1], spin[2]), 0, 0.02)
			s.near("the climb", s.state().Velocity[1], 0, 0.3)
		}
	}
}

func TestPlaneStallsAndRecovers(t *testing.T) {
	for _, rate := range flightRates {
		s := newSortie(t, rate, trainerPlane, 1000, 30)
		s.hold(`{"pitch": 1}`, 10)
		if now := s.state(); now.Stall < 0.5 || now.Velocity[1] > -6 {
			t.Errorf("%d Hz: with the stick back, the stall is %v and the climb %v", rate, now.Stall, now.Velocity[1])
		}
		s.hold(`{}`, 3)
		s.near("the stall, once the stick is let go", s.state().Stall, 0, 0)
	}
}

func TestPlaneStepAllocatesNothing(t *testing.T) {
	for _, colliders := range [][]string{nil, {levelRunway}} {
		for _, height := range []float64{1.15, 500} {
			s := newSortie(t, 60, assistedPlane, height, 20, colliders...)
			s.spawn(`{"wind": {"velocity": [1, 0, 0], "gust": 1, "radius": 900}}`)
			s.hold(`{"throttle": 0.2}`, 1)
			s.near("allocations", testing.AllocsPerRun(50, func() { _ = s.w.Step() }), 0, 0)
		}
	}
}
