// Raising units and sending them somewhere. The navigation plugin does the walking.

import prices from '../prices.json';
import { type Spot, spotOf } from './ground';
import { addGold, base, colorOf, type Side } from './sides';

export type Kind = Molen.Components['unit']['kind'];

export const KINDS: readonly Kind[] = ['soldier', 'archer', 'knight'];

const LARGEST_ARMY = 100;
const GATE_DISTANCE = 4;

export function unitsOf(side: Side): readonly string[] {
  return molen.nav.nearest(side, { with: ['unit'], same: 'team.side' }, { count: LARGEST_ARMY });
}

export function isUnitOf(side: Side, id: string): boolean {
  return molen.has(id, 'unit') && molen.get(id, 'team')!.side === side;
}

/** Buys a unit, if the side has the gold and the room. */
export function train(side: Side, kind: Kind): boolean {
  if (base(side).gold < prices[kind] || unitsOf(side).length >= LARGEST_ARMY) return false;
  addGold(side, -prices[kind]);
  molen.emit('unit-trained', { unit: recruit(side, kind), side });
  return true;
}

/** Puts a unit outside the base, on its way to the rally point. */
export function recruit(side: Side, kind: Kind): string {
  const { rally, recruited } = base(side);
  const [x, z] = spotOf(side);
  const angle = Math.atan2(rally[1] - z, rally[0] - x) + (molen.rng() - 0.5) * 2;
  molen.patch(side, 'base', { recruited: recruited + 1 });
  // A counted id could pass to another side's unit in a rollback, after a player had selected it.
  const id = `${side}:${recruited + 1}`;
  return molen.spawnType(`sk.${kind}`, {
    transform: { pos: [x + GATE_DISTANCE * Math.cos(angle), 0, z + GATE_DISTANCE * Math.sin(angle)] },
    team: { side },
    navAgent: { goal: rally },
    renderable: { color: colorOf(side) },
  }, id);
}

/** Sends the whole army, and every later recruit. */
export function rallyAt(side: Side, rally: Spot): void {
  molen.patch(side, 'base', { rally });
  molen.nav.go(unitsOf(side), rally);
}
