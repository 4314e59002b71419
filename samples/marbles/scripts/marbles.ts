// Drops marbles, and counts those that come home and those that fall.

import { layTrack } from './track.ts';

const { start, scatter, marbles, goal } = config as {
  start: readonly [number, number, number];
  scatter: number;
  marbles: number;
  goal: number;
};

// The size of the prefab `marble`.
const RADIUS = 0.2;

layTrack();

molen.onCommand('drop', (_payload, { rng }) => {
  const { dropped } = molen.get('game', 'results')!;
  const pos = [start[0], start[1], start[2] + (2 * rng.next() - 1) * scatter] as const;
  // Two marbles in one place would burst apart.
  if (dropped === marbles || molen.physics.overlapSphere(pos, RADIUS).some((id) => molen.has(id, 'marble'))) return;

  molen.spawn('marble', { transform: { pos }, marble: { droppedAt: molen.tick } });
  molen.patch('game', 'results', { dropped: dropped + 1 });
});

// Of the two in a collision, a is the older entity: the scene's are older than every marble.
molen.on('collision', ({ a, b }) => {
  const marble = molen.get(b, 'marble');
  if (!marble || (a !== 'finish' && a !== 'floor')) return;

  const { home, lost } = molen.get('game', 'results')!;
  molen.patch('game', 'results', a === 'finish' ? { home: home + 1 } : { lost: lost + 1 });
  molen.emit(a === 'finish' ? 'marble-home' : 'marble-lost', { entity: b, seconds: (molen.tick - marble.droppedAt) * molen.dt });
  molen.destroy(b);
  judge();
});

function judge(): void {
  const { home, lost } = molen.get('game', 'results')!;
  if (home + lost < marbles) return;

  const won = home >= goal;
  molen.patch('finish', 'renderable', { color: won ? '#59cd90' : '#ee6352' });
  molen.emit(won ? 'won' : 'lost');
}
