// The plugin's flow field as a script would have it: Dijkstra's search with a ring of
// buckets, over moves that are worked out once.
const SIZE = 128;
const HEADINGS = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
let moves;

function survey() {
  const { rows } = molen.get('map', 'navGrid');
  const open = (x, z) => rows[z]?.[x] === '.';
  return Array.from({ length: SIZE * SIZE }, (_, cell) => {
    const [x, z] = [cell % SIZE, Math.floor(cell / SIZE)];
    return HEADINGS.filter(([dx, dz]) => open(x + dx, z + dz) && open(x + dx, z) && open(x, z + dz))
      .flatMap(([dx, dz]) => [cell + dz * SIZE + dx, dx && dz ? 7 : 5]);
  });
}

molen.on('tick', () => {
  moves ??= survey();
  const sums = new Array(SIZE * SIZE).fill(1e9);
  const ring = Array.from({ length: 8 }, () => []);
  sums[molen.tick] = 0;
  ring[0].push(molen.tick);
  for (let sum = 0, waiting = 1; waiting > 0; sum++) {
    const due = ring[sum & 7];
    for (let i = 0; i < due.length; i++) {
      if (sums[due[i]] !== sum) continue;
      const ways = moves[due[i]];
      for (let k = 0; k < ways.length; k += 2) {
        const through = sum + ways[k + 1];
        if (through >= sums[ways[k]]) continue;
        sums[ways[k]] = through;
        ring[through & 7].push(ways[k]);
        waiting++;
      }
    }
    waiting -= due.length;
    due.length = 0;
  }
  molen.set('map', 'way', { cost: sums[SIZE * SIZE - 1] / 5 });
});
