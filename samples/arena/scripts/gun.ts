// The gun fires bullets, and the physics reports what they hit.

const { bulletSpeed, reloadTicks, rapidReloadTicks } = config as {
  bulletSpeed: number;
  reloadTicks: number;
  rapidReloadTicks: number;
};

molen.onCommand('fire', ({ dir }) => {
  if (molen.has('player', 'gun')) molen.patch('player', 'gun', { aim: dir });
});

molen.on('tick', () => {
  for (const [id, { pos }, { aim, readyAt, rapidUntil }] of molen.query('transform', 'gun')) {
    const length = Math.hypot(aim[0], aim[1]);
    if (length === 0 || molen.tick < readyAt) continue;

    molen.spawn('bullet', {
      transform: { pos },
      kinematicBody: { vel: [(aim[0] / length) * bulletSpeed, 0, (aim[1] / length) * bulletSpeed] },
    });
    molen.patch(id, 'gun', { readyAt: molen.tick + (molen.tick < rapidUntil ? rapidReloadTicks : reloadTicks) });
  }
});

molen.on('collision', ({ a, b }) => {
  const shot = molen.get(a, 'shot');
  if (!shot || shot.spent) return;

  // A destroyed entity lasts until the physics has finished, and could hit something else meanwhile.
  molen.patch(a, 'shot', { spent: true });
  molen.destroy(a);
  if (molen.has(b, 'enemy')) molen.emit('enemy-hit', { entity: b, damage: shot.damage });
});
