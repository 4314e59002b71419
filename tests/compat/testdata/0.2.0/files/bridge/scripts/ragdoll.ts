// Throws ragdolls: eleven capsules, with cones at the neck, waist, shoulders and hips, and
// hinges at the elbows and knees.

type Point = readonly [number, number, number];

interface Part {
  name: string;
  at: Point; // its centre, from between the feet of a doll that stands facing +x
  radius: number;
  halfHeight: number;
  color: string;
  parent?: string;
  pivot?: Point; // where it is joined to its parent
  cone?: number; // how far it leans any way, or else
  bend?: readonly [number, number]; // how far it swings back and forward
}

const { from, velocity, most } = config as { from: Point; velocity: Point; most: number };

const [SKIN, SHIRT, TROUSERS] = ['#e8b98f', '#f2b632', '#35507a'];

const limbs = (side: string, z: number): Part[] => [
  { name: `${side}-arm`, at: [0, 1.28, 0.25 * z], radius: 0.055, halfHeight: 0.11, color: SHIRT, parent: 'chest', pivot: [0, 1.43, 0.25 * z], cone: 1.8 },
  { name: `${side}-forearm`, at: [0, 0.97, 0.25 * z], radius: 0.05, halfHeight: 0.11, color: SKIN, parent: `${side}-arm`, pivot: [0, 1.12, 0.25 * z], bend: [0, 2.4] },
  { name: `${side}-thigh`, at: [0, 0.68, 0.1 * z], radius: 0.08, halfHeight: 0.14, color: TROUSERS, parent: 'pelvis', pivot: [0, 0.9, 0.1 * z], cone: 1.1 },
  { name: `${side}-shin`, at: [0, 0.24, 0.1 * z], radius: 0.065, halfHeight: 0.17, color: TROUSERS, parent: `${side}-thigh`, pivot: [0, 0.47, 0.1 * z], bend: [-2.3, 0] },
];

const PARTS: Part[] = [
  { name: 'pelvis', at: [0, 0.98, 0], radius: 0.15, halfHeight: 0.02, color: TROUSERS },
  { name: 'chest', at: [0, 1.28, 0], radius: 0.17, halfHeight: 0.07, color: SHIRT, parent: 'pelvis', pivot: [0, 1.1, 0], cone: 0.5 },
  { name: 'head', at: [0, 1.65, 0], radius: 0.11, halfHeight: 0.02, color: SKIN, parent: 'chest', pivot: [0, 1.52, 0], cone: 0.6 },
  ...limbs('left', -1),
  ...limbs('right', 1),
];

// A motor that aims to stand still is friction. It keeps limbs from flailing, and lets them sleep.
const FRICTION = { targetVel: 0, maxForce: 1 };

molen.onCommand('throw-dummy', () => {
  const dummies = molen.get('game', 'progress')!.dummies + 1;
  if (dummies > most) return;
  molen.patch('game', 'progress', { dummies });
  for (const part of PARTS) spawnPart(`dummy-${dummies}`, part, 1 + 0.3 * ((dummies - 1) % 3));
});

function spawnPart(doll: string, { name, at, radius, halfHeight, color, parent, pivot, cone, bend }: Part, vigour: number): void {
  const id = molen.spawn({
    transform: { pos: [from[0] + at[0], from[1] + at[1], from[2] + at[2]] },
    rigidbody: { body: 'dynamic', angularDamping: 1 },
    velocity: { linear: [velocity[0] * vigour, velocity[1], velocity[2]], angular: [0, 0, 0] },
    collider3d: { shape: { type: 'capsule', radius, halfHeight }, density: 1000, friction: 0.8 },
    renderable: { shape: 'capsule', size: [2 * radius, 2 * (radius + halfHeight), 2 * radius], color },
  }, `${doll}-${name}`);
  if (!parent || !pivot) return;

  // Limits count from the pose in which a joint takes hold, so the doll is spawned standing.
  const toPivot = (centre: Point): Point => [pivot[0] - centre[0], pivot[1] - centre[1], pivot[2] - centre[2]];
  const ends = { other: `${doll}-${parent}`, anchor1: toPivot(PARTS.find((p) => p.name === parent)!.at), anchor2: toPivot(at), motor: FRICTION };
  if (bend) molen.set(id, 'joint', { ...ends, type: 'revolute', axis: [0, 0, 1], limits: bend });
  else molen.set(id, 'joint', { ...ends, type: 'spherical', axis: [0, 1, 0], limits: [0, cone!] });
}
