// The four sides. The id of each one's base is its name.

import { showGold } from './looks';

export type Side = Molen.Components['team']['side'];

export const SIDES: readonly Side[] = ['blue', 'red', 'violet', 'yellow'];

export function base(side: Side) {
  return molen.get(side, 'base')!;
}

export function standing(): Side[] {
  return SIDES.filter((side) => molen.get(side, 'health')!.hp > 0);
}

/** The side that a command's source may act for, if there is one. */
export function sideOf(source: string): Side | undefined {
  return isOver() ? undefined : standing().find((side) => base(side).player === source);
}

export function isOver(): boolean {
  return molen.get('game', 'outcome')!.winner !== null;
}

export function colorOf(side: Side): string {
  return molen.get(side, 'renderable')!.color;
}

export function addGold(side: Side, amount: number): void {
  molen.patch(side, 'base', { gold: base(side).gold + amount });
  showGold(side);
}
