package main

import (
	"testing"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

// feedFrames steps crowd with a feed and without, in turns. The feed's cost is what it adds to a
// step, and the reading.
func feedFrames() []row {
	_, build := load("crowd")
	plain, followed := must.Get(build(kernel.Match{})), must.Get(build(kernel.Match{}))
	view := feed.New(feed.Options{})
	view.Follow(followed)
	must.Get(view.AddField("kinematicBody.vel[0]"))
	must.Get(view.AddField("collider.radius"))
	step, read := stepper(followed), func() { view.Read(0.5) }
	t := race(400, step, read, stepper(plain))
	mustAgree(followed.Hash(), plain.Hash())
	noting := t[0] - t[2]
	allocations := testing.AllocsPerRun(100, func() { step(); read() }) - testing.AllocsPerRun(100, stepper(plain))
	return []row{
		{
			"A frame's transforms and two fields of `crowd`, in Go", ratio(t[1]+noting, t[2]), " of a step", atMost(0.2),
			brief(t[1]) + " to read, and " + brief(noting) + " in each step, against " + brief(t[2]),
		},
		{"Allocations in a frame of the feed", allocations, "", atMost(0), ""},
	}
}
