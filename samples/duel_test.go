package samples_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/fuzz"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

func TestDuel(t *testing.T) {
	t.Parallel()
	if got := molen(t, "replay", "duel/win.replay.json"); !strings.Contains(got, "assertions passed") {
		t.Errorf("the win was not checked against its assertions:\n%s", got)
	}
	molen(t, "check", "duel/win.replay.json")
	molen(t, "fuzz", "duel/scene.json", "--runs", "3")
}

func TestSixteenRandomDuellistsWinRounds(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	duel, err := scene.Load(os.DirFS("duel"), "scene.json", scene.Options{TypeScript: typescript.Transpile})
	check(err)
	var match kernel.Match
	var joins []kernel.Command
	for i := range 16 {
		match.Seats = append(match.Seats, fmt.Sprint("p", i+1))
		joins = append(joins, kernel.Command{Source: match.Seats[i], Type: kernel.Join, Payload: value.Null()})
	}
	w, err := duel.Build(match)
	check(err)
	heard := map[string]int{}
	w.On("*", func(e *kernel.Event) error { heard[e.Type]++; return nil })
	check(w.Step(joins...))
	player := fuzz.NewPlayer(w, 1, fuzz.Style{Sources: match.Seats, Rate: 2})
	for range 300 {
		check(w.Step(player.Commands(w)...))
	}
	if heard["fighter-joined"] != 16 || heard["round-won"] == 0 || heard["command-rejected"] > 0 {
		t.Errorf("heard %v", heard)
	}
}
