// Shows the state with plain shapes. No rule depends on this script.

// Walls and crates are drawn alike, so each crate gets a lid.
for (const [column, row] of molen.tiles.find('Crates', 'crate')) {
  const pos = molen.tiles.center(column, row);
  molen.spawn('lid', { transform: { pos } }, lidAt(pos));
}
molen.on('crate-cracked', ({ position }) => molen.patch(lidAt(position), 'renderable', { color: '#7d5128' }));
molen.on('crate-broken', ({ position }) => molen.destroy(lidAt(position)));

molen.on('tick', () => {
  for (const [id, { color, safeUntil, away }, { hp }, look] of molen.query('player', 'health', 'renderable')) {
    const blinking = molen.tick < safeUntil && molen.tick % 6 < 3;
    const shade = away || hp === 0 ? '#69707d' : blinking ? '#ffffff' : color;
    if (look.color !== shade) molen.patch(id, 'renderable', { color: shade });
  }
});

molen.on('game-over', ({ result }) => {
  molen.patch('floor', 'renderable', { color: result === 'won' ? '#2c5a43' : '#52262e' });
});

function lidAt(pos: readonly number[]): string {
  return `lid:${molen.tiles.cellAt([pos[0], pos[1], pos[2]]).join(':')}`;
}
