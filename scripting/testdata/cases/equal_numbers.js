// A number is the same key, however it was computed.
const up = (x) => { x++; return x; };
const down = (x) => { x--; return x; };
const negated = (x) => -x;
const ways = [
  [1, up(-0)], [-1, down(-0)], [0, negated(-0)], [2, up('1')], [-1, down(null)], [2, up(true)], [1, up(1e-20)],
  [2 ** 53, up(2 ** 53)], [2 ** 53, 9007199254740993], [2 ** 53, 2 ** 53 + 1], [NaN, up(undefined)], [NaN, down('x')], [NaN, negated(NaN)],
];
for (const [plain, computed] of ways) {
  for (const [a, b] of [[plain, computed], [computed, plain]]) {
    const map = new Map().set(a, 'first');
    same([map.has(b), map.get(b), map.set(b, 'second').size, map.delete(b), map.size], [true, 'first', 1, true, 0]);
    const set = new Set().add(a);
    same([set.has(b), set.add(b).size, set.delete(b), set.size], [true, 1, true, 0]);
    same([...new Map([[a, 1], ['other', 2], [b, 3], [a, 4]]).values()], [4, 2]);
    same([...new Set([a, 'other', b])], [plain, 'other']);
    same([new Set(Object.freeze([a, b])).size, new Set([a, b].values()).size], [1, 1]);
    same([Map.groupBy([a, b], (x) => x).size, new Set([a]).union(new Set([b])).size], [1, 1]);
    same([Object.is(a, b), [a].includes(b), [a].indexOf(b), a === b], [true, true, a === a ? 0 : -1, a === a]);
    same(Number.isSafeInteger(a), Number.isSafeInteger(b));
  }
}

// The two zeros are one key, and two values.
same([new Map([[-0, 1]]).get(0), [...new Set([-0, 0])], [-0].includes(0), [0].includes(-0), Object.is(0, -0)], [1, [0], true, true, false]);
same([[1, 2].includes(1, 1), [1, 2].includes(2, -1), [, 1].includes(0), ['1'].includes(1)], [false, true, false, false]);
throws(() => new Map([1]), /^TypeError/);
