// What a player sees of the state. Each of these changes one of the parts that types.json gives an entity.

const BAR_WIDTH = 5;
const FULL_PURSE = 150;

export function showSelected(unit: string, visible: boolean): void {
  changePart(unit, 0, { visible });
}

export function showHealth(base: string): void {
  const { hp, max } = molen.get(base, 'health')!;
  changePart(base, 0, bar(hp / max));
}

export function showGold(base: string): void {
  changePart(base, 1, bar(molen.get(base, 'base')!.gold / FULL_PURSE));
}

function bar(share: number) {
  return { size: [BAR_WIDTH * Math.clamp(share, 0.02, 1), 0.4, 0.4] };
}

function changePart(id: string, index: number, change: Molen.Data): void {
  const parts: readonly Molen.Data[] = molen.get(id, 'renderable')!.parts;
  molen.patch(id, 'renderable', { parts: parts.map((part, i) => (i === index ? { ...part, ...change } : part)) });
}
