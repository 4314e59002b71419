// Paves the road and puts the keep at its end, so that a level only lists the corners.

import { atHeight, between } from './lib/geometry';
import { stretches } from './lib/road';

const WIDTH = 1.5;

molen.on('level-opened', () => {
  const road = stretches();
  for (const { from, to } of road) {
    molen.spawnType('td.paving', {
      transform: { pos: atHeight(between(from, to, 0.5), 0.05) },
      renderable: { size: [Math.abs(to[0] - from[0]) + WIDTH, 0.1, Math.abs(to[2] - from[2]) + WIDTH] },
    });
  }
  molen.spawnType('td.keep', { transform: { pos: atHeight(road[road.length - 1].to, 1.5) } }, 'keep');
});

molen.after(1, 'level-opened');
