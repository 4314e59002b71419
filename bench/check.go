package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"runtime"
	"time"

	"github.com/molen-sim/molen/internal/must"
)

// checking times molen check of the samples' fixtures beside molen replay, as processes.
// A check uses all cores, so the time that passes and the CPU time both get a row.
func checking() (rows []row) {
	dir := must.Get(os.MkdirTemp("", "molen-bench"))
	defer func() { must.Do(os.RemoveAll(dir)) }()
	molen := buildCommand(dir, "cmd/molen")
	for _, fixture := range []string{"platformer/win", "towers/meadow", "shooter/win"} {
		var cpu [2]time.Duration
		run := func(i int, command string) func() {
			return func() {
				c := exec.Command(molen, command, path.Join("samples", fixture+".replay.json"))
				must.Do(c.Run())
				cpu[i] += c.ProcessState.UserTime() + c.ProcessState.SystemTime()
			}
		}
		const rounds = 5
		t := race(rounds, run(0, "check"), run(1, "replay"))
		work := fmt.Sprintf("`check` of `%s`, on %d cores", path.Dir(fixture), runtime.GOMAXPROCS(0))
		rows = append(rows,
			row{work, ratio(t[0], t[1]), "× its `replay`", atMost(4), against(t[0], t[1])},
			row{"The same, in CPU time", ratio(cpu[0], cpu[1]), "× its `replay`", goal{}, against(cpu[0]/rounds, cpu[1]/rounds)})
	}
	return rows
}
