package particles_test

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/samples/particles"
)

func TestFixedDigest(t *testing.T) {
	t.Parallel()
	w := runTo(t, start(t, particles.Fixed()), 2000)
	first, _ := particles.FixedParticles.Get(w, w.Find("e0"))
	got := fmt.Sprintf("%s, first x %.4f", particles.FixedDigest(w), first.Pos[0].Float())
	if want := "f6efb0dd, first x 340.1143"; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}

func TestFixedFollowsFloatUntilChaosPartsThem(t *testing.T) {
	float, fix := runTo(t, start(t, particles.Plain()), 30), runTo(t, start(t, particles.Fixed()), 30)
	for id := range float.Entities() {
		a, _ := particles.PlainParticles.Get(float, id)
		b, _ := particles.FixedParticles.Get(fix, id)
		if gap := a.Pos.Sub(dmath.Vec2{b.Pos[0].Float(), b.Pos[1].Float()}).Norm(); gap > 0.25 {
			t.Errorf("%s is %v from its float twin", float.Name(id), gap)
		}
	}
}

func TestFixedSurvivesSaveAndLoad(t *testing.T) {
	w, resumed := runTo(t, start(t, particles.Fixed()), 5), start(t, particles.Fixed())
	state, err := w.Save()
	if err == nil {
		err = resumed.Load(state)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, want := runTo(t, resumed, 10).Hash(), runTo(t, w, 10).Hash(); got != want {
		t.Errorf("hash %s, want %s", got, want)
	}
}

// BenchmarkParticles times the first 500 ticks of each game.
func BenchmarkParticles(b *testing.B) {
	for _, game := range []kernel.Plugin{particles.Plain(), particles.Fixed()} {
		b.Run(game.Name, func(b *testing.B) {
			for b.Loop() {
				runTo(b, start(b, game), 500)
			}
		})
	}
}
