package grouping

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

type team struct {
	Number int32 `json:"number"`
}

func TestFindAgreesWithAScan(t *testing.T) {
	teams := kernel.Define[team]("team")
	w, r := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "teams", Components: []kernel.Component{teams}})), rand.New(rand.NewPCG(1, 2))
	x := New(w, teams, func(id kernel.ID) (int32, bool) {
		t, has := teams.Get(w, id)
		return t.Number, has
	})
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	for turn := range 5000 {
		id, key := w.ID(fmt.Sprint("u", r.IntN(50))), r.Int32N(20)
		switch kind := r.IntN(200); {
		case !w.Exists(id):
			must.Get(w.SpawnAs(id, teams.With(team{r.Int32N(20)})))
		case kind == 0:
			must.Do(w.Restore(&snapshot))
		case kind == 1:
			must.Do(w.Snapshot(&snapshot))
		case kind < 20:
			teams.Remove(w, id)
		case kind < 60:
			w.Destroy(id)
		default:
			must.Do(teams.Set(w, id, team{r.Int32N(20)}))
		}
		want := slices.DeleteFunc(w.Select([]string{"team"}, nil), func(id kernel.ID) bool { return teams.View(w, id).Number != key })
		if !slices.Equal(x.Find(key), want) {
			t.Fatalf("turn %d: team %d is %v, want %v", turn, key, x.Find(key), want)
		}
	}
}
