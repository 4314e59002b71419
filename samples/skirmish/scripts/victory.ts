// The last base standing wins. When time runs out the best score does, and a draw is settled by lot.

import { base, colorOf, isOver, type Side, standing } from './lib/sides';

// The match's setup can change the rules, and is the same on every peer.
molen.after(molen.match.game?.limitTicks ?? config.limitTicks, 'time-up');

molen.on('base-razed', () => {
  const left = standing();
  if (left.length === 1) win(left[0], 'conquest');
});

molen.on('time-up', () => {
  if (isOver()) return;
  const best = Math.max(...standing().map((side) => base(side).score));
  const leaders = standing().filter((side) => base(side).score === best);
  win(leaders[Math.floor(molen.rng() * leaders.length)], leaders.length > 1 ? 'lot' : 'score');
});

function win(side: Side, by: Molen.Components['outcome']['by']): void {
  const outcome = { winner: base(side).player, by };
  molen.set('game', 'outcome', outcome);
  molen.spawnType('sk.banner', { renderable: { color: colorOf(side) } }, 'banner');
  molen.emit('match-won', outcome);
}
