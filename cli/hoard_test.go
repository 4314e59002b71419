package cli_test

import "github.com/molen-sim/molen/kernel"

// hoarded is state of a world that no save holds.
type hoarded struct {
	firstByKey map[string]float64
	total      float64
}

// hoard is a plugin whose verbs give scripts hidden state.
var hoard = kernel.Plugin{Name: "hoard",
	Verbs: []*kernel.Verb{
		kernel.DefineVerb("first(key, value)", "", func(w *kernel.World, key string, v float64) (float64, error) {
			h, _ := kernel.Lookup[*hoarded](w)
			if _, known := h.firstByKey[key]; !known {
				h.firstByKey[key] = v
			}
			return h.firstByKey[key], nil
		}),
		kernel.DefineVerb("total(more)", "", func(w *kernel.World, more float64) (float64, error) {
			h, _ := kernel.Lookup[*hoarded](w)
			h.total += more
			return h.total, nil
		}),
	},
	Setup: func(w *kernel.World) error {
		kernel.Provide(w, &hoarded{firstByKey: map[string]float64{}})
		return nil
	},
}
