// An array that shrinks, and then grows past its end, has holes.
const shrinks = [(list) => list.pop(), (list) => list.shift(), (list) => { list.length = 1; }];
for (const shrink of shrinks) {
  const holed = () => {
    const list = [1, 1];
    shrink(list);
    list[2] = 5;
    return list;
  };
  same([1 in holed(), holed().includes(undefined), holed().indexOf(undefined)], [false, true, -1]);
  for (const filled of [holed().toReversed(), holed().toSorted(), holed().with(0, 0), holed().toSpliced(0, 0), Array.from(holed())]) {
    same(Object.keys(filled), ['0', '1', '2']);
  }
  same([...new Set(holed())], [1, undefined, 5]);
  same(((a, b, c) => [a, b, c]).apply(null, holed()), [1, undefined, 5]);
}

throws(() => Object.preventExtensions([2, 1]).splice(0, 0, 1), /^TypeError: Cannot add property 2/);
