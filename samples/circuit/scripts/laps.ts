// Times the laps of the player and the ghost. A gate counts only in its turn, and from the front.

import { gates } from './lib/course';

const HALF_WIDTH = 8; // between a gate's posts
const DEPTH = 4; // more than any car covers in a tick

molen.on('tick', () => {
  for (const [id, lap, { pos }] of molen.query('lap', 'transform')) {
    const { x, z, dx, dz } = gates[lap.next];
    const past = (pos[0] - x) * dx + (pos[2] - z) * dz;
    const aside = (pos[2] - z) * dx - (pos[0] - x) * dz;
    if (past >= 0 && past < DEPTH && Math.abs(aside) < HALF_WIDTH) pass(id);
  }
});

function pass(id: string): void {
  const lap = molen.get(id, 'lap')!;
  const next = (lap.next + 1) % gates.length;
  const seconds = Math.round((molen.tick - lap.since) * molen.dt * 100) / 100;
  molen.patch(id, 'lap', next > 0 ? { next } : { next, since: molen.tick, times: [...lap.times, seconds] });
  if (id !== 'player') return;

  molen.emit('checkpoint', { gate: lap.next, seconds });
  if (next === 0) molen.emit('lap', { seconds, best: Math.min(seconds, ...lap.times) });
}
