package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/must"
)

// wholeProcess builds the command, and times it from exec to exit.
func wholeProcess() []row {
	root := strings.TrimSpace(string(must.Get(exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output())))
	dir := must.Get(os.MkdirTemp("", "molen-bench"))
	defer func() { must.Do(os.RemoveAll(dir)) }()
	molen := buildCommand(dir, "cmd/molen")
	node, noNode := exec.LookPath("node")

	var rows []row
	for _, sample := range []string{"arena", "platformer"} {
		work := fmt.Sprintf("`sim run` of `%s` for one tick, as a process", sample)
		ours := process(molen, "sim", "run", filepath.Join(root, "samples", sample, "scene.json"), "--ticks", "1")
		if noNode != nil {
			rows = append(rows, row{work, race(30, ours)[0].Seconds() * 1e3, " ms", goal{}, "not compared: node is not installed"})
			continue
		}
		t := race(30, ours, process(node, "-e", "0"))
		rows = append(rows, row{work, ratio(t[0], t[1]), "× `node -e 0`", atMost(1), against(t[0], t[1])})
	}
	return rows
}

func buildCommand(dir, pkg string) string {
	program := filepath.Join(dir, filepath.Base(pkg)+".exe") // Windows needs the suffix, and others do not mind it
	must.Get(exec.Command("go", "build", "-o", program, "github.com/molen-sim/molen/"+pkg).Output())
	return program
}

// process runs a program without Node's settings: NODE_EXTRA_CA_CERTS alone can
// triple the time that it takes to start.
func process(program string, arguments ...string) func() {
	environment := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "NODE_") })
	return func() {
		command := exec.Command(program, arguments...)
		command.Env = environment
		must.Do(command.Run())
	}
}
