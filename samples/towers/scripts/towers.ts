// Each tower that has reloaded shoots the creep in its range that is nearest to the keep.

import { isOver } from './lib/game';
import { distance, type Point } from './lib/geometry';

molen.on('tick', (_, { tick }) => {
  if (isOver()) return;

  for (const [id, { pos }, tower] of molen.query('transform', 'tower')) {
    if (tick < tower.readyAt) continue;
    const [target] = creepsWithin(tower.range, pos).sort((a, b) => b.walked - a.walked);
    if (!target) continue;

    molen.patch(id, 'tower', { readyAt: tick + tower.reloadTicks });
    molen.spawnType('td.flash', { transform: { pos: target.pos } });
    for (const creep of creepsWithin(tower.splash, target.pos)) {
      molen.emit('creep-hit', { entity: creep.id, damage: tower.damage, chillTicks: tower.chillTicks });
    }
  }
});

function creepsWithin(reach: number, centre: Point) {
  const found = [];
  for (const [id, { pos }, { walked }, { hp }] of molen.query('transform', 'creep', 'health')) {
    if (hp > 0 && distance(centre, pos) <= reach) found.push({ id, pos, walked });
  }
  return found;
}
