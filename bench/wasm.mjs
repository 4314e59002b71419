// Runs as many ticks of game.json as each line of input says, and prints how long they took.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { start } from "./molen.js";

const molen = await start();
const world = molen.load(JSON.parse(readFileSync(new URL("game.json", import.meta.url), "utf8")));
for await (const line of createInterface({ input: process.stdin })) {
  const began = process.hrtime.bigint();
  world.step(Number(line));
  console.log(JSON.stringify({ nanoseconds: Number(process.hrtime.bigint() - began) }));
}
console.log(JSON.stringify({ hash: world.hash() }));
