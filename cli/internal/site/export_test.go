package site_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/samples/particles"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
)

const (
	checkout = "../../../"
	arena    = checkout + "samples/arena"
)

func run(ctx context.Context, p cli.Program, args ...string) (code int, output string) {
	var out strings.Builder
	return p.Run(ctx, args, &out, &out), out.String()
}

func write(dir, name, text string) string {
	must.Do(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	return filepath.Join(dir, name)
}

// mockWasm passes for a wasm file, so that export builds none.
func mockWasm(t *testing.T) string {
	dir := t.TempDir()
	write(dir, "wasm_exec.js", "// Go's")
	return write(dir, "molen.wasm", "\x00asm"+wasm.Release)
}

func TestAnExportKeepsTheGamesIdentity(t *testing.T) {
	const towers = checkout + "samples/towers" // a project, with a base scene and imports
	dir := t.TempDir()
	if code, out := run(t.Context(), cli.Program{}, "export", towers, "--with", towers+"/hard.overlay.json", "--seed", "7", "--out", dir, "--wasm", mockWasm(t)); code != 0 {
		t.Fatal(out)
	}
	text := must.Get(os.ReadFile(dir + "/game.json"))
	if folder := strings.TrimPrefix(filepath.ToSlash(must.Get(filepath.Abs(towers))), "/"); bytes.Contains(text, []byte(folder)) {
		t.Errorf("game.json tells that it came from %s", folder)
	}
	var game wasm.Game
	must.Do(json.Unmarshal(text, &game))
	opts := scene.Options{TypeScript: typescript.Transpile}.With("hard.overlay.json")
	want := must.Get(must.Get(scene.Load(os.DirFS(towers), game.Scene, opts)).Build(kernel.Match{})).Identity()
	got := must.Get(must.Get(game.Load(scene.Options{})).Build(kernel.Match{})).Identity()
	if changes := want.Changes(got); len(changes) > 0 || game.Seed.Float() != 7 {
		t.Errorf("the seed is %s, and the changes are %q", game.Seed, changes)
	}
	if !bytes.Contains(must.Get(os.ReadFile(dir+"/molen.js")), []byte(`"`+wasm.Release+`"`)) {
		t.Errorf("molen.js is not of the release %s", wasm.Release)
	}
}

func TestExportReplacesOnlyItsOwnFiles(t *testing.T) {
	dir, file := t.TempDir(), mockWasm(t)
	export := func(sample string, wantCode int, want string) {
		t.Helper()
		code, out := run(t.Context(), cli.Program{}, "export", checkout+"samples/"+sample, "--out", dir, "--wasm", file)
		if code != wantCode || !strings.Contains(out, want) {
			t.Fatalf("exit %d, want %d and %q:\n%s", code, wantCode, want, out)
		}
	}
	holds := func(name, want string) {
		t.Helper()
		if !bytes.Contains(must.Get(os.ReadFile(filepath.Join(dir, name))), []byte(want)) {
			t.Fatalf("%s does not hold %q", name, want)
		}
	}
	write(dir, "notes.txt", "mine")
	page := write(dir, "index.html", "mine")
	export("arena", 1, "index.html was not written by molen export")
	holds("index.html", "mine")
	if entries := must.Get(os.ReadDir(dir)); len(entries) != 2 {
		t.Fatalf("a refused export left %v", entries)
	}
	must.Do(os.Remove(page))
	export("arena", 0, "wrote")
	export("duel", 0, "wrote")
	holds("game.json", "fighter")
	write(dir, "play.js", "edited")
	export("arena", 1, "play.js was not written by molen export, or has been edited")
	holds("play.js", "edited")
	holds("game.json", "fighter")
	holds("notes.txt", "mine")
}

func TestExportSaysWhatIsWrong(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // no Go
	dir := t.TempDir()
	game := cli.Program{Plugins: []kernel.Plugin{particles.Plain()}}
	for want, args := range map[string][]string{
		"GOOS=js GOARCH=wasm go build":   {arena},
		"browser with the game's plugin": {checkout + "samples/particles/plain.scene.json"},
		"is not a WebAssembly file":      {arena, "--wasm", write(dir, "text.wasm", "text")},
		"is not a browser build":         {arena, "--wasm", write(dir, "other.wasm", "\x00asm")},
		"needs the wasm_exec.js":         {arena, "--wasm", write(dir, "alone.wasm", "\x00asm"+wasm.Release)},
		"--room needs --relay":           {arena, "--room", "first"},
		"--relay must be":                {arena, "--relay", "http://127.0.0.1"},
		"from 2 to 16":                   {arena, "--players", "1"},
	} {
		if code, out := run(t.Context(), game, append([]string{"export", "--out", dir + "/site"}, args...)...); code == 0 || !strings.Contains(out, want) {
			t.Errorf("%q: exit %d, want a failure with %q:\n%s", args, code, want, out)
		}
	}
	if _, err := os.Stat(dir + "/site"); err == nil {
		t.Error("a failed export made its folder")
	}
}
