package vehicle_test

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics/vehicle"
)

// Each moment has state that the pose and the velocity do not show.
var sortieMoments = map[string]struct {
	height, speed float64
	input         string
	reached       func(vehicle.PlaneState) bool
}{
	"mid-stall": {600, 30, `{"pitch": 1, "roll": 0.3, "throttle": 0.3, "flaps": 0.4}`,
		func(s vehicle.PlaneState) bool { return s.Stall > 0.3 && s.Stall < 0.8 }},
	"mid-skid": {1.15, 15, `{"yaw": 0.4, "brake": 1}`,
		func(s vehicle.PlaneState) bool { return s.Wheels > 0 && s.Rudder == 0.4 && s.Tread[1][1] != 0 }},
}

func TestPlaneContinuesExactlyAfterARestore(t *testing.T) {
	for name, m := range sortieMoments {
		t.Run(name, func(t *testing.T) {
			build := func(wind string) *sortie {
				s := newSortie(t, 60, trainerPlane, m.height, m.speed, levelRunway)
				s.spawn(wind)
				return s
			}
			reach := func(wind string) *sortie {
				s := build(wind)
				for s.hold(m.input, 0); !m.reached(s.state()); must.Do(s.w.Step()) {
					if s.w.Tick() > 600 {
						t.Fatal("the moment never came")
					}
				}
				return s
			}
			t.Run("world", func(t *testing.T) {
				const gusty = `{"wind": {"velocity": [2, 0, -1], "gust": 1}}`
				checkSortieWorldRestores(t, reach(gusty), build(gusty))
			})
			t.Run("vehicle", func(t *testing.T) {
				const steady = `{"wind": {"velocity": [2, 0, -1]}}`
				checkSortieVehicleRestores(t, reach(steady), build(steady))
			})
		})
	}
}

func checkSortieWorldRestores(t *testing.T, s, fresh *sortie) {
	var snapshot kernel.Snapshot
	must.Do(s.w.Snapshot(&snapshot))
	saved, err := s.w.Save()
	must.Do(err)
	s.hold("", 4)
	want := s.w.Hash()

	must.Do(s.w.Restore(&snapshot))
	must.Do(fresh.w.Load(saved))
	for how, again := range map[string]*sortie{"a restore": s, "a load": fresh} {
		if again.hold("", 4); again.w.Hash() != want {
			t.Errorf("after %s the hash is %s, want %s", how, again.w.Hash(), want)
		}
	}
}

func checkSortieVehicleRestores(t *testing.T, s, other *sortie) {
	data, err := vehicle.Snapshot(s.w, s.id)
	must.Do(err)
	other.hold(`{"throttle": 1, "roll": -1}`, 0.5)
	must.Do(vehicle.Restore(other.w, other.id, data))
	from := s.pos()
	s.hold("", 4)
	other.hold("", 4)
	if s.pos() == from || other.pos() != s.pos() || other.state() != s.state() {
		t.Errorf("restored, it is at %v with %+v; want %v with %+v", other.pos(), other.state(), s.pos(), s.state())
	}
}
