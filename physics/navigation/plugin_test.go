package navigation

import (
	"slices"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

func TestProbeGivesItsDigest(t *testing.T) {
	p := Plugin()
	if got, err := p.Fingerprint(); err != nil || got != p.Probe.Digest {
		t.Errorf("got %s, %v; expected %s", got, err, p.Probe.Digest)
	}
}

func TestProbeTakesADetour(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{TickRate: 30}, Plugin()))
	must.Do(probe(w))
	for range Plugin().Probe.Ticks {
		must.Do(w.Step())
		state := must.Get(parseWatches(must.Get(w.Save()).Providers.Get("$navigation")))
		if slices.ContainsFunc(state.All, func(w watch) bool { return w.Mode == detouring }) {
			return
		}
	}
	t.Error("no agent took one")
}
