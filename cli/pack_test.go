package cli_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

// The pack and its hashes are those of Molen's specification.
const (
	kitTypes   = `{"format":"molen/types@1","namespace":"kit","types":{"kit.a":{"components":{"health":{"hp":3}},"scripts":[{"id":"s","path":"tick.js"}]},"kit.b":{"extends":"kit.a","components":{"tag":{"name":"b"}}}}}`
	kitContent = "sha256:002675f6e635ee040e253365921da7f5767e99d7d7f8621114124c532248a970"
	kitLibrary = "content: types sha256:35db82096f3f67e5c3e22c175203f252b5107835a8dac92b159e35ca16a15784 (demo.kit@1)"
)

type packedGame struct{ *testing.T }

func newPackedGame(t *testing.T) packedGame {
	t.Chdir(t.TempDir())
	g := packedGame{t}
	g.save("kit/molen-pack.source.json", `{"format":"molen/pack-source@1","id":"demo.kit","version":"1","provides":{"types":"t.json"}}`)
	g.save("kit/t.json", kitTypes)
	g.save("kit/tick.js", ";")
	g.save("game/scene.json", `{"format":"molen/scene@3","name":"s","entities":[{"id":"b","type":"kit.b"}]}`)
	g.uses("../kit")
	return g
}

func (g packedGame) save(file, text string) {
	must.Do(os.MkdirAll(filepath.Dir(file), 0o755))
	must.Do(os.WriteFile(file, []byte(text), 0o600))
}

func (g packedGame) edit(file, from, to string) {
	g.save(file, strings.Replace(string(must.Get(os.ReadFile(file))), from, to, 1))
}

func (g packedGame) project(members string) {
	g.save("game/project.json", `{"format":"molen/project@1","name":"p",`+members+`}`)
}

func (g packedGame) uses(source string) {
	g.project(`"packs":[{"id":"demo.kit","source":"` + filepath.ToSlash(source) + `"}]`)
}

func (g packedGame) run(code int, line string, want ...string) string {
	g.Helper()
	var out bytes.Buffer
	got := cli.Program{}.Run(g.Context(), strings.Fields(line), &out, &out)
	for _, text := range append(want, "") {
		if got != code || !strings.Contains(out.String(), text) {
			g.Fatalf("%s: want %d and %q, got %d and\n%s", line, code, text, got, &out)
		}
	}
	return out.String()
}

const runPacked = "sim run game/scene.json --ticks 3 --hash"

func (g packedGame) hash(line string, want ...string) string {
	g.Helper()
	return regexp.MustCompile(`hash: \S+`).FindString(g.run(0, line, append(want, "hash: ")...))
}

func onlyZip(dir string) string { return must.Get(filepath.Glob(dir + "/*.zip"))[0] }

func TestEveryFormOfAPackIsTheSameContent(t *testing.T) {
	g := newPackedGame(t)
	hash, sources := g.hash(runPacked, kitLibrary), []string{"kit"}
	for dir, flag := range map[string]string{"solid": "", "plain": " --no-solid"} {
		g.run(0, "pack build kit --out-dir "+dir+flag, kitContent)
		g.run(0, "pack extract "+onlyZip(dir)+" --out-dir new/"+dir)
		g.run(0, "pack build new/"+dir+" --out-dir again", filepath.Base(onlyZip(dir)))
		sources = append(sources, onlyZip(dir), "new/"+dir)
	}
	for _, source := range sources {
		g.run(0, "pack inspect "+source, "demo.kit@1", kitContent, "types: t.json")
		g.run(0, "pack verify "+source, "✓ demo.kit: 2 files checked, 1 documents validated")
		g.uses("../" + source)
		g.hash(runPacked, hash, kitLibrary)
	}
	g.run(1, "pack build kit --out-dir kit/out", "inside the pack")
	g.run(1, "pack fetch https://example.com/a.zip", "downloads nothing")
	g.project(`"types":[]`)
	t.Setenv("MOLEN_PACKS", "kit")
	g.hash(runPacked, hash, kitLibrary)
	t.Setenv("MOLEN_PACKS", "")
	g.save("game/t.json", kitTypes)
	g.save("game/tick.js", ";")
	g.project(`"types":["t.json"]`)
	g.hash(runPacked, hash)
}

func TestWhatChangesAPacksIdentity(t *testing.T) {
	g := newPackedGame(t)
	g.run(0, runPacked+" --record run.mrec")
	g.run(0, "fixture run.mrec --scene game/scene.json --out game/a.replay.json")
	g.edit("kit/t.json", `"path"`, `"checkpoint":"state","path"`)
	g.run(0, runPacked+" --save save.json")
	g.edit("kit/molen-pack.source.json", `"1"`, `"2"`)
	g.run(0, runPacked+" --from save.json")
	g.edit("kit/t.json", `"hp":3`, `"hp":4`)
	g.run(1, runPacked+" --from save.json", `keyframe was saved with different content: content "types" was sha256:`, "(demo.kit@1) but the loaded content is", "(demo.kit@2)")
	g.run(0, runPacked+" --from save.json --allow-content-drift")
	g.run(1, "replay game/a.replay.json", `content "types" was`)
	g.run(1, "replay run.mrec --scene game/scene.json", `content "types" was`)

	g.save("kit/t.json", strings.Replace(kitTypes, `"extends"`, `"doc":"b","extends"`, 1))
	g.run(0, "replay game/a.replay.json")
	g.project(`"packs":[{"id":"x","source":"../kit","contentHash":"` + kitContent + `"}]`)
	g.run(1, runPacked, "is pinned to")
	g.save("kit/t.json", kitTypes)
	hash := g.hash(runPacked)

	g.save("game/t.json", `{"format":"molen/types@1","namespace":"kit","types":{"kit.a":{"components":{"health":{"hp":9}}}}}`)
	g.edit("game/project.json", `"packs"`, `"types":["t.json"],"packs"`)
	if g.hash(runPacked+" --strict", strings.TrimSuffix(kitLibrary, "1)")) == hash {
		t.Error("the project's type did not shadow the pack's parent")
	}
	g.edit("kit/t.json", `"kit.a":`, `"kit.c":`)
	g.edit("game/project.json", `,"contentHash":"`+kitContent+`"`, "")
	g.run(1, runPacked, `unknown type "kit.a"`)
	g.save("kit/t.json", kitTypes)
	t.Setenv("MOLEN_PACKS", "kit")
	g.run(1, runPacked, "also defines this type")
}

// Git gives one checkout LF and another CRLF.
func TestLineEndsInAPackAreNotOtherContent(t *testing.T) {
	const code = "let n = 0;\nmolen.on('tick', () => { n++; });\n"
	forms := []string{code, "\ufeff" + strings.ReplaceAll(code, "\n", "\r\n")}
	for _, file := range []string{"tick.js", "tick.ts"} {
		g := newPackedGame(t)
		g.edit("kit/t.json", `"path":"tick.js"`, `"checkpoint":"state","path":"`+file+`"`)
		var lines [2]string
		for i, form := range forms {
			g.save("kit/"+file, form)
			lines[i] = regexp.MustCompile(`content: .*`).FindString(g.run(0, runPacked+" --save save.json --record run.mrec"))
			g.save("kit/"+file, forms[1-i])
			g.run(0, runPacked+" --from save.json --strict") // which a changed identity would fail
			g.run(0, "replay run.mrec --scene game/scene.json")
		}
		if same := lines[0] == lines[1]; same != (file == "tick.ts") { // Molen JS hashes the line ends
			t.Errorf("%s: %q", file, lines)
		}
		g.save("kit/"+file, forms[1]+";")
		g.run(1, runPacked+" --from save.json", "different content")
		g.project(`"packs":[{"id":"x","source":"../kit","contentHash":"` + kitContent + `"}]`)
		g.run(1, runPacked, "CRLF line ends")
	}
}

func TestAGameWithPacksTravels(t *testing.T) {
	g := newPackedGame(t)
	g.run(0, runPacked+" --save save.json")
	g.edit("kit/t.json", "tick.js", "tick.ts")
	g.save("kit/tick.ts", "import { hp } from './lib/hp';\r\nmolen.on('tick', (): void => { molen.set('b', 'health', { hp }); });\r\n")
	g.save("kit/lib/hp.ts", "export const hp: number = 7;")
	g.run(1, runPacked+" --from save.json", "type stripping")
	g.run(0, "pack build kit --out-dir packs")
	for _, source := range []string{"kit", onlyZip("packs")} {
		g.uses("../" + source)
		printed := g.run(0, runPacked)
		g.run(0, "bundle game/scene.json --out releases")
		g.run(0, "sim run --ticks 3 --hash "+onlyZip("releases"), printed[strings.Index(printed, "hash: "):][:40], regexp.MustCompile(`content: .*`).FindString(printed))
		exported, loaded, err := wasm.Pack(os.DirFS("."), "game/scene.json", scene.Options{TypeScript: typescript.Transpile})
		must.Do(err)
		here, there := must.Get(loaded.Build(kernel.Match{})), must.Get(must.Get(exported.Load(scene.Options{})).Build(kernel.Match{}))
		if changes := here.Identity().Changes(there.Identity()); len(changes) > 0 || there.Identity().Parts[`content "types"`] == "" {
			t.Errorf("the export differs: %q", changes)
		}
	}
	g.uses("../kit")
	g.save("kit/tick.ts", "import '../outside.js';")
	g.save("kit/outside.js", ";")
	g.run(1, runPacked, "outside the pack")
}

func TestAssetShapesActAsTheirPoints(t *testing.T) {
	g := newPackedGame(t)
	const sha = `"` + kitContent + `"`
	mesh := must.Get(binary.Append(nil, binary.LittleEndian, []float32{-9, 0, -9, 0, 0, 9, 9, 0, -9}))
	g.save("game/rock.bin", string(must.Get(binary.Append(mesh, binary.LittleEndian, []uint32{0, 1, 2}))))
	g.save("game/rock.json", `{"format":"molen/asset@1","id":"rock","kind":"model","files":{"main":"m.glb"},"hash":`+sha+`,"bounds":{},"stats":{},
		"collision":{"hulls":[{"node":"","points":[0,0,0,1,0,0,0,0.1,0,0,0,1]}],
		"trimesh":{"bin":"rock.bin","positions":{"byteOffset":0,"count":3},"indices":{"byteOffset":36,"count":3},"hash":`+sha+`}}}`)
	g.project(`"assets":{"rock":"rock.json","unused":"gone.json"}`)
	drop := func(floor, body string) {
		g.save("game/scene.json", `{"format":"molen/scene@3","name":"s","physics":{"engine":"rigid"},"entities":[
			{"components":{"transform":{"pos":[0,0,0]},"collider3d":{"shape":`+floor+`}}},
			{"id":"b","components":{"transform":{"pos":[0,1,0]},"rigidbody":{"body":"dynamic"},"collider3d":{"shape":`+body+`}}}]}`)
	}
	fall := func(game string) string {
		g.run(0, "sim run --ticks 40 --save end.json "+game)
		return value.MustParse(string(must.Get(os.ReadFile("end.json")))).Get("entities").Get("b").Get("transform").String()
	}
	drop(`{"type":"trimesh","vertices":[-9,0,-9,0,0,9,9,0,-9],"indices":[0,1,2]}`, `{"type":"convexHull","points":[0,0,0,1,0,0,0,0.10000000149011612,0,0,0,1]}`)
	want := fall("game")
	drop(`{"type":"asset","assetId":"rock","collision":"trimesh"}`, `{"type":"asset","assetId":"rock"}`)
	g.run(0, "bundle game --out releases")
	if got, bundled := fall("game"), fall(onlyZip("releases")); got != want || bundled != want || !strings.Contains(want, "pos") {
		t.Errorf("the body ends at %s, and in a bundle at %s; want %s", got, bundled, want)
	}
	g.edit("game/rock.json", `"byteOffset":36`, `"byteOffset":32`)
	g.run(1, runPacked, `asset "rock"`, "overlap")
	drop(`{"type":"asset","assetId":"rok"}`, `{"type":"asset","assetId":"rock","index":1}`)
	g.run(1, runPacked, `asset "rok"`)
}
