// Prints the digests that answers.go holds for the maths functions, and for
// number formatting. Run it with Node 20 to 24 on x86-64.
import { createHash } from 'node:crypto';

let state = 1;
const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
const inputs = Array.from({ length: 1024 }, (_, i) => {
  const x = (next() - 2 ** 31) / 2 ** 31;
  return i % 4 === 0 ? x : i % 4 === 1 ? x * 8 : i % 4 === 2 ? x * 512 : x * 1e30;
});
const digest = (texts) => createHash('sha256').update(texts.join(' ')).digest('hex').slice(0, 16);
const text = (x) => (Number.isFinite(x) ? String(x) : 'null');

console.log('digits', digest(inputs.map(text)));
for (const name of 'sqrt sin cos tan asin acos atan exp log log2 log10 cbrt'.split(' '))
  console.log(name, digest(inputs.map((x) => text(Math[name](x)))));
console.log('atan2', digest(inputs.map((x) => text(Math.atan2(x, 0.7)))));
console.log('fusion', digest(inputs.map((x) => text(x * 0.1 - x / 10))));
