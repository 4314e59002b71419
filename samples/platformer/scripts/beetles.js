// Beetles patrol. Landing on one squashes it; any other touch hurts.

molen.on('tick', () => {
  for (const [id, { pos }, { left, right }] of molen.query('transform', 'patrol')) {
    if (pos[0] <= left) molen.patch(id, 'platformIntent', { move: 1 });
    if (pos[0] >= right) molen.patch(id, 'platformIntent', { move: -1 });
  }
});

molen.on('beetle-touched', ({ entity }) => {
  const { vel, halfExtents } = molen.get('player', 'platformBody');
  // Judge by where the feet were a tick ago: a fast fall sinks deep in one step.
  const feet = molen.get('player', 'transform').pos[1] - halfExtents[1] - vel[1] * molen.dt;
  if (vel[1] < 0 && feet > molen.get(entity, 'transform').pos[1]) {
    molen.destroy(entity);
    molen.patch('player', 'platformBody', { vel: [vel[0], config.bounceSpeed] });
    molen.emit('beetle-stomped', { entity });
  } else {
    molen.emit('player-hurt', { by: entity });
  }
});
