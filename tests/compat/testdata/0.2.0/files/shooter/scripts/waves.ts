// The course of the game: a rest, a wave, and so on, until the last wave is dead or every player is down.

import { positionOf, presentPlayers, progress, standingPlayers } from './lib/game';

// `count` is for four players, and `runners` and `brutes` are shares of it.
type Wave = { count: number; perSecond: number; runners: number; brutes: number };
type Rules = { firstWave: number; restTicks: number; mostAlive: number; waves: readonly Wave[] };

// The match's setup can change the rules, and is the same on every peer.
const { firstWave, restTicks, mostAlive, waves }: Rules = { ...config, ...molen.match.game };
const SHARE_BY_PLAYERS = [0, 0.6, 0.75, 0.9, 1];

molen.patch('game', 'progress', { wave: firstWave, waves: waves.length });

molen.on('tick', (_, { rng }) => {
  const { phase, wave, nextAt, toCome, left } = progress();
  const players = presentPlayers().length;
  if (phase === 'over' || players === 0) return; // With nobody here, the game waits.

  if (phase === 'waiting') {
    rest(wave);
  } else if (phase === 'rest') {
    if (molen.tick >= nextAt) fight(wave, Math.ceil(waves[wave - 1].count * SHARE_BY_PLAYERS[players]));
  } else if (standingPlayers().length === 0) {
    end('lost');
  } else if (left > 0) {
    letIn(waves[wave - 1], Math.min(toCome, mostAlive - (left - toCome)), rng);
  } else {
    molen.emit('wave-cleared', { wave });
    if (wave < waves.length) rest(wave + 1);
    else end('won');
  }
});

molen.on('enemy-killed', ({ by, points }) => {
  const { score, left } = progress();
  molen.patch('game', 'progress', { score: score + points, left: left - 1 });
  molen.patch(by, 'player', { kills: molen.get(by, 'player')!.kills + 1 });
});

function rest(wave: number): void {
  molen.patch('game', 'progress', { phase: 'rest', wave, nextAt: molen.tick + restTicks });
}

function fight(wave: number, count: number): void {
  molen.patch('game', 'progress', { phase: 'fight', toCome: count, left: count });
  molen.audio.play('wave');
  molen.emit('wave-started', { wave });
}

function end(result: 'won' | 'lost'): void {
  molen.patch('game', 'progress', { phase: 'over', result });
  molen.audio.play(result);
  molen.emit('game-over', { result });
}

function letIn({ perSecond, runners, brutes }: Wave, room: number, rng: Molen.Context['rng']): void {
  // A rate of 2.3 a tick gives two enemies, and three times in ten a third.
  const count = Math.min(room, Math.floor(perSecond * molen.dt + rng.next()));
  if (count === 0) return;

  const gates = molen.query('gate').ids();
  for (let i = 0; i < count; i++) {
    const [x, y, z] = positionOf(gates[rng.int(gates.length)]);
    const roll = rng.next();
    const kind = roll < runners ? 'runner' : roll < runners + brutes ? 'brute' : 'crawler';
    molen.spawn(kind, { transform: { pos: [x + rng.range(-0.4, 0.4), y, z + rng.range(-0.4, 0.4)] } });
  }
  molen.patch('game', 'progress', { toCome: progress().toCome - count });
}
