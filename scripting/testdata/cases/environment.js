same([typeof Date, typeof Intl, typeof Promise, typeof setTimeout, typeof eval], Array(5).fill('undefined'));
same([typeof Float32Array, typeof Float64Array, typeof Int8Array], ['undefined', 'undefined', 'function']);
same(Object.keys(console), ['log', 'warn', 'error', 'info', 'debug']);
throws(() => api, /the verbs are in molen/);
throws(() => { undeclared = 1; }, /ReferenceError/);
same((function () { return this; })(), undefined);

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
throws(() => { Array.prototype.last = 1; }, /TypeError/);

// Freezing leaves ordinary assignments working.
const error = new RangeError('far');
error.name = 'Mine';
const counts = {};
counts.constructor = 1;
counts.toString = () => 'counts';
same([String(error), counts.constructor, `${counts}`], ['Mine: far', 1, 'counts']);
function Old() {}
Old.prototype.valueOf = () => 7;
same(new Old() + 1, 8);
