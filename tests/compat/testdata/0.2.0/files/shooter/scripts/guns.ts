// Guns fire fans of bullets, and the physics reports what they hit: an enemy, a crate or a wall.

import { isStanding, playerOf, positionOf, progress } from './lib/game';

const { bulletSpeed, reloadTicks, spread } = config as { bulletSpeed: number; reloadTicks: number; spread: number };

// A command says what changed, and the gun remembers it. One for each shot would cost the other players a rollback each.
molen.onCommand('fire', ({ dir }, _, { source }) => aim(playerOf(source), { dir, point: null }));
molen.onCommand('fireAt', ({ point }, _, { source }) => aim(playerOf(source), { point }));

molen.on('tick', () => {
  for (const id of molen.query('gun').ids()) shoot(id);
});

molen.on('collision', ({ a, b, cell }) => {
  const bullet = molen.get(a, 'bullet');
  // A destroyed entity lasts until the physics has finished, and can hit or be hit meanwhile.
  if (!bullet || bullet.hits === 0 || molen.get(b, 'health')?.hp === 0) return;

  molen.patch(a, 'bullet', { hits: bullet.hits - 1 });
  if (bullet.hits === 1) molen.destroy(a);
  if (cell) hitTile(cell[0], cell[1]);
  else molen.emit('enemy-hit', { enemy: b, by: bullet.owner, damage: 1 });
});

function aim(id: string, change: Partial<Molen.Components['gun']>): void {
  if (!molen.has(id, 'gun')) return;
  molen.patch(id, 'gun', change);
  shoot(id); // A quick tap is over before the tick handler runs.
}

function shoot(id: string): void {
  const { dir, point, readyAt, bounceUntil } = molen.get(id, 'gun')!;
  if (molen.tick < readyAt || !isStanding(id)) return;
  const pos = positionOf(id);
  const [x, z] = point ? [point[0] - pos[0], point[1] - pos[2]] : dir;
  if (x === 0 && z === 0) return;

  const barrels = progress().wave; // Each wave brings one more.
  for (let i = 0; i < barrels; i++) {
    const angle = Math.atan2(z, x) + (i - (barrels - 1) / 2) * spread;
    molen.spawn(molen.tick < bounceUntil ? 'bouncer' : 'bullet', {
      transform: { pos },
      kinematicBody: { vel: [Math.cos(angle) * bulletSpeed, 0, Math.sin(angle) * bulletSpeed] },
      bullet: { owner: id },
    });
  }
  molen.patch(id, 'gun', { readyAt: molen.tick + reloadTicks });
  molen.audio.play('shot', { entity: id, gain: 0.4 });
}

// A crate cracks, and then breaks. Enemies find the new way at once.
function hitTile(column: number, row: number): void {
  const tile = molen.tiles.get('Crates', column, row);
  if (!tile) return;

  const position = molen.tiles.center(column, row);
  if (tile.class === 'crate') {
    molen.tiles.set('Crates', column, row, 'cracked');
    molen.audio.play('crack', { position });
    molen.emit('crate-cracked', { position });
  } else {
    molen.tiles.clear('Crates', column, row);
    molen.audio.play('break', { position });
    molen.emit('crate-broken', { position });
  }
}
