// Lays the road and its kerbs, and puts up the gates and the trees.

import track from './lib/track.json';
import { beside, centimetres, gates, stations } from './lib/course';

const HEIGHT = 0.03; // of the road above the grass
const KERB = 1.1;
const edge = track.width / 2;
const all = stations.map((_, i) => i);

// A mesh is both what the wheels feel and what is drawn.
pave('road', 'road', all, [[-edge, edge]]);
const bends = all.filter((i) => Math.abs(turn(i)) > 0.06);
const sides = [[-edge - KERB, -edge], [edge, edge + KERB]];
pave('kerb', 'red-kerbs', bends.filter((i) => i % 2 === 0), sides);
pave('kerb', 'white-kerbs', bends.filter((i) => i % 2 === 1), sides);
molen.patch('white-kerbs', 'renderable', { color: '#f1f1ec' });

gates.forEach((gate, i) => {
  const half = Math.atan2(gate.dx, gate.dz) / 2;
  const transform = { pos: beside(gate, 0, 0), rot: [0, Math.sin(half), 0, Math.cos(half)] } as const;
  molen.spawn(i < gates.length - 1 ? 'gate' : 'finish', { transform }, `gate-${i}`);
});

// One entity holds all the trees, which nothing hits.
const trees = all.filter((i) => i % 3 === 0 && i > 5).flatMap((i) => {
  const [x, , z] = beside(stations[i], (turn(i) > 0 ? -1 : 1) * (edge + 7 + 5 * molen.rng()), 0).map(Math.round);
  const tall = 6 + Math.floor(5 * molen.rng());
  return [
    { shape: 'cone', size: [centimetres(tall * 0.55), tall, centimetres(tall * 0.55)], offset: [x, 1.5 + tall / 2, z] },
    { size: [0.6, 3, 0.6], offset: [x, 0, z], color: '#653' },
  ];
});
molen.spawn({ transform: { pos: [0, 0, 0] }, renderable: { color: '#2c6b3f', parts: trees } }, 'trees');

molen.on('started', () => light(0));
molen.on('checkpoint', ({ gate }) => light((gate + 1) % gates.length));

/** Makes the gate to aim for yellow. */
function light(next: number): void {
  for (let i = 0; i < gates.length; i++) molen.patch(`gate-${i}`, 'renderable', { color: i === next ? '#ffc933' : '#e8ebf0' });
}

/** The sine of the angle by which the road bends to the right after a station. */
function turn(i: number): number {
  const [a, b] = [stations[i], stations[(i + 1) % stations.length]];
  return a.dx * b.dz - a.dz * b.dx;
}

/** Covers the road from each of some stations to the next, in bands of [left, right] metres from its middle. */
function pave(prefab: 'road' | 'kerb', id: string, pieces: number[], bands: number[][]): void {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const [left, right] of bands) {
    const across = (i: number) => vertices.push(...beside(stations[i], left, HEIGHT), ...beside(stations[i], right, HEIGHT));
    pieces.forEach((i, k) => {
      if (pieces[k - 1] !== i - 1) across(i);
      const at = across((i + 1) % stations.length) / 3 - 4;
      indices.push(at, at + 1, at + 2, at + 2, at + 1, at + 3);
    });
  }
  molen.spawn(prefab, { collider3d: { shape: { type: 'trimesh', vertices, indices } } }, id);
}
