// What the scripts and the bot agree on.

export type Point = readonly number[];

// A bit of collider.layer. The README lists them all.
export const ENEMIES = 4;

// A piece is named after its seat, so it has one id on every peer, however the ticks were predicted.
export const playerOf = (seat: string) => `player:${seat}`;

export const progress = () => molen.get('game', 'progress')!;

export const positionOf = (id: string) => molen.get(id, 'transform')!.pos;

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[2] - b[2]);

export function isStanding(id: string): boolean {
  const player = molen.get(id, 'player');
  return player !== undefined && !player.away && molen.get(id, 'health')!.hp > 0;
}

export const standingPlayers = () => molen.query('player').ids().filter(isStanding);

export const presentPlayers = () => [...molen.query('player')].filter(([, { away }]) => !away).map(([id]) => id);
