// As optional_chains.js and sorting.js, with what only the interpreter has.
function* calling(unit) {
  return [1, unit?.list(...(yield), yield), 2];
}
const paused = calling({ list: (...all) => all });
paused.next();
paused.next([5]);
same(paused.next(6).value, [1, [5, 6], 2]);
same(calling(null).next().value, [1, undefined, 2]);

const tags = { mark: '!', shout(parts) { return parts[0] + this.mark; } };
same((tags?.shout)`hi`, 'hi!');
throws(() => (null?.shout)`hi`, /^TypeError/);

same([[...new Int8Array([3, 1, 2]).sort(() => -0)], [...new Int8Array([3, 1, 2]).toSorted(() => -0)]], [[3, 1, 2], [3, 1, 2]]);
same([3, 1, 2].sort(new Proxy(() => ({ valueOf: () => -0 }), {})), [3, 1, 2]);

// A descriptor with no value leaves an element as it is.
const wide = new Int32Array([7, 8]);
Object.defineProperty(wide, 0, {});
Object.defineProperties(wide, { 1: { writable: true } });
same([Reflect.defineProperty(wide, '1', { enumerable: true }), Reflect.defineProperty(wide, 2, {}), [...wide]], [true, false, [7, 8]]);
