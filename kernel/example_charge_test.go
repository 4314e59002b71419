package kernel_test

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// A verb whose work can be far greater than its arguments charges for it first.
func ExampleWorld_Charge() {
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
