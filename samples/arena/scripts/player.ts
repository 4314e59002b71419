// The player walks, collects pickups, gets hurt and may die.

const { speed, maxHp, shieldTicks } = config as { speed: number; maxHp: number; shieldTicks: number };

// Bits of collider.layer. The README lists them all.
const ENEMIES = 4;
const PICKUPS = 16;
const HAZARDS = 32;

molen.onCommand('move', ({ dir }) => molen.patch('player', 'moveIntent', { dir }));

molen.on('tick', () => {
  if (!molen.has('player', 'kinematicBody')) return;

  const [x, z] = molen.get('player', 'moveIntent')!.dir;
  const pace = speed / Math.max(1, Math.hypot(x, z)); // Diagonals are no faster.
  molen.patch('player', 'kinematicBody', { vel: [x * pace, 0, z * pace] });

  for (const id of touching(PICKUPS)) collect(id);
  for (const id of touching(ENEMIES | HAZARDS)) suffer(id);
});

molen.on('game-won', retire);
molen.on('game-lost', retire);

function touching(layers: number): readonly string[] {
  const { radius = 0.5 } = molen.get('player', 'collider') as { radius?: number };
  return molen.overlapCircle(molen.get('player', 'transform')!.pos, radius, layers);
}

function collect(id: string): void {
  const { heal, rapidTicks } = molen.get(id, 'pickup')!;
  if (heal) molen.patch('player', 'health', { hp: Math.min(maxHp, molen.get('player', 'health')!.hp + heal) });
  if (rapidTicks) molen.patch('player', 'gun', { rapidUntil: molen.tick + rapidTicks });
  molen.destroy(id);
  molen.emit('pickup-taken', { entity: id });
}

function suffer(source: string): void {
  const { damage, onlyWhen } = molen.get(source, 'harm')!;
  if (onlyWhen && molen.get(source, 'fsm')?.state !== onlyWhen) return;
  if (molen.get('player', 'fsm')!.state !== 'exposed') return;

  const hp = Math.max(0, molen.get('player', 'health')!.hp - damage);
  molen.patch('player', 'health', { hp });
  // A timer's event names the entity that holds it, so this one reaches the player's fsm.
  molen.set('player', 'timer', { timers: [{ id: 'shield', event: 'shield-faded', ticksLeft: shieldTicks }] });
  molen.emit('player-hurt', { entity: 'player', by: source });
  if (hp === 0) molen.emit('game-lost');
}

// After either ending the player stays on show, but neither moves nor shoots.
function retire(): void {
  molen.remove('player', 'kinematicBody');
  molen.remove('player', 'gun');
}
