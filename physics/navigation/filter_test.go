package navigation

import (
	"slices"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func TestAFilterReadsAComponentWhoseNameHoldsADot(t *testing.T) {
	game := kernel.Plugin{Name: "game", Components: []kernel.Component{kernel.DefineJSON("model.signals", nil)}}
	w := must.Get(kernel.New(kernel.Config{}, Plugin(), game))
	spawn(w, "shut", `{"transform": {"pos": [1, 0, 0]}, "model.signals": {"open": 0}}`)
	open := spawn(w, "open", `{"transform": {"pos": [2, 0, 0]}, "model.signals": {"open": 1}}`)
	filter := Filter{Where: value.MustParse(`{"model.signals.open": 1}`)}
	if got := must.Get(Nearest(w, dmath.Vec2{}, kernel.ID{}, filter, NearestOptions{})); !slices.Equal(got, []kernel.ID{open}) {
		t.Errorf("found %d entities, want only the open one", len(got))
	}
}
