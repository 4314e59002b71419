// In every tick, each enemy steers round the walls towards the nearest player, and away from a neighbour.
// Enemies have a collider and no body: this script moves them, which costs less than 400 bodies would.

import { type Point, positionOf, standingPlayers } from './lib/game';

const { elbowRoom, ticksPerCell } = config as { elbowRoom: number; ticksPerCell: number };
const { columns, rows } = molen.tiles.info();

// The way on from each cell of the map, which all enemies there share, and when it is next due for a look.
// These are variables, so "checkpoint": "state" saves them and rolls them back.
const wayX = new Array<number>(columns * rows).fill(0);
const wayZ = new Array<number>(columns * rows).fill(0);
const dueAt = new Array<number>(columns * rows).fill(0);

// A copy of the walls, since an array is read much faster than a verb is called.
const isWall = dueAt.map((_, cell) => molen.tiles.isWall(cell % columns, Math.floor(cell / columns)));
molen.on('crate-broken', ({ position }) => {
  const [column, row] = molen.tiles.cellAt(position);
  isWall[row * columns + column] = molen.tiles.isWall(column, row);
});

molen.on('tick', (_, { tick, dt }) => {
  const goals = standingPlayers().map(positionOf);
  if (goals.length === 0) return;

  const due: number[] = [];
  const lastIn = new Array<Point | null>(columns * rows).fill(null);
  for (const [id, { speed }, { pos }] of molen.query('enemy', 'transform')) {
    const x = pos[0];
    const z = pos[2];
    const rowStart = (z | 0) * columns; // A tile is one unit wide, and the map starts at 0.
    const cell = rowStart + (x | 0);
    if (dueAt[cell] <= tick) {
      dueAt[cell] = tick + 1;
      due.push(cell);
    }

    let dirX = wayX[cell];
    let dirZ = wayZ[cell];
    const neighbour = lastIn[cell];
    lastIn[cell] = pos;
    if (neighbour) {
      const dx = x - neighbour[0];
      const dz = z - neighbour[2];
      const push = elbowRoom / (dx * dx + dz * dz + 0.05);
      dirX += dx * push;
      dirZ += dz * push;
    }

    // One axis at a time, so that it slides along a wall.
    let toX = x + dirX * speed * dt;
    let toZ = z + dirZ * speed * dt;
    if (isWall[rowStart + (toX | 0)]) toX = x;
    if (isWall[(toZ | 0) * columns + (toX | 0)]) toZ = z;
    molen.patch(id, 'transform', { pos: [toX, 0, toZ] });
  }
  plan(due, goals);
});

molen.on('enemy-hit', ({ enemy, by, damage }) => {
  const { hp } = molen.get(enemy, 'health')!;
  if (hp === 0) return;
  molen.patch(enemy, 'health', { hp: Math.max(0, hp - damage) });
  if (hp > damage) return;

  const position = positionOf(enemy);
  molen.destroy(enemy);
  molen.audio.play('splat', { position });
  molen.emit('enemy-killed', { by, position, points: molen.get(enemy, 'enemy')!.points });
});

// One flow field for each player answers for all the cells that are nearest to that player.
function plan(cells: readonly number[], goals: readonly Point[]): void {
  const groups = goals.map((): [number, number][] => []);
  for (const cell of cells) {
    const x = (cell % columns) + 0.5;
    const z = Math.floor(cell / columns) + 0.5;
    groups[nearest(goals, x, z)].push([x, z]);
  }
  groups.forEach((centres, i) => {
    molen.nav.flow(centres, [goals[i][0], goals[i][2]]).forEach(({ dir, cost }, j) => {
      const cell = (centres[j][1] | 0) * columns + (centres[j][0] | 0);
      wayX[cell] = dir[0];
      wayZ[cell] = dir[1];
      dueAt[cell] = molen.tick + cost * ticksPerCell; // Far from the player, the way seldom changes.
    });
  });
}

function nearest(goals: readonly Point[], x: number, z: number): number {
  let best = 0;
  let least = Infinity;
  for (let i = 0; i < goals.length; i++) {
    const dx = goals[i][0] - x;
    const dz = goals[i][2] - z;
    if (dx * dx + dz * dz < least) {
      best = i;
      least = dx * dx + dz * dz;
    }
  }
  return best;
}
