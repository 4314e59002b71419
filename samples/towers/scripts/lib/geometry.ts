export type Point = readonly [number, number, number];

/** The distance along the ground. */
export function distance(a: Point, b: Point): number {
  return Math.hypot(b[0] - a[0], b[2] - a[2]);
}

export function between(a: Point, b: Point, share: number): Point {
  return [Math.lerp(a[0], b[0], share), Math.lerp(a[1], b[1], share), Math.lerp(a[2], b[2], share)];
}

export function atHeight([x, , z]: Point, y: number): Point {
  return [x, y, z];
}
