// Package mouse is the Go side of a page's mouse.js, for the viewer and an
// exported site alike.
package mouse

import (
	"fmt"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/host"
	"github.com/molen-sim/molen/input"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Gesture is a press and its release, with the camera as the page then had it.
type Gesture struct {
	Button            string
	Pressed, Released []float64
	View              host.View
	Held              bool // the button is still down, at Released
}

// Feed tells a mapper what the gesture met in w.
func (g Gesture) Feed(m *input.Mapper, w *kernel.World) error {
	if len(g.Pressed) != 2 || len(g.Released) != 2 {
		return fmt.Errorf("pressed has %d numbers and released has %d; expected [x, y] in each", len(g.Pressed), len(g.Released))
	}
	pick, err := g.View.Pick(w, dmath.Vec2(g.Pressed), dmath.Vec2(g.Released))
	if err != nil {
		return err
	}
	if g.Held {
		return m.Hold(w, g.Button, pick)
	}
	return m.Point(w, g.Button, pick)
}

// Rules returns an input block's pointer rules, by which a page knows the buttons to take.
func Rules(block value.Value) value.Value {
	var rules []value.Value
	for _, rule := range block.Get("emit").Elements() {
		if rule.Get("kind").Text() == "pointer" {
			rules = append(rules, rule)
		}
	}
	return value.Array(rules...)
}
