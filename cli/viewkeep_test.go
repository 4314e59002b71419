package cli_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/value"
)

// awaitKept waits for a recording of some ticks in a folder, and returns its file.
func (v *viewTest) awaitKept(folder string, ticks int64) string {
	v.Helper()
	opener := &open.Opener{Warn: func(string) {}}
	for range 1500 {
		for _, file := range must.Get(filepath.Glob(filepath.Join(folder, "*.mrec"))) {
			if run, err := opener.Open(file, open.Recording); err == nil {
				run.Close()
				if run.Recording.Summary().Steps == ticks {
					return file
				}
			}
		}
		time.Sleep(20 * time.Millisecond)
	}
	v.Fatalf("%s has no recording of %d ticks", folder, ticks)
	return ""
}

// restore opens the earlier play that has some ticks.
func (v *viewTest) restore(ticks int) {
	v.Helper()
	list := value.MustParse(v.ask("earlier", ""))
	for _, take := range list.Elements() {
		if take.Get("ticks").Float() == float64(ticks) {
			v.ask("restore", fmt.Sprintf(`{"name": %s}`, take.Get("name")), "{}")
			return
		}
	}
	v.Fatalf("no earlier play of %d ticks in %v", ticks, list)
}

func (v *viewTest) moveCartInScene() {
	v.write("scene.json", strings.Replace(cartScene, "[0, 0, 0]", "[100, 0, 0]", 1))
}

func (v *viewTest) playAgain() {
	v.ask("frame", `{"seek": 0}`)
	v.ask("takeover", `{}`)
}

func TestViewGivesBackPlayThatWasDropped(t *testing.T) {
	v := newViewTest(t)
	v.view("scene.json")
	v.ask("frame", pushCart)
	v.ask("frame", pushCart, `"pos":[80,2,0]`)
	v.ask("frame", `{"seek": 10}`)
	v.ask("takeover", `{}`)
	v.ask("frame", pushCart, `"pos":[50,2,0]`, "Earlier play")
	v.moveCartInScene()
	v.await("take over at tick 0")
	v.playAgain()
	v.ask("frame", pushCart, `"pos":[140,1,0]`)

	v.restore(80)
	v.ask("frame", pushCart, `"pos":[120,3,0]`)
	v.restore(40)
	v.ask("frame", `{"selected": "cart"}`, `"pos":[140,1,0]`, `"live":true`)

	v.view("scene.json") // another viewer has them from the disk, each with the scene that it was played on
	v.restore(50)
	v.ask("frame", `{"selected": "cart"}`, `"pos":[50,2,0]`)
	v.restore(120)
	v.ask("frame", pushCart, `"pos":[160,4,0]`)
	v.ask("restore", `{"name": "../scene.json"}`, "cannot open")
}

func TestViewKeepsPlayThatReplaysAfterTheSceneWasEdited(t *testing.T) {
	v := newViewTest(t)
	v.view("scene.json")
	v.ask("frame", pushCart)
	v.moveCartInScene()
	v.await("take over at tick 0")
	v.ask("frame", pushCart)
	v.stop()
	v.exits(0, "80 ticks", "replay", "unsaved.mrec")
	v.exits(0, "played on the game that the recording holds", "replay", "unsaved.mrec")
	v.exits(0, `"heldGame": true`, "replay", "unsaved.mrec", "--json")
	v.exits(2, "needs --scene", "replay", ".") // a suite must not pass on a game that is gone
	v.exits(1, "unsaved.mrec", "replay", ".", "--scene", "scene.json")
	v.exits(1, "", "fixture", "unsaved.mrec", "--scene", "scene.json")
	v.exits(1, "leave out --scene", "replay", "unsaved.mrec", "--scene", "scene.json")
	v.exits(2, "--scene", "referee", "unsaved.mrec") // which must not trust a player's game

	v.view("unsaved.mrec")
	v.ask("frame", `{"seek": 80, "selected": "cart"}`, `"pos":[80,2,0]`)
	v.playAgain()
	v.ask("frame", pushCart, `"pos":[140,1,0]`)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "a.replay.json")
	v.stop()
	v.exits(0, "", "replay", "a.replay.json")

	must.Do(os.Remove("scene.json"))
	v.view("unsaved.mrec")
	v.ask("frame", `{"seek": 80, "selected": "cart"}`, `"pos":[80,2,0]`)
}

func TestViewLeavesNothingBehindOnceItIsSaved(t *testing.T) {
	v := newViewTest(t)
	v.view("scene.json")
	v.ask("frame", pushCart)
	v.awaitKept(".molen-play", 40)
	if ignored := must.Get(os.ReadFile(".molen-play/.gitignore")); string(ignored) != "*\n" {
		t.Errorf("git ignores %q", ignored)
	}
	v.ask("save", `{"name": "a", "format": "recording"}`, "a.mrec")
	v.stop()
	if files := fmt.Sprint(must.Get(filepath.Glob("*"))); files != "[a.mrec cart.js scene.json]" {
		t.Errorf("the project has %s", files)
	}
}

func TestViewKeepsABoundedNumberOfFiles(t *testing.T) {
	v := newViewTest(t)
	for n := 1; n <= 9; n++ {
		v.write(strings.Replace(fmt.Sprintf("unsaved-%d.mrec", n), "-1", "", 1), "of an earlier day")
	}
	v.view("scene.json")
	for range 55 {
		v.playAgain()
		v.ask("frame", `{"advance": 2, "keys": [{"code": "KeyD", "down": true}, {"code": "KeyD", "down": false}]}`)
		v.ask("frame", `{"advance": 1, "keys": [{"code": "KeyD", "down": true}, {"code": "KeyD", "down": false}]}`)
	}
	v.ask("frame", pushCart)
	_, file, _ := strings.Cut(strings.TrimSpace(v.stop()), "kept what was played in ")
	v.exits(0, "43 ticks", "replay", file)
	if kept := must.Get(filepath.Glob(".molen-play/*.mrec")); len(kept) != 50 || filepath.Dir(file) != ".molen-play" {
		t.Errorf("%d files are kept, and the last is %s", len(kept), file)
	}
}

func TestTwoViewersOfOneProjectBothKeepTheirPlay(t *testing.T) {
	a := newViewTest(t)
	b := &viewTest{T: t}
	a.view("scene.json")
	b.view("scene.json")
	a.ask("frame", pushCart)
	b.ask("frame", pushCart)
	b.ask("frame", pushCart)
	b.awaitKept(".molen-play", 80)
	must.Do(os.Remove(a.awaitKept(".molen-play", 40))) // as the other does to make room
	a.exits(0, "40 ticks", "replay", a.awaitKept(".molen-play", 40))
	a.stop()
	b.stop()
	a.exits(0, "40 ticks", "replay", "unsaved.mrec")
	a.exits(0, "80 ticks", "replay", "unsaved-2.mrec")
}

// A file in a folder's place refuses writes even to root, on every system.
func TestViewKeepsPlayWhenFoldersCannotBeWritten(t *testing.T) {
	v, home := newViewTest(t), filepath.Join(t.TempDir(), "home")
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	v.write(home, "")
	v.write(".molen-play", "")
	v.view("scene.json")
	v.ask("frame", pushCart)
	v.await("Your play is not on disk")
	v.write("download.mrec", string(must.Get(base64.StdEncoding.DecodeString(strings.Trim(v.ask("download", ""), `"`)))))
	v.exits(0, "40 ticks", "replay", "download.mrec")
	v.playAgain()
	v.restore(40)
	v.ask("frame", `{"selected": "cart"}`, `"pos":[40,1,0]`)

	must.Do(os.Remove(home))
	v.exits(0, "40 ticks", "replay", v.awaitKept(filepath.Join(must.Get(os.UserCacheDir()), "molen", "*"), 40))
	v.awaitNo("problems")
}

func (v *viewTest) awaitNo(text string) {
	v.Helper()
	for range 500 {
		if !strings.Contains(v.ask("frame", "{}"), text) {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	v.Fatalf("the frame still has %q", text)
}

func TestViewShowsASyntaxErrorUntilItIsMended(t *testing.T) {
	v := newViewTest(t)
	v.view("scene.json")
	v.setSpeed("(")
	v.await("Not reloaded")
	v.ask("frame", pushCart, `"problems":["Not reloaded`, "cart.js")
	v.playAgain()
	v.ask("frame", `{}`, `"problems":["Not reloaded`)
	v.setSpeed("2")
	v.awaitNo("problems")
	v.ask("frame", pushCart, `"pos":[80,`)
}

func TestViewListsTheStepsThatAFrameSkips(t *testing.T) {
	v := newViewTest(t)
	v.write("cart.js", `molen.on("tick", () => { if (molen.tick === 7) molen.emit("bell", {}); });`)
	v.view("scene.json")
	const passed = `"passed":[{"tick":1,"commands":[{"type":"push"`
	v.ask("frame", pushCart, passed, `{"tick":8,"events":[{"type":"bell"`)
	v.ask("frame", `{"seek": 0, "advance": 20}`, passed, `{"tick":8,"events":[{"type":"bell"`)
}

func TestAFixtureRepeatsTheRejectionOfACommandGivenLive(t *testing.T) {
	v := newViewTest(t)
	v.write("scene.json", strings.Replace(cartScene, `"push": {}`, `"push": {"payload": {"type": "object", "required": ["force"]}}`, 1))
	v.write("cart.js", `molen.on("command-rejected", () => molen.patch("cart", "transform", {pos: [0, 0, 9]}));`)
	v.view("scene.json")
	v.ask("frame", pushCart, `"pos":[0,0,9]`)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "a.replay.json")
	v.exits(0, "", "replay", "a.replay.json")
	v.view("a.replay.json")
	v.ask("frame", `{"seek": 1, "selected": "cart"}`, `"pos":[0,0,9]`, "command-rejected")
}

func TestViewPlaysASeatOfAMatch(t *testing.T) {
	v := newViewTest(t)
	v.write("cart.js", `const note = (what) => (_, __, {source}) => molen.set("cart", "log", {text: (molen.get("cart", "log")?.text ?? "") + source + what});
		molen.onCommand("$join", note(" joins. ")); molen.onCommand("push", note(" pushes. "));`)
	v.exits(2, "p3", "view", "scene.json", "--no-open", "--players", "2", "--as", "p3")
	v.view("scene.json", "--players", "2", "--as", "p2")
	v.ask("frame", pushCart, `"p1 joins. p2 joins. p2 pushes. "`)
	v.playAgain()
	v.ask("frame", `{"advance": 1}`)
	v.ask("frame", pushCart, `"p1 joins. p2 joins. p2 pushes. "`)
	v.ask("save", `{"name": "a", "format": "fixture"}`, "a.replay.json")
	v.exits(0, "", "replay", "a.replay.json")
}
