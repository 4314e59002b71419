molen.spawn({ bag: { z: 1, list: [3, 1, [2]], 7: 'seven', inner: { a: null }, zero: -0 } }, 'e');
molen.setState(molen.get('e', 'bag'));

for (const bag of [molen.get('e', 'bag'), molen.query('bag').first()[1], molen.state]) {
  same(Object.keys(bag), ['7', 'z', 'list', 'inner', 'zero']);
  same(JSON.stringify(bag), '{"7":"seven","z":1,"list":[3,1,[2]],"inner":{"a":null},"zero":0}');
  same([bag.zero, bag[7], bag.missing, bag.list[3], bag.list[-1]], [-0, 'seven', undefined, undefined, undefined]);
  same([Object.getPrototypeOf(bag), Object.getPrototypeOf(bag.inner), bag.toString], [null, null, undefined]);
  same([bag.list === bag.list, 'z' in bag, 'y' in bag, Object.hasOwn(bag, 'z')], [true, true, false, true]);
  same([Array.isArray(bag.list), bag.list instanceof Array], [true, true]);
  same([[0].concat(bag.list), bag.list.flat(), bag.list.slice(1), [...bag.list]], [[0, 3, 1, [2]], [3, 1, 2], [1, [2]], [3, 1, [2]]]);
  same([bag.list.includes(1), bag.list.indexOf(bag.list[2]), bag.list.toReversed()], [true, 2, [[2], 1, 3]]);
  same([bag, bag.list, bag.list[2], bag.inner].map(Object.isFrozen), [true, true, true, true]);
  same(Object.freeze(bag) === bag, true);
  for (const change of [
    () => (bag.z = 2), () => (bag.fresh = 2), () => delete bag.z, () => (bag.inner.a = 1),
    () => bag.list.push(1), () => bag.list.pop(), () => bag.list.sort(), () => (bag.list.length = 0),
    () => bag.list.reverse(), () => bag.list.splice(0, 1), () => delete bag.list[0], () => (bag.list.extra = 1),
    () => Object.assign(bag, { z: 2 }),
  ]) throws(change, /TypeError/);
}

// A view is kept until its component is written, and never changes.
const before = molen.get('e', 'bag');
same(before === molen.get('e', 'bag'), true);
molen.patch('e', 'bag', { z: 2, inner: undefined });
same([before.z, molen.get('e', 'bag').z, Object.keys(molen.get('e', 'bag'))], [1, 2, ['7', 'z', 'list', 'zero']]);
molen.destroy('e');
molen.spawn({ bag: { z: 3 } }, 'e');
same(molen.get('e', 'bag'), { z: 3 });

const wide = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`k${i}`, [i]]));
molen.set('e', 'bag', wide);
same([molen.get('e', 'bag'), molen.get('e', 'bag').k39 === molen.get('e', 'bag').k39], [wide, true]);
