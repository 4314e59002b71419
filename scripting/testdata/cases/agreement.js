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
