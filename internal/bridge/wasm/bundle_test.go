package wasm_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scripting/typescript"
)

func pack(t *testing.T, name string) (wasm.Bundle, string) {
	t.Helper()
	bundle, fixture := wasm.Bundle{}, name+"/case.replay.json"
	if err := bundle.Add(os.DirFS("../../../testdata/conformance"), fixture, typescript.Transpile); err != nil {
		t.Fatal(err)
	}
	return bundle, fixture
}

func TestBundleHoldsAllThatAFixtureNeeds(t *testing.T) {
	for _, name := range []string{"script-typescript", "project-types", "terrain-ground"} {
		bundle, fixture := pack(t, name)
		if report, err := bundle.Replay(fixture); err != nil || report.Verdict != replay.Matched {
			t.Errorf("%s: %v, %v", name, report, err)
		}
	}
}

func TestReplayInABrowserUsesAFixturesCompanions(t *testing.T) {
	const fixture, script = "win.replay.json", "scripts/rules.js"
	bundle := wasm.Bundle{}
	if err := bundle.Add(os.DirFS("../../../samples/platformer"), fixture, nil); err != nil {
		t.Fatal(err)
	}
	bundle["win.assert.json"] = []byte(`{"format": "molen/assert@1", "assertions": [{"select": "#nobody", "op": "exists"}]}`)
	if report, err := bundle.Replay(fixture); err != nil || report.Verdict != replay.Matched || report.Passed() {
		t.Errorf("want a match with a failed assertion, got %v, %v", report, err)
	}
	bundle[script] = []byte(strings.Replace(string(bundle[script]), "molen.emit('", "molen.emit('other-", 1))
	if report, err := bundle.Replay(fixture); err != nil || report.Event == nil {
		t.Errorf("want the changed event, got %v, %v", report, err)
	}
}

func TestBundleHoldsImports(t *testing.T) {
	bundle := wasm.Bundle{}
	err := bundle.Add(fstest.MapFS{
		"a.replay.json": {Data: []byte(`{"format": "molen/replay@1", "engine": "0.0.1", "scene": "scene.json", "ticks": 1, "commands": []}`)},
		"scene.json":    {Data: []byte(`{"format": "molen/scene@3", "name": "s", "scripts": [{"id": "a", "path": "a.js"}]}`)},
		"a.js":          {Data: []byte("import { id } from './lib'; molen.spawn({}, id)")},
		"lib/index.ts":  {Data: []byte("import data from './data.json'; export const id: string = data.id")},
		"lib/data.json": {Data: []byte(`{"id": "crate"}`)},
	}, "a.replay.json", typescript.Transpile)
	if err != nil {
		t.Fatal(err)
	}
	_, build, err := bundle.Open("a.replay.json")
	if err != nil {
		t.Fatal(err)
	}
	if w, err := build(kernel.Match{}); err != nil || !w.Exists(w.Find("crate")) {
		t.Errorf("the script did not spawn the crate: %v", err)
	}
}

func TestEditedTypeScriptDoesNotRunStaleCode(t *testing.T) {
	bundle, fixture := pack(t, "script-typescript")
	const script = "script-typescript/scripts/shop.ts"
	bundle[script] = append(bundle[script], "\nmolen.emit('edited');"...)
	if _, err := bundle.Replay(fixture); err == nil || !strings.Contains(err.Error(), "cannot transpile TypeScript") {
		t.Errorf("got %v", err)
	}
}

func TestBrowserBuildStaysLight(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("needs the go command")
	}
	list := exec.Command("go", "list", "-deps", "../../../cmd/molen-wasm")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	deps, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"dop251/goja": true, "lockstep/client": true, "evanw/esbuild": false, "spf13/cobra": false, "lockstep/relay": false, "net/http": false,
	} {
		if got := strings.Contains(string(deps), name); got != want {
			t.Errorf("links %s: %v, want %v", name, got, want)
		}
	}
}
