// Shows the state with plain shapes. No rule depends on this script.

const BAR_WIDTH = 1.4;

// Walls and crates are drawn alike, so each crate gets a lid.
for (const [column, row] of molen.tiles.find('Crates', 'crate')) {
  const pos = molen.tiles.center(column, row);
  molen.spawn('lid', { transform: { pos } }, lidAt(pos));
}
molen.on('crate-cracked', ({ position }) => molen.patch(lidAt(position), 'renderable', { color: '#7d5128' }));
molen.on('crate-broken', ({ position }) => molen.destroy(lidAt(position)));

molen.on('tick', () => {
  for (const [id, { color, maxHp, safeUntil, away }, { hp }, look] of molen.query('player', 'health', 'renderable')) {
    const blinking = molen.tick < safeUntil && molen.tick % 6 < 3;
    const shade = away || hp === 0 ? '#69707d' : blinking ? '#ffffff' : color;
    const width = (BAR_WIDTH * hp) / maxHp;
    if (look.color === shade && look.parts?.[2].size?.[0] === width) continue;

    molen.set(id, 'renderable', {
      color: shade,
      parts: [
        { shape: 'cylinder', size: [0.9, 1.4, 0.9], offset: [0, 0.7, 0] },
        { size: [BAR_WIDTH, 0.1, 0.22], offset: [0, 1.2, -0.8], color: '#11141b' },
        { size: [width, 0.1, 0.22], offset: [(width - BAR_WIDTH) / 2, 1.3, -0.8], color },
      ],
    });
  }
});

molen.on('game-over', ({ result }) => {
  molen.patch('floor', 'renderable', { color: result === 'won' ? '#2c5a43' : '#52262e' });
});

function lidAt(pos: readonly number[]): string {
  return `lid:${molen.tiles.cellAt([pos[0], pos[1], pos[2]]).join(':')}`;
}
