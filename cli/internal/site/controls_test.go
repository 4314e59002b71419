//go:build browser

package site_test

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/bridge/browsertest"
	"github.com/molen-sim/molen/internal/must"
)

const pads = "../cli/internal/site/testdata/pads" // from the samples

// replays holds a recording of the scene pads to molen replay.
func replays(t *testing.T, file, want string) {
	t.Helper()
	code, out := run(t.Context(), cli.Program{}, "replay", file, "--scene", "testdata/pads/scene.json")
	if code != 0 || !strings.Contains(out, want) {
		t.Errorf("exit %d:\n%s", code, out)
	}
}

func TestLocalPlayersAreRecorded(t *testing.T) {
	t.Parallel()
	dir := exported(t, pads)
	got := node(t, dir, `import { readFileSync, writeFileSync } from "node:fs"; import { start } from "./molen.js";
		const world = (await start()).load(JSON.parse(readFileSync("game.json", "utf8")), { localPlayers: 2 });
		const say = () => console.log(JSON.stringify(world.entity("heard")));
		const [first, second] = world.players, pad = { id: "pad", index: 0 };
		world.record();
		first.key("KeyD", true);
		second.axis(pad, 0, -0.5);
		second.button(pad, 1, 1);
		world.step(2);
		say();
		const saved = world.save();
		world.releaseAll();
		world.step(2);
		for (const resync of [false, true]) { // the save remembers controls that are no longer held
			world.restore(saved, { resync });
			world.step(2);
			say();
		}
		writeFileSync("run.mrec", world.stopRecording());
		for (const wrong of [world.stopRecording, () => second.axis(0, 0, 1), () => second.button(pad, -1, 1)]) {
			try { wrong(); } catch (error) { console.log(error.message.slice(0, 22)); }
		}`)
	const held = `{"jump":{"p2":true},"move":{"p1":1,"p2":-0.5}}` + "\n"
	const want = held + held + `{"jump":{"p2":false,"p1":false},"move":{"p1":0,"p2":0}}` +
		"\nnothing is being recor\naxis takes a gamepad's\nbutton takes a gamepad\n"
	if string(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	replays(t, dir+"/run.mrec", "replay matches (8 ticks")
}

func TestLocalPlayersShareARoomAndGoOnFromASave(t *testing.T) {
	t.Parallel()
	dir := exported(t, pads)
	got := node(t, dir, `import { readFileSync } from "node:fs"; import { start } from "./molen.js";
		const molen = await start(), game = JSON.parse(readFileSync("game.json", "utf8")), relay = "`+startRelay(t)+`";
		async function finish(match) {
			const move = match.addField("move.p2"), statuses = new Set();
			for (let finished = false; !finished; await new Promise((resolve) => setTimeout(resolve, 5))) {
				finished = match.advance({ maxTicks: 2 }).finished;
				for (const event of match.readFrame().events) if (event.payload().source === "p2") statuses.add(event.status);
			}
			const frame = match.readFrame(), save = match.saveConfirmed();
			console.log(match.players.map((p) => p.seat).join(), frame.tick, frame.fields[move][0], match.entity("heard").move.p1, statuses.has("confirmed"));
			match.free();
			return save;
		}
		const first = await molen.join(game, { relay, room: "first", localPlayers: 2, end: 30, frameEvents: ["moved"] });
		first.key("KeyD", true);
		first.players[1].axis({ index: 0 }, 0, -0.5);
		const save = await finish(first);
		const second = await molen.join(game, { relay, room: "second", seats: ["p2", "p1"], end: 60, save });
		while (!second.advance().playing) await new Promise((resolve) => setTimeout(resolve, 5));
		second.players[1].submit({ type: "move", payload: { value: 0.25 } });
		await finish(second);
		process.exit();`)
	if want := "p1,p2 30 -0.5 1 true\np2,p1 60 -0.5 0.25 false\n"; string(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheSitePlaysByGamepadAndRecords(t *testing.T) {
	url, _ := serve(t, exported(t, pads))
	ctx := browsertest.Chromium(t)
	do := func(script string) { must.Get(chromedp.Run(ctx, chromedp.Evaluate[bool](script+"; true"))) }
	must.Do(chromedp.Do(ctx, chromedp.Navigate(url+"#local=2&record")))
	tab{t, ctx}.click("Start")
	await(ctx, t, `globalThis.world?.tick > 2`)
	press(ctx, "KeyD")
	do(`var plugged = [{id: "pad", index: 0, connected: true, axes: [-0.5], buttons: [{value: 0}, {value: 1}]}]; navigator.getGamepads = () => plugged`)
	await(ctx, t, `(({move, jump}) => move.p1 === 1 && move.p2 === -0.5 && jump.p2)(world.entity("heard"))`)
	do(`plugged[0] = null`) // which must not release the key
	await(ctx, t, `(({move, jump}) => move.p1 === 1 && move.p2 === 0 && !jump.p2)(world.entity("heard"))`)

	do(`var offered; HTMLAnchorElement.prototype.click = function () { offered = this; }`)
	do(`document.getElementById("record").click()`)
	await(ctx, t, `offered?.download === "pads.mrec" && document.getElementById("record").textContent === "Record"`)
	offered := must.Get(chromedp.Run(ctx, chromedp.Evaluate[struct{ Bytes []byte }](
		`fetch(offered.href).then((r) => r.arrayBuffer()).then((b) => ({Bytes: [...new Uint8Array(b)]}))`, chromedp.EvalAwaitPromise)))
	file := t.TempDir() + "/pads.mrec"
	must.Do(os.WriteFile(file, offered.Bytes, 0o644))
	replays(t, file, "replay matches")
}
