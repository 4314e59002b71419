// What every engine must do with the shipped files. Returns what the test compares with a native run.

import { PLACED, POSE_SIZE, start, TELEPORTED } from "./molen.js";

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

// A runner goes 3 units a tick, a spark lives from tick 1 to 2, and the rules have no transform.
const track = scripted(`
  molen.spawn({ transform: { pos: [0, 1, 2], scale: [2, 2, 2] }, label: { text: "Zoë", laps: 0, fast: true } }, "runner");
  molen.spawn({ quota: {} }, "rules");
  molen.on("tick", () => {
    molen.patch("runner", "transform", { pos: [3 * (molen.tick + 1), 1, 2], teleport: molen.tick === 3 });
    molen.patch("runner", "label", { laps: molen.tick + 1 });
    if (molen.tick === 1) molen.spawn({ transform: { pos: [9, 9, 9] }, renderable: { shape: "cone", color: "#f00" } }, "spark");
    if (molen.tick === 1) molen.emit("lit", { entity: "spark", heat: 7 });
    if (molen.tick === 2) molen.destroy("spark");
    molen.emit("noise");
  });`);

function feed(molen) {
  const world = molen.load(track, { frameEvents: ["lit"] });
  const [laps, fast] = [world.addField("label.laps"), world.addField("label.fast")];
  world.addStage();
  const frame = world.readFrame();
  const [runner, rules] = frame.entities;
  const pose = (i) => [...frame.poses.subarray(i * POSE_SIZE, (i + 1) * POSE_SIZE)];
  same("the first frame", [[...frame.appeared], frame.find("runner"), frame.find("nobody"), frame.id(rules)], [[runner, rules], runner, 0, "rules"]);
  same("poses", [pose(0), pose(1)], [[0, 1, 2, 0, 0, 0, 1, 2, 2, 2, PLACED], [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0]]);
  same("parts on demand", [frame.get(runner, "label.text"), frame.get(rules), frame.get(rules, "label") === undefined], ["Zoë", { quota: {} }, true]);

  const tick = 1 / world.tickRate;
  same("a tick and a half", world.advance(1.5 * tick), 1);
  const { poses, entities } = frame;
  same("a steady frame is the same objects", [world.readFrame() === frame, frame.poses === poses, frame.entities === entities], [true, true, true]);
  same("half way", [frame.tick, frame.fraction.toFixed(3), pose(0)[0].toFixed(3), frame.appeared.length], [1, "0.500", "1.500", 0]);
  same("fields", [frame.fields[laps][0], frame.fields[fast][0], Number.isNaN(frame.fields[laps][1])], [1, 1, true]);

  same("a budget", world.advance(100 * tick, 1), 2);
  const [spark] = world.readFrame().appeared;
  const [lit] = frame.events;
  same("an event", [frame.events.length, lit.type, lit.tick, lit.status, lit.first, lit.entity, lit.payload().heat], [1, "lit", 1, "confirmed", true, spark, 7]);
  same("a look", frame.stage.looks.map(({ entity, parts }) => [entity, parts[0].shape, parts[0].color]), [[spark, "cone", "#ff0000"]]);
  same("the camera frames it", [frame.stage.bounds.radius > 0, world.readFrame().stage.looks, frame.events], [true, [], []]);
  same("lag is dropped", world.advance(2 * tick), 4);
  world.readFrame();
  same("gone", [[...frame.gone], frame.stage.looks], [[spark], [{ entity: spark, parts: [] }]]);
  same("a teleport", [pose(0)[0], pose(0)[10]], [12, PLACED + TELEPORTED]);

  refuses("no entity", () => frame.get(spark));
  refuses("whole component", () => world.addField("label"));
  refuses("transform", () => world.addField("transform.psoe[0]"));
  refuses("seconds", () => world.advance());
  refuses("seconds", () => world.advance(-1));
  refuses("maxTicks", () => world.advance(1, 0));
  refuses("frameEvents", () => molen.load(track, { frameEvents: "lit" }));
  world.free();
  refuses("freed", () => world.readFrame());
}

export async function check({ game, files, fixtures }) {
  try {
    const molen = await start();
    mistakes(molen, game);
    feed(molen);
    const verdicts = [molen.selftest(), ...fixtures.map((fixture) => molen.replay(files, fixture))];
    const played = play(molen, game);
    // Firefox's stack outlasts the sandbox's limit on calls, which then ends the script in the usual way.
    if (!globalThis.navigator?.userAgent.includes("Firefox")) {
      // Past the engine's own stack, a runtime is lost, and must say so from then on.
      refuses("call start() again", () => molen.load({ ...scripted("({ get a() { return this.a } }).a"), interpret: true }));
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
