same(molen.state, {});
molen.setState({ a: 1, b: { c: 2 } });
molen.patchState({ b: { d: 3 }, e: [] });
const good = { a: 1, b: { d: 3 }, e: [] };
same(molen.state, good);

for (const write of [molen.setState, molen.patchState]) {
  throws(() => write({ a: undefined }), /a.*undefined/);
  throws(() => write({ a: [Infinity] }), /a\[0\].*Infinity/);
  throws(() => write({ a: new (class {})() }), /instance of a class/);
  throws(() => write([1]), /object/);
  throws(() => write(), /object/);
}
same(molen.state, good);
