// What the scripts agree on: the ring's shape, and who is in it.

export type Point = readonly number[];

export const HALF_WIDTH = 10;
export const HALF_DEPTH = 8;
export const FIGHTER_RADIUS = 0.6;

// A fighter is named after its player, so it has one id on every peer, however the ticks were predicted.
export const fighterOf = (source: string) => `fighter:${source}`;

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[2] - b[2]);

export function standing(id: string): boolean {
  const fighter = molen.get(id, 'fighter');
  return fighter !== undefined && !fighter.away && molen.get(id, 'health')!.hp > 0;
}
