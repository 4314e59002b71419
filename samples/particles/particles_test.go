package particles_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/samples/particles"
)

func start(t testing.TB, game kernel.Plugin) *kernel.World {
	t.Helper()
	w, err := kernel.New(kernel.Config{TickRate: particles.TickRate}, game)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func runTo(t testing.TB, w *kernel.World, tick int64) *kernel.World {
	t.Helper()
	for w.Tick() < tick {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

// expect takes what the same experiment gives in Node 20 on x86-64.
func expect(t *testing.T, w *kernel.World, component *kernel.ComponentOf[particles.Particle], want string) {
	t.Helper()
	first, _ := component.Get(w, w.Find("e0"))
	if got := fmt.Sprintf("%s, first x %.9f", particles.Digest(w, component), first.Pos[0]); got != want {
		t.Errorf("after %d ticks: %s, want %s", w.Tick(), got, want)
	}
}

func TestPlainDigests(t *testing.T) {
	t.Parallel()
	w := start(t, particles.Plain())
	expect(t, runTo(t, w, 2000), particles.PlainParticles, "8878d217, first x 408.511548854")
	expect(t, runTo(t, w, 5000), particles.PlainParticles, "1210764c, first x 429.534394289")
}

func TestWindyDigest(t *testing.T) {
	t.Parallel()
	w := start(t, particles.Windy(dmath.Sin))
	expect(t, runTo(t, w, 700), particles.WindyParticles, "005b8048, first x 378.926005644")
}

func TestDigestSeesTheLastBitOfTheSine(t *testing.T) {
	after := func(wave func(float64) float64) string {
		return particles.Digest(runTo(t, start(t, particles.Windy(wave)), 10), particles.WindyParticles)
	}
	if after(dmath.Sin) == after(func(x float64) float64 { return math.Nextafter(dmath.Sin(x), 2) }) {
		t.Error("the digest did not change")
	}
}
