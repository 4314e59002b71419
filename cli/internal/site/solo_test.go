//go:build browser

package site_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
)

func TestTheDefaultTemplateIsWonLostAndPlayedAgain(t *testing.T) {
	dir, project := exported(t, "arena"), filepath.Join(t.TempDir(), "game")
	for _, args := range [][]string{{"new", project}, {"export", project, "--out", dir, "--wasm", firstSite + "/molen.wasm"}} {
		if code, out := run(t.Context(), cli.Program{}, args...); code != 0 {
			t.Fatal(out)
		}
	}
	read := func(name string) string { return string(must.Get(os.ReadFile(name))) }
	write(dir, "win.replay.json", read(project+"/win.replay.json"))
	write(dir, "outcomes.js", read("testdata/outcomes.js"))
	write(dir, "index.html", read(dir+"/index.html")+`<script type="module" src="outcomes.js"></script>`)

	chromium := func(t *testing.T, url string) { tab{t, browsertest.Chromium(t)}.open(url) }
	for name, open := range map[string]func(*testing.T, string){"chromium": chromium, "firefox": firefoxWithWebGL} {
		t.Run(name, func(t *testing.T) {
			url, results := serve(t, dir)
			open(t, url)
			select {
			case got := <-results:
				if want := "start at tick 0, You win!, 3 lives, Game over, 3 lives"; string(got) != want {
					t.Errorf("got %q, want %q", got, want)
				}
			case <-time.After(90 * time.Second):
				t.Fatal("the page posted no result")
			}
		})
	}
}

func TestASoloGameOutlivesAReloadAndALostPicture(t *testing.T) {
	url, _ := serve(t, exported(t, "arena"))
	p := tab{t, browsertest.Chromium(t)}
	p.open(url)
	p.await("globalThis.world")
	p.shoot("start")
	p.click("Start")
	p.do(`for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, {code: "KeyD"}))`)
	p.await(`world.entity("player").transform.pos[0] > 0`)

	p.do(`document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`)
	p.says("The picture was lost")
	before := p.text("world.hash()")
	p.click("Reload")
	p.says("Continue")
	if after := p.text("world.hash()"); after != before {
		t.Errorf("the state was %s, and is %s", before, after)
	}
}

func TestAFileThatDoesNotArriveIsNamed(t *testing.T) {
	dir := exported(t, "arena")
	url, _ := serve(t, dir)
	p := tab{t, browsertest.Chromium(t)}
	for _, name := range []string{"lib/keys.js", "game.json", "molen.wasm"} {
		file := filepath.Join(dir, name)
		must.Do(os.Rename(file, file+".away"))
		p.open(url)
		p.says("The file " + name + " did not arrive")
		must.Do(os.Rename(file+".away", file))
	}
	p.shoot("missing")
	p.click("Retry")
	p.click("Start")
}
