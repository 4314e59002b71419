// Puts the cars on the grid, and drives them. The ghost is a second car that is fed the
// inputs of an earlier lap, and so drives that lap again.

import recorded from './lib/ghost.json';
import { beside, stations } from './lib/course';

type Preset = 'kart' | 'hatchback' | 'sports' | 'rally' | 'truck' | 'openWheeler';

const PAINT = { kart: '#ffc933', hatchback: '#3d8bfd', sports: '#e0383e', rally: '#f1f1ec', truck: '#f28a30', openWheeler: '#19c3a6' };
const grid = stations[stations.length - 1];

for (const id of ['player', 'ghost']) molen.spawn({ transform: { pos: beside(grid, 0, 0.03) } }, id);

molen.onCommand('start', ({ preset }) => start(preset));
molen.onCommand('drive', ([steer, pedal]) => hold(player(), steer, pedal));
molen.onCommand('keys', ({ dir }) => molen.patch(player(), 'carInput', { steer: dir[0], throttle: dir[1], brake: 0 }));
molen.onCommand('handbrake', ({ on }) => molen.patch(player(), 'carInput', { handbrake: on ? 1 : 0 }));

molen.on('tick', () => {
  player();
  const { since, next } = molen.state as { since: number; next: number };
  const input = recorded[next]; // [tick, steer, pedal]
  if (input?.[0] !== molen.tick - since) return;
  hold('ghost', input[1], input[2]);
  molen.setState({ since, next: next + 1 });
});

/** Returns the player's id, after starting the first race: a key can come before the first tick. */
function player(): string {
  if (!molen.get('player', 'car')) start('sports');
  return 'player';
}

function hold(id: string, steer: number, pedal: number): void {
  molen.patch(id, 'carInput', { steer: steer / 100, throttle: Math.max(pedal, 0) / 100, brake: Math.max(-pedal, 0) / 100 });
}

function start(preset: Preset): void {
  line('player', preset, PAINT[preset], 1);
  line('ghost', 'sports', '#bfe3ff', 0.4);
  molen.setState({ since: molen.tick, next: 0 });
  molen.emit('started', { preset });
}

function line(id: string, preset: Preset, color: string, opacity: number): void {
  const car = molen.vehicle.complete({ preset });
  const [[width, height, length], centre, radius] = [car.size!, car.centerHeight!, car.wheelRadius!];
  molen.set(id, 'car', { preset });
  // The cars meet the track, on layer 1, and not each other.
  const shape = { type: 'cuboid', hx: width / 2, hy: height / 2, hz: length / 2 } as const;
  molen.set(id, 'collider3d', { shape, offset: [0, centre, 0], layer: 2, mask: 1 });
  const wheels = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].map((z) => ({
    shape: 'cylinder', size: [2 * radius, 0.3, 2 * radius], rot: [0, 0, Math.SQRT1_2, Math.SQRT1_2],
    offset: [x * Math.max(car.track!, width), radius, z * car.wheelbase!], color: '#16181d',
  })));
  const body = { shape: 'box', size: [width, height, length], offset: [0, centre, 0] };
  const cabin = { shape: 'box', size: [width * 0.75, height * 0.6, length * 0.4], offset: [0, centre + height * 0.8, -length / 16], color: '#27384d' };
  molen.set(id, 'renderable', { color, opacity, parts: [body, cabin, ...wheels] });
  molen.vehicle.reset(id, { pos: beside(grid, 0, 0.03), dir: [grid.dx, 0, grid.dz] });
  molen.set(id, 'carInput', {});
  molen.set(id, 'lap', { since: molen.tick, next: 0, times: [] });
}
