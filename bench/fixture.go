package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// The game does almost nothing, so that what a fixture adds is as large a share as it can be.
const walkerScene = `{
	"format": "molen/scene@3", "name": "walker", "seed": 1, "tickRate": 60,
	"commands": {"move": {}},
	"entities": [{"id": "walker", "components": {"transform": {"pos": [0, 0, 0]}}}],
	"scripts": [{"id": "walk", "checkpoint": "state",
		"code": "molen.onCommand('move', (by) => { const [x] = molen.get('walker', 'transform').pos; molen.patch('walker', 'transform', {pos: [x + by.x, 0, 0]}); molen.emit('moved', {x}); });"}]
}`

// aLongFixture times whole commands, with their reading and writing of files.
func aLongFixture() []row {
	const ticks = 36_000
	folder := must.Get(os.MkdirTemp("", "molen-bench"))
	defer os.RemoveAll(folder)
	f := replay.Fixture{Scene: "scene.json", Ticks: ticks}
	for tick := range int64(ticks) {
		f.Commands = append(f.Commands, kernel.Command{Source: "p1", Seq: tick, Tick: tick, Type: "move", Payload: value.Object(value.M("x", value.Int(tick%7-3)))})
	}
	scene, fixture := filepath.Join(folder, "scene.json"), filepath.Join(folder, "long.replay.json")
	must.Do(os.WriteFile(scene, []byte(walkerScene), 0o600))
	must.Do(os.WriteFile(fixture, f.JSON().AppendIndented(nil), 0o600))
	t := race(5, molen("sim", "run", scene, "--commands", fixture, "--ticks", fmt.Sprint(ticks), "--hash"), molen("replay", fixture, "--record"), molen("replay", fixture))
	return []row{
		{"Recording a fixture of 36,000 ticks, with a command in each", ratio(t[1], t[0]), "× `sim run` of it", atMost(4), brief(t[1])},
		{"Replaying it", ratio(t[2], t[0]), "× `sim run` of it", atMost(4), brief(t[2])},
	}
}

// molen returns a function that runs a command, which must succeed.
func molen(args ...string) func() {
	return func() {
		var problems strings.Builder
		if (cli.Program{}).Run(context.Background(), args, io.Discard, &problems) != 0 {
			panic(fmt.Sprint(args, problems.String()))
		}
	}
}
