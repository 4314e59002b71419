// Sends the level's waves, with a rest before each, and declares the win.

import { phase, progress } from './lib/game';
import { stretches } from './lib/road';

const { restTicks } = config;

molen.setState({ toCome: 0 });
molen.after(restTicks, 'rest-ended');

molen.on('rest-ended', () => {
  const wave = progress().wave + 1;
  molen.patch('game', 'progress', { wave });
  molen.setState({ toCome: waves()[wave - 1].count });
  molen.emit('wave-started', { wave });
  molen.emit('creep-due');
});

molen.on('creep-due', (_, { rng }) => {
  if (phase() !== 'fighting') return;

  const { creep, gap } = waves()[progress().wave - 1];
  const id = molen.spawnType(creep, { transform: { pos: stretches()[0].from } });
  const { toughness, haste } = molen.get('game', 'difficulty')!;
  molen.patch(id, 'health', { hp: molen.get(id, 'health')!.hp * toughness });
  // No two creeps keep quite the same pace, so the seed matters.
  molen.patch(id, 'creep', { speed: molen.get(id, 'creep')!.speed * haste * rng.range(0.9, 1.1) });

  molen.setState({ toCome: toCome() - 1 });
  if (toCome() > 0) molen.after(gap, 'creep-due');
});

molen.on('tick', () => {
  if (phase() !== 'fighting' || toCome() > 0 || molen.query('creep').count() > 0) return;

  const { wave } = progress();
  if (wave === waves().length) {
    molen.emit('game-won');
  } else {
    molen.emit('wave-cleared', { wave });
    molen.after(restTicks, 'rest-ended');
  }
});

function waves() {
  return molen.get('game', 'campaign')!.waves;
}

function toCome(): number {
  return molen.state.toCome;
}
