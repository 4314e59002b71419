// Steps game.json in two worlds by turns, reads frames of one, and prints the lower quartiles in nanoseconds.

import { readFileSync } from "node:fs";
import { start } from "./molen.js";

const molen = await start();
const game = JSON.parse(readFileSync(new URL("game.json", import.meta.url), "utf8"));
const [plain, followed] = [molen.load(game), molen.load(game)];
followed.addField("kinematicBody.vel[0]");
followed.addField("collider.radius");

// A tick and a little, so that poses are interpolated. A world that is only stepped has no feed.
const seconds = 1.001 / plain.tickRate;
const work = { step: () => plain.step(), followedStep: () => followed.advance(seconds), read: followed.readFrame };
const times = { step: [], followedStep: [], read: [] };
for (let round = 0; round < 600; round++) {
  for (const [name, run] of Object.entries(work)) {
    const began = process.hrtime.bigint();
    run();
    times[name].push(Number(process.hrtime.bigint() - began));
  }
}
const quartiles = Object.entries(times).map(([name, list]) => [name, list.sort((a, b) => a - b)[list.length / 4]]);

function garbage(frames) {
  globalThis.gc();
  const before = process.memoryUsage().heapUsed;
  for (let i = 0; i < frames; i++) {
    followed.advance(0);
    followed.readFrame();
  }
  return (process.memoryUsage().heapUsed - before) / frames;
}
garbage(10_000); // until V8 has optimised the calls, it boxes their numbers
const bytes = garbage(2000);
console.log(JSON.stringify({ ...Object.fromEntries(quartiles), bytes, entities: followed.readFrame().entities.length, hashes: [plain.hash(), followed.hash()] }));
