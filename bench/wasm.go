package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

//go:embed wasm.mjs
var wasmTimer []byte

//go:embed wasmfeed.mjs
var wasmFeedTimer []byte

func wasmTrials() []trial {
	return []trial{{"wasm-speed", wasmSpeed}, {"wasm-swarm", wasmSwarm}, {"wasm-feed", wasmFeed}, {"wasm-size", wasmSize}}
}

// export writes the site of a workload to a new folder, which the caller removes.
func export(workload string, flags ...string) (dir string) {
	dir = must.Get(os.MkdirTemp("", "molen-bench"))
	game := must.Get(os.MkdirTemp("", "molen-bench"))
	defer os.RemoveAll(game)
	must.Do(os.CopyFS(game, workloads))
	molen(append([]string{"export", filepath.Join(game, "testdata", workload, "scene.json"), "--out", dir}, flags...)...)()
	return dir
}

// nodeCommand puts a script into a site, and returns the command that runs it.
func nodeCommand(dir string, script []byte, flags ...string) *exec.Cmd {
	must.Do(os.WriteFile(filepath.Join(dir, "timer.mjs"), script, 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`), 0o600))
	node := exec.Command("node", append(flags, filepath.Join(dir, "timer.mjs"))...)
	node.Stderr = os.Stderr
	return node
}

// inNode runs an exported workload. Stop ends it, and returns its hash.
func inNode(ticksPerTurn time.Duration, workload string, flags ...string) (steps turn, stop func() string) {
	dir := export(workload, flags...)
	node := nodeCommand(dir, wasmTimer)
	orders, answers := must.Get(node.StdinPipe()), json.NewDecoder(must.Get(node.StdoutPipe()))
	must.Do(node.Start())
	var answer struct {
		Nanoseconds time.Duration
		Hash        string
	}
	steps = func() time.Duration {
		must.Get(fmt.Fprintln(orders, int64(ticksPerTurn)))
		must.Do(answers.Decode(&answer))
		return answer.Nanoseconds / ticksPerTurn
	}
	return steps, func() string {
		defer os.RemoveAll(dir)
		must.Do(orders.Close())
		must.Do(answers.Decode(&answer))
		must.Do(node.Wait())
		return answer.Hash
	}
}

func mustAgree(a, b string) {
	if a != b {
		panic(fmt.Sprintf("the two runs end at %s and at %s", a, b))
	}
}

// wasmSpeed runs the same ticks here and in Node, in turns, so that a busy machine slows both.
func wasmSpeed() []row {
	const work, rounds, ticks = "A step of `crowd` as wasm, in Node", 60, 5
	if _, err := exec.LookPath("node"); err != nil {
		return []row{{work: work, detail: errNoNode.Error()}}
	}
	steps, stop := inNode(ticks, "crowd")
	_, build := load("crowd")
	w := must.Get(build(kernel.Match{}))
	t := takeTurns(rounds, steps, timed(ticks, stepper(w)))
	mustAgree(stop(), w.Hash())
	return []row{{work, ratio(t[0], t[1]), "× native", atMost(4), against(t[0], t[1])}}
}

func wasmSwarm() []row {
	const work, rounds, ticks = "A step of `swarm` as wasm, in Node", 30, 5
	if _, err := exec.LookPath("node"); err != nil {
		return []row{{work: work, detail: errNoNode.Error()}}
	}
	compiled, stopCompiled := inNode(ticks, "swarm")
	interpreted, stopInterpreted := inNode(ticks, "swarm", "--interpret")
	t := takeTurns(rounds, compiled, interpreted)
	mustAgree(stopCompiled(), stopInterpreted())
	return []row{{work, ratio(t[1], t[0]), "× the speed of `--interpret`", atLeast(10), against(t[0], t[1])}}
}

// wasmFeed counts all that a frame costs: reading it, and what the feed adds to the step before.
func wasmFeed() []row {
	const work = "A frame's transforms and two fields of `crowd` as wasm, into typed arrays"
	if _, err := exec.LookPath("node"); err != nil {
		return []row{{work: work, detail: errNoNode.Error()}}
	}
	dir := export("crowd")
	defer os.RemoveAll(dir)
	var got struct {
		Step, FollowedStep, Read time.Duration
		Entities                 int
		Bytes                    float64
		Hashes                   [2]string
	}
	must.Do(json.Unmarshal(must.Get(nodeCommand(dir, wasmFeedTimer, "--expose-gc").Output()), &got))
	mustAgree(got.Hashes[0], got.Hashes[1])
	added := max(got.FollowedStep-got.Step, 0)
	return []row{
		{work, ratio(got.Read, got.Step), "× a step there", atMost(0.2), fmt.Sprintf("%s, for %d entities", against(got.Read, got.Step), got.Entities)},
		{"The same, with what the feed adds to each step", ratio(got.Read+added, got.Step), "× a step there", atMost(0.2), against(got.Read+added, got.Step)},
		{"JavaScript's garbage in such a frame", got.Bytes, " bytes", goal{}, "the mean of 2,000 frames"},
	}
}

func wasmSize() []row {
	const work = "An exported site without its scene, with Brotli"
	if _, err := exec.LookPath("brotli"); err != nil {
		return []row{{work, 0, "", goal{}, "not measured: brotli is not installed"}}
	}
	dir := export("crowd")
	defer os.RemoveAll(dir)
	files := map[string][]byte{}
	must.Do(filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "game.json" && entry.Name() != ".molen-export.json" {
			files[entry.Name()], err = os.ReadFile(file)
		}
		return err
	}))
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
		limit := map[string]goal{"11": atMost(6.5)}[quality]
		rows = append(rows, row{work + " at quality " + quality, total, " MB", limit, detail})
	}
	return rows
}
