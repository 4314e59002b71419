// A default may hold a function that reads a later parameter, or its own.
const report = (name, describe = () => `${name} ${count}`, count = 0, ...more) => [describe(), count, more];
same([report('a'), report('b', undefined, 5, 6), report('c', () => 'given', 7)], [['a 0', 0, []], ['b 5', 5, [6]], ['given', 7, []]]);
same(report.length, 1);
const itself = (f = () => f) => f;
same([itself(4), itself().name], [4, 'f']);
same((({ read = () => late }, late = 1) => read())({}, 2), 2);
throws(() => ((early = late, late = 1) => early)(), /^ReferenceError/);

// A default whose closure holds a variable of another function in it.
same(((y = ((x) => () => x)(1)) => y)(2), 2);
same((function (y = ((x) => () => x)(1)) { return y; })(2), 2);
