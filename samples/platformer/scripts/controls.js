// Turns commands into the player's platformIntent. The physics does the rest.

molen.onCommand('move', ({ value }) => {
  molen.patch('player', 'platformIntent', { move: value });
});

molen.onCommand('jump', ({ held }) => {
  // The physics clears `jump`. A release must not, or a tap within one tick would be lost.
  molen.patch('player', 'platformIntent', held ? { jump: true, jumpHeld: true } : { jumpHeld: false });
});
