// A chain that is cut short gives undefined, and disturbs nothing around it.
const none = null;
const hooks = {};
same([1, none?.hit(...[3, 4]), 2], [1, undefined, 2]);
same([1, none?.a.b(...[3]).c(...[4]).d, none?.[0](...[]), none?.(...[]), 2], [1, undefined, undefined, undefined, 2]);
same([1, hooks.heal?.(...[3]), hooks['heal']?.(...[3]), 2], [1, undefined, undefined, 2]);
same([1, none?.make()(), none?.()(), none?.make()?.(), hooks.make?.()(1)(2), 2], [1, undefined, undefined, undefined, undefined, 2]);
let hp = 7;
hp += hooks.heal?.(...[3]) ?? 1;
same([hp, 3 === (none?.hit(...[3]) ?? 3), Math.max(...[1, 2], none?.hit(...[9]) ?? 0, 3)], [8, true, 3]);

// It evaluates no argument.
let calls = 0;
none?.hit(...[calls++]);
hooks.heal?.(calls++)(calls++);
same(calls, 0);

// One that is not cut short keeps its this, and reads each link once.
const unit = {
  power: 10,
  get hit() {
    calls++;
    hooks.heal?.(...[]);
    return function (...more) { return [this.power, ...more]; };
  },
  later(...list) { return () => list; },
  inert: 1,
};
same([unit?.hit(...[1]), unit.hit?.(...[2]), unit?.['hit']?.(...[3]), calls], [[10, 1], [10, 2], [10, 3], 3]);
same(unit?.later(...[unit?.later(...[1])(), none?.later(...[2])])(), [[1], undefined]);
throws(() => unit.inert?.(...[1]), /^TypeError/);

class Base {
  pair(...list) { return [this.id, ...list]; }
}
class Derived extends Base {
  id = 5;
  #own(...list) { return [this.id, ...list]; }
  all(other) { return [super.pair?.(...[1]), super.absent?.(...[1]), this.#own?.(...[2]), other?.#own(...[3])]; }
}
same(new Derived().all(null), [[5, 1], undefined, [5, 2], undefined]);
