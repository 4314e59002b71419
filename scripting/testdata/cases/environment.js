same([typeof Date, typeof Intl, typeof Promise, typeof setTimeout, typeof eval], Array(5).fill('undefined'));
same(Object.keys(console), ['log', 'warn', 'error', 'info', 'debug']);
same((function () { return this; })(), undefined);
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
