// The script of ../swarm, as a setup module.
import { defineComponent, Transform } from '@bendyline/molen-kernel';

const Flier = defineComponent('flier');
const bees = 1000, flowers = 16, speed = 12, agility = 0.15, reach = 1.5;

export function setup(world) {
  const between = (lo, hi) => lo + world.rng.next() * (hi - lo);
  const somewhere = () => [between(-25, 25), between(0, 5), between(-25, 25)];
  const anyFlower = () => `flower-${Math.floor(world.rng.next() * flowers)}`;

  function hatch() {
    world.spawn({
      transform: { pos: somewhere() },
      flier: { vel: [0, 0, 0], flower: anyFlower(), visits: 0 },
      lifetime: { ticksLeft: Math.floor(between(40, 300)) },
    });
  }

  for (let i = 0; i < flowers; i++) world.spawn({ transform: { pos: somewhere() } }, { id: `flower-${i}` });
  for (let i = 0; i < bees; i++) hatch();

  world.on('lifetime-expired', ({ payload }) => {
    if (world.has(payload.entity, Flier)) hatch();
  });

  world.addSystem(function fly(w, { dt }) {
    for (const [id, { pos }, flier] of w.query(Transform, Flier)) {
      const goal = w.get(flier.flower, Transform).pos;
      const offset = [goal[0] - pos[0], goal[1] - pos[1], goal[2] - pos[2]];
      const distance = Math.hypot(offset[0], offset[1], offset[2]);

      if (distance < reach) {
        w.patch(id, Flier, { flower: anyFlower(), visits: flier.visits + 1 });
        w.spawn({ transform: { pos }, lifetime: { ticksLeft: 15 } });
        w.emit('visited', { bee: id, flower: flier.flower });
        continue;
      }

      const vel = flier.vel.map((v, i) => v + ((offset[i] / distance) * speed - v) * agility);
      w.patch(id, Flier, { vel });
      w.patch(id, Transform, { pos: pos.map((p, i) => p + vel[i] * dt) });
    }
  });
}
