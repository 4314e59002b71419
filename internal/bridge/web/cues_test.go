package web_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/bridge/web"
	"github.com/molen-sim/molen/internal/must"
)

// ears gives frames to Cues, and returns what was started and stopped.
const ears = `
const event = (type) => (id, tick, payload) => ({type, id, tick, status: "predicted", first: true, payload: () => payload});
const [play, stop, music, won] = ["audio.play", "audio.stop", "audio.music", "won"].map(event);
const again = (status) => (id) => ({type: "audio.play", id, status, first: false});
const [withdrawn, confirmed] = ["withdrawn", "confirmed"].map(again);
const shot = {sound: "shot"}, hum = {sound: "hum", loop: true, handle: "h"};
function hear(...frames) {
  const heard = [];
  const cues = new Cues([{name: "cheer", on: ["won"]}], 30, {
    play: ({sound}) => (heard.push("+" + sound), {stop: () => heard.push("-" + sound)}),
    music: (list) => heard.push("[" + list + "]"),
  });
  for (const [tick, ...events] of frames) cues.hear({tick: Math.abs(tick), events}, tick < 0);
  return heard.join(" ");
}`

func TestEachSoundIsHeardOnceUnderRollback(t *testing.T) {
	vm := goja.New()
	must.Get(vm.RunString(strings.ReplaceAll(string(must.Get(fs.ReadFile(web.Files, "cues.js"))), "export class", "class") + ears))
	for frames, want := range map[string]string{ // a negative tick is a frame that catches up
		`[5, play(1, 5, shot)], [8, confirmed(1)]`:                                                    "+shot",
		`[5, play(1, 5, shot)], [8, play(2, 6, shot), withdrawn(1)]`:                                  "+shot",
		`[5, play(1, 5, shot)], [8, withdrawn(1)], [9, play(2, 4, shot)]`:                             "+shot",
		`[5, play(1, 5, shot)], [8, withdrawn(1), play(2, 5, shot), play(3, 5, shot)]`:                "+shot +shot",
		`[5, play(1, 5, shot)], [8, withdrawn(1)], [40, play(2, 40, shot)]`:                           "+shot +shot",
		`[5, play(1, 5, hum)], [8, withdrawn(1)]`:                                                     "+hum -hum",
		`[5, play(1, 5, hum)], [8, withdrawn(1), play(2, 6, {...hum, handle: "i"})]`:                  "+hum",
		`[5, play(1, 5, hum)], [900], [901, stop(2, 901, {handle: "h"})], [903, withdrawn(2)]`:        "+hum -hum +hum",
		`[300, play(1, 5, shot), play(2, 6, hum), play(3, 299, shot)]`:                                "+shot +hum",
		`[-9, play(1, 9, shot), won(2, 9)], [10, won(3, 10)]`:                                         "+cheer",
		`[1, music(1, 1, {playlist: ["a"]})], [5, music(2, 5, {playlist: ["b"]})], [7, withdrawn(2)]`: "[a] [b] [a]",
	} {
		if got, err := vm.RunString("hear(" + frames + ")"); err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", frames, got, err, want)
		}
	}
}
