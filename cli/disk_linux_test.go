package cli_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/molen-sim/molen/cli"
)

// files returns what the game's folder holds.
func (g savedGame) files() map[string]string {
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(g.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = g.read(name)
		}
		return err
	})
	if err != nil {
		g.Fatal(err)
	}
	return all
}

// A limit on the size of files stands in for a full disk. It needs a process of its own.
func TestAFullDiskLeavesOldFilesWhole(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	g.write("faster.json", `{"scripts": [{"id": "more", "code": "molen.on('tick', () => molen.emit('splash', 1))", "checkpoint": "state"}]}`)
	for _, line := range []string{
		"sim run @scene.json --ticks 2 --save @save.json",
		"sim run @scene.json --ticks 2 --record @run.mrec --trace",
		"sim run @scene.json --ticks 2 --events @events.jsonl --with @faster.json",
		"replay @run.replay.json --junit @junit.xml",
		"replay @run.replay.json --record",
		"replay @run.replay.json --record --trace",
		"shot @scene.json --size 8x8 --out @shot.png",
		"shot @scene.json --size 8x8 --ticks 2 --out @shot.gif",
		"bundle @scene.json --out @bundles",
		"types @scene.json --out @molen.d.ts",
		"schema --out @schemas",
	} {
		g.must(line)
		if strings.Contains(line, ".d.ts") { // or it would be up to date
			g.write("molen.d.ts", g.read("molen.d.ts")+"\n")
		}
		before := g.files()
		output, err := exec.Command("sh", append([]string{"-c", `ulimit -f 0; exec molen "$@"`, "sh"}, g.args(line)...)...).CombinedOutput()
		if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 1 ||
			!strings.Contains(string(output), "cannot write") || strings.Contains(string(output), ".tmp-") {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
		if !maps.Equal(g.files(), before) {
			t.Errorf("%s changed the folder", line)
		}
	}
}

func TestAReadOnlyFileIsKept(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	for name, flag := range map[string]string{"save.json": "--save", "run.mrec": "--record"} {
		before := g.files()
		if err := os.Chmod(filepath.Join(g.dir, name), 0o400); err != nil {
			t.Fatal(err)
		}
		if got, code := g.run("sim run @scene.json --ticks 1 " + flag + " @" + name); code != 1 || !strings.Contains(got, "read-only") || !maps.Equal(g.files(), before) {
			t.Errorf("%s: exit %d, %s", flag, code, got)
		}
	}
}

type fullDevice struct{}

func (fullDevice) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestLostOutputIsAFailure(t *testing.T) {
	t.Parallel()
	g := newSavedGame(t)
	for _, line := range []string{"--help", "--version", "validate @scene.json", "replay @run.replay.json", "inspect @run.mrec", resume} {
		var stderr strings.Builder
		if code := (cli.Program{}).Run(t.Context(), g.args(line), fullDevice{}, &stderr); code != 1 || !strings.Contains(stderr.String(), "standard output") {
			t.Errorf("%s: exit %d, %s", line, code, &stderr)
		}
	}
}
