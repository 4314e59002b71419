package main

import (
	"embed"
	"path"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

//go:embed testdata
var workloads embed.FS

func load(name string) (*replay.Fixture, replay.Build) {
	dir := path.Join("testdata", name)
	f := must.Get(replay.FixtureFromJSON(value.MustParse(must.Get(textfile.Read(workloads, path.Join(dir, "case.replay.json"))))))
	return f, must.Get(scene.Load(workloads, path.Join(dir, f.Scene), scene.Options{})).Build
}

// start returns a workload's world before its first tick, with its log queued.
func start(name string) *kernel.World {
	f, build := load(name)
	return must.Get(f.Start(build)).World
}

func stepper(w *kernel.World) func() { return func() { must.Do(w.Step()) } }
