// Creeps walk the road. One that reaches the keep costs a life; one that dies pays its bounty.

import { addGold, isOver, progress } from './lib/game';
import { pointAlong, stretches } from './lib/road';

molen.on('tick', (_, { dt, tick }) => {
  const road = stretches();
  for (const [id, creep] of molen.query('creep')) {
    if (isOver()) return;

    const walked = creep.walked + creep.speed * dt * (tick < creep.chilledUntil ? 0.5 : 1);
    const pos = pointAlong(road, walked);
    if (pos) {
      molen.patch(id, 'creep', { walked });
      molen.patch(id, 'transform', { pos });
    } else {
      breach(id);
    }
  }
});

molen.on('creep-hit', ({ entity, damage, chillTicks }, { tick }) => {
  const { bounty, chilledUntil } = molen.get(entity, 'creep')!;
  const hp = molen.get(entity, 'health')!.hp - damage;
  if (hp > 0) {
    molen.patch(entity, 'health', { hp });
    molen.patch(entity, 'creep', { chilledUntil: Math.max(chilledUntil, tick + chillTicks) });
    return;
  }
  retire(entity);
  addGold(bounty);
  molen.emit('creep-killed', { entity });
});

function breach(id: string): void {
  const lives = progress().lives - 1;
  retire(id);
  molen.patch('game', 'progress', { lives });
  molen.emit('keep-breached', { entity: id });
  if (lives === 0) molen.emit('game-lost');
}

// A destroyed entity lasts until every tick handler has run. With no hit points, it draws no more fire.
function retire(id: string): void {
  molen.patch(id, 'health', { hp: 0 });
  molen.destroy(id);
}
