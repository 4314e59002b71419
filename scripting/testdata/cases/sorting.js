// Ties keep their order, whatever the sign of the comparator's zero.
const units = () => [0, 1, 2, 3, 4, 5].map((id) => ({ id, hp: id % 2 }));
const ids = (list) => list.map((u) => u.id);
const way = -1;
same(ids(units().sort((a, b) => -(a.hp - b.hp))), [1, 3, 5, 0, 2, 4]);
same(ids(units().toSorted((a, b) => way * (a.hp - b.hp))), [1, 3, 5, 0, 2, 4]);
for (const tie of [0, -0, '-0', NaN, null, undefined, false]) same([3, 1, 2].sort(() => tie), [3, 1, 2]);
same([0.5, 0.25, 0.75, 0.3].sort((a, b) => a - b), [0.25, 0.3, 0.5, 0.75]);

// The array is read first and written last, so the comparator cannot disturb the sort.
const shrinking = [3, 2, 1, 5, 4];
same(shrinking.sort((a, b) => (shrinking.pop(), a - b)), [1, 2, 3, 4, 5]);
const abandoned = [3, 2, 1];
throws(() => abandoned.sort((a, b) => { if (a === 1 || b === 1) throw new Error('stop'); return a - b; }), /stop/);
same(abandoned, [3, 2, 1]);

const gaps = [3, undefined, , 1].sort();
same([gaps, 2 in gaps, 3 in gaps], [[1, 3, undefined, undefined], true, false]);

throws(() => Object.freeze([2, 1]).sort(), /^TypeError$/);
