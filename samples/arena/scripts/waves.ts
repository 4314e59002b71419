// Sends in the waves, keeps the score, and declares the win.

type EnemyPrefab = 'grunt' | 'charger' | 'brute';

const { restTicks, rim, waves } = config as {
  restTicks: number;
  rim: readonly [number, number];
  waves: readonly (readonly { prefab: EnemyPrefab; count: number }[])[];
};

molen.after(restTicks, 'rest-ended');

molen.on('rest-ended', () => {
  if (molen.get('game', 'fsm')!.state !== 'resting') return;

  const wave = molen.get('game', 'progress')!.wave + 1;
  for (const { prefab, count } of waves[wave - 1]) {
    for (let i = 0; i < count; i++) openPortal(prefab);
  }
  molen.patch('game', 'progress', { wave });
  molen.emit('wave-started', { wave });
});

// The portal's tween emits this when it has grown to full size.
molen.on('portal-opened', ({ entity }) => {
  const [x, , z] = molen.get(entity, 'transform')!.pos;
  molen.spawn(molen.get(entity, 'portal')!.prefab as EnemyPrefab, { transform: { pos: [x, 0.5, z] } });
  molen.destroy(entity);
});

molen.on('enemy-killed', ({ points }) => {
  molen.patch('game', 'progress', { score: molen.get('game', 'progress')!.score + points });
});

molen.on('tick', () => {
  if (molen.get('game', 'fsm')!.state !== 'fighting') return;
  if (molen.query('enemy').count() + molen.query('portal').count() > 0) return;

  const { wave } = molen.get('game', 'progress')!;
  if (wave === waves.length) {
    molen.emit('game-won');
  } else {
    molen.emit('wave-cleared', { wave });
    molen.after(restTicks, 'rest-ended');
  }
});

// The world's generator picks the place, so the seed decides every wave.
function openPortal(prefab: EnemyPrefab): void {
  const angle = molen.rng() * Math.TAU;
  molen.spawn('portal', {
    transform: { pos: [Math.cos(angle) * rim[0], 0.05, Math.sin(angle) * rim[1]] },
    portal: { prefab },
  });
}
