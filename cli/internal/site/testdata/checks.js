// What every engine must do with the shipped files. Returns what the test compares with a native run.

import { start } from "./molen.js";

function same(what, got, want) {
  if (JSON.stringify(got) !== JSON.stringify(want)) throw new Error(`${what}: got ${JSON.stringify(got)}, want ${JSON.stringify(want)}`);
}

function refuses(text, run) {
  try {
    run();
  } catch (error) {
    if (error instanceof Error && error.message.includes(text)) return;
    throw new Error(`wanted an Error with "${text}", got ${error}`);
  }
  throw new Error(`wanted an Error with "${text}", got none`);
}

const scripted = (code) => ({
  scene: "scene.json",
  files: {
    "scene.json": JSON.stringify({ format: "molen/scene@3", name: "small", scripts: [{ id: "s", path: "s.js", checkpoint: "state" }] }),
    "s.js": new TextEncoder().encode(code),
  },
});

function mistakes(molen, game) {
  const world = molen.load(game);
  refuses("{scene, files}", () => molen.load());
  refuses('"absent.json" is not among', () => molen.load({ ...game, scene: "absent.json" }));
  refuses("scene.json", () => molen.load({ scene: "scene.json", files: { "scene.json": "{" } }));
  refuses("sede", () => molen.load(game, { sede: 1 }));
  refuses("whole number", () => world.step(-1));
  refuses("dir", () => world.submit({ type: "move", payload: { dir: "north" } }));
  refuses("finite", () => world.submit({ type: "move", payload: { dir: [Number.NaN, 0] } }));
  refuses("keyframe() first", () => world.delta());
  refuses("{events: true}", () => world.events());
  refuses("KeyW", () => world.key(87, true));
  refuses("", () => world.restore("{}"));
  world.free();
  world.free();
  refuses("freed", () => world.hash());

  const brittle = molen.load(scripted('molen.on("tick", () => { throw new Error("snapped"); });'));
  const saved = brittle.save();
  refuses("snapped", () => brittle.step());
  brittle.restore(saved);
  same("a save after a fault and a restore", brittle.save(), saved);
  for (const code of ["function f() { f(); } f();", "function f() { [1].map(f); } f();"]) {
    refuses("nest", () => molen.load(scripted(code)));
  }
}

function play(molen, game) {
  const world = molen.load(game, { events: true });
  const x = () => world.entity("player").transform.pos[0];
  same("no entity", world.entity("nobody"), undefined);
  world.keyframe();
  world.key("KeyD", true);
  world.step(10);
  const delta = world.delta();
  same("the delta", [delta.baseTick, delta.tick, delta.changed.player.transform.pos[0], x() > 0], [0, 10, x(), true]);
  same("what is drawn", world.draw().props.find(({ id }) => id === "player").pos[0] > 0, true);
  const saved = world.save();
  const onward = (w) => {
    w.submit({ type: "fire", payload: { dir: [0, 1] } });
    w.step(90);
    return w.hash();
  };
  const hash = onward(world);
  same("events", world.events().some(({ type }) => type === "wave-started"), true);
  same("events again", world.events(), []);
  const other = molen.load(game);
  other.restore(saved);
  same("a restored world", onward(other), hash);
  return { hash, identity: world.identity };
}

export async function check({ game, files, fixtures }) {
  try {
    const molen = await start();
    mistakes(molen, game);
    const verdicts = [molen.selftest(), ...fixtures.map((fixture) => molen.replay(files, fixture))];
    const played = play(molen, game);
    // Firefox's stack outlasts the sandbox's limit on calls, which then ends the script in the usual way.
    if (!globalThis.navigator?.userAgent.includes("Firefox")) {
      // Past the engine's own stack, a runtime is lost, and must say so from then on.
      refuses("call start() again", () => molen.load(scripted("({ get a() { return this.a } }).a")));
      refuses("call start() again", () => molen.load(game));
      same("a new runtime", play(await start(), game), played);
    }
    return { ...played, verdicts };
  } catch (error) {
    return { error: `${error}\n${error.stack}` };
  }
}

export async function checkAndPost() {
  const result = await check(await (await fetch("work.json")).json());
  await fetch("result", { method: "POST", body: JSON.stringify(result) });
}
