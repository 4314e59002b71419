// Lays the wall, and counts the bricks that are knocked out of it.

const { x, rows, columns, goal } = config as { x: number; rows: number; columns: number; goal: number };

// The size of the prefab `brick`.
const HEIGHT = 0.5;
const LENGTH = 1;

// Every other row is shifted, so that each brick bridges two, and ends in half bricks.
// Without them, the top corners would have their centres right over an edge, and tip off.
const end = (columns * LENGTH) / 2 - LENGTH / 4;
for (let row = 0; row < rows; row++) {
  const count = columns - (row % 2);
  for (let i = 0; i < count; i++) lay('brick', `brick-${row}-${i}`, row, (i - (count - 1) / 2) * LENGTH);
  if (row % 2 === 1) {
    lay('half-brick', `brick-${row}-far`, row, -end);
    lay('half-brick', `brick-${row}-near`, row, end);
  }
}

molen.on('tick', () => {
  for (const [id, { pos }, { at }] of molen.query('transform', 'standing')) {
    if (Math.hypot(pos[0] - at[0], pos[1] - at[1], pos[2] - at[2]) > HEIGHT) topple(id);
  }
});

function lay(prefab: 'brick' | 'half-brick', id: string, row: number, z: number): void {
  const pos = [x, (row + 0.5) * HEIGHT, z] as const;
  molen.spawn(prefab, { transform: { pos }, standing: { at: pos } }, id);
}

function topple(id: string): void {
  molen.remove(id, 'standing');
  molen.patch(id, 'renderable', { color: '#d9a58f' });
  molen.emit('brick-toppled', { entity: id });

  const toppled = molen.get('game', 'progress')!.toppled + 1;
  molen.patch('game', 'progress', { toppled });
  if (toppled !== goal) return;

  const seconds = molen.tick * molen.dt;
  molen.patch('game', 'progress', { seconds });
  molen.patch('ball', 'renderable', { color: '#59cd90' });
  molen.emit('wall-wrecked', { seconds });
}
