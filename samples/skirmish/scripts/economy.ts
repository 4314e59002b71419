// The armies that the sides start with, and their income.

import { KINDS, recruit } from './lib/army';
import { addGold, isOver, SIDES, standing } from './lib/sides';

const startingUnits: number = molen.match.game?.startingUnits ?? config.startingUnits;

for (const side of SIDES) {
  for (let i = 0; i < startingUnits; i++) recruit(side, KINDS[i % KINDS.length]);
}

molen.every(config.paydayTicks, 'payday');

molen.on('payday', () => {
  if (isOver()) return;
  for (const side of standing()) addGold(side, config.income);
});
