//go:build !wasm

package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
)

// A watched is a running sim watch, and the folder of its game.
type watched struct {
	*testing.T
	dir    string
	writes chan string // to either stream
}

func (w watched) Write(data []byte) (int, error) {
	w.writes <- string(data)
	return len(data), nil
}

func mint(gold int) string {
	return fmt.Sprintf(`molen.on('tick', (_, { tick }) => { if (tick === 4) molen.patch('vault', 'account', { gold: %d }) })`, gold)
}

func bank(script string) string {
	return `{"format":"molen/scene@3","name":"bank","entities":[{"id":"vault","components":{"account":{"gold":0}}}],
		"scripts":[{"id":"mint","path":"` + script + `"}]}`
}

func watchBank(t *testing.T, assertions string) watched {
	t.Parallel()
	w := watched{t, t.TempDir(), make(chan string, 100)}
	w.save("scene.json", bank("mint.js"))
	w.save("mint.js", mint(1))
	args := []string{"sim", "watch", w.path("scene.json"), "--ticks", "10"}
	if assertions != "" {
		w.save("assert.json", assertions)
		args = append(args, "--assert", w.path("assert.json"))
	}
	ctx, stop := context.WithCancel(context.Background())
	exit := make(chan int)
	go func() { exit <- cli.Program{}.Run(ctx, args, w, w) }()
	t.Cleanup(func() {
		stop()
		if code := <-exit; code != 0 {
			t.Errorf("exit %d after an interrupt", code)
		}
	})
	w.prints("✓ — tick 10, 0 events  [first run]\n", "watching for changes (ctrl-c to stop)…\n")
	return w
}

func (w watched) path(name string) string { return filepath.Join(w.dir, name) }

func (w watched) save(name, text string) {
	must.Do(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	must.Do(os.WriteFile(w.path(name), []byte(text), 0o644))
}

// prints waits for output with all the parts, and returns what came until then.
func (w watched) prints(parts ...string) (text string) {
	w.Helper()
	for _, part := range parts {
		for !strings.Contains(text, part) {
			select {
			case more := <-w.writes:
				text += more
			case <-time.After(30 * time.Second):
				w.Fatalf("want %q, got:\n%s", part, text)
			}
		}
	}
	return text
}

func (w watched) staysQuiet() {
	w.Helper()
	for end := time.After(400 * time.Millisecond); ; {
		select {
		case text := <-w.writes:
			if text != "" {
				w.Fatalf("one run too many:\n%s", text)
			}
		case <-end:
			return
		}
	}
}

func TestWatchRerunsForEachOfThreeSavesByRename(t *testing.T) {
	w := watchBank(t, "")
	for gold := 2; gold <= 4; gold++ {
		w.save("mint.js.tmp", mint(gold))
		must.Do(os.Rename(w.path("mint.js.tmp"), w.path("mint.js")))
		want := fmt.Sprintf(`✓ — tick 10, 0 events  [hash: CHANGED]
  first departs from the previous run at tick 4
  cause: tick 4, script "mint"
    vault.account.gold
      before: %d
      now:    %d`, gold-1, gold)
		if got := w.prints(`identity: script "mint" changed`); !strings.HasPrefix(got, want) || !strings.Contains(got, "mint.js:1\n") {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
	w.staysQuiet()
}

// Package watch shows, on a fake clock, that changes within the quiet time count as one.
func TestWatchGivesAnEditorTimeToFinishASave(t *testing.T) {
	w := watchBank(t, "")
	w.save("scene.json.tmp", bank("mint.js"))
	began := time.Now()
	must.Do(os.Rename(w.path("scene.json.tmp"), w.path("scene.json")))
	if got := w.prints("]\n"); got != "✓ — tick 10, 0 events  [hash: unchanged]\n" {
		t.Errorf("got:\n%s", got)
	}
	if waited := time.Since(began); waited < 90*time.Millisecond { // a slow machine only waits longer
		t.Errorf("it ran again after only %v", waited)
	}
	w.staysQuiet()
}

func TestWatchWaitsForAMissingFileAndForgetsAnOldOne(t *testing.T) {
	w := watchBank(t, "")
	w.save("scene.json", bank("new/deep/mint.js"))
	w.prints("✖ scene", "/scripts/0/path", "mint.js")
	w.save("new/deep/mint.js", mint(5))
	w.prints("[hash: CHANGED]", "departs from the last run that finished at tick 4", "now:    5")
	w.save("mint.js", mint(6))
	w.save("notes.txt", "")
	w.staysQuiet()
	must.Do(os.RemoveAll(w.path("new")))
	w.prints("/scripts/0/path")
	w.save("new/deep/mint.js", mint(5))
	w.prints("the hash is that of the last run that finished")
}

func TestWatchFollowsALinkAndSeesANewProject(t *testing.T) {
	w := watchBank(t, "")
	w.save("shared/mint.js", mint(2))
	if err := os.Symlink(filepath.Join("shared", "mint.js"), w.path("link.js")); err != nil {
		t.Skip(err)
	}
	w.save("scene.json", bank("link.js"))
	w.prints("now:    2")
	w.save("shared/mint.js", mint(3))
	w.prints("now:    3")
	w.save("project.json", `{"format":"molen/project@1","name":"p","assets":{"logo":"logo.svg"}}`)
	w.prints("[hash: unchanged]")
	w.save("logo.svg", "")
	w.prints("[hash: unchanged]")
}

func TestWatchTellsOfEventsAndFlippedAssertions(t *testing.T) {
	w := watchBank(t, `{"format":"molen/assert@1","assertions":[
		{"select":"#vault","op":"exists"},{"select":"#vault .account.gold","op":"eq","value":1}]}`)
	w.save("mint.js", mint(2)+`; molen.on('tick', () => molen.emit('clink', {}))`)
	w.prints("✖ — tick 10, 10 events  [hash: CHANGED  ·  events: 0 -> 10  ·  assertion 2: pass -> FAIL]\n✖ 1/2 assertions passed\n")
	w.save("assert.json", `{"format":"molen/assert@1","assertions":[{"event":"clink","op":"occurred"},{"event":"x","op":"never"}]}`)
	w.prints("✓ — tick 10, 10 events  [hash: unchanged  ·  assertion 2: FAIL -> pass]\n")
	w.save("mint.js", `molen.on('tick', () => { throw new Error('jammed') })`)
	w.prints("✖ ", "jammed")
	w.save("mint.js", `molen.on('tick', () => molen.emit('clink', {}))`)
	w.prints("[hash: CHANGED  ·  events: 0 -> 10]\n")
}

func TestWatchJudgesEachRunOverTime(t *testing.T) {
	w := watchBank(t, `{"format":"molen/assert@1","assertions":[{"when":"always","select":"#vault","op":"exists"}]}`)
	w.save("mint.js", `molen.on('tick', () => { if (molen.tick === 3) molen.destroy('vault'); if (molen.tick === 5) molen.spawn({}, 'vault') })`)
	w.prints("assertion 1: pass -> FAIL", "first fails at tick 4")
	w.save("mint.js", mint(1))
	w.prints("assertion 1: FAIL -> pass")
}

func TestWatchTellsOfARunThatDiffersAndEndsInTheSameHash(t *testing.T) {
	w := watchBank(t, "")
	w.save("mint.js", mint(1)+`; molen.on('tick', () => molen.tick === 6 && molen.emit('won'))`)
	w.prints("hash: unchanged", "first departs from the previous run at tick 6")
	w.save("mint.js", mint(1)+`; molen.on('tick', () => molen.tick === 6 && molen.emit('lost'))`)
	w.prints("1 events  [hash: unchanged]", "first departs from the previous run at tick 6")
}
