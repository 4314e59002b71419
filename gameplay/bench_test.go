package gameplay

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// scaling times the work that prepare returns at two sizes. Linear work costs
// the same for each item at both.
func scaling(b *testing.B, prepare func(b *testing.B, n int) func()) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			work := prepare(b, n)
			work()
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
		})
	}
}

func crowd(b *testing.B, n int, components string) *game {
	g, parsed := newGame(b, `{}`), value.MustParse(components)
	for range n {
		_, err := g.SpawnJSON(kernel.ID{}, parsed)
		must.Do(err)
	}
	return g
}

func scheduled(b testing.TB, n int) *game {
	g := newGame(b, `{}`)
	for range n {
		_, err := After(g.World, 1e9, "never", value.Value{})
		must.Do(err)
	}
	return g
}

func (g *game) step() { must.Do(g.Step()) }

func BenchmarkAfter(b *testing.B) {
	scaling(b, func(b *testing.B, n int) func() { return func() { scheduled(b, n) } })
}

func BenchmarkTimers(b *testing.B) {
	scaling(b, func(b *testing.B, n int) func() { return scheduled(b, n).step })
}

func BenchmarkTweens(b *testing.B) {
	for _, component := range []string{"transform", "custom"} {
		b.Run(component, func(b *testing.B) {
			scaling(b, func(b *testing.B, n int) func() {
				path := map[string]string{"transform": "pos[0]", "custom": "level"}[component]
				return crowd(b, n, `{"transform": {}, "custom": {"level": 0}, "tween": {"tweens": [
					{"component": "`+component+`", "path": "`+path+`", "to": 1, "ticks": 1e9}]}}`).step
			})
		})
	}
}

func BenchmarkChain(b *testing.B) {
	scaling(b, func(b *testing.B, n int) func() { return chain(b, n).step })
}

func BenchmarkMachines(b *testing.B) {
	scaling(b, func(b *testing.B, n int) func() {
		g := crowd(b, n, `{"fsm": {"state": "x", "transitions": [
			{"from": "x", "event": "lifetime-expired", "to": "y"}, {"from": "y", "event": "lifetime-expired", "to": "x"}]}}`)
		ids := g.Select([]string{"fsm"}, nil)
		return func() {
			for _, id := range ids {
				must.Do(Expiries.Emit(g.World, Expiry{id}))
			}
		}
	})
}
