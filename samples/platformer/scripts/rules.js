// Coins, lives, flags and the two endings. The `game` entity holds all of it, for a HUD or an assertion to read.

molen.on('coin-touched', ({ entity }) => {
  const coins = (molen.get('game', 'progress')?.coins ?? 0) + 1;
  molen.destroy(entity);
  molen.patch('game', 'progress', { coins });
  if (coins === config.coinsForGate) {
    molen.destroy('gate');
    molen.emit('gate-opened');
  }
});

molen.on('flag-touched', ({ entity }) => {
  const flag = molen.get(entity, 'transform');
  if (flag) molen.patch('game', 'progress', { respawn: flag.pos });
  molen.patch(entity, 'renderable', { color: config.reachedColor });
  molen.remove(entity, 'touchable');
});

molen.on('spikes-touched', ({ entity }) => molen.emit('player-hurt', { by: entity }));

molen.on('tick', () => {
  const player = molen.get('player', 'transform');
  if (player && player.pos[1] < config.fallLimit) molen.emit('player-hurt', { by: 'fall' });
});

molen.on('player-hurt', () => {
  const progress = molen.get('game', 'progress');
  if (!progress || molen.get('game', 'fsm')?.state !== 'playing') return;

  const { lives, respawn } = progress;
  molen.patch('game', 'progress', { lives: lives - 1 });
  if (lives === 1) {
    finish('game-lost');
  } else {
    molen.patch('player', 'transform', { pos: respawn });
    molen.patch('player', 'platformBody', { vel: [0, 0] });
  }
});

molen.on('star-touched', ({ entity }) => {
  molen.destroy(entity);
  finish('game-won');
});

/** @param {'game-won' | 'game-lost'} ending */
function finish(ending) {
  molen.remove('player', 'platformBody'); // The player stays, for the camera, but no longer moves.
  molen.emit(ending);
}
