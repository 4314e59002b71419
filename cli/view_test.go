package cli_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/molen-sim/molen/cli"
)

const (
	cartScene = `{"format": "molen/scene@3", "name": "cart", "commands": {"push": {}},
		"entities": [{"id": "cart", "components": {"transform": {"pos": [0, 0, 0]}}}],
		"input": {"bindings": {"KeyD": "push"}, "emit": [{"kind": "press", "action": "push", "command": "push"}]},
		"scripts": [{"id": "cart", "path": "cart.js", "checkpoint": "state"}]}`
	cartScript = `const move = (x, y) => { const p = molen.get("cart", "transform").pos; molen.patch("cart", "transform", {pos: [p[0] + x, p[1] + y, 0]}); };
		molen.onCommand("push", () => move(0, 1));
		molen.on("tick", () => move(SPEED, 0));`
	pushCart = `{"advance": 40, "selected": "cart", "keys": [{"code": "KeyD", "down": true}, {"code": "KeyD", "down": false}]}`
)

// A viewTest is a project with a cart, and the molen view that is open on it.
type viewTest struct {
	*testing.T
	program cli.Program
	url     string
	cancel  context.CancelFunc
	stop    func() string // returns the rest of the output
}

func newViewTest(t *testing.T) *viewTest {
	t.Chdir(t.TempDir())
	v := &viewTest{T: t}
	v.write("scene.json", cartScene)
	v.setSpeed("1")
	return v
}

func (v *viewTest) write(file, text string) {
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		v.Fatal(err)
	}
}

func (v *viewTest) setSpeed(speed string) {
	v.write("cart.js", strings.Replace(cartScript, "SPEED", speed, 1))
}

func (v *viewTest) view(args ...string) {
	v.Helper()
	if v.stop != nil {
		v.stop()
	}
	ctx, cancel := context.WithCancel(v.Context())
	v.cancel = cancel
	in, out := io.Pipe()
	go func() {
		v.program.Run(ctx, append([]string{"view", "--no-open"}, args...), out, v.Output())
		_ = out.Close()
	}()
	lines := bufio.NewReader(in)
	v.stop = sync.OnceValue(func() string { cancel(); rest, _ := io.ReadAll(lines); return string(rest) })
	v.Cleanup(func() { v.stop() })
	line, err := lines.ReadString('\n')
	if err != nil {
		v.Fatal("molen view did not start")
	}
	v.url = strings.Fields(line)[0]
}

func (v *viewTest) ask(route, body string, wants ...string) string {
	v.Helper()
	request, _ := http.NewRequestWithContext(v.Context(), map[bool]string{true: "GET", false: "POST"}[body == ""], v.url+"api/"+route, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	for _, want := range wants {
		if !strings.Contains(string(answer), want) {
			v.Fatalf("%s %s: no %s in %s", route, body, want, answer)
		}
	}
	return string(answer)
}

func (v *viewTest) await(notice string) {
	v.Helper()
	for range 500 {
		if strings.Contains(v.ask("frame", "{}"), notice) {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	v.Fatalf("no notice of %q", notice)
}

func (v *viewTest) exits(code int, want string, args ...string) {
	v.Helper()
	var out strings.Builder
	if got := v.program.Run(v.Context(), args, &out, &out); got != code || !strings.Contains(out.String(), want) {
		v.Fatalf("%v: exit %d, %s", args, got, &out)
	}
}

func TestViewPlaysReloadsAndSaves(t *testing.T) {
	for name, scene := range map[string]string{"checkpoint": cartScene, "none": strings.Replace(cartScene, `, "checkpoint": "state"`, "", 1)} {
		t.Run(name, func(t *testing.T) {
			v := newViewTest(t)
			v.write("scene.json", scene)
			v.view("scene.json", "--seed", "7")
			v.ask("frame", pushCart, `"pos":[40,1,0]`)
			v.ask("save", `{"name": "a", "format": "fixture"}`, "a.replay.json")
			v.exits(0, "", "replay", "a.replay.json")
			v.setSpeed("(")
			v.await("Not reloaded")
			v.setSpeed("10")
			v.await("Reloaded 1 script(s) at tick 40")
			v.ask("frame", pushCart, `"pos":[440,2,0]`)
			v.ask("frame", `{"seek": 35, "selected": "cart"}`, `"pos":[35,1,0]`, `"live":false`)
			v.ask("frame", `{"advance": 10, "selected": "cart"}`, `"pos":[90,2,0]`)
			v.ask("save", `{"name": "b", "format": "fixture"}`, "reloaded at tick 40; save it as a recording")
			if rest := v.stop(); !strings.Contains(rest, "kept what was played in unsaved.mrec") {
				t.Fatal(rest)
			}
			v.exits(0, "", "replay", "unsaved.mrec", "--scene", "scene.json")

			v.view("unsaved.mrec", "--scene", "scene.json")
			v.ask("frame", `{"seek": 80, "selected": "cart"}`, `"pos":[440,2,0]`)
			v.ask("frame", `{"seek": 50}`)
			v.ask("takeover", `{}`)
			v.ask("frame", pushCart, `"pos":[540,3,0]`, `"end":90`)
			v.ask("save", `{"name": "c", "format": "recording"}`, "c.mrec")
			v.exits(0, "", "replay", "c.mrec", "--scene", "scene.json")
		})
	}
}

func TestViewOpensWhereRunsPart(t *testing.T) {
	v := newViewTest(t)
	v.view("scene.json")
	v.ask("frame", pushCart)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "path")
	v.stop()
	v.exits(0, "", "replay", "a.replay.json", "--record", "--trace")
	v.setSpeed("molen.tick < 20 ? 1 : 2")
	v.exits(0, "", "sim", "run", "scene.json", "--ticks", "40", "--commands", "a.replay.json", "--record", "b.mrec", "--trace")
	for _, args := range [][]string{{"b.mrec", "a.trace.mrec"}, {"a.replay.json", "a.trace.mrec"}, {"a.trace.mrec"}, {"a.replay.json"}} {
		if strings.HasSuffix(args[len(args)-1], ".mrec") {
			args = append(args, "--scene", "scene.json")
		}
		v.view(args...)
		v.ask("info", "", `"kind":"pair"`, `"difference":{"tick":21,`)
		v.ask("frame", `{}`, `{"tick":21,`, `"other":{`, `"fields":[{"entity":"cart","path":"transform.pos[0]","a":22,"b":21}]`)
		v.ask("plot?entity=cart&path=transform.pos[0]", "", `39,40]`, `58,60]`)
	}
	v.ask("takeover", `{}`)
	v.ask("frame", pushCart, `"pos":[102,2,0]`)
	v.ask("save", `{"name": "b", "format": "fixture"}`, "path")
	v.exits(0, "", "replay", "b.replay.json")
}

// A command that is still queued changes the hash long before it changes a field.
func TestViewOpensWhereAnEditedCommandTakesEffect(t *testing.T) {
	v := newViewTest(t)
	const fixture = `{"format": "molen/replay@1", "engine": "0.1.0", "scene": "scene.json", "ticks": 40, "commands": [`
	v.write("a.replay.json", fixture+`]}`)
	v.exits(0, "", "replay", "a.replay.json", "--record", "--trace")
	recorded, _ := os.ReadFile("a.replay.json")
	v.write("a.replay.json", strings.Replace(string(recorded), `"commands": [`,
		`"commands": [{"kind": "command", "type": "push", "payload": {}, "source": "player", "seq": 1, "tick": 20}`, 1))
	v.view("a.replay.json")
	v.ask("frame", `{}`, `{"tick":21,`, `"fields":[{"entity":"cart","path":"transform.pos[1]","a":1,"b":0}]`)
}

func TestViewSaysWhyARecordingDiffers(t *testing.T) {
	v := newViewTest(t)
	v.exits(0, "", "sim", "run", "scene.json", "--ticks", "5", "--record", "a.mrec", "--seed", "1")
	v.exits(0, "", "sim", "run", "scene.json", "--ticks", "5", "--record", "b.mrec", "--seed", "2")
	v.exits(0, "", "sim", "run", "scene.json", "--ticks", "5", "--record", "traced.mrec", "--seed", "2", "--trace")
	for _, other := range []string{"b.mrec", "traced.mrec"} {
		v.view("a.mrec", other, "--scene", "scene.json")
		v.ask("frame", `{}`, `{"tick":0,`, `"fields":[{"entity":"$world","path":"rng`)
	}
	v.stop()
	v.setSpeed("2")
	v.view("a.mrec", "--scene", "scene.json")
	v.ask("info", "", "made with a different world", "cart")
}

func TestViewSavesNoFixtureThatCannotBeOpened(t *testing.T) {
	v := newViewTest(t)
	setup := filepath.Join(t.TempDir(), "setup.mjs")
	v.write(setup, `export function setup() {}`)
	v.view("scene.json", "--setup", setup)
	v.ask("frame", pushCart, `"end":40`)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "could not name the overlay", "save it as a recording")
	v.ask("save", `{"name": "a", "format": "recording"}`, "path")
	v.exits(0, "", "replay", "a.mrec", "--scene", "scene.json", "--setup", setup)
}

func TestViewOfAGameInGo(t *testing.T) {
	v := newViewTest(t)
	v.program.Plugins = append(v.program.Plugins, drifter)
	v.view()
	v.ask("frame", `{"advance": 9}`, `"end":9`)
	v.ask("entities?filter=RA", "", `{"ids":["raft"],"total":1}`)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "path")
	v.exits(0, "", "replay", "a.replay.json")
	if _, err := os.Stat("a.checksums"); err != nil {
		t.Error(err)
	}
	v.write("b.checksums", "of another fixture")
	v.ask("save", `{"name": "b", "format": "fixture"}`, "b.checksums already exists")
	if _, err := os.Stat("b.replay.json"); err == nil {
		t.Error("the fixture was saved without its checksums")
	}
}

func TestViewKeepsToLoopbackAndTheProject(t *testing.T) {
	v := newViewTest(t)
	v.exits(2, "expected a loopback address", "view", "missing.json", "--no-open", "--addr", "0.0.0.0:0")
	v.exits(2, "--scene is for recordings", "view", "scene.json", "--no-open", "--scene", "other.json")
	outside := filepath.Join(t.TempDir(), "cart.js")
	v.write(outside, "this is not a script")
	if err := os.Remove("cart.js"); err != nil || os.Symlink(outside, "cart.js") != nil {
		t.Skip("no symbolic links")
	}
	v.exits(1, "outside the project", "view", "scene.json", "--no-open")
}
