// Plain data is copied deeply, with its holes, its named members and its odd numbers.
const data = { n: -0, list: [1, , { deep: NaN }], none: undefined, nil: null, '\ud800': 'half' };
data.list.note = 'named';
const copy = structuredClone(data);
same(copy, data);
same([copy === data, copy.list === data.list, copy.list[2] === data.list[2]], [false, false, false]);
same([1 in copy.list, copy.list.note, 'none' in copy, structuredClone(Array(3)).length], [false, 'named', true, 3]);
same([structuredClone(1), structuredClone('a'), structuredClone(null), structuredClone(undefined)], [1, 'a', null, undefined]);

// Sharing and cycles are kept.
const shared = { hp: 1 };
const graph = { a: shared, b: [shared], byUnit: new Map([[shared, shared]]), seen: new Set([shared, 2]) };
graph.self = graph;
graph.byUnit.set('map', graph.byUnit);
const twin = structuredClone(graph);
same([twin.self === twin, twin.a === twin.b[0], twin.a === shared], [true, true, false]);
same([twin.byUnit.get(twin.a) === twin.a, twin.byUnit.get('map') === twin.byUnit, twin.byUnit.has(shared)], [true, true, false]);
same([twin.seen.has(twin.a), [...twin.seen]], [true, [{ hp: 1 }, 2]]);

// What is frozen becomes an ordinary value that can be changed.
molen.spawn({ cargo: { crates: [{ kg: 1 }] } }, 'ship');
const cargo = structuredClone(molen.get('ship', 'cargo'));
cargo.crates[0].kg++;
cargo.crates.push({ kg: 5 });
same([cargo, cargo.hasOwnProperty('crates')], [{ crates: [{ kg: 2 }, { kg: 5 }] }, true]);
same(molen.get('ship', 'cargo'), { crates: [{ kg: 1 }] });
same(Object.isFrozen(structuredClone(Object.freeze({ a: 1 }))), false);

// An instance loses its class, and a getter becomes its value.
class Unit {
  #secret = 1;
  hp = 3;
  get dead() { return this.#secret === 0; }
}
const unit = structuredClone(new Unit());
same([unit, unit instanceof Unit, unit.dead], [{ hp: 3 }, false, undefined]);
let reads = 0;
const got = structuredClone({ get n() { return ++reads; } });
same([got.n, got.n, reads], [1, 1, 1]);

// An error keeps its standard kind, its message and its cause.
const error = new RangeError('far', { cause: shared });
error.extra = 1;
const again = structuredClone(error);
same([again instanceof RangeError, again.message, again.cause, again.cause === shared, again.extra], [true, 'far', shared, false, undefined]);
error.name = 'Mine';
same(String(structuredClone(error)), 'Error: far');

const pattern = /a+/gi;
pattern.lastIndex = 2;
same([String(structuredClone(pattern)), structuredClone(pattern).lastIndex, structuredClone(pattern) === pattern], ['/a+/gi', 0, false]);

throws(() => structuredClone({ f() {} }), /^DataCloneError: structuredClone cannot copy a function$/);
throws(() => structuredClone([new Map().keys()]), /^DataCloneError: structuredClone cannot copy an object of type Map Iterator$/);
throws(() => structuredClone(), /^TypeError: structuredClone needs a value to copy$/);
