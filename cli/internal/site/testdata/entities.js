// Plays game.json, and holds what the page would draw from the feed to the whole sets of draw().

import { readFileSync } from "node:fs";
import { Entities } from "./lib/entities.js";
import { Shapes } from "./lib/shapes.js";
import { Color, Matrix4, Quaternion, Vector3 } from "./lib/three.js";
import { start } from "./molen.js";

const world = (await start()).load(JSON.parse(readFileSync("game.json", "utf8")));
const shapes = new Shapes();
const entities = new Entities(shapes, { clear() {}, showTiles() {} }); // these scenes have no tiles or sprites
const saved = world.save();
const near = (a, b) => a.every((x, i) => Math.abs(x - b[i]) < 1e-3);
let changes = 0;

function compare() {
  const frame = world.readFrame();
  if (frame.stage.looks.length > 0) entities.change(frame.stage);
  entities.place(frame);
  changes += frame.stage.looks.length;
  const drawn = entities.group.children.flatMap(({ count, geometry, material, instanceMatrix, instanceColor }) =>
    Array.from({ length: count }, (_, i) => ({
      geometry,
      faint: material.transparent,
      numbers: [...instanceMatrix.array.subarray(16 * i, 16 * i + 16), ...instanceColor.array.subarray(3 * i, 3 * i + 3)],
    })),
  );
  const { props, camera } = world.draw(shapes.meshKeys());
  for (const prop of props) {
    const geometry = shapes.of(prop);
    const matrix = new Matrix4().compose(new Vector3(...prop.pos), new Quaternion(...prop.rot), new Vector3(...prop.size));
    const numbers = [...matrix.elements, ...new Color(geometry.hasAttribute("color") ? "#fff" : prop.color)];
    const at = drawn.findIndex((d) => d.geometry === geometry && d.faint === Boolean(prop.faint) && near(d.numbers, numbers));
    if (at < 0) throw new Error(`tick ${frame.tick}: nothing is drawn for ${JSON.stringify(prop)}`);
    drawn.splice(at, 1);
  }
  if (drawn.length > 0) throw new Error(`tick ${frame.tick}: ${drawn.length} shapes too many`);
  const numbersOf = (c) => [...c.position, ...c.target, ...c.up, c.fov, c.viewHeight];
  if (!near(numbersOf(camera), numbersOf(frame.stage.camera))) throw new Error(`tick ${frame.tick}: the camera is ${JSON.stringify(frame.stage.camera)}`);
}

world.addStage();
compare();
changes = 0;
for (let turn = 0; turn < 30; turn++) {
  for (const code of ["KeyW", "KeyD", "ArrowUp", "Space"]) world.key(code, turn % 4 > 0);
  world.step(4);
  compare();
}
console.log(changes);
world.restore(saved);
compare();
