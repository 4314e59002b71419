// The middle of the road: a closed curve through the points of track.json.

import track from './track.json';

/** A place on the curve, and the unit vector along it. */
export type Station = { x: number; z: number; dx: number; dz: number };

/** How many stations lead from one point to the next. */
export const STEPS = 5;

export const stations: Station[] = track.points.flatMap((_, i) => Array.from({ length: STEPS }, (_, k) => station(i, k / STEPS)));

/** In the order of passing. The last is the finish line. */
export const gates = track.checkpoints.map((i) => stations[i * STEPS]);

/** The point that lies some metres to the right of a station. */
export function beside({ x, z, dx, dz }: Station, right: number, y: number): [number, number, number] {
  return [centimetres(x - dz * right), y, centimetres(z + dx * right)];
}

// Short numbers keep the state small, and all of it is hashed.
export function centimetres(metres: number): number {
  return Math.round(metres * 100) / 100;
}

// A Catmull-Rom spline.
function station(i: number, t: number): Station {
  const n = track.points.length;
  const [[x, vx], [z, vz]] = [0, 1].map((axis) => {
    const [a, b, c, d] = [n - 1, 0, 1, 2].map((k) => track.points[(i + k) % n][axis]);
    const [p, q, r] = [(c - a) / 2, a - 2.5 * b + 2 * c - d / 2, 1.5 * (b - c) + (d - a) / 2];
    return [b + t * (p + t * (q + t * r)), p + t * (2 * q + 3 * t * r)];
  });
  const speed = Math.hypot(vx, vz);
  return { x, z, dx: vx / speed, dz: vz / speed };
}
