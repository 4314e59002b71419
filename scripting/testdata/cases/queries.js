for (const n of [0, 1, 2, 3]) molen.spawn({ bag: { n }, ...(n % 2 ? { odd: {} } : {}) }, `b${n}`);

same([...molen.query('odd', 'bag')], [['b1', {}, { n: 1 }], ['b3', {}, { n: 3 }]]);
same([molen.query('bag').count(), molen.query('bag').first()], [4, ['b0', { n: 0 }]]);
same(molen.query('bag').without('odd').ids(), ['b0', 'b2']);
same(molen.query('bag').without('odd').without('unused').ids(), ['b0', 'b2']);
same([molen.query().count(), molen.query('unused').first()], [0, undefined]);
same(Object.isFrozen(molen.query('bag').ids()), true);
throws(() => molen.query(['bag']), /molen.query: .*string/);

// The list is fixed when the query is made; rows are read when they are reached.
const all = molen.query('bag');
molen.spawn({ bag: { n: 4 } }, 'b4');
const met = [];
for (const [id, { n }] of all) {
  met.push(n);
  if (id !== 'b0') continue;
  molen.destroy('b1');
  molen.remove('b2', 'bag');
  molen.patch('b3', 'bag', { n: 30 });
}
same([met, all.ids(), all.count()], [[0, 30], ['b0', 'b1', 'b2', 'b3'], 4]);
same(all.without('odd').ids(), ['b0', 'b4']);

// An id is a name: the row returns when the name is used again.
molen.spawn({ bag: { n: 10 } }, 'b1');
same(Array.from(all, ([, { n }]) => n), [0, 10, 30]);

const pairs = [];
for (const [a] of all) for (const [b] of all) pairs.push(a + b);
same(pairs.length, 9);
