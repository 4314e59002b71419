import prices from './prices.json';
import { survey } from './survey';

molen.setState({ heard: {} });
molen.after(10, 'dawn');
molen.every(25, 'delivery', { height: 4 });
molen.cancelTimer(molen.after(5, 'never'));

const plan: Record<number, (context: Molen.Context) => void> = {
  0() {
    molen.vehicle.drive('car', { throttle: 1 });
    molen.vehicle.reset('plane', { pos: [0, 200, 0], speed: 40 });
    molen.vehicle.fly('plane', { throttle: 1, roll: 0.3 });
    molen.nav.go(['hen'], [2, 0]);
    molen.spawnType('yard.hen', { transform: { pos: [-5, 0, -3] } }, 'chick');
    molen.spawn({ transform: { pos: [100, 2, 0] } }, 'flag');
    molen.spawn({ transform: { pos: [0, 0, 0] }, lifetime: { ticksLeft: 45 } }, 'spark');
    molen.tween('keeper', { component: 'transform', path: 'pos[1]', to: 3, ticks: 60, easing: 'quadInOut' });
    molen.tween('spark', { id: 'rise', component: 'transform', path: 'pos', to: [0, 9, 0], ticks: 9, loop: 'pingpong' });
  },
  2() {
    molen.parent('flag', 'car');
    molen.nav.follow(['chick'], 'hen');
    molen.audio.music(['day', 'night'], { crossfadeS: 1 });
  },
  20({ rng }) {
    molen.cancelTween('spark', 'rise');
    molen.audio.stop(molen.audio.play('cluck', { entity: 'hen', gain: 0.5 }), 0.1);
    molen.patchState({ survey: survey(), draws: [molen.rng(), rng.int(6), rng.range(1, 2)] });
  },
  50() {
    molen.physics.applyImpulse('high', [0, 0, 1]);
    molen.vehicle.restore('car', molen.state.survey.vehicle[1]);
    molen.unparent('flag');
    molen.nav.stop(['chick']);
    molen.remove('chick', 'tag');
    molen.destroy('e0');
  },
};

molen.on('tick', (_, context) => plan[molen.tick]?.(context));

molen.on('delivery', ({ payload }) => molen.spawn('crate', { transform: { pos: [molen.rng(), payload.height, 8] } }));

for (const event of ['collision', 'collisionEnd', 'nav-arrived', 'tween-complete', 'lifetime-expired', 'fsm-transition', 'paid']) {
  molen.on(event, () => molen.patchState({ heard: { ...molen.state.heard, [event]: molen.tick } }));
}

molen.onCommand('pay', (gold: number, _, { source }) => {
  molen.set('keeper', 'purse', { gold: molen.get('keeper', 'purse')!.gold + gold * config.rate + prices.tip });
  molen.emit('paid', { source });
});

molen.onCommand('steer', ({ value }) => molen.vehicle.drive('car', { throttle: 1, steer: value }));
