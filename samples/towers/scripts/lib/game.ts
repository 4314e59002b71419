// What every script needs of the entity `game`. A module holds no state: each script has its own copy of it.

export function progress() {
  return molen.get('game', 'progress')!;
}

export function phase(): string {
  return molen.get('game', 'fsm')!.state;
}

export function isOver(): boolean {
  return phase() === 'won' || phase() === 'lost';
}

export function addGold(amount: number): void {
  molen.patch('game', 'progress', { gold: progress().gold + amount });
}
