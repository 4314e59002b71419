package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/bridge/wasm/site"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

//go:embed wasm.mjs
var wasmTimer []byte

func wasmTrials() []trial { return []trial{{"wasm-speed", wasmSpeed}, {"wasm-size", wasmSize}} }

// crowdSite is what "molen export" makes of crowd.
func crowdSite() site.Site {
	f, _ := load("crowd")
	game, _, err := wasm.Pack(workloads, path.Join("testdata/crowd", f.Scene), scene.Options{})
	return must.Get(site.New(must.Get(game, err), site.Room{}, must.Get(site.Build(context.Background(), site.Program))))
}

// wasmSpeed runs the same ticks here and in Node, in turns, so that a busy machine slows both.
func wasmSpeed() []row {
	const work, rounds, ticks = "A step of `crowd` as wasm, in Node", 60, 5
	if _, err := exec.LookPath("node"); err != nil {
		return []row{{work, 0, "", goal{}, "not measured: node is not installed"}}
	}
	dir := must.Get(os.MkdirTemp("", "molen-bench"))
	defer func() { must.Do(os.RemoveAll(dir)) }()
	files := crowdSite()
	files["timer.mjs"], files["package.json"] = wasmTimer, []byte(`{"type": "module"}`)
	must.Do(files.Write(dir))

	node := exec.Command("node", filepath.Join(dir, "timer.mjs"))
	node.Stderr = os.Stderr
	orders, answers := must.Get(node.StdinPipe()), json.NewDecoder(must.Get(node.StdoutPipe()))
	must.Do(node.Start())
	_, build := load("crowd")
	w := must.Get(build(kernel.Match{}))
	var native, inNode []time.Duration
	var answer struct {
		Nanoseconds time.Duration
		Hash        string
	}
	for range rounds {
		must.Get(fmt.Fprintln(orders, ticks))
		must.Do(answers.Decode(&answer))
		native, inNode = append(native, timed(ticks, stepper(w))()), append(inNode, answer.Nanoseconds/ticks)
	}
	must.Do(orders.Close())
	must.Do(answers.Decode(&answer))
	must.Do(node.Wait())
	if answer.Hash != w.Hash() {
		panic(fmt.Sprintf("crowd ends at %s in Node, and at %s here", answer.Hash, w.Hash()))
	}
	slices.Sort(native)
	slices.Sort(inNode)
	ours, theirs := native[rounds/4], inNode[rounds/4]
	return []row{{work, ratio(theirs, ours), "× native", atMost(4), brief(theirs) + " against " + brief(ours)}}
}

func wasmSize() []row {
	const work = "An exported site without its scene, with Brotli"
	if _, err := exec.LookPath("brotli"); err != nil {
		return []row{{work, 0, "", goal{}, "not measured: brotli is not installed"}}
	}
	files := crowdSite()
	delete(files, "game.json")
	var rows []row
	for _, quality := range []string{"11", "9"} { // Brotli's default, which takes minutes, and a server's quicker one
		megabytes := map[string]float64{}
		var total float64
		for name, data := range files {
			brotli := exec.Command("brotli", "--quality="+quality, "--lgwin=24", "--stdout")
			brotli.Stdin = bytes.NewReader(data)
			megabytes[name] = float64(len(must.Get(brotli.Output()))) / 1e6
			total += megabytes[name]
		}
		detail := fmt.Sprintf("molen.wasm is %.3g MB of that, and %.3g MB plain", megabytes["molen.wasm"], float64(len(files["molen.wasm"]))/1e6)
		rows = append(rows, row{work + " at quality " + quality, total, " MB", atMost(6), detail})
	}
	return rows
}
