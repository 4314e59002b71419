// A bot that shoots the nearest enemy in sight, keeps its distance, and fetches pickups and fallen friends.

import { distance, isStanding, type Point, playerOf, positionOf, presentPlayers } from '../scripts/lib/game';

const WALLS = 1;
const THINK_TICKS = 6; // Every command costs the other players a rollback, so it gives few.
const STRIDE = 2;
const DIRECTIONS = [[0, 0], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] as const;

// Each seat has its own copy of a bot's variables.
let thinkAt = 0;
let walking: Point | undefined;
let firing = false;

molen.bot(({ seat, tick }) => {
  const me = playerOf(seat);
  if (tick < thinkAt) return [];
  thinkAt = tick + THINK_TICKS;
  if (!isStanding(me)) {
    walking = undefined;
    // Offline, the first command is what joins the game.
    return molen.exists(me) ? [] : [{ type: 'move', payload: { dir: [0, 0] } }];
  }

  const here = positionOf(me);
  const enemies = molen.nav.nearest(me, { with: ['enemy'] }, { range: 11, count: 24 }).map(positionOf);
  const commands: Molen.BotCommand[] = [];

  const target = enemies.find((enemy) => molen.nav.lineOfSight(here, enemy));
  if (target || firing) commands.push({ type: 'fireAt', payload: { point: target ? [target[0], target[2]] : null } });
  firing = target !== undefined;

  const [{ dir: way }] = molen.nav.flow([me], errand(me));
  const costs = DIRECTIONS.map((dir) => costOf(dir, here, way, enemies));
  const dir = DIRECTIONS[costs.indexOf(Math.min(...costs))];
  if (dir !== walking) commands.push({ type: 'move', payload: { dir } });
  walking = dir;
  return commands;
});

// Where it would go if nothing were in the way.
function errand(me: string): string {
  const fallen = presentPlayers().find((id) => !isStanding(id));
  return fallen ?? molen.nav.nearest(me, { with: ['pickup'] }, { range: 9 })[0] ?? 'start-1';
}

// A step costs more the nearer it ends to enemies, and less if it goes the errand's way.
function costOf([x, z]: Point, here: readonly [number, number, number], way: Point, enemies: readonly Point[]): number {
  const length = Math.hypot(x, z) || 1;
  if ((x || z) && molen.castCircle(here, 0.3, [x, 0, z], 0.8, WALLS)) return Infinity;

  const there = [here[0] + (x / length) * STRIDE, 0, here[2] + (z / length) * STRIDE];
  const danger = enemies.reduce((sum, enemy) => sum + 1 / (0.2 + distance(there, enemy) ** 2), 0);
  return danger - (0.25 * (x * way[0] + z * way[1])) / length;
}
