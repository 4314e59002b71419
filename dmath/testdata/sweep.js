// Digests what Math gives from 1e-300 to 1e300. The same text runs in Node, to make the
// answers, and as a Molen script, in script_test.go. From dmath/, with Node 20 on x86-64:
//
//   node testdata/sweep.js > testdata/sweep.txt
let state = 1;
const next = () => (state = (state * 48271) % 2147483647) / 2147483647;

const inputs = [1e-300, 1e300];
for (let exponent = -300; exponent < 300; exponent++) {
  // Most of each function's branches lie near 1.
  for (let n = Math.abs(exponent) <= 3 ? 100 : 2; n > 0; n--) {
    inputs.push((1 + 9 * next()) * Number('1e' + exponent) * (n % 2 ? 1 : -1));
  }
}

// Scaling by powers of two is exact, so this hashes every bit without a typed array.
function mix(hash, y) {
  let words = [y !== y ? 1 : y === 0 ? 2 : 3, 1 / y < 0 || y < 0 ? 1 : 0]; // kind and sign
  if (y !== 0 && Number.isFinite(y)) {
    let m = Math.abs(y);
    let e = 0;
    for (; m < 1; e -= 50) m *= 1125899906842624;
    for (; m >= 9007199254740992; e += 50) m /= 1125899906842624;
    const fraction = (m - Math.floor(m)) * 4503599627370496;
    words = [words[1], e, m | 0, (m / 4294967296) | 0, fraction | 0, (fraction / 4294967296) | 0];
  }
  for (const word of words) {
    hash = Math.imul(hash ^ word, 16777619);
    hash ^= hash >>> 15;
  }
  return hash;
}

for (const name of 'sin cos tan asin acos atan atan2 exp log log2 log10 cbrt'.split(' ')) {
  let hash = 0;
  // The second argument, for atan2, is at times a neighbour and at times far off.
  inputs.forEach((x, i) => {
    hash = mix(hash, Math[name](x, inputs[(i % 3 ? i + 1 + (i % 5) : i * 7) % inputs.length]));
  });
  console.log(name + ' ' + inputs.length + ' ' + (hash >>> 0).toString(16));
}
