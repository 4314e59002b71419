same([molen.tick, molen.dt > 0], [0, true]);
same([molen.spawn({}), molen.spawn({ bag: {} }, 'named'), molen.spawn({}, undefined)], ['e0', 'named', 'e1']);
throws(() => molen.spawn({}, 'named'), /molen.spawn: .*named/);
same(molen.get(molen.spawn({ transform: { pos: [1, 2, 3] } }), 'transform'), { pos: [1, 2, 3], rot: [0, 0, 0, 1] });

same(molen.get(molen.spawn('crate'), 'cargo'), { weight: 1, size: { w: 2, h: 3 } });
same(molen.spawn('crate', 'by-id'), 'by-id');
molen.spawn('crate', { cargo: { weight: undefined, size: { h: 4 } } }, 'merged');
same(molen.get('merged', 'cargo'), { weight: 1, size: { w: 2, h: 4 } });
same(molen.get(molen.spawnType('depot.crate', undefined, 'typed'), 'cargo').weight, 1);
throws(() => molen.spawn('lorry'), /lorry/);
throws(() => molen.spawnType('lorry'), /lorry/);
throws(() => molen.spawn(7), /molen.spawn: .*components.*7/);
throws(() => molen.spawn('crate', [1]), /molen.spawn: .*object/);
throws(() => molen.spawn({}, 7), /molen.spawn: .*string/);

// Asking and removing never fail, whatever they are given.
for (const id of ['nobody', '', undefined, null, 7, {}]) {
  same([molen.exists(id), molen.has(id, 'bag'), molen.get(id, 'bag')], [false, false, undefined]);
  same([molen.has('named', id), molen.get('named', id)], [false, undefined]);
  same([molen.destroy(id), molen.remove(id, 'bag'), molen.remove('named', id)], [undefined, undefined, undefined]);
}
throws(() => molen.set('nobody', 'bag', {}), /molen.set: .*nobody/);
throws(() => molen.set(undefined, 'bag', {}), /molen.set: .*undefined/);
throws(() => molen.patch('named', 'cargo', {}), /molen.patch: .*cargo/);
throws(() => molen.patch('e2', 'transform', { position: [1, 2, 3] }), /position/);

molen.patch('e2', 'transform', { scale: [2, 2, 2] });
molen.patch('e2', 'transform', { scale: undefined, pos: [4, 5, 6] });
same(molen.get('e2', 'transform'), { pos: [4, 5, 6], rot: [0, 0, 0, 1] });

molen.on('tick', (_, { tick }) => {
  if (tick === 0) {
    molen.spawn({ bag: { n: 1 } }, 'late');
    molen.destroy('named');
    molen.remove('merged', 'cargo');
  }
  const early = tick === 0;
  same([molen.exists('late'), molen.get('late', 'bag')], [!early, { n: 1 }]);
  same([molen.exists('named'), molen.has('merged', 'cargo')], [early, early]);
});
