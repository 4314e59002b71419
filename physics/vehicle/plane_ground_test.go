package vehicle_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/rigid"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

const (
	runwaySlab  = `"collider3d": {"offset": [0, -1, 0], "shape": {"type": "cuboid", "hx": 200, "hy": 1, "hz": 3000}}`
	levelRunway = `{"transform": {"pos": [0, 0, 0]}, ` + runwaySlab + `}`
)

func (s *sortie) hear(event *kernel.EventOf[vehicle.PlaneImpact]) *[]float64 {
	speeds := new([]float64)
	event.On(s.w, func(e *vehicle.PlaneImpact) error { *speeds = append(*speeds, e.Speed); return nil })
	return speeds
}

func TestPlaneTakesOffLandsAndStops(t *testing.T) {
	for _, colliders := range [][]string{nil, {levelRunway}} {
		var first float64
		for _, rate := range flightRates {
			s := newSortie(t, rate, assistedPlane, 1.15, 0, colliders...)
			touchdowns := s.hear(vehicle.PlaneTouchdowns)
			s.hold(`{"throttle": 1, "pitch": 0.5}`, 25)
			if s.pos()[1] < 15 {
				t.Fatalf("%d Hz: only at %v after 25 s", rate, s.pos())
			}
			s.hold(`{"pitch": -1, "flaps": 1, "brake": 1}`, 35)
			if now := s.state(); now.Crashed || now.Wheels != 3 || s.speed() > 1e-3 || len(*touchdowns) == 0 {
				t.Fatalf("%d Hz: touchdowns %v, and then %+v", rate, *touchdowns, now)
			}
			if first == 0 {
				first = s.pos()[2]
			}
			s.near("where it stops", s.pos()[2], first, 0.01*first)
		}
	}
}

func TestPlaneTaxisAndTurnsRight(t *testing.T) {
	s := newSortie(t, 30, trainerPlane, 1.15, 0)
	s.hold(`{"throttle": 0.2, "yaw": 1}`, 6)
	if at := s.pos(); at[0] > -2 || at[2] < 2 || s.state().Wheels != 3 {
		t.Errorf("at %v, with %+v", at, s.state())
	}
}

func TestPlaneParkedOnASlopeStandsStill(t *testing.T) {
	for _, rate := range []int{30, 240} {
		for _, plane := range []string{trainerPlane, `{"preset": "sailplane"}`} {
			for _, tilt := range []string{"0, 0, 0.05, 1", "0.05, 0, 0, 1"} { // 10%, across and along
				s := newSortie(t, rate, plane, 1.2, 0, `{"transform": {"pos": [0, 0, 0], "rot": [`+tilt+`]}, `+runwaySlab+`}`)
				s.hold(`{"brake": 1}`, 10)
				from := s.pos()
				s.hold("", 1800/float64(rate))
				d := s.pos().Sub(from)
				s.near("the creep", dmath.Hypot(d[0], d[1], d[2]), 0, 1e-4)
				s.near("wheels on the ground", float64(s.state().Wheels), 3, 0)
			}
		}
	}
}

func TestPlanePlacedInTheGroundRisesOntoItsWheels(t *testing.T) {
	for _, colliders := range [][]string{nil, {levelRunway}} {
		s := newSortie(t, 60, trainerPlane, -0.5, 0, colliders...)
		s.hold(`{"brake": 1}`, 4)
		s.near("the height", s.pos()[1], 1.15, 0.01)
	}
}

func TestPlaneCrashStopsItOnce(t *testing.T) {
	const wall = `{"transform": {"pos": [0, 50, 100]}, "collider3d": {"shape": {"type": "cuboid", "hx": 50, "hy": 50, "hz": 0.05}}}`
	for _, rate := range flightRates {
		for name, c := range map[string]struct {
			*sortie
			input string
		}{
			"dive":    {newSortie(t, rate, trainerPlane, 60, 60), `{"pitch": -0.4, "throttle": 1}`},
			"drop":    {newSortie(t, rate, trainerPlane, 6, 0, levelRunway), `{}`},
			"wall":    {newSortie(t, rate, assistedPlane, 30, 300, wall), `{}`},
			"gear up": {newSortie(t, rate, `{"preset": "sailplane", "assist": true}`, 8, 30), `{"gear": false, "pitch": -1}`},
		} {
			crashes := c.hear(vehicle.PlaneCrashes)
			c.hold(c.input, 10)
			at := c.pos()
			c.hold(`{"throttle": 1}`, 1)
			if len(*crashes) != 1 || !c.state().Crashed || c.speed() != 0 || c.pos() != at || at[1] < 0 || name == "wall" && at[2] > 100 {
				t.Errorf("%s at %d Hz: crashes %v, at %v, with %+v", name, rate, *crashes, at, c.state())
			}
		}
	}
}

func TestPlaneMeetsTerrain(t *testing.T) {
	ramp := image.NewGray16(image.Rect(0, 0, 2, 2)) // it rises 1 in 10 along z, through 50 at the origin
	ramp.SetGray16(0, 1, color.White)
	ramp.SetGray16(1, 1, color.White)
	var file bytes.Buffer
	parked, flying := newSortie(t, 30, trainerPlane, 51.2, 0), newSortie(t, 30, assistedPlane, 70, 100)
	must.Do(png.Encode(&file, ramp))
	layout := physics.TerrainLayout{Origin: [2]float64{-500, -500}, ChunkSize: 1000, GridSize: [2]float64{1, 1}, MaxHeight: 100}
	terrain, err := physics.NewTerrain(layout, file.Bytes())
	must.Do(err)
	// The one in level flight hits with its nose wheel, under which the slope is 0.2 higher.
	for s, height := range map[*sortie]float64{parked: 1.15, flying: 1.4} {
		kernel.Provide(s.w, terrain)
		s.hold(`{"brake": 1}`, 5)
		s.near("the height above the slope", s.pos()[1]-50-s.pos()[2]/10, height, 0.1)
	}
	if parked.state().Wheels != 3 || !flying.state().Crashed {
		t.Errorf("parked: %+v; flown into the slope: %+v", parked.state(), flying.state())
	}
}

func TestPlaneWithAKinematicBodyTripsSensors(t *testing.T) {
	const gate = `{"transform": {"pos": [0, 50, 60]}, "collider3d": {"sensor": true, "shape": {"type": "ball", "radius": 8}}}`
	s := newSortie(t, 60, assistedPlane, 50, 40, gate)
	must.Do(s.w.Set(s.id, "rigidbody", value.MustParse(`{"body": "kinematicPosition"}`)))
	must.Do(s.w.Set(s.id, "collider3d", value.MustParse(`{"shape": {"type": "ball", "radius": 1}}`)))
	trips := 0
	rigid.Collisions.On(s.w, func(*rigid.Collision) error { trips++; return nil })
	s.hold("", 3)
	if trips != 1 || s.pos()[2] < 100 {
		t.Errorf("%d trips, and it is at %v", trips, s.pos())
	}
}
