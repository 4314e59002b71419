// Emits the event of every `touchable` that the player overlaps. Other scripts give it a meaning.

molen.on('tick', () => {
  const body = molen.get('player', 'platformBody');
  if (!body || molen.get('game', 'fsm')?.state !== 'playing') return;

  const [width, height] = body.halfExtents;
  for (const [entity, { pos }, { halfExtents, event }] of molen.query('transform', 'touchable')) {
    // Read afresh, as an earlier touch may have sent the player back to a flag.
    const player = molen.get('player', 'transform');
    if (!player) return;

    const [x, y] = player.pos;
    if (Math.abs(x - pos[0]) < width + halfExtents[0] && Math.abs(y - pos[1]) < height + halfExtents[1]) {
      molen.emit(event, { entity });
    }
  }
});
