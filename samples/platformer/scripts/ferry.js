// A tween moves each ferry. The physics does not carry riders, so this script does.

// Unlike a variable, molen.state is in the state hash, and outlasts an edit of this script.
molen.setState({ floor: null });

// A body at rest collides with its floor on every tick.
molen.on('collision', ({ a, b, normal }) => {
  if (a === 'player' && normal[1] > 0) molen.patchState({ floor: b });
});

molen.on('tick', () => {
  for (const [id, { pos }, { lastX }] of molen.query('transform', 'ferry')) {
    const rider = molen.state.floor === id && molen.get('player', 'transform');
    if (rider) {
      const [x, y, z] = rider.pos;
      molen.patch('player', 'transform', { pos: [x + (pos[0] - lastX), y, z] });
    }
    molen.patch(id, 'ferry', { lastX: pos[0] });
  }
  molen.patchState({ floor: null });
});
