package main

import (
	"fmt"
	"os"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// newLastWave returns the shooter at its busiest: four players who fire without a pause, each
// to a side of their own, and a last wave that has closed in and replaces all that they kill.
func newLastWave() *kernel.World {
	match := kernel.Match{Seats: []string{"p1", "p2", "p3", "p4"}, Game: value.MustParse(`{"firstWave": 5, "restTicks": 1}`)}
	game := must.Get(scene.Load(os.DirFS("samples/shooter"), "scene.json", scene.Options{TypeScript: typescript.Transpile}))
	w := must.Get(game.Build(match))
	var commands []kernel.Command
	for i, dir := range []string{"[-1, -1]", "[1, -1]", "[-1, 1]", "[1, 1]"} {
		commands = append(commands, kernel.Command{Source: match.Seats[i], Type: kernel.Join, Payload: value.Null()},
			kernel.Command{Source: match.Seats[i], Seq: 1, Type: "fire", Payload: value.MustParse(`{"dir": ` + dir + `}`)})
	}
	must.Do(w.Step(commands...))
	for range 150 {
		must.Do(w.Step())
	}
	return w
}

func shooterRollback() []row {
	w, crowd := newLastWave(), warmStepper(start("crowd"))
	count := func(component string) int { return len(w.Select([]string{component}, nil)) }
	score := func() float64 { return w.Get(w.Find("game"), "progress").Get("score").Float() }
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	before := score()
	rollBack := func(afterStep func()) turn {
		return timed(1, func() {
			must.Do(w.Restore(&snapshot))
			for range 8 {
				must.Do(w.Step())
				afterStep()
			}
		})
	}
	var later kernel.Snapshot
	t := takeTurns(100, timed(1, func() {
		for range 8 {
			crowd()
		}
	}), rollBack(func() {}), rollBack(func() {
		must.Do(w.Snapshot(&later))
		w.Checksum()
	}))
	const unit = "× 8 plain steps of `crowd`"
	work := fmt.Sprintf("Restoring `shooter` and running 8 steps, with %d enemies and %d bullets", count("enemy"), count("bullet"))
	return []row{
		{work, ratio(t[1], t[0]), unit, atMost(1), fmt.Sprintf("%s; %.0f points scored", against(t[1], t[0]), score()-before)},
		{"The same, with a snapshot and a checksum after each", ratio(t[2], t[0]), unit, goal{}, brief(t[2])},
	}
}
