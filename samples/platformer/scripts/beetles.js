// Beetles patrol. Landing on one squashes it; any other touch hurts.

molen.on('tick', () => {
  for (const [id, { pos }, { left, right }] of molen.query('transform', 'patrol')) {
    if (pos[0] <= left) molen.patch(id, 'platformIntent', { move: 1 });
    if (pos[0] >= right) molen.patch(id, 'platformIntent', { move: -1 });
  }
});

molen.on('beetle-touched', ({ entity }) => {
  const body = molen.get('player', 'platformBody');
  const player = molen.get('player', 'transform');
  const beetle = molen.get(entity, 'transform');
  if (!body || !player || !beetle) return;

  const { vel = [0, 0], halfExtents } = body;
  // Judge by where the feet were a tick ago: a fast fall sinks deep in one step.
  const feet = player.pos[1] - halfExtents[1] - vel[1] * molen.dt;
  if (vel[1] < 0 && feet > beetle.pos[1]) {
    molen.destroy(entity);
    molen.patch('player', 'platformBody', { vel: [vel[0], config.bounceSpeed] });
    molen.emit('beetle-stomped', { entity });
  } else {
    molen.emit('player-hurt', { by: entity });
  }
});
