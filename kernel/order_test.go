package kernel_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// orderWorld returns a world, and a function that steps it with two commands from
// each source and gives the sources in the order they ran.
func orderWorld(t *testing.T, config kernel.Config) (*kernel.World, func(sources ...string) []string) {
	w := must.Get(kernel.New(config, kernel.Plugin{Name: "p", Commands: []kernel.CommandType{pushes}}))
	var ran []kernel.Command
	must.Get(pushes.On(w, func(_ *kernel.Tick, c kernel.Command, _ *Push) error {
		if !w.Rehearsing() {
			ran = append(ran, c)
		}
		return nil
	}))
	return w, func(sources ...string) (order []string) {
		var handed []kernel.Command
		for _, source := range sources {
			handed = append(handed, push(source, 2*w.Tick()+1, 0), push(source, 2*w.Tick(), 0))
		}
		ran = nil
		must.Do(w.Step(handed...))
		for pair := range slices.Chunk(ran, 2) {
			if pair[0].Source != pair[1].Source || pair[0].Seq > pair[1].Seq {
				t.Fatalf("one source's commands ran apart or out of order: %v", ran)
			}
			order = append(order, pair[0].Source)
		}
		same(t, len(order), len(sources))
		return order
	}
}

func TestRotationIsFairToAnySenders(t *testing.T) {
	const ties = 1200
	for _, senders := range []string{"p1 p2", "p1 p3", "p2 p4", "p1 p2 p4", "p1 p2 p3 p4"} {
		for _, beat := range []int{1, 2, 12} {
			_, step := orderWorld(t, kernel.Config{CommandOrder: kernel.RotatingOrder})
			sources, first, ahead := strings.Fields(senders), map[string]int{}, 0
			step("p1", "p2", "p3", "p4")
			for range ties {
				order := step(sources...)
				if first[order[0]]++; slices.Index(order, sources[0]) < slices.Index(order, sources[1]) {
					ahead++
				}
				for range beat - 1 {
					step()
				}
			}
			near := func(got, want int) bool { return max(got-want, want-got) < 70 } // four standard deviations
			if !near(ahead, ties/2) || slices.ContainsFunc(sources, func(s string) bool { return !near(first[s], ties/len(sources)) }) {
				t.Errorf("%s, every %d ticks: first %v, and %s before %s %d times in %d", senders, beat, first, sources[0], sources[1], ahead, ties)
			}
		}
	}
}

func TestRotationFollowsFromTheState(t *testing.T) {
	orders := func(step func(...string) []string) (all string) {
		for range 20 {
			all += strings.Join(step("c", "a", "b"), "")
		}
		return all
	}
	config := kernel.Config{CommandOrder: kernel.RotatingOrder}
	w, step := orderWorld(t, config)
	start, generator := must.Get(w.Save()), w.Rand().State()
	want := orders(step)
	same(t, w.Rand().State(), generator)

	config.Seed, config.Match.RejectFaults = value.Int(7), true
	other, step := orderWorld(t, config)
	same(t, orders(step) == want, false)
	must.Do(other.Load(start))
	same(t, orders(step), want)

	_, step = orderWorld(t, kernel.Config{})
	same(t, orders(step), strings.Repeat("abc", 20))
	_, err := kernel.New(kernel.Config{CommandOrder: "random"})
	fails(t, err, `"rotate"`)
}
