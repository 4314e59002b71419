package main

import (
	"fmt"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/gameplay"
	"github.com/molen-sim/molen/gameplay/figures"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/physics"
	"github.com/molen-sim/molen/physics/character"
)

// walkingFigures has each walk its own way, at its own pace, with something in its hand.
func walkingFigures() []row {
	const work = "A step of 1,000 walking figures, each holding something"
	w := must.Get(kernel.New(kernel.Config{}, gameplay.Plugin(), physics.Plugin(), character.Plugin(), figures.Plugin()))
	for i := range 1000 {
		angle := float64(i)
		id := must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{Rot: kernel.Some(dmath.Identity())}),
			figures.Figures.With(figures.Figure{Preset: "human.adult"}),
			physics.Characters.With(physics.Character{Speed: 1 + angle/2000, Gravity: 20, Grounded: true}),
			physics.MoveIntents.With(physics.MoveIntent{Dir: dmath.Vec2{dmath.Sin(angle), dmath.Cos(angle)}})))
		must.Get(w.Spawn(gameplay.Parents.With(gameplay.Parent{ID: id}), figures.Attachments.With(figures.Attachment{Socket: "hand.r"})))
	}
	step := warmStepper(w)
	t := race(100, step, warmStepper(start("crowd")))
	empty := func(more ...kernel.Plugin) func() {
		step := warmStepper(must.Get(kernel.New(kernel.Config{}, append([]kernel.Plugin{gameplay.Plugin(), physics.Plugin()}, more...)...)))
		return func() {
			for range 1000 {
				step()
			}
		}
	}
	idle := race(50, empty(figures.Plugin()), empty())
	added := (idle[0] - idle[1]) / 1000
	return []row{
		{work, ratio(t[0], t[1]), " steps of `crowd`", atMost(3), fmt.Sprintf("%s against %s", brief(t[0]), brief(t[1]))},
		{"The same, once steady", testing.AllocsPerRun(20, step), " allocations", atMost(0), ""},
		{"What the plugin adds to a step with no figure", 100 * ratio(added, t[1]), "% of a step of `crowd`", atMost(0.1), brief(added)},
	}
}
