// The player's commands: choosing a plot, and buying or selling its tower.

import { addGold, isOver, progress } from './lib/game';
import { atHeight } from './lib/geometry';
import prices from './prices.json';

select(0);

molen.onCommand('select', ({ step }) => select(step));

molen.onCommand('build', ({ tower }) => {
  const plot = selected();
  const price = prices[tower];
  if (isOver() || molen.get(plot, 'plot')!.tower || progress().gold < price) {
    molen.emit('build-refused', { plot, tower });
    return;
  }
  const built = molen.spawnType(tower, { transform: { pos: atHeight(molen.get(plot, 'transform')!.pos, 1) } });
  molen.set(plot, 'plot', { paid: price, tower: built });
  addGold(-price);
  molen.emit('tower-built', { plot, tower });
});

molen.onCommand('sell', () => {
  const plot = selected();
  const { paid, tower } = molen.get(plot, 'plot')!;
  if (isOver() || !tower) return;

  molen.destroy(tower);
  molen.set(plot, 'plot', { paid: 0 });
  addGold(Math.floor(paid / 2));
  molen.emit('tower-sold', { plot });
});

function selected(): string {
  return molen.query('plot').ids()[molen.get('cursor', 'cursor')!.index];
}

function select(step: number): void {
  const count = molen.query('plot').count();
  molen.patch('cursor', 'cursor', { index: (molen.get('cursor', 'cursor')!.index + step + count) % count });
  molen.patch('cursor', 'transform', { pos: atHeight(molen.get(selected(), 'transform')!.pos, 0.05) });
}
