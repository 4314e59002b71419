package playback

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// In each tick of this game a raft drifts along x, and a buoy bobs up in every tenth tick and
// is put back by a later system in the same tick.
func build(match kernel.Match) (*kernel.World, error) {
	return kernel.New(kernel.Config{Match: match}, kernel.Plugin{Name: "sea", Setup: func(w *kernel.World) error {
		raft := must.Get(w.SpawnAs(w.ID("raft"), kernel.Transforms.With(kernel.Transform{})))
		buoy := must.Get(w.SpawnAs(w.ID("buoy"), kernel.Transforms.With(kernel.Transform{})))
		return errors.Join(w.AddSystem("drift", func(t *kernel.Tick) error {
			kernel.Transforms.Edit(w, raft).Pos[0]++
			if t.Number%10 == 0 {
				kernel.Transforms.Edit(w, buoy).Pos[1] = 1
			}
			return nil
		}), w.AddSystem("settle", func(*kernel.Tick) error {
			kernel.Transforms.Edit(w, buoy).Pos[1] = 0
			return nil
		}))
	}})
}

func simulate(t *testing.T, ticks int64) *Simulation {
	s := NewSimulation(must.Get((&Fixture{Ticks: ticks}).Inputs(t.Context(), build)))
	must.Do(s.Index(t.Context(), nil))
	return s
}

// expectWriters checks the game's writers at a position after the first.
func expectWriters(t *testing.T, s *Simulation, id string, position int64) {
	t.Helper()
	s.Pick(id)
	must.Do(s.Show(t.Context(), position))
	want := map[string]LastWrite{"transform.pos[2]": {Writer: Writer{System: StageBuild}, Tick: 0}}
	if id == "raft" {
		want["transform.pos[0]"] = LastWrite{Writer: Writer{System: "drift"}, Tick: position - 1}
	} else {
		want["transform.pos[1]"] = LastWrite{Writer: Writer{System: "settle"}, Tick: (position - 1) / 10 * 10}
	}
	_, _, writes := s.Picked()
	for path, write := range want {
		if writes[path] != write {
			t.Fatalf("%s.%s at %d: %v, want %v", id, path, position, writes[path], write)
		}
	}
}

func TestSnapshotsKeepToTheirBudget(t *testing.T) {
	s := simulate(t, 0)
	s.budget = 8 * bytesPerSnapshot
	for range 1000 {
		must.Do(s.Extend(nil))
	}
	if len(s.snapshots) > 8 || len(s.snapshots) < 3 || s.End != 1000 {
		t.Errorf("%d snapshots in %d steps", len(s.snapshots), s.End)
	}
	must.Do(s.Show(t.Context(), 777))
	if x := s.Components("raft").Get("transform").Get("pos").At(0); !value.Equal(x, value.Int(777)) {
		t.Errorf("x is %v", x)
	}
}

func TestWritersAreTheSameByAnyWay(t *testing.T) {
	s, random := simulate(t, 300), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		position := 1 + random.Int64N(s.End)
		expectWriters(t, s, []string{"raft", "buoy"}[random.IntN(2)], position)
		if random.IntN(10) == 0 {
			s.Cut(position)
			for range 40 {
				must.Do(s.Extend(nil))
			}
		}
	}
}

func TestWritersOverTheirBudgetAreKeptForThePickedEntityAlone(t *testing.T) {
	s := simulate(t, 300)
	expectWriters(t, s, "raft", 5)
	s.writers.budget = s.writers.size
	expectWriters(t, s, "raft", 300)
	if len(s.writers.entities) != 1 {
		t.Errorf("%d entities are indexed", len(s.writers.entities))
	}
	expectWriters(t, s, "buoy", 250)
}
