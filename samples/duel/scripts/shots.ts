// Shots fly straight, bounce once off the wall, and stop at a pillar or a rival.

import { distance, FIGHTER_RADIUS, fighterOf, HALF_DEPTH, HALF_WIDTH, type Point, standing } from './ring';

const { shotSpeed, reloadTicks } = config as { shotSpeed: number; reloadTicks: number };
const SHOT_RADIUS = 0.2;

molen.onCommand('fire', ({ dir: [x, z] }, _, { source, seq }) => {
  const owner = fighterOf(source);
  const length = Math.hypot(x, z);
  if (length === 0 || !standing(owner)) return;

  // A rollback can give a counted id such as e200 to another entity. This one always means this shot.
  const id = `shot:${source}:${seq}`;
  const { readyAt, color } = molen.get(owner, 'fighter')!;
  if (molen.tick < readyAt || molen.has(id, 'shot')) return;

  const transform = { pos: molen.get(owner, 'transform')!.pos };
  const motion = { x: (x / length) * shotSpeed, z: (z / length) * shotSpeed };
  molen.spawn('shot', { transform, motion, shot: { owner }, renderable: { color } }, id);
  molen.patch(owner, 'fighter', { readyAt: molen.tick + reloadTicks });
  molen.emit('shot-fired', { shot: id, by: owner });
});

molen.on('tick', (_, { dt }) => {
  for (const [id, { owner, bounces }, { pos: from }, { x, z }] of molen.query('shot', 'transform', 'motion')) {
    const pos = [from[0] + x * dt, from[1], from[2] + z * dt] as const;
    const pastSide = Math.abs(pos[0]) > HALF_WIDTH;
    const pastEnd = Math.abs(pos[2]) > HALF_DEPTH;
    const victim = rivalAt(pos, owner);
    if (victim) {
      molen.destroy(id);
      molen.emit('fighter-hit', { fighter: victim, by: owner, shot: id });
    } else if (!pastSide && !pastEnd && !inCover(pos)) {
      molen.patch(id, 'transform', { pos });
    } else if ((pastSide || pastEnd) && bounces > 0) {
      molen.set(id, 'motion', { x: pastSide ? -x : x, z: pastEnd ? -z : z });
      molen.patch(id, 'shot', { bounces: bounces - 1 });
    } else {
      molen.destroy(id);
    }
  }
});

function rivalAt(pos: Point, owner: string): string | undefined {
  for (const [id, , transform] of molen.query('fighter', 'transform')) {
    if (id !== owner && distance(pos, transform.pos) < FIGHTER_RADIUS + SHOT_RADIUS && standing(id)) return id;
  }
  return undefined;
}

function inCover(pos: Point): boolean {
  return [...molen.query('cover', 'transform')].some(([, { radius }, at]) => distance(pos, at.pos) < radius);
}
