same([-2.5, -0.5, 0.5, 0.49999999999999994].map((x) => Math.round(x)), [-2, -0, 1, 0]);
same([Math.hypot(3, 4), Math.hypot(1, 2, 2, 100), Math.hypot(3)], [5, 3, NaN]);
same([Math.clamp(9, 0, 5), Math.lerp(2, 4, 0.25), Math.frac(-0.25), Math.smoothstep(2)], [5, 2.5, 0.75, 1]);
same([Math.wrapAngle(-Math.PI), Math.TAU], [Math.PI, 2 * Math.PI]);
same([Math.min(3, 2, 1), Math.max(NaN, 4), molen.math.min(3, 2, 1), molen.math.max(NaN, 4)], [1, NaN, 2, 4]);
same([Math.imul(0xffffffff, 5), Math.imul(1e30, 3), Math.clz32(0), Math.clz32(-1)], [-5, 0, 32, 0]);
same([Math.trunc(-0.5), Math.fround(0.1), Math.abs('-2'), Math.SQRT1_2], [-0, 0.10000000149011612, 2, 0.7071067811865476]);
same([Math.random, Math.sinh, Math.expm1, Math.log1p, molen.math.trunc, molen.math.E], Array(6).fill(undefined));

class Hidden { #x; constructor(x) { this.#x = x; } raise(y) { return this.#x **= y; } }

// Every spelling of ** is Math.pow. Go's own differs for most of these.
for (let i = 1; i < 200; i++) {
  const x = i / 7, y = 20 / i, want = Math.pow(x, y);
  let a = x;
  const o = { p: x, q: [x] };
  a **= y;
  o.p **= y;
  o.q[0] **= y;
  const hidden = new Hidden(x), { field } = new (class { field = x ** y; })();
  const byDefault = (v = x ** y) => v;
  const { unpacked = x ** y } = {};
  same([x ** y, a, o.p, o.q[0], hidden.raise(y), field, byDefault(), unpacked, +`${x ** y}`], Array(9).fill(want));
}
same([1.1 ** 33.3, 0.7 ** 9.1, 2 ** 3 ** 2], [Math.pow(1.1, 33.3), Math.pow(0.7, 9.1), 512]);
same(['3' ** { valueOf: () => 2 }, (-1) ** Infinity], [9, NaN]);

const order = [], cells = [2, 3], inner = [1];
(order.push('object'), cells)[(order.push('key'), (inner[0] **= 5))] **= (order.push('power'), (cells[0] **= 2));
same([order, cells], [['object', 'key', 'power'], [4, 81]]);
