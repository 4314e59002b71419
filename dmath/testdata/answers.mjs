// Prints the answers that dmath's tests expect. From dmath/, with Node 20 on x86-64:
//
//   node testdata/answers.mjs > testdata/answers.txt
//
// A number after the script's name sets the inputs per range, for a longer comparison.
// Each line is a function, a range, a count and a digest of the results. The ranges have
// twins in answers_test.go.
import { createHash } from 'node:crypto';

const COUNT = Number(process.argv[2] ?? 20000);
const SPECIAL = [
  0, 5e-324, 2.2250738585072014e-308, 1e-300, 1e-9, 0.25, 0.49999999999999994, 0.5, 1, 1.5, 2, 2.5,
  3, 8, 10, 1000, Math.PI / 4, Math.PI / 2, Math.PI, Math.E, 709.782712893384, 709.7827128933841,
  745.1332191019411, 745.1332191019412, 2 ** 31, 2 ** 32 + 1, 2 ** 52 + 1, 2 ** 53 - 1, 2 ** 63, 1e22,
  3.4028235677973362e38, 3.4028235677973366e38, 5.319372648326541e255, Number.MAX_VALUE, Infinity, NaN,
].flatMap((x) => [x, -x]);

const view = new DataView(new ArrayBuffer(8));
const fromWords = (high, low) => (view.setUint32(0, high), view.setUint32(4, low), view.getFloat64(0));
const bits = (x) => (view.setFloat64(0, x), view.getBigUint64(0));
const fromBits = (b) => (view.setBigUint64(0, b), view.getFloat64(0));

let state;
function next() { // xorshift32
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return state >>> 0;
}
const signed = (x) => (next() & 1 ? -x : x);
const binades = (lo, hi) => () =>
  signed(fromWords(((lo + 1023 + (next() % (hi - lo))) << 20) | (next() >>> 12), next()));
// Moves x by a few ulps or by up to 2^36 of them.
const near = (x) => signed(fromBits(bits(x) + BigInt(signed(Math.floor((next() * 16) / 2 ** (next() % 37))))));

// The high words at which some function changes its method.
const THRESHOLDS = [
  0x3c600000, 0x3e300000, 0x3e400000, 0x3e500000, 0x3fd33333, 0x3fd62e42, 0x3fdc0000, 0x3fe00000,
  0x3fe59428, 0x3fe60000, 0x3fe90000, 0x3fe921fb, 0x3fef3333, 0x3ff0a2b2, 0x3ff30000, 0x3ff6147a,
  0x3ff6a09c, 0x3ff6b851, 0x4002d97c, 0x40038000, 0x40862e42, 0x40874910, 0x413921fb, 0x44100000,
];
// The same for expm1, log1p and the hyperbolics.
const SEAMS = [
  0x3c800000, 0x3c900000, 0x3e200000, 0x3fd2bec4, 0x3fda827a, 0x3ff00000, 0x3fffffff, 0x40000000,
  0x40080000, 0x402b0861, 0x40360000, 0x4043687a, 0x404394d7, 0x408633ce, 0x41b00000, 0x43400000,
];
const RANGES = {
  any: binades(-1023, 1024),
  subnormal: binades(-1023, -1021),
  small: binades(-64, 0),
  ordinary: binades(-3, 4),
  large: binades(4, 11),
  huge: binades(11, 90),
  one: () => near(1),
  quadrants: () => near((1 + (next() % 40)) * (Math.PI / 2)),
  turns: () => near((1 + (next() >>> 10)) * (Math.PI / 2)),
  thresholds: () => near(fromWords(THRESHOLDS[next() % THRESHOLDS.length], 0)),
  seams: () => near(fromWords(SEAMS[next() % SEAMS.length], 0)),
};

const FUNCTIONS = { uint32: (x) => x >>> 0, int32: (x) => x | 0 };
const NAMES = `round fround sign sqrt sin cos tan asin acos atan atan2 exp log log2 log10 cbrt
  expm1 log1p sinh cosh tanh asinh acosh atanh`;
for (const name of NAMES.split(/\s+/)) FUNCTIONS[name] = Math[name];

function print(name, range, results) {
  const bytes = Buffer.alloc(8 * results.length);
  results.forEach((y, i) => bytes.writeBigUInt64BE(Number.isNaN(y) ? 0x7ff8n << 48n : bits(y), 8 * i));
  console.log(name, range, results.length, createHash('sha256').update(bytes).digest('hex').slice(0, 16));
}

for (const [name, f] of Object.entries(FUNCTIONS)) {
  print(name, 'special', SPECIAL.flatMap((x) => SPECIAL.map((y) => f(x, y))));
  for (const [range, draw] of Object.entries(RANGES)) {
    state = 0x9e3779b9;
    print(name, range, Array.from({ length: COUNT }, () => f(draw(), draw())));
  }
}

// Node's pow varies in the last bit between releases, so it is only trusted with the
// results that the language fixes.
const fixed = (x) => x === 0 || Math.abs(x) === 1 || !Number.isFinite(x);
print('pow', 'special', SPECIAL.flatMap((x) => SPECIAL.map((y) => (fixed(x) || fixed(y) ? x ** y : 0))));
