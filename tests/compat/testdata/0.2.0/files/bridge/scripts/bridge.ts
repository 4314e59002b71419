// Builds a deck of hinged planks, and hangs it from two cables by ropes that can snap.

type Point = readonly [number, number, number];

const { strength } = config as { strength: number };

const PLANKS = 12; // each 1 long, from bank to bank
const HALF = PLANKS / 2;
const SIDES = { near: 1.2, far: -1.2 };
const SAG = 0.3; // a deck that is pulled dead straight could bear no load

const deckAt = (x: number): Point => [x, SAG * ((x / HALF) ** 2 - 1) - 0.08, 0];
const cableAt = (x: number, z: number): Point => [x, 1 + 3 * (x / HALF) ** 2, z];
const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

// An entity has one joint. So each plank holds its hinge to the one before, and
// fixed bodies hold the rest: the last hinge, and the ropes.
let last = { id: 'deck-start', pos: deckAt(-HALF) };
molen.spawn({ transform: { pos: last.pos }, rigidbody: { body: 'fixed' } }, last.id);
for (let i = 0; i < PLANKS; i++) {
  const x = i + 0.5 - HALF;
  const plank = { id: `plank-${i}`, pos: deckAt(x) };
  molen.spawn('plank', { transform: { pos: plank.pos }, joint: hinge(plank.pos, deckAt(x - 0.5)) }, plank.id);
  for (const [side, z] of Object.entries(SIDES)) hang(`hanger-${i}-${side}`, plank.id, cableAt(x, z));
  last = plank;
}
molen.spawn({ transform: { pos: deckAt(HALF) }, rigidbody: { body: 'fixed' }, joint: hinge(deckAt(HALF), deckAt(HALF)) }, 'deck-end');

// The towers and the cables are only scenery.
for (const [side, z] of Object.entries(SIDES)) {
  for (const x of [-HALF - 0.5, HALF + 0.5]) molen.spawn('tower', { transform: { pos: [x, 2.4, z], scale: [1, 1.15, 1] } });
  for (let i = 0; i <= PLANKS; i++) {
    const transform = stretched(cableAt(i - 0.5 - HALF, z), cableAt(i + 0.5 - HALF, z));
    molen.spawn({ transform, renderable: { shape: 'box', size: [0.09, 1, 0.09], color: '#b5563c' } }, `cable-${i}-${side}`);
  }
}

molen.onCommand('drop-weight', () => {
  molen.spawn('weight', { transform: { pos: [-2.5, 5, 0.3] } });
});

// A joint is not drawn, so a thin box follows each rope, and turns red under strain.
molen.on('tick', () => {
  for (const [id, { pos }, { type, other, anchor1 }] of molen.query('transform', 'joint')) {
    if (type !== 'rope') continue;
    const plank = molen.get(other, 'transform')!;
    molen.set(`${id}-line`, 'transform', stretched(pos, pointOn(plank.pos, plank.rot ?? [0, 0, 0, 1], anchor1)));
    const strain = Math.hypot(...molen.physics.jointForce(id)!.force) / strength;
    molen.patch(`${id}-line`, 'renderable', { color: strain > 0.25 ? '#e0412f' : '#e8e2d0' });
  }
});

molen.on('jointBreak', ({ id }) => {
  molen.destroy(`${id}-line`);
  molen.patch('game', 'progress', { snapped: molen.get('game', 'progress')!.snapped + 1 });
});

// Each anchor is in its own body's frame: the first in the other's, the second in this one's.
function hinge(pos: Point, at: Point) {
  return { type: 'revolute', other: last.id, anchor1: minus(at, last.pos), anchor2: minus(at, pos), axis: [0, 0, 1] } as const;
}

// With no `length`, a rope is as long as its anchors are apart.
function hang(id: string, plank: string, top: Point): void {
  molen.spawn({
    transform: { pos: top },
    rigidbody: { body: 'fixed' },
    joint: { type: 'rope', other: plank, anchor1: [0, 0, top[2]], anchor2: [0, 0, 0], breakForce: strength },
  }, id);
  molen.spawn({ transform: { pos: top }, renderable: { shape: 'box', size: [0.04, 1, 0.04], color: '#e8e2d0' } }, `${id}-line`);
}

// The transform that lays something 1 tall from one point to another.
function stretched(from: Point, to: Point) {
  const [x, y, z] = from[1] < to[1] ? minus(to, from) : minus(from, to);
  const length = Math.hypot(x, y, z);
  const norm = Math.hypot(z, x, length + y);
  return {
    pos: [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2, (from[2] + to[2]) / 2],
    rot: [z / norm, 0, -x / norm, (length + y) / norm],
    scale: [1, length, 1],
  } as const;
}

// Where a point of a body is in the world.
function pointOn(pos: Point, [x, y, z, w]: readonly [number, number, number, number], p: Point): Point {
  const [a, b, c] = [2 * (y * p[2] - z * p[1]), 2 * (z * p[0] - x * p[2]), 2 * (x * p[1] - y * p[0])];
  return [pos[0] + p[0] + w * a + y * c - z * b, pos[1] + p[1] + w * b + z * a - x * c, pos[2] + p[2] + w * c + x * b - y * a];
}
