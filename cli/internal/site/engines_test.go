//go:build browser

package site_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/cli/internal/site"
	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/samples/particles"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// Between them: scripts, planar bodies, the platformer and the rigid engine.
var fixtures = []string{"samples/duel/win.replay.json", "samples/platformer/win.replay.json", "samples/wrecking/win.replay.json"}

// playNatively is the play of testdata/checks.js.
func playNatively() *kernel.World {
	s := must.Get(scene.Load(os.DirFS(checkout), "samples/arena/scene.json", scene.Options{TypeScript: typescript.Transpile}))
	w := must.Get(s.Build(kernel.Match{}))
	for seq, c := range []struct {
		command, payload string
		ticks            int
	}{{"move", `{"dir": [1, 0]}`, 10}, {"fire", `{"dir": [0, 1]}`, 90}} {
		must.Do(w.Submit(kernel.Command{Source: "player", Seq: int64(seq), Tick: w.Tick() + 1, Type: c.command, Payload: value.MustParse(c.payload)}))
		for range c.ticks {
			must.Do(w.Step())
		}
	}
	return w
}

// addChecks puts the checks into a site, and returns the verdicts that they must give.
func addChecks(dir string) (verdicts []string) {
	bundle, files := wasm.Bundle{}, map[string]map[string][]byte{}
	for _, name := range fixtures {
		must.Do(bundle.Add(os.DirFS(checkout), name, typescript.Transpile))
		verdicts = append(verdicts, must.Get(bundle.Replay(name)).String())
	}
	for name, data := range bundle {
		files[name] = map[string][]byte{"base64": append([]byte{}, data...)}
	}
	game := json.RawMessage(must.Get(os.ReadFile(dir + "/game.json")))
	write(dir, "work.json", string(must.Get(json.Marshal(map[string]any{"game": game, "files": files, "fixtures": fixtures}))))
	write(dir, "checks.js", string(must.Get(os.ReadFile("testdata/checks.js"))))
	write(dir, "post.js", `import { checkAndPost } from "./checks.js"; checkAndPost();`)
	write(dir, "page.html", `<script>new Worker("post.js", {type: "module"})</script><script type="module" src="post.js"></script>`)
	return verdicts
}

func TestEveryEngineGivesTheNativeHashes(t *testing.T) {
	dir := exported(t, "arena")
	verdicts, native := addChecks(dir), playNatively()
	compare := func(t *testing.T, result []byte) {
		t.Helper()
		got := value.MustParse(string(result))
		if problem := got.Get("error"); problem.Defined() {
			t.Fatal(problem.Text())
		}
		if got.Get("hash").Text() != native.Hash() || !value.Equal(got.Get("identity"), native.Identity().JSON()) {
			t.Errorf("got %s, want the hash %s and the identity %s", result, native.Hash(), native.Identity().JSON())
		}
		for i, want := range append([]string{""}, verdicts...) { // the first is the selftest's
			if v := got.Get("verdicts").At(i); !v.Get("ok").Bool() || !strings.Contains(v.Get("text").Text(), want) {
				t.Errorf("got %s, want %q", v, want)
			}
		}
	}
	t.Run("node", func(t *testing.T) {
		t.Parallel()
		compare(t, node(t, dir, `import { readFileSync } from "node:fs"; import { check } from "./checks.js";
			console.log(JSON.stringify(await check(JSON.parse(readFileSync("work.json", "utf8")))));`))
	})
	chromium := func(t *testing.T, url string) { must.Do(chromedp.Do(browsertest.Chromium(t), chromedp.Navigate(url))) }
	for name, open := range map[string]func(*testing.T, string){"chromium": chromium, "firefox": firefox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url, results := serve(t, dir)
			open(t, url+"page.html")
			for heard := range 2 {
				select {
				case result := <-results:
					compare(t, result)
				case <-time.After(time.Minute):
					t.Fatalf("of the page and its worker, %d posted a result", heard)
				}
			}
		})
	}
}

func TestAGoGameRunsWithItsOwnWasmFile(t *testing.T) {
	t.Parallel()
	built, dir := t.TempDir(), t.TempDir()
	runtime := must.Get(site.Build(t.Context(), "./testdata/particles"))
	must.Do(must.Get(site.New(&wasm.Game{}, site.Room{}, runtime)).Write(built))
	game, file := cli.Program{Plugins: []kernel.Plugin{particles.Plain()}}, checkout+"samples/particles/plain.scene.json"
	if code, out := run(t.Context(), game, "export", file, "--out", dir, "--wasm", built+"/molen.wasm"); code != 0 {
		t.Fatal(out)
	}
	hash := string(node(t, dir, `import { readFileSync } from "node:fs"; import { start } from "./molen.js";
		const world = (await start()).load(JSON.parse(readFileSync("game.json", "utf8")));
		world.step(3);
		console.log(world.hash());`))
	if _, out := run(t.Context(), game, "sim", "run", file, "--ticks", "3", "--hash"); !strings.HasPrefix(hash, "sha256:") || !strings.Contains(out, hash) {
		t.Errorf("Node has %s, and the command:\n%s", hash, out)
	}
}
