// A bot that circles the nearest fighter, and fires whenever its gun has reloaded.

import { distance, fighterOf, standing } from '../scripts/ring';

const RANGE = 5;
const TICKS_PER_MOVE = 6;

// Each seat has its own copy of a bot's variables.
let side = 1;

molen.bot(({ seat, tick, rng }) => {
  const me = fighterOf(seat);
  if (!standing(me)) return [];

  const here = positionOf(me);
  const [target] = molen
    .query('fighter')
    .ids()
    .filter((id) => id !== me && standing(id))
    .map(positionOf)
    .sort((a, b) => distance(here, a) - distance(here, b));
  if (!target) return [];

  const gap = distance(here, target);
  const angle = Math.atan2(target[2] - here[2], target[0] - here[0]);
  const commands: Molen.BotCommand[] = [];
  if (tick % TICKS_PER_MOVE === 0) {
    if (rng.next() < 0.2) side = -side;
    commands.push({ type: 'move', payload: { dir: along(angle + side * (gap > RANGE ? 0.4 : 1.6)) } });
  }
  if (tick >= molen.get(me, 'fighter')!.readyAt) {
    commands.push({ type: 'fire', payload: { dir: along(angle + rng.range(-0.2, 0.2)) } });
  }
  return commands;
});

function positionOf(id: string): readonly number[] {
  return molen.get(id, 'transform')!.pos;
}

function along(angle: number): [number, number] {
  return [Math.cos(angle), Math.sin(angle)];
}
