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
	"time"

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
	goStep := func() time.Duration {
		must.Do(w.Step()) // refills the caches after the other process's turn, as the C program does
		return timed(1, stepper(w))()
	}

	steps := takeTurns(rounds, c.timed("step 1"), goStep)
	mustAgree(fmt.Sprintf("sha256:%012x", int64(c.ask("hash 12"))), w.Hash()[:len("sha256:")+12])

	c.ask("fields 0")
	t := takeTurns(rounds, c.timed("play 1"), goStep)
	frame := t[0] - t[1] // with the noting of poses, which each step does once frames are read
	return []row{
		{stepWork, ratio(steps[0], steps[1]), "× Go", atMost(1.05), against(steps[0], steps[1])},
		{frameWork, ratio(frame, t[1]), " of a step", atMost(0.2), against(frame, t[1])},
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
