// structuredClone of values that only the interpreter has.
const bytes = new Uint8Array([1, 2, 3, 4]);
const [whole, part, view] = structuredClone([bytes, bytes.subarray(2), new DataView(bytes.buffer, 1)]);
whole[2] = 9;
same([[...whole], [...part], view.getUint8(1), bytes[2]], [[1, 2, 9, 4], [9, 4], 9, 3]);
const wide = new Int32Array([7, -8]);
same([[...structuredClone(wide)], structuredClone(wide) === wide], [[7, -8], false]);
same(structuredClone([Object(1), Object('a'), Object(false), Object(2n)]).map((o) => `${typeof o} ${o}`), ['object 1', 'object a', 'object false', 'object 2']);
same(Reflect.ownKeys(structuredClone({ [Symbol('s')]: 1, [Symbol.toStringTag]: 'Map', a: 1n })), ['a']);
same(Object.keys(structuredClone(JSON.parse('{"__proto__": 1}'))), ['__proto__']);

class Bag extends Set {}
same([structuredClone(new Bag([1])) instanceof Bag, [...structuredClone(new Bag([1]))]], [false, [1]]);

for (const refused of [Symbol('s'), Object(Symbol('s')), new Proxy({}, {}), new Proxy([], {}), new WeakMap(), new WeakSet(), (function* () {})(), (function () { return arguments; })()]) {
  throws(() => structuredClone(refused), /^DataCloneError/);
}
