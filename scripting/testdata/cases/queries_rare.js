for (const n of [0, 1, 3]) molen.spawn({ bag: { n } }, `b${n}`);
const all = molen.query('bag');

const rows = all[Symbol.iterator]();
same([rows.next().value[0], rows.next().value[0], rows.next().done, rows.next().done], ['b0', 'b1', false, true]);
