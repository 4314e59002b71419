// Builds the track from triangles: one turn of a spiral, a straight, a gap for the sail, and a run-out.

const { radius, top, fall, width } = config as { radius: number; top: number; fall: number; width: number };

// A point on the bottom of the trough, and how far its direction has turned left from +x.
type Station = { x: number; y: number; z: number; turn: number };

const STEPS = 48; // round the spiral
const FACETS = 8; // across the trough

export function layTrack(): void {
  const spiral: Station[] = [];
  for (let i = 0; i <= STEPS; i++) {
    const turn = (2 * Math.PI * i) / STEPS;
    spiral.push({ x: radius * Math.sin(turn), y: top - (fall * i) / STEPS, z: radius * (Math.cos(turn) - 1), turn });
  }

  const foot = top - fall;
  trough('spiral', width, [...spiral, { x: 3, y: foot - 0.4, z: 0, turn: 0 }]);
  // Lower and wider, to catch what jumps the gap.
  trough('run-out', 1.4 * width, [
    { x: 3.7, y: foot - 1.1, z: 0, turn: 0 },
    { x: 8, y: foot - 1.7, z: 0, turn: 0 },
  ]);
}

// Puts a half circle at each station, and joins it to the one before.
function trough(id: string, across: number, stations: Station[]): void {
  const vertices: number[] = [];
  const indices: number[] = [];
  stations.forEach(({ x, y, z, turn }, i) => {
    for (let j = 0; j <= FACETS; j++) {
      const angle = (Math.PI * j) / FACETS;
      const side = (across / 2) * Math.cos(angle);
      vertices.push(x + side * Math.sin(turn), y + (across / 2) * (1 - Math.sin(angle)), z + side * Math.cos(turn));
      if (i === 0 || j === 0) continue;

      const here = i * (FACETS + 1) + j;
      const before = here - (FACETS + 1);
      indices.push(before - 1, here - 1, here, before - 1, here, before);
    }
  });
  molen.spawn('trough', { collider3d: { shape: { type: 'trimesh', vertices, indices } } }, id);
}
