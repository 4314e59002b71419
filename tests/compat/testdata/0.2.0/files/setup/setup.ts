// A picker walks from tree to tree, until a command starts the wind.
import type { World } from '@bendyline/molen-kernel';
import { createRng, defineComponent, quatFromYaw, scheduleTimer, spawnFromData, Transform } from '@bendyline/molen-kernel';
import trees from './trees.json' with { type: 'json' };

const Basket = defineComponent<{ apples: number; size: number }>('basket', { defaults: () => ({ apples: 0, size: 1 }) });

export function setup(world: World, manifest: { seed: string | number }) {
  const ids = spawnFromData(world, trees, ([x, z]) => ({ transform: { pos: [x, 0, z] } }), { idPrefix: 'tree-' });
  const rng = createRng(manifest.seed);
  let goal = ids[0];
  let gusts = 0;

  world.addSystem(function walk(w, { dt }) {
    for (const [id, { pos }, basket] of w.query(Transform, Basket)) {
      const to = w.get(goal, Transform)!.pos;
      const [x, z] = [to[0] - pos[0], to[2] - pos[2]];
      const distance = Math.hypot(x, z);
      if (distance < 0.5) {
        w.patch(id, Basket, { apples: basket.apples + 1 });
        goal = ids[rng.int(ids.length)];
        continue;
      }
      const step = (12 * dt * Math.tanh(distance)) / distance;
      w.patch(id, Transform, { pos: [pos[0] + x * step, 0, pos[2] + z * step], rot: quatFromYaw(Math.atan2(x, z)) });
    }
  });

  world.registerCommand('wind', (w) => {
    w.addSystem(() => w.patch('tree-1', Transform, { pos: [Math.log1p(++gusts), 0, 4] }), { name: 'wind', phase: 'late' });
    scheduleTimer(w, null, { ticks: 30, event: 'calm' });
    w.submitCommand({ kind: 'command', source: 'orchard', seq: w.tick, tick: w.tick + 20, type: 'shake', payload: null });
  });
  world.registerCommand('shake', (w, _, ctx) => w.spawn({ transform: { pos: [ctx.rng.next(), 2, 0] }, basket: {} }));
  world.on('calm', () => world.removeSystem('wind'));
  world.registerSnapshotProvider('orchard', () => ({ gusts }), (saved) => { gusts = saved.gusts; });
}
