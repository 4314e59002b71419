package kernel_test

import (
	"fmt"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Where order cannot matter, whole columns are quicker than rows, and may use threads.
func ExampleRows1_Columns() {
	w := must.Get(kernel.New(kernel.Config{Threads: 2}))
	ball := must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{})))

	placed := kernel.Query1(w, kernel.Transforms.Write())
	lift := func(transforms []kernel.Transform) {
		for i := range transforms {
			transforms[i].Pos[1]++
		}
	}
	must.Do(w.AddSystem("lift", func(*kernel.Tick) error {
		placed.Columns(lift)
		return nil
	}))
	must.Do(w.Step())
	fmt.Println(kernel.Transforms.View(w, ball).Pos)
	// Output: [0 1 0]
}

// State outside the components joins hashes, saves and snapshots as a provider.
func ExampleProvider() {
	score := 0.0
	w := must.Get(kernel.New(kernel.Config{}))
	must.Do(w.AddProvider(kernel.Provider{
		Name: "score",
		Save: func() value.Value { return value.Number(score) },
		Load: func(saved value.Value) (func(), error) {
			if saved.Kind() != value.KindNumber {
				return nil, value.Mismatch("a number", saved)
			}
			return func() { score = saved.Float() }, nil
		},
	}))

	score = 7
	saved := must.Get(w.Save())
	score = 99
	must.Do(w.Load(saved))
	fmt.Println(saved.Providers, score)
	// Output: {"score":7} 7
}

// One plugin offers an object, and a later one finds it by its type.
func ExampleProvide() {
	type Climate struct{ Rainfall float64 }
	weather := kernel.Plugin{Name: "weather", Setup: func(w *kernel.World) error {
		kernel.Provide(w, &Climate{Rainfall: 800})
		return nil
	}}
	farm := kernel.Plugin{Name: "farm", Setup: func(w *kernel.World) error {
		climate, found := kernel.Lookup[*Climate](w)
		fmt.Println(climate.Rainfall, found)
		return nil
	}}
	must.Get(kernel.New(kernel.Config{}, weather, farm))
	// Output: 800 true
}

// List a verb in Plugin.Verbs, and scripts call it as molen.dice.roll(6). Call tests it without them.
func ExampleDefineVerb() {
	roll := kernel.DefineVerb("dice.roll(sides)", "Rolls a die.", func(w *kernel.World, sides uint8) (int32, error) {
		return int32(1 + w.Rand().Int(int(sides))), nil
	})
	w := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "dice", Verbs: []*kernel.Verb{roll}}))

	fmt.Println(roll.Call(w, []value.Value{value.Number(1)}))
	_, err := roll.Call(w, []value.Value{value.String("six")})
	fmt.Println(err)
	// Output:
	// 1 <nil>
	// sides: invalid value; expected an integer from 0 to 255; received "six"
}

// An observer is where a profiler or a tracer stands.
func ExampleWorld_Observe() {
	w := must.Get(kernel.New(kernel.Config{}))
	idle := func(*kernel.Tick) error { return nil }
	must.Do(w.AddSystemAt(kernel.PhaseLate, 0, "camera", idle))
	must.Do(w.AddSystem("ai", idle))

	stop := w.Observe(kernel.Observer{Enter: func(s kernel.Scope) {
		if s.Kind == kernel.ScopeSystem {
			fmt.Println(s.Name)
		}
	}})
	defer stop()
	must.Do(w.Step())
	// Output:
	// ai
	// camera
}

// A test can ask, after its runs, for the names that led nowhere.
func ExampleAudit() {
	var audit kernel.Audit
	w := must.Get(kernel.New(kernel.Config{Audit: &audit}))
	w.On("exploded", func(*kernel.Event) error { return nil })
	must.Do(w.Emit("explode", value.Value{}))
	fmt.Println(audit.Slips())
	// Output: [event "exploded" is listened for but never emitted; did you mean "explode"?]
}
