// The player drives to the bay outside the bakery, and stops there in time.

const BAY_REACH = 4;
const WALKING_PACE = 1;
const BUMP_COST = 150; // ticks
const BUMP_GRACE = 30; // one crash can make several contacts

// The town is small, so let traffic appear nearer than it would.
molen.ambient.setPolicy({ forwardConeReach: 45, pedestrian: { near: 15, far: 90, keep: 110 } });

// The buildings are not entities, so the script asks how tall the bakery has come out.
const { centroid, height } = molen.worldgen.buildingAt(58, -19)!;
molen.spawn({
  transform: { pos: [centroid[0], height + 6, centroid[1]], rot: [1, 0, 0, 0] },
  renderable: { shape: 'cone', size: [5, 7, 5], color: '#ffd23f' },
}, 'pointer');

molen.onCommand('drive', ({ dir }) => {
  if (delivery().result === 'open') molen.patch('player', 'carInput', { steer: dir[0], throttle: dir[1] });
});

molen.onCommand('handbrake', ({ on }) => molen.patch('player', 'carInput', { handbrake: on ? 1 : 0 }));

molen.on('collision', ({ a, b }) => {
  const { result, dueAt, bumps } = delivery();
  const { safeUntil = 0 } = molen.state as { safeUntil?: number };
  if (result !== 'open' || a === 'ground' || b === 'ground' || molen.tick < safeUntil) return;
  molen.setState({ safeUntil: molen.tick + BUMP_GRACE });
  molen.patch('game', 'delivery', { dueAt: dueAt - BUMP_COST, bumps: bumps + 1 });
});

molen.on('tick', () => {
  const { result, dueAt } = delivery();
  if (result !== 'open') return;

  const from = molen.get('player', 'transform')!.pos;
  const to = molen.get('bay', 'transform')!.pos;
  const metres = Math.hypot(to[0] - from[0], to[2] - from[2]);
  molen.patch('game', 'delivery', { metres: Math.round(metres) });

  const speed = Math.abs(molen.get('player', 'carState')?.speed ?? 0);
  if (metres < BAY_REACH && speed < WALKING_PACE) finish('won');
  else if (molen.tick >= dueAt) finish('late');
});

function delivery() {
  return molen.get('game', 'delivery')!;
}

function finish(result: 'won' | 'late'): void {
  molen.patch('game', 'delivery', { result });
  molen.vehicle.drive('player', { brake: 1 });
}
