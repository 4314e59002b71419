// Every script in cases/ has these appended.
function show(v) {
  return JSON.stringify(v ?? String(v), (_, x) =>
    x === undefined || Object.is(x, -0) || (typeof x === 'number' && !isFinite(x)) ? `<${x} ${1 / x}>` : x);
}

function same(got, want) {
  if (show(got) !== show(want)) throw new Error(`got ${show(got)}, want ${show(want)}`);
}

function throws(f, pattern) {
  try {
    f();
  } catch (error) {
    if (pattern.test(String(error))) return error;
    throw new Error(`got ${error}, want ${pattern}`);
  }
  throw new Error(`${f} did not throw`);
}
