molen.spawn({ bag: { z: 1 } }, 'e');
molen.setState(molen.get('e', 'bag'));

for (const bag of [molen.get('e', 'bag'), molen.query('bag').first()[1], molen.state]) {
  same([Reflect.set(bag, 'z', 2), Object.getOwnPropertyDescriptor(bag, 'z').writable], [false, false]);
  throws(() => Object.setPrototypeOf(bag, {}), /TypeError/);
  throws(() => Object.defineProperty(bag, 'z', { value: 2 }), /TypeError/);
}
