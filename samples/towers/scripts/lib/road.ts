import { between, distance, type Point } from './geometry';

export type Stretch = { from: Point; to: Point; length: number };

/** The straight parts of the level's road, at the height where creeps walk. */
export function stretches(): Stretch[] {
  const corners = molen.get('game', 'road')!.corners.map(([x, z]): Point => [x, 0.5, z]);
  return corners.slice(1).map((to, i) => ({ from: corners[i], to, length: distance(corners[i], to) }));
}

/** Where a creep stands that has walked so far, or undefined once it has reached the keep. */
export function pointAlong(road: readonly Stretch[], walked: number): Point | undefined {
  for (const { from, to, length } of road) {
    if (walked < length) return between(from, to, walked / length);
    walked -= length;
  }
  return undefined;
}
