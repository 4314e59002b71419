// Places on the ground.

export type Spot = readonly [x: number, z: number];

export function spotOf(id: string): Spot {
  const { pos } = molen.get(id, 'transform')!;
  return [pos[0], pos[2]];
}

export function distance(a: Spot, b: Spot): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
