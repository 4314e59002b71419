// @ts-check
// Rapier with its default settings and no sleeping, driven as rigid.go describes.
// The argument is the folder of one of its builds.
const { serve, timed } = require("./serve.cjs");
const { ColliderDesc, RigidBodyDesc, World, init } = require(process.argv[2]);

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

  /**
   * @param {RigidBodyDesc} body
   * @param {string[]} words
   */
  function add(body, words) {
    const numbers = words.map(Number);
    body.setTranslation(numbers[0], numbers[1], numbers[2]);
    world.createCollider(shape(words[3], numbers.slice(4)).setFriction(0.5), world.createRigidBody(body));
  }

  await serve({
    fixed: (words) => add(RigidBodyDesc.fixed(), words),
    dynamic: (words) => add(RigidBodyDesc.dynamic().setCanSleep(false), words),
    step: timed(() => world.step()),
    height() {
      const moving = world.bodies.getAll().filter((body) => body.isDynamic());
      return moving.reduce((sum, body) => sum + body.translation().y, 0) / moving.length;
    },
    snapshot: timed(() => {
      snapshot = world.takeSnapshot();
    }),
    restore: timed(() => {
      world.free();
      world = World.restoreSnapshot(snapshot);
    }),
  });
}

main();
