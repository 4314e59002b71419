// Enemies chase the player, and sometimes leave a pickup when they die.
// When a charger braces and charges is all in its prefab: three timers drive its fsm.

const { dropChance, drops } = config as { dropChance: number; drops: readonly ('medkit' | 'rapid-fire')[] };

molen.on('tick', () => {
  const over = molen.get('game', 'fsm')!.state === 'lost';
  for (const [id, enemy] of molen.query('enemy')) {
    const state = molen.get(id, 'fsm')?.state;
    if (over || state === 'bracing') headForPlayer(id, 0);
    else if (state !== 'charging') headForPlayer(id, enemy.speed);
  }
});

// A charge is aimed once, so it can be dodged.
molen.on('charge-started', ({ entity }) => headForPlayer(entity, molen.get(entity, 'enemy')!.chargeSpeed ?? 0));

molen.on('enemy-hit', ({ entity, damage }, { rng }) => {
  const { hp } = molen.get(entity, 'health')!;
  if (hp <= 0) return; // Another bullet killed it earlier in this tick.
  molen.patch(entity, 'health', { hp: hp - damage });
  if (hp > damage) return;

  if (rng.next() < dropChance) {
    molen.spawn(drops[rng.int(drops.length)], { transform: { pos: molen.get(entity, 'transform')!.pos } });
  }
  molen.destroy(entity);
  molen.emit('enemy-killed', { entity, points: molen.get(entity, 'enemy')!.points });
});

function headForPlayer(id: string, pace: number): void {
  const from = molen.get(id, 'transform')!.pos;
  const to = molen.get('player', 'transform')!.pos;
  const x = to[0] - from[0];
  const z = to[2] - from[2];
  const scale = pace / Math.max(1, Math.hypot(x, z)); // Slows on arrival, and never divides by 0.
  molen.patch(id, 'kinematicBody', { vel: [x * scale, 0, z * scale] });
}
