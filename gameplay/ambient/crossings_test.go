package ambient

import (
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay/ambient/internal/lanes"
	"github.com/molen-sim/molen/kernel"
)

func TestPedestriansGetAcrossBusyRoads(t *testing.T) {
	for _, subclass := range []string{"residential", "primary"} { // without lights and with them
		w := build(kernel.Config{TickRate: 5}, `{"classes": ["car", "pedestrian"], `+network(`"sidewalks": true, "ways": [
			{"class": "road", "subclass": "`+subclass+`", "points": [[-120, 0], [120, 0]]}, {"class": "road", "points": [[0, -120], [0, 120]]},
			{"class": "path", "subclass": "crossing", "points": [[60, -30], [60, 30]]}]`)+`}`)
		observe(w, `{"stuckSeconds": 1e9, "car": {"near": 0, "perLaneKm": 25}, "pedestrian": {"near": 0, "keep": 9000, "perLaneKm": 10}}`)
		l, waited := lifeOf(w), map[Kind]float64{}
		run(w, 900, func() {
			for row := range l.agents.All() {
				if row.A.State == Wait {
					waited[row.A.Kind] = max(waited[row.A.Kind], l.spent(row.A))
				}
			}
		})
		t.Log(subclass, Summary(w), waited)
		if waited[Pedestrian] == 0 || waited[Pedestrian] > 120 || waited[Car] > 200 {
			t.Errorf("%s: the longest waits are %v", subclass, waited)
		}
	}
}

func TestCarsObeyTheLights(t *testing.T) {
	w := build(kernel.Config{TickRate: 5}, `{`+crossroads+`}`)
	observe(w, `{}`)
	l, before, entered := lifeOf(w), map[kernel.ID]bool{}, 0
	run(w, 200, func() {
		l.gather()
		for i := range l.actors {
			a := &l.actors[i]
			if a.Kind != Car || a.out == nil || !a.lane.End.HasSignals() {
				continue
			}
			past := a.toLine() < -0.01
			if past && before[a.id] {
				entered++
				if a.out.In.Light(l.seconds()) == lanes.Red && a.out.In.Light(l.seconds()-2) == lanes.Red {
					t.Errorf("tick %d: %v enters on red", w.Tick(), a.id)
				}
			}
			before[a.id] = !past
			for _, arm := range a.lane.End.Arms {
				if arm.Dir.Dot(a.out.In.Dir) == 0 && arm.Light(l.seconds()) != lanes.Red && a.out.In.Light(l.seconds()) != lanes.Red {
					t.Fatalf("tick %d: both roads may go", w.Tick())
				}
			}
		}
	})
	if entered < 20 {
		t.Errorf("%d cars entered", entered)
	}
}

func TestCarsWaitAtALevelCrossing(t *testing.T) {
	w := build(kernel.Config{TickRate: 5}, `{"classes": ["car", "train"], `+network(`"ways": [
		{"class": "rail", "points": [[-500, 0], [500, 0]]}, {"class": "road", "points": [[0, -200], [0, 200]]}]`)+`}`)
	observe(w, `{}`)
	held := 0
	run(w, 600, func() {
		train, onTrack, waiting := false, false, false
		for row := range lifeOf(w).agents.All() {
			if row.A.Kind == Train {
				train = train || dmath.Abs(row.B.Pos[0]) < row.A.Length/2+3
			} else {
				onTrack, waiting = onTrack || dmath.Abs(row.B.Pos[2]) < row.A.Length/2+1.4, waiting || row.A.State == Wait
			}
		}
		if train && onTrack {
			t.Fatalf("tick %d: a car is under the train", w.Tick())
		}
		if train && waiting {
			held++
		}
	})
	if held == 0 {
		t.Error("no car ever waited for a train")
	}
}
