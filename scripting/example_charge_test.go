package scripting_test

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// A verb whose work can be far greater than its arguments charges for it first.
func Example_chargingForAVerb() {
	rolls := kernel.DefineVerb("dice.sum(count)", "Rolls many dice.", func(w *kernel.World, count uint32) (sum float64, err error) {
		if err := w.Charge(int64(count / 32)); err != nil {
			return 0, err
		}
		for range count {
			sum += float64(1 + w.Rand().Int(6))
		}
		return sum, nil
	})
	script := scripting.Script{ID: "greedy", Source: `molen.on('tick', () => { while (molen.dice.sum(4e9) < 7); })`}
	program := must.Get(scripting.Compile([]scripting.Script{script}, scripting.Options{}))
	w := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "dice", Verbs: []*kernel.Verb{rolls}}, program.Plugin(nil)))

	fmt.Println(errors.Is(w.Step(), kernel.ErrLimit))
	// Output: true
}

// A verb with an index charges a script that makes it stale between two queries.
func Example_chargingForAnIndex() {
	var rebuild kernel.RebuildCharge[uint64] // in a real plugin, one for each world
	query := kernel.DefineVerb("search()", "Searches an index of transforms.", func(w *kernel.World) error {
		writes, _ := kernel.Transforms.ScriptWrites(w)
		if !rebuild.Due(w, writes) {
			fmt.Println("free")
			return nil
		}
		fmt.Println("pays for", w.EntityCount())
		return w.Charge(int64(w.EntityCount()))
	})
	script := scripting.Script{ID: "s", Source: `molen.on('tick', () => {
		molen.search(); molen.search(); molen.spawn({transform: {pos: [0, 0, 0]}}); molen.search();
	})`}
	program := must.Get(scripting.Compile([]scripting.Script{script}, scripting.Options{}))
	w := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "index", Verbs: []*kernel.Verb{query}}, program.Plugin(nil)))
	must.Do(w.Step())
	// Output:
	// free
	// free
	// pays for 1
}
