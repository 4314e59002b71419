package fuzz_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func TestSixteenRandomDuellistsWinRounds(t *testing.T) {
	t.Parallel()
	duel, err := scene.Load(os.DirFS("../../../samples/duel"), "scene.json", scene.Options{TypeScript: typescript.Transpile})
	must.Do(err)
	var match kernel.Match
	var joins []kernel.Command
	for i := range 16 {
		match.Seats = append(match.Seats, fmt.Sprint("p", i+1))
		joins = append(joins, kernel.Command{Source: match.Seats[i], Type: kernel.Join, Payload: value.Null()})
	}
	w, err := duel.Build(match)
	must.Do(err)
	heard := map[string]int{}
	w.On("*", func(e *kernel.Event) error { heard[e.Type]++; return nil })
	must.Do(w.Step(joins...))
	player := fuzz.NewPlayer(w, 1, fuzz.Style{Sources: match.Seats, Rate: 2})
	for range 300 {
		must.Do(w.Step(player.Commands(w)...))
	}
	if heard["fighter-joined"] != 16 || heard["round-won"] == 0 || heard["command-rejected"] > 0 {
		t.Errorf("heard %v", heard)
	}
}
