// Inside a class, its own name is a constant.
const refusal = /^TypeError: Assignment to constant variable/;
throws(() => new (class A { constructor() { A = 1; } })(), refusal);
throws(() => new (class A { m() { A = 1; } })().m(), refusal);
throws(() => new (class A { get x() { A = () => {}; } })().x, refusal);
throws(() => { new (class A { set x(v) { A = v; } })().x = 1; }, refusal);
throws(() => (class A { static m() { [A] = [1]; } }).m(), refusal);
throws(() => (class A { static m() { ({ A = 2 } = {}); } }).m(), refusal);
throws(() => (class A { static m() { for (A of [1]); } }).m(), refusal);
throws(() => (class A { static m() { for (A in { a: 1 }); } }).m(), refusal);
throws(() => (class A { static m() { A &&= 1; } }).m(), refusal);

// An assignment that never runs changes nothing.
let outer = 4;
class Careless {
  never() { Careless = null; }
  read() { return outer; }
}
same(new Careless().read(), 4);
for (const read of [() => { if (outer > 5) read = 1; return outer; }]) same(read(), 4);

// The value is evaluated first, and a constant with no value yet is the earlier error.
const fixed = 1;
throws(() => { fixed = outer++; }, refusal);
same([fixed, outer], [1, 5]);
throws(() => { late = 2; const late = 1; }, /^ReferenceError/);

// A variable that only shares a constant's name is as any other.
{
  let [fixed = 2] = [];
  same([fixed, (fixed = 3), ([fixed] = [4]), fixed], [2, 3, [4], 4]);
  fixed = () => {};
  same(fixed.name, 'fixed');
  fixed &&= 6;
  for (fixed of [fixed + 1]);
  same(fixed, 7);
}
