package testgame

import "github.com/molen-sim/molen/kernel"

type count struct {
	Shots int32 `json:"shots"`
}

var counts = kernel.Define[count]("count")

// Tally is [Build] with a system that counts the shots in flight, tick after tick,
// in a component.
func Tally(match kernel.Match) (*kernel.World, error) { return tally(match, false) }

// HiddenTally is [Tally] with a mistake: the system keeps the count in a variable, and
// only copies it to the component. The two have one identity, and give the same states
// until a tick is run twice or a state is loaded.
func HiddenTally(match kernel.Match) (*kernel.World, error) { return tally(match, true) }

func tally(match kernel.Match, hidden bool) (*kernel.World, error) {
	setup := func(w *kernel.World) error {
		board, err := w.SpawnAs(w.ID("board"), counts.With(count{}))
		if err != nil {
			return err
		}
		var total int32
		return w.AddSystem("tally", func(*kernel.Tick) error {
			shown := counts.Edit(w, board)
			if !hidden {
				total = shown.Shots
			}
			for _, id := range w.Select([]string{"body"}, nil) {
				if body, _ := Bodies.Get(w, id); body.Fuse > 0 {
					total++
				}
			}
			shown.Shots = total
			return nil
		})
	}
	return kernel.New(kernel.Config{Match: match}, Game, kernel.Plugin{Name: "tally", Components: []kernel.Component{counts}, Setup: setup})
}
