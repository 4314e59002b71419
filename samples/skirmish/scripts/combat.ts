// Units fight by themselves. One scan, in Go, finds the few that have reloaded and see an enemy, so the others cost
// this script nothing.

import { unitsOf } from './lib/army';
import { showHealth } from './lib/looks';
import { base, isOver, type Side } from './lib/sides';

// Distances are between centres, and a base's walls stand this far from its own.
const BASE_RADIUS = 2.5;

molen.on('tick', () => {
  if (isOver()) return;
  const enemies = { with: ['health'], differ: 'team.side' };
  const sightings = molen.nav.scan({ with: ['unit'] }, enemies, { range: config.sight, every: config.reloadTicks });

  // The fallen strike too, since they are removed only after this handler: the older unit has no advantage.
  for (const { entity, target, distance } of sightings) {
    const { damage, range } = molen.get(entity, 'unit')!;
    const atBase = molen.has(target, 'base');
    molen.nav.follow([entity], target);
    if (distance <= range + (atBase ? BASE_RADIUS : 0)) strike(entity, target, damage, atBase);
    if (atBase && isOver()) return;
  }
});

function strike(attacker: string, target: string, damage: number, atBase: boolean): void {
  const before = molen.get(target, 'health')!.hp;
  if (before === 0) return;
  const hp = Math.max(0, before - damage);
  molen.patch(target, 'health', { hp });
  if (atBase) showHealth(target);
  else molen.spawnType('sk.spark', { transform: { pos: molen.get(target, 'transform')!.pos } });
  if (hp > 0) return;

  const by = molen.get(attacker, 'team')!.side;
  const { side, worth } = molen.get(target, 'team')!;
  molen.patch(by, 'base', { score: base(by).score + worth });
  if (atBase) {
    raze(side, by);
  } else {
    molen.destroy(target);
    molen.emit('unit-killed', { unit: target, by });
  }
}

/** A side falls with its base. The ruin can be walked over, and is nobody's target. */
function raze(side: Side, by: Side): void {
  for (const id of unitsOf(side)) molen.destroy(id);
  for (const [id, { follow }] of molen.query('navAgent')) {
    if (follow === side) molen.patch(id, 'navAgent', { follow: undefined });
  }
  molen.remove(side, 'team');
  molen.remove(side, 'navObstacle');
  molen.patch(side, 'renderable', { parts: [{ shape: 'cylinder', size: [7, 0.3, 7], color: '#4a4540' }] });
  molen.emit('base-razed', { side, by });
}
