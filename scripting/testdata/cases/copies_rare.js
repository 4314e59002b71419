molen.spawn({}, 'e');
const stored = (data) => (molen.set('e', 'bag', data), molen.get('e', 'bag'));

same(stored(new Proxy({ list: new Proxy([1], {}) }, {})), { list: [1] });
throws(() => stored({ n: 1n }), /BigInt/);
throws(() => stored({ s: Symbol() }), /symbol/);
