// What players do. Every handler acts for the command's source, and believes no id in a payload.

import { isUnitOf, rallyAt, train } from './lib/army';
import { showSelected } from './lib/looks';
import { base, colorOf, SIDES, type Side, sideOf } from './lib/sides';

// Offline there are no seats, and the viewer's commands come from "player".
const players = molen.match.seats.length > 0 ? molen.match.seats : ['player'];
for (const [i, side] of SIDES.entries()) molen.patch(side, 'base', { player: players[i] ?? `computer:${side}` });

molen.onCommand('$join', (_, __, { source }) => takeOver(source));

molen.onCommand('$leave', (_, __, { source }) => {
  const side = sideOf(source);
  if (side) molen.patch(side, 'base', { manned: false });
});

molen.onCommand('train', ({ kind }, _, { source }) => {
  const side = takeOver(source);
  if (side && !train(side, kind)) molen.emit('training-refused', { side, kind });
});

molen.onCommand('select', ({ units }, _, { source }) => {
  const side = takeOver(source);
  if (side) select(side, [...new Set(units)].filter((id) => isUnitOf(side, id)));
});

molen.onCommand('order', ({ to }, _, { source }) => {
  const side = takeOver(source);
  if (!side) return;
  const selected = base(side).selection.filter((id) => isUnitOf(side, id));
  if (selected.length > 0) molen.nav.go(selected, to);
  else rallyAt(side, to);
  molen.spawnType('sk.marker', { transform: { pos: [to[0], 0, to[1]] }, renderable: { color: colorOf(side) } });
});

/** Takes the source's side from the computer. */
function takeOver(source: string): Side | undefined {
  const side = sideOf(source);
  if (side) molen.patch(side, 'base', { manned: true });
  return side;
}

function select(side: Side, selection: string[]): void {
  for (const id of base(side).selection) if (molen.exists(id)) showSelected(id, false);
  for (const id of selection) showSelected(id, true);
  molen.patch(side, 'base', { selection });
}
