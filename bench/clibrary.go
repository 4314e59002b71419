package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/clibrary"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
)

// throughC plays crowd here and in a C program, in turns.
func throughC() []row {
	const stepWork, frameWork = "A step of `crowd` through C, with no frames read", "A frame's transforms and two fields of `crowd`, through C"
	const rounds, frames = 200, 100
	folder := must.Get(os.MkdirTemp("", "molen-bench"))
	defer os.RemoveAll(folder)
	program, err := buildCPeer(folder)
	if errors.Is(err, clibrary.ErrNoCompiler) {
		return []row{{work: stepWork, detail: "not measured: " + err.Error()}, {work: frameWork, detail: "not measured: " + err.Error()}}
	}
	must.Do(err)
	must.Do(os.CopyFS(folder, workloads))
	c := startPeer(exec.Command(program, filepath.Join(folder, "testdata", "crowd", "scene.json")))
	defer c.stop()
	_, build := load("crowd")
	w := must.Get(build(kernel.Match{}))

	steps := takeTurns(rounds, c.steps(1), timed(1, stepper(w)))
	mustAgree(fmt.Sprintf("sha256:%012x", int64(c.ask("hash 12"))), w.Hash()[:len("sha256:")+12])

	c.ask("fields 0")
	t := takeTurns(rounds, c.timed("advance 0"), c.timed("frame 0"), timed(1, stepper(w)))
	noting := t[0] - t[2] // once frames are read, each step notes the poses
	detail := fmt.Sprintf("%s to read and copy, and %s in each step, against %s", brief(t[1]), brief(noting), brief(t[2]))
	return []row{
		{stepWork, ratio(steps[0], steps[1]), "× Go", atMost(1.05), against(steps[0], steps[1])},
		{frameWork, ratio(t[1]+noting, t[2]), " of a step", atMost(0.2), detail},
		{"Allocations in such a frame", c.ask(fmt.Sprint("allocations ", frames)) / frames, "", atMost(0), ""},
	}
}

func buildCPeer(folder string) (program string, err error) {
	build := clibrary.Build{Package: "github.com/molen-sim/molen/bench/library"}
	compiler, err := build.Compiler()
	if err != nil {
		return "", err
	}
	if _, err := build.Into(context.Background(), folder); err != nil {
		return "", err
	}
	header := must.Get(exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/molen-sim/molen/bindings/c").Output())
	program = filepath.Join(folder, "peer")
	args := slices.Concat(compiler[1:], []string{
		"-O2", "-o", program, filepath.Join(peerFolder(), "libmolen.c"),
		"-I", strings.TrimSpace(string(header)), "-L", folder, "-lmolen", "-Wl,-rpath," + folder,
	})
	return program, prepare(exec.Command(compiler[0], args...), "a C compiler that links the library")
}
