same([typeof Float32Array, typeof Float64Array, typeof Int8Array], ['undefined', 'undefined', 'function']);
throws(() => api, /the verbs are in molen/);
throws(() => { undeclared = 1; }, /ReferenceError/);

var hoisted = 1;
function declared() {}
same([globalThis.hoisted, globalThis.declared], [undefined, undefined]);
globalThis.shared = 2;
same(shared, 2);

// Fine in comments and strings: <!-- --> import('a') eval('b')
same('<!-- --> import(a) eval(b)'.length, 26);

// Everything that a script can reach without making it is frozen.
const seen = new Set();
(function visit(o, path) {
  if (Object(o) !== o || seen.has(o)) return;
  seen.add(o);
  if (!Object.isFrozen(o)) throw new Error(`${path} is not frozen`);
  visit(Object.getPrototypeOf(o), `${path}.__proto__`);
  for (const key of Reflect.ownKeys(o)) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(o, key);
    for (const part of [value, get, set]) visit(part, `${path}.${String(key)}`);
  }
})(Object.freeze([
  ...Reflect.ownKeys(globalThis).filter((k) => k !== 'api' && k !== 'globalThis').map((k) => globalThis[k]),
  ...[[].keys(), new Set().keys(), (function* () {}), molen.query(), molen.query()[Symbol.iterator]()].map(Object.getPrototypeOf),
  ({}).toString, ({}).hasOwnProperty,
]), 'roots');
same(seen.size > 500, true);
