// Hangs the rings, and judges the flight: each ring in turn, then a stop on the far runway.

const { rings, radius, runway } = config as {
  rings: [number, number, number][];
  radius: number;
  runway: { halfWidth: number; from: number; to: number };
};

const SIDES = 12;
const DEPTH = 2; // of a ring, each way: more than the aircraft flies in a tick
const start = molen.get('plane', 'transform')!.pos;

const parts = Array.from({ length: SIDES }, (_, i) => {
  const angle = (2 * Math.PI * i) / SIDES;
  return {
    size: [1.6, 2 * (radius + 0.8) * Math.tan(Math.PI / SIDES), 1],
    offset: [radius * Math.cos(angle), radius * Math.sin(angle), 0],
    rot: [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)],
  };
});
for (const [i, pos] of rings.entries()) molen.spawn({ transform: { pos }, renderable: { parts } }, `ring-${i}`);
setProgress(0);

molen.on('tick', () => {
  const { rings: passed, landed } = molen.get('game', 'progress')!;
  if (landed) return;
  const [x, y, z] = molen.get('plane', 'transform')!.pos;
  const ring = rings[passed];
  if (ring) {
    if (Math.abs(z - ring[2]) > DEPTH || Math.hypot(x - ring[0], y - ring[1]) > radius) return;
    setProgress(passed + 1);
    molen.emit('ring-passed', { ring: passed });
  } else if (Math.abs(x) < runway.halfWidth && z > runway.from && z < runway.to) {
    const { wheels, crashed, velocity } = molen.get('plane', 'planeState')!;
    if (crashed || wheels < 3 || Math.hypot(...velocity) > 0.2) return;
    molen.patch('game', 'progress', { landed: true });
    molen.patch('away', 'renderable', { color: '#3f8f68' });
    molen.emit('landed', { seconds: molen.tick * molen.dt });
  }
});

molen.on('planeCrash', restart);
molen.onCommand('restart', restart);

function restart(): void {
  molen.vehicle.reset('plane', { pos: start });
  molen.vehicle.fly('plane', { brake: 1 });
  molen.patch('away', 'renderable', { color: '#4a4e57' });
  setProgress(0);
}

// The next ring is gold, and those behind it are green.
function setProgress(passed: number): void {
  molen.set('game', 'progress', { rings: passed, landed: false });
  for (let i = 0; i < rings.length; i++) {
    molen.patch(`ring-${i}`, 'renderable', { color: i < passed ? '#59cd90' : i === passed ? '#ffd83d' : '#e9edf2' });
  }
}
