package rules

import (
	"errors"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
)

func at(x, z float64) kernel.Part {
	return kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{x, 0, z}})
}

// The rules need no scene: a test spawns what it wants.
func TestAFallingBall(t *testing.T) {
	for name, c := range map[string]struct {
		batX float64
		want Progress
	}{
		"bounces off the bat, and breaks the brick": {0, Progress{Score: 10, Lives: 3}},
		"misses the bat, and costs a life":          {5, Progress{Score: 0, Lives: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			w, err := kernel.New(kernel.Config{}, Plugin)
			if err != nil {
				t.Fatal(err)
			}
			_, errBat := w.Spawn(at(c.batX, 8), bats.With(Bat{Speed: 10, Reach: 1.5}))
			_, errBrick := w.Spawn(at(0, -5), bricks.With(Brick{Points: 10}))
			ball, errBall := w.Spawn(at(0, 0), balls.With(Ball{Dir: dmath.Vec3{0, 0, 1}, Speed: 12}), progress.With(Progress{Lives: 3}))
			if err := errors.Join(errBat, errBrick, errBall); err != nil {
				t.Fatal(err)
			}
			for range 90 {
				if err := w.Step(); err != nil {
					t.Fatal(err)
				}
			}
			if got, _ := progress.Get(w, ball); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}
