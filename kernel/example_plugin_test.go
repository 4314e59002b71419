package kernel_test

import (
	"fmt"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A system that writes whichever field its data names, as a tween does.
func ExampleWorld_SetPart() {
	type fuel struct {
		Left float64 `json:"left" molen:"min=0"`
	}
	w := must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "game", Components: []kernel.Component{kernel.Define[fuel]("fuel")}}))
	id := must.Get(w.SpawnJSON(w.ID("ship"), value.MustParse(`{"fuel": {"left": 1}}`)))

	fmt.Println(w.SetPart(id, "fuel", []string{"left"}, value.Int(5)), w.Get(id, "fuel"))
	fmt.Println(w.SetPart(id, "fuel", []string{"lift"}, value.Int(5)), "lift"+kernel.Suggest("lift", []string{"left"}))

	overdrawn := value.MustParse(`{"left": -1}`)
	fmt.Println(w.Set(id, "fuel", overdrawn) != nil, w.SetUnchecked(id, "fuel", overdrawn))
	// Output:
	// true {"left":5}
	// false lift; did you mean "left"?
	// true <nil>
}

type alarm struct{ room string }

func (a *alarm) JSON() (value.Value, error) {
	return value.Object(value.M("entity", value.String(a.room))), nil
}

// An event whose type comes from data, and a listener that finds whom it is about.
func ExampleWorld_EmitPayload() {
	w := must.Get(kernel.New(kernel.Config{}))
	must.Get(w.SpawnAs(w.ID("hall")))
	w.On("*", func(e *kernel.Event) error {
		id, _, err := e.Entity()
		fmt.Println(e.Type, "in", w.Name(id))
		return err
	})
	must.Do(w.EmitPayload("fire", &alarm{"hall"}))
	// Output: fire in hall
}
