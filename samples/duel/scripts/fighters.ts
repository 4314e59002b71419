// Fighters join, walk, fall, get up again and leave.

import { distance, FIGHTER_RADIUS, fighterOf, HALF_DEPTH, HALF_WIDTH, standing } from './ring';

const { speed, maxHp, downTicks, colors } = config as {
  speed: number;
  maxHp: number;
  downTicks: number;
  colors: readonly string[];
};
const { seats } = molen.match;
const MAX_FIGHTERS = 16;

molen.setState({ joined: 0 });

molen.onCommand('$join', (_, __, { source }) => join(source));

// The fighter stays, with its score, for when its player reconnects.
molen.onCommand('$leave', (_, __, { source }) => {
  const id = fighterOf(source);
  if (!molen.has(id, 'fighter')) return;
  molen.patch(id, 'fighter', { away: true });
  molen.set(id, 'motion', { x: 0, z: 0 });
  molen.emit('fighter-left', { fighter: id });
});

// Offline nobody sends $join, so a source joins with its first command.
if (seats.length === 0) {
  molen.onCommand('move', (_, __, { source }) => join(source));
  molen.onCommand('fire', (_, __, { source }) => join(source));
}

// The source says whose fighter moves. A payload never does, since a player could lie in it.
molen.onCommand('move', ({ dir: [x, z] }, _, { source }) => {
  const id = fighterOf(source);
  const pace = speed / Math.max(1, Math.hypot(x, z)); // Diagonals are no faster.
  if (molen.has(id, 'fighter')) molen.set(id, 'motion', { x: x * pace, z: z * pace });
});

molen.on('fighter-hit', ({ fighter, by }) => {
  const hp = molen.get(fighter, 'health')!.hp - 1;
  molen.patch(fighter, 'health', { hp });
  if (hp > 0) return;
  molen.patch(fighter, 'fighter', { backAt: molen.tick + downTicks });
  molen.emit('fighter-down', { fighter, by });
});

molen.on('tick', (_, { dt, rng }) => {
  for (const [id, fighter, { hp }, motion] of molen.query('fighter', 'health', 'motion')) {
    if (standing(id)) {
      walk(id, motion.x * dt, motion.z * dt);
    } else if (hp === 0 && molen.tick >= fighter.backAt) {
      molen.patch(id, 'health', { hp: maxHp });
      molen.patch(id, 'transform', { pos: onRim(rng.next()) });
    }
    const color = standing(id) ? fighter.color : '#3a3f49';
    if (molen.get(id, 'renderable')!.color !== color) molen.patch(id, 'renderable', { color });
  }
});

function join(source: string): void {
  const id = fighterOf(source);
  const known = molen.get(id, 'fighter');
  if (known && !known.away) return;

  if (known) {
    molen.patch(id, 'fighter', { away: false });
  } else {
    const place = seats.length > 0 ? seats.indexOf(source) : molen.state.joined;
    if (place < 0 || place >= MAX_FIGHTERS) return;
    // Seats are spread evenly. Offline their number is unknown, so fighters come in facing pairs.
    const turn = seats.length > 0 ? place / seats.length : (place % 2) / 2 + Math.floor(place / 2) / MAX_FIGHTERS;
    const color = colors[place % colors.length];
    molen.spawn('fighter', { transform: { pos: onRim(turn) }, health: { hp: maxHp }, fighter: { color } }, id);
    molen.patchState({ joined: molen.state.joined + 1 });
  }
  molen.emit('fighter-joined', { fighter: id });
}

function onRim(turn: number): [number, number, number] {
  return [-Math.cos(turn * Math.TAU) * (HALF_WIDTH - 3), 0.5, Math.sin(turn * Math.TAU) * (HALF_DEPTH - 2)];
}

function walk(id: string, dx: number, dz: number): void {
  const { pos } = molen.get(id, 'transform')!;
  let x = Math.clamp(pos[0] + dx, FIGHTER_RADIUS - HALF_WIDTH, HALF_WIDTH - FIGHTER_RADIUS);
  let z = Math.clamp(pos[2] + dz, FIGHTER_RADIUS - HALF_DEPTH, HALF_DEPTH - FIGHTER_RADIUS);
  for (const [, { pos: centre }, { radius }] of molen.query('transform', 'cover')) {
    const push = (radius + FIGHTER_RADIUS) / distance([x, 0, z], centre);
    if (push <= 1) continue;
    x = centre[0] + (x - centre[0]) * push;
    z = centre[2] + (z - centre[2]) * push;
  }
  molen.patch(id, 'transform', { pos: [x, pos[1], z] });
}
