// @ts-check
// The crowd in check2d, whose folder is the argument. Boxes are static. Circles move at
// 30 Hz, are pushed out of what they overlap, and slide along it. Their boxes are padded,
// as in the library's own stress test, so that most moves leave its tree alone.
const { serve, timed } = require("./serve.cjs");
const { System } = require(process.argv[2]);

const DT = 1 / 30;
const PADDING = 0.2; // half a radius; more was slower

/** @typedef {{x: number, y: number}} Vector */
/** @typedef {Vector & {userData: Vector, setPosition(x: number, y: number): void}} Circle userData is its velocity */

const system = new System();
/** @type {Circle[]} */
const circles = [];
let contacts = 0;

/** @param {{a: Circle, overlapN: Vector}} contact whose normal points away from a */
function slide({ a: { userData: velocity }, overlapN: normal }) {
  contacts++;
  const into = Math.max(0, velocity.x * normal.x + velocity.y * normal.y);
  velocity.x -= into * normal.x;
  velocity.y -= into * normal.y;
  return true;
}

function step() {
  contacts = 0;
  for (const circle of circles) {
    circle.setPosition(circle.x + circle.userData.x * DT, circle.y + circle.userData.y * DT);
  }
  for (const circle of circles) system.separateBody(circle, slide);
}

serve({
  box(words) {
    const [x, y, halfX, halfY] = words.map(Number);
    system.createBox({ x: x - halfX, y: y - halfY }, 2 * halfX, 2 * halfY, { isStatic: true });
  },
  circle(words) {
    const [x, y, radius, vx, vy] = words.map(Number);
    circles.push(system.createCircle({ x, y }, radius, { padding: PADDING, userData: { x: vx, y: vy } }));
  },
  step: timed(step),
  contacts: () => contacts,
});
