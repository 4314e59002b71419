// @ts-check
// Rapier with its default settings and no sleeping, driven as rigidpeers.go describes.
// NODE_PATH says where the package is.
const { createInterface } = require("node:readline");
const { ColliderDesc, RigidBodyDesc, World, init } = require("@dimforge/rapier3d-deterministic-compat");

/**
 * @param {string} kind
 * @param {number[]} n
 * @returns {ColliderDesc}
 */
function shape(kind, n) {
  if (kind === "ball") return ColliderDesc.ball(n[0]);
  if (kind === "cuboid") return ColliderDesc.cuboid(n[0], n[1], n[2]);
  if (kind === "capsule") return ColliderDesc.capsule(n[0], n[1]);
  const hull = ColliderDesc.convexHull(new Float32Array(n));
  if (!hull) throw new Error(`no hull of ${n}`);
  return hull;
}

async function main() {
  await init();
  let world = new World({ x: 0, y: -9.81, z: 0 });
  world.timestep = 1 / 120;
  /** @type {Uint8Array} */
  let snapshot = new Uint8Array();

  for await (const line of createInterface({ input: process.stdin })) {
    const [verb, ...words] = line.split(" ");
    const numbers = words.map(Number);
    let answer = 0;
    if (verb === "fixed" || verb === "dynamic") {
      const body = verb === "fixed" ? RigidBodyDesc.fixed() : RigidBodyDesc.dynamic().setCanSleep(false);
      body.setTranslation(numbers[0], numbers[1], numbers[2]);
      world.createCollider(shape(words[3], numbers.slice(4)).setFriction(0.5), world.createRigidBody(body));
    } else if (verb === "step") {
      for (let i = 0; i < numbers[0]; i++) world.step();
    } else if (verb === "height") {
      const moving = world.bodies.getAll().filter((body) => body.isDynamic());
      for (const body of moving) answer += body.translation().y / moving.length;
    } else if (verb === "snapshot") {
      snapshot = world.takeSnapshot();
      answer = snapshot.length;
    } else if (verb === "restore") {
      world.free();
      world = World.restoreSnapshot(snapshot);
    } else {
      throw new Error(`unknown request: ${line}`);
    }
    console.log(answer);
  }
}

main();
