// Plays the sides that nobody else does: it spends its gold, and once it has an army, marches on the nearest base.

import { KINDS, rallyAt, train, unitsOf } from './lib/army';
import { distance, spotOf } from './lib/ground';
import { base, isOver, SIDES, type Side, standing } from './lib/sides';

// One side at a time, so that no tick pays for all four. Chance says which begins.
molen.setState({ turn: Math.floor(molen.rng() * SIDES.length) });
molen.every(config.thinkTicks, 'computer-turn');

molen.on('computer-turn', () => {
  const side = SIDES[molen.state.turn % SIDES.length];
  molen.patchState({ turn: molen.state.turn + 1 });
  if (isOver() || base(side).manned || !standing().includes(side)) return;

  train(side, KINDS[Math.floor(molen.rng() * KINDS.length)]);
  const target = spotOf(nearestEnemy(side));
  if (distance(target, base(side).rally) > 1 && unitsOf(side).length >= config.attackWith) rallyAt(side, target);
});

function nearestEnemy(side: Side): Side {
  const away = (enemy: Side) => distance(spotOf(side), spotOf(enemy));
  const enemies = standing().filter((other) => other !== side);
  return enemies.sort((a, b) => away(a) - away(b))[0];
}
