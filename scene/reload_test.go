package scene_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting/typescript"
	"github.com/molen-sim/molen/value"
)

const (
	editedScene = `{"format": "molen/scene@3", "name": "edited", "commands": {"poke": {}},
		"entities": [{"id": "log", "components": {"log": {"text": ""}}}],
		"scripts": [{"id": "a", "path": "a.ts", "checkpoint": "state", "config": {"by": 1}}, {"id": "b", "path": "b.ts", "checkpoint": "state"}]}`
	editedA = `import { mark } from './mark';
		const say = (s: string) => molen.patch('log', 'log', {text: molen.get('log', 'log').text.slice(-40) + s});
		molen.on('tick', () => { molen.setState({n: (molen.state.n ?? 0) + config.by}); say(mark + molen.state.n); molen.emit('done') });
		molen.onCommand('poke', () => { molen.on('done', () => say('!')) });`
	editedB = `molen.on('tick', () => molen.patch('log', 'log', {text: molen.get('log', 'log').text + 'b'}));`
)

// An editor changes a game's files while its world runs.
type editor struct {
	*testing.T
	dir   string
	world *kernel.World
}

func newEditor(t *testing.T) *editor {
	e := &editor{T: t, dir: t.TempDir()}
	e.write("scene.json", editedScene)
	e.write("a.ts", editedA)
	e.write("b.ts", editedB)
	e.write("mark.ts", `export const mark = 'a'`)
	e.world = e.build()
	return e
}

func (e *editor) ok(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) write(file, text string) {
	e.ok(os.WriteFile(filepath.Join(e.dir, file), []byte(text), 0o600))
}

func (e *editor) load() *scene.Scene {
	s, err := scene.Load(os.DirFS(e.dir), "scene.json", scene.Options{TypeScript: typescript.Transpile})
	e.ok(err)
	return s
}

func (e *editor) build() *kernel.World {
	w, err := e.load().Build(kernel.Match{})
	e.ok(err)
	return w
}

func (e *editor) edit(file, text string) error {
	e.write(file, text)
	return e.load().Reload(e.world)
}

func (e *editor) step(ticks int) {
	for range ticks {
		e.ok(e.world.Step())
	}
}

func (e *editor) expect(log string) {
	e.Helper()
	if got := e.world.Get(e.world.ID("log"), "log").Get("text").Text(); got != log {
		e.Errorf("the log is %q, want %q", got, log)
	}
}

// record returns the function that ends the recording, and checks it against the
// files as they are then: on the command line, and by seeking to its end.
func (e *editor) record() (verify func()) {
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, e.world, replay.RecordOptions{})
	e.ok(err)
	return func() {
		e.ok(recorder.Close())
		e.write("run.mrec", file.String())
		var out strings.Builder
		arguments := []string{"replay", filepath.Join(e.dir, "run.mrec"), "--scene", filepath.Join(e.dir, "scene.json")}
		code := cli.Program{}.Run(e.Context(), arguments, &out, &out)
		if code != 0 || !strings.Contains(out.String(), fmt.Sprintf("hash %s", e.world.Hash())) {
			e.Errorf("exit %d: %s", code, &out)
		}
		recording, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
		e.ok(err)
		player, err := recording.Seek(e.Context(), e.load().Build, e.world.Tick())
		e.ok(err)
		if player.World.Checksum() != e.world.Checksum() {
			e.Error("seeking gives another state")
		}
	}
}

func TestReloadKeepsStateAndMovesHandlersLast(t *testing.T) {
	e := newEditor(t)
	e.ok(e.world.Step(kernel.Command{Source: "p", Type: "poke", Payload: value.Null()}))
	e.ok(e.edit("b.ts", editedB))
	e.step(1)
	e.expect("a1!ba2!b")
	e.ok(e.edit("mark.ts", `export const mark = 'A'`))
	e.step(1)
	e.expect("a1!ba2!bbA3")
	e.ok(e.edit("scene.json", strings.Replace(editedScene, `"by": 1`, `"by": 10`, 1)))
	e.step(1)
	e.expect("a1!ba2!bbA3bA13")
	if changes := e.world.Identity().Changes(e.build().Identity()); changes != nil {
		t.Errorf("the identity is not that of the files: %v", changes)
	}
}

func TestAFailedReloadChangesNothing(t *testing.T) {
	e, untouched := newEditor(t), newEditor(t)
	e.step(1)
	const mess = `molen.setState({n: 99}); molen.rng(); molen.spawn({}); molen.destroy('log'); molen.on('tick', () => { throw 1 });`
	for ending, want := range map[string]string{"missing()": "a.ts:2:", "for (;;);": "steps"} {
		if err := e.edit("a.ts", mess+"\n"+ending); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", ending, err, want)
		}
	}
	for from, want := range map[string]string{`"id": "b"`: "was removed", `, "checkpoint": "state"}]`: "its checkpoint"} {
		to := map[string]string{"was removed": `"id": "c"`, "its checkpoint": "}]"}[want]
		if err := e.edit("scene.json", strings.Replace(editedScene, from, to, 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	e.step(1)
	untouched.step(2)
	e.expect("a1ba2b")
	if e.world.Checksum() != untouched.world.Checksum() || e.world.Identity().Changes(untouched.world.Identity()) != nil {
		t.Error("the world is not as it would have been")
	}
}

func TestARecordingRepeatsReloadsWithoutTheirFiles(t *testing.T) {
	e := newEditor(t)
	verify := e.record()
	e.step(5)
	if e.edit("b.ts", `molen.rng(); missing()`) == nil {
		t.Error("a broken script was loaded")
	}
	e.write("b.ts", editedB)
	e.step(5)
	e.ok(e.edit("mark.ts", `export const mark = 'A'`))
	e.step(1850) // past a keyframe
	e.write("mark.ts", `export const mark = 'a'`)
	verify()
}
