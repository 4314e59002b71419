package compat

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/replay"
)

var freeze = flag.Bool("freeze", false, "make this release's files, if it has none")

// TestFreeze makes a release's files. It always does so in a temporary folder,
// so that it still works on the day of the next release.
func TestFreeze(t *testing.T) {
	target, folder := frozenFolder(version.Number), t.TempDir()
	if _, err := os.Stat(target); *freeze && err == nil {
		t.Fatalf("%s exists, and a release's files never change", target)
	}
	must.Do(os.CopyFS(folder, os.DirFS("testdata/source")))
	copyGames(folder)
	made := t.Run("make", func(t *testing.T) {
		t.Chdir(folder)
		freezeRuns(t)
		freezeGames(t)
		freezeParts()
		freezeSite(t)
		freezeReload()
		freezeMatches()
		must.Do(write(linkFile, pack(linkExchange())))
		pinHashes(t)
		must.Do(write(sumsFile, []byte(strings.Join(sums(), "\n")+"\n")))
	})
	if made && *freeze {
		must.Do(os.CopyFS(target, os.DirFS(folder)))
	}
}

func writeJSON(file string, v any) {
	must.Do(write(file, append(must.Get(json.MarshalIndent(v, "", "  ")), '\n')))
}

func mustRun(t *testing.T, line string) string {
	stdout, stderr, exit := molen(strings.Fields(line)...)
	if exit != 0 {
		t.Fatalf("molen %s\n%s%s", line, stdout, stderr)
	}
	return stdout
}

// games have the formats that testdata/source lacks. Each is frozen under the name of its
// folder, with a save of its fixture's tick 60.
var games = []string{
	"samples/bridge/snap.replay.json",         // joints of every kind
	"samples/ride/win.replay.json",            // figures, seats, and types in a pack
	"samples/shooter/win.replay.json",         // a Tiled map as XML, sprites, sounds and scripts' variables
	"samples/town/win.replay.json",            // a style pack, materials and traffic
	"testdata/setup/wind.replay.json",         // a setup module's providers
	"testdata/topdown/tiles/case.replay.json", // a Tiled map as JSON, and tiles that have changed
}

func copyGames(folder string) {
	for _, fixture := range games {
		game := filepath.Join(folder, path.Base(path.Dir(fixture)))
		must.Do(os.CopyFS(game, os.DirFS("../../"+path.Dir(fixture))))
		for _, unread := range []string{"gen", "README.md", "tsconfig.json"} {
			must.Do(os.RemoveAll(filepath.Join(game, unread)))
		}
	}
}

func freezeGames(t *testing.T) {
	for _, fixture := range games {
		mustRun(t, fmt.Sprintf("sim run %s/scene.json --commands %[1]s/%s --ticks 60 --save %[1]s.keyframe.json", path.Base(path.Dir(fixture)), path.Base(fixture)))
	}
	mustRun(t, "pack build ride/farm --out-dir packs")
	must.Do(os.Rename(must.Get(filepath.Glob("packs/*.zip"))[0], "farm.zip"))
	must.Do(os.RemoveAll("packs"))
}

func freezeRuns(t *testing.T) {
	run := func(line string) string { return mustRun(t, line) }
	const play, mods = "sim run game --commands game/commands.json", " --with game/rich.overlay.json --with peace/mod.json"
	must.Do(write("game/run.replay.json", fmt.Appendf(nil,
		`{"format": "molen/replay@1", "engine": %q, "scene": "scene.json", "ticks": 90, "commands": %s}`, version.Engine, read("game/commands.json"))))
	run("replay game/run.replay.json --record --trace")
	run(play + " --ticks 30 --save 30.keyframe.json")
	run(play + " --ticks 60 --save 60.keyframe.json")
	run(play + " --ticks 30 --project game/project-1.json --save version-1.keyframe.json")
	run("sim run game --from 30.keyframe.json --ticks 60 --record resumed.mrec")
	run(play + mods + " --ticks 90 --record modded.mrec")
	run("bundle game --out releases" + mods)
	must.Do(write(ticketFile, []byte(run("ticket --room camp --seat p2 --authority --terms camp/terms.json --expires 876000h --token "+relayToken))))
}

func freezeParts() {
	must.Do(write("30-60.delta.json", keyframe.NewDelta(keyframeAt(30), keyframeAt(60)).Bytes()))
	w := must.Get(loadScene("game/scene.json").Build(kernel.Match{}))
	must.Do(keyframeAt(30).Load(w))
	for _, id := range []string{"car", "plane"} {
		must.Do(write(id+".snapshot", must.Get(vehicle.Snapshot(w, w.ID(id)))))
	}
}

// freezeSite keeps export's list, and one of the files that it names.
func freezeSite(t *testing.T) {
	folder := t.TempDir()
	exportSite(t, folder)
	for _, name := range []string{".molen-export.json", "index.html"} {
		must.Do(write(filepath.Join("site", name), read(filepath.Join(folder, name))))
	}
}

// freezeReload records a fire that loses 1 a tick and, after a hot reload, 5.
func freezeReload() {
	var file bytes.Buffer
	w := must.Get(loadScene("camp/scene.json").Build(kernel.Match{}))
	recorder := must.Get(replay.NewRecorder(&file, w, replay.RecordOptions{}))
	for w.Tick() < 20 {
		if w.Tick() == 10 {
			must.Do(loadScene("camp/scene.json", "camp/windy.overlay.json").Reload(w))
		}
		must.Do(w.Step())
	}
	must.Do(recorder.Close())
	must.Do(write("reloaded.mrec", file.Bytes()))
}

func freezeMatches() {
	for _, name := range matchNames {
		m := playMatch(name, nil)
		must.Do(write(name+".packets.gz", pack(m.sent)))
		writeJSON(name+".outcome.json", m.outcome)
		must.Do(write(name+".relay.mrec", m.recording.Bytes()))
		for peer, report := range m.reports {
			must.Do(write(name+"."+peer+".mrec", report))
		}
	}
}

// pinHashes fills in the hashes that the cases leave empty. Their other facts are written beforehand.
func pinHashes(t *testing.T) {
	cases := readJSON[[]fileCase](casesFile)
	for _, c := range cases {
		_, pinned := c.Gives["hash"]
		delete(c.Gives, "hash")
		got, err := c.check()
		if err != nil {
			t.Error(err)
		} else if pinned {
			c.Gives["hash"] = got["hash"].(string)
		}
	}
	writeJSON(casesFile, cases)
}
