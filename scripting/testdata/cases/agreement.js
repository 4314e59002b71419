// What the engines once did differently.

// A getter under a pattern with a rest gets the object itself.
class Box { #depth = 2; width = 3; get area() { return this.width * this.#depth; } }
const { area, ...sides } = new Box();
same([area, sides], [6, { width: 3 }]);

// The adder of a subclass gets only its own arguments.
const given = [];
new (class extends Set { add(...all) { given.push(all); } })([1]);
same(given, [[1]]);

// Built-ins that are goja's see functions, collections and regular expressions as they are.
const named = (x) => x, loop = new Set(), pattern = /a/g;
loop.add(loop);
pattern.lastIndex = pattern;
same([''.concat(named), loop.union(loop).size, pattern.test('a')], ['(x) => x', 1, true]);
same(Map.groupBy(new Map([[1, 2]]), ([key]) => key).get(1), [[1, 2]]);
throws(() => [].splice.call(named, 1), /read only/);
same(Object.assign(/a/, { p: 1 }), { p: 1 });
throws(() => new Map().forEach(1), /not an object: 1/);
throws(() => Object.freeze(/a/g).test('a'), /TypeError/);
same([pattern.compile('b', 'y') === pattern, pattern.source, pattern.flags], [true, 'b', 'y']);
same([Number.prototype, String.prototype, [].values().drop(0)].map((o) => ({}).toString.call(o)),
  ['[object Number]', '[object String]', '[object Iterator Helper]']);

same([Map.groupBy([1], () => Number.prototype).has(Number.prototype), String(RegExp.prototype), [...Array.prototype]], [true, '/(?:)/', []]);
throws(() => [...Set.prototype], /not a Set/);
throws(() => [...Map.prototype], /not a Map/);
throws(() => undefined[Object.create(null)], /property '\[object Object]'/);

for (const read of [() => null.é, () => null['é'], () => null.é()]) throws(read, /property 'é' of undefined$/);

// An iterator that is left unfinished is closed.
const [left, taken] = [0, 1].map(() => [1, 2, 3].values().map(named));
for (const _ of left) break;
const [first] = taken;
same([left.next().done, taken.next().done], [true, true]);

// Locked arrays, and holes.
const sealed = Object.seal([1, 2, , ,]);
sealed.length = 3;
throws(() => { sealed.length = 0; }, /redefine/);
same(sealed.length, 2);
throws(() => Object.preventExtensions([]).splice(0, 0, 1), /not extensible/);
same(Object.keys([1, , 3].map(named).splice(1, 1)), []);

const visited = [], gapped = [1, , 3];
for (const i in gapped) visited.push(gapped[1] = i);
same(visited, ['0', '1', '2']);

// A write to a primitive is lost in a pattern, where the language would throw.
[(1).p] = [2];
throws(() => { ['a'[0]] = 'b'; }, /read only/);

// Views.
molen.setState({ list: [1] });
for (const key of ['toString', 'hasOwnProperty']) throws(() => { molen.state.list[key] = 0; }, /Cannot set property/);
throws(() => 1 instanceof molen.state, /dynamic object/);
same(Object.create(molen.state).list === molen.state.list, true);

// A verb that converts its argument may let it be kept.
const kept = [];
molen.on('tick', (_, { rng }) => {
  for (const n of [1, 2]) rng.int({ n, valueOf() { return kept.push(this); } });
  same(kept.slice(0, 2).map(({ n }) => n), [1, 2]);
});

// Keys with an unpaired surrogate.
const halves = { b: 1, '\ud83e': { 'a\udd8a': 2 }, 0: 3 }, holders = [];
same(JSON.stringify(halves), '{"0":3,"b":1,"\\ud83e":{"a\\udd8a":2}}');
same(JSON.stringify(Object.assign(/a/, { '\ud83e': 1 })), '{"\\ud83e":1}');
JSON.stringify(halves, function (key, v) { return holders.push(this === halves), v; });
same(holders, [false, true, true, true, false]);
halves.b = halves;
throws(() => JSON.stringify(halves), /circular/);

// for-in stops at what was the last element, and then lists the other keys.
for (const list of [[1, , 3, , ], Object.assign([1, , 3], { length: 300 })]) {
  const keys = [];
  for (const key in list) keys.push(list[1] = list[3] = list.p = key);
  same(keys, ['0', '1', '2', 'p']);
}

// An object is converted twice to give a length.
let conversions = 0;
throws(() => { [].length = { valueOf: () => conversions++ }; }, /Invalid array length/);

// A length is a member too.
same([Object.isFrozen(Object.seal([])), Object.isSealed(Object.preventExtensions([])), Object.isSealed(Object.preventExtensions(() => {}))], [false, true, false]);

// The heir of a view.
const heir = Object.create(molen.state), listHeir = Object.create(molen.state.list);
heir.list = listHeir[0] = 5;
same([heir, listHeir, molen.state], [{ list: 5 }, { 0: 5 }, { list: [1] }]);
same([Object.getPrototypeOf(heir) === molen.state, ({}).isPrototypeOf.call(molen.state, heir)], [true, true]);

// Built-in prototypes.
same(JSON.stringify(Object.getPrototypeOf(true)), 'false');
throws(() => structuredClone(Object.getPrototypeOf({})), /^DataCloneError/);
same(structuredClone(Object.getPrototypeOf(1)) + 1, 1);
same(String(Object.getPrototypeOf('a'.matchAll(/a/g))), '[object RegExp String Iterator]');

// A computed key may set the prototype of any object.
for (const table of [[1], new Set([1]), new Map(), new Error('a'), () => {}]) {
  table['__pro'.concat('to__')] = { p: 7, toJSON: () => 8 };
  same([table.p, table.push, table.size], [7, undefined, undefined]);
  throws(() => [...table], /not iterable/);
  same(JSON.stringify([table]), '[8]');
}
molen.on('tick', () => {
  for (const n of [1, 2, 3]) { // short arrays are used again in the next tick
    const list = [n];
    same(list.join(), String(n));
    list['__pro'.concat('to__')] = null;
  }
});

// Errors that goja words.
for (const [receiver, type] of [[new Error('a'), 'Error'], [[].keys(), 'Array Iterator'], [new Map().keys(), 'Map Iterator'], [Object.create(new Map()), 'Map']]) {
  throws(() => new Map().clear.call(receiver), new RegExp(`receiver .object ${type}.$`));
}
throws(() => 'a'.search(Object.create(/a/)), /exec called on incompatible receiver/);
throws(() => structuredClone([].values().map(named)), /^DataCloneError/);

// A loop still visits an inherited key that it has since given the object itself, and each key once.
const turns = [], shadowed = Object.create({ p: 1, r: 2, s: 3 });
shadowed.s = 4;
for (const key in shadowed) {
  turns.push(key);
  shadowed.r = 5;
  delete shadowed.s;
}
same(turns, ['s', 'p', 'r']);
