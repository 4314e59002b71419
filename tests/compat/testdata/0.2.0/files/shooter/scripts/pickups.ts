// Pickups are sensors. The map has some, and crates and enemies drop more.

import { ENEMIES, isStanding, type Point, positionOf } from './lib/game';

const { crateChance, enemyChance, lastsTicks, drops } = config as {
  crateChance: number;
  enemyChance: number;
  lastsTicks: number;
  drops: readonly ('medkit' | 'ricochet' | 'bomb')[];
};
const BLAST_DAMAGE = 8;

molen.on('crate-broken', ({ position }) => drop(position, crateChance));
molen.on('enemy-killed', ({ position }) => drop(position, enemyChance));

molen.on('collision', ({ a: player, b: id, sensor }) => {
  if (!sensor || !isStanding(player)) return;
  const { heal, bounceTicks, blast } = molen.get(id, 'pickup') ?? {};
  if (!heal && !bounceTicks && !blast) return;

  // It lasts until the physics has finished. Emptied, it gives nothing to a second player who reaches it in this tick.
  molen.set(id, 'pickup', {});
  molen.destroy(id);

  if (heal) {
    const hp = Math.min(molen.get(player, 'player')!.maxHp, molen.get(player, 'health')!.hp + heal);
    molen.patch(player, 'health', { hp });
  }
  if (bounceTicks) molen.patch(player, 'gun', { bounceUntil: molen.tick + bounceTicks });
  if (blast) explode(positionOf(id), blast, player);
  molen.audio.play(blast ? 'blast' : 'pickup', { entity: player });
  molen.emit('pickup-taken', { entity: id, by: player });
});

function drop([x, y, z]: Point, chance: number): void {
  if (molen.rng() >= chance) return;
  const prefab = drops[Math.floor(molen.rng() * drops.length)];
  molen.spawn(prefab, { transform: { pos: [x, y, z] }, lifetime: { ticksLeft: lastsTicks } });
}

function explode([x, y, z]: Point, radius: number, by: string): void {
  for (const enemy of molen.overlapCircle([x, y, z], radius, ENEMIES)) {
    molen.emit('enemy-hit', { enemy, by, damage: BLAST_DAMAGE });
  }
  const ring = molen.spawn('blast', { transform: { pos: [x, y, z], scale: [1, 1, 1] } });
  molen.tween(ring, { component: 'transform', path: 'scale', to: [radius, 1, radius], ticks: 5, easing: 'cubicOut' });
}
