// As optional_chains.js, constants.js and sorting.js, with what only the interpreter has.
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

// A chain in parentheses ends there, and still gives a call its this.
const none = null;
same([1, (none?.hit)?.(), (none?.hit)?.(...[1]), 2], [1, undefined, undefined, 2]);
throws(() => [1, (none?.hit)(), 2], /^TypeError/);
same((tags?.shout)(['ho']), 'ho!');

// Inside a function expression, its own name is a constant.
const refusal = /^TypeError: Assignment to constant variable/;
const outer = 4;
throws(function own() { own = 1; }, refusal);
throws(function own() { own &&= 1; }, refusal);
same((function own(read = () => { if (outer > 5) own = 1; return outer; }) { return read(); })(), 4);

// delete gives true for a chain that is cut short, and for what is no member.
let calls = 3;
const box = { x: 1, y: 2 };
const find = () => box;
same([1, delete none?.hit(...[1]).x, delete none?.()().x, delete find?.(...[]).x, box], [1, true, true, true, { y: 2 }]);
same([delete calls++, calls], [true, 4]);

// A var in the body is not the parameter that a default has captured.
same(((a, read = () => a) => { var a = 5; return [a, read()]; })(1), [5, 1]);
