package rules

import (
	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

// A Bat slides along x.
type Bat struct {
	Dir   float64 `json:"dir" molen:"min=-1,max=1"`
	Speed float64 `json:"speed" molen:"positive"`
	Reach float64 `json:"reach" molen:"positive"` // half its width
}

// Move sets the bat's direction until the next Move.
type Move struct {
	Value float64 `json:"value" molen:"min=-1,max=1"`
}

func addBat(w *kernel.World) error {
	sliding := kernel.Query2(w, kernel.Transforms.Write(), bats.Write())
	if _, err := move.On(w, func(_ *kernel.Tick, _ kernel.Command, m *Move) error {
		for row := range sliding.All() {
			row.B.Dir = m.Value
		}
		return nil
	}); err != nil {
		return err
	}
	return w.AddSystem("slide", func(t *kernel.Tick) error {
		for row := range sliding.All() {
			pos, bat := &row.A.Pos, row.B
			step := float64(float64(bat.Dir*bat.Speed) * t.Dt)
			pos[0] = dmath.Clamp(pos[0]+step, bat.Reach-halfWidth, halfWidth-bat.Reach)
		}
		return nil
	})
}
