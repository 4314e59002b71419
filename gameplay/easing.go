package gameplay

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
)

// ease maps a tween's progress to how far its value has come.
func ease(easing string, t float64) (float64, error) {
	r, g := 1-t, 2-float64(2*t)
	switch easing {
	case "linear":
		return t, nil
	case "quadIn":
		return float64(t * t), nil
	case "quadOut":
		return 1 - float64(r*r), nil
	case "quadInOut":
		if t < 0.5 {
			return float64(float64(2*t) * t), nil
		}
		return 1 - float64(float64(g*g)/2), nil
	case "cubicIn":
		return cube(t), nil
	case "cubicOut":
		return 1 - cube(r), nil
	case "cubicInOut":
		if t < 0.5 {
			return float64(float64(float64(4*t)*t) * t), nil
		}
		return 1 - float64(cube(g)/2), nil
	}
	known := []string{"linear", "quadIn", "quadOut", "quadInOut", "cubicIn", "cubicOut", "cubicInOut"}
	return 0, fmt.Errorf("unknown easing %q%s", easing, kernel.Suggest(easing, known))
}

func cube(x float64) float64 { return float64(float64(x*x) * x) }
