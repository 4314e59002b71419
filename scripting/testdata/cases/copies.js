molen.spawn({}, 'e');
const stored = (data) => (molen.set('e', 'bag', data), molen.get('e', 'bag'));

const given = { list: [1] };
molen.set('e', 'bag', given);
given.list.push(2);
same(molen.get('e', 'bag'), { list: [1] });

const twice = [1];
same(stored({ a: twice, b: twice, gone: undefined }), { a: [1], b: [1] });
same(stored({ get computed() { return 4; } }), { computed: 4 });
same(stored({ point: new (class { x = 1; })() }), { point: { x: 1 } });
same(stored({ text: 'é🦦\ud800\ufffd', '\udc00': 1 }), { text: 'é🦦\ud800\ufffd', '\udc00': 1 });

const loop = { list: [] };
loop.list.push(loop);
throws(() => stored(loop), /list\[0\].*contains itself/);
throws(() => molen.emit('x', loop), /contains itself/);
throws(() => stored({ list: [1, undefined] }), /list\[1\].*undefined/);
throws(() => stored({ list: Object.assign([], { length: 4e9 }) }), /list\[0\].*undefined/);
throws(() => stored({ a: { b: NaN } }), /NaN/);
throws(() => stored({ f() {} }), /Function/);
throws(() => stored({ m: new Map() }), /Map/);
throws(() => stored([1]), /object/);

let deep = {};
for (let i = 0; i < 1000; i++) deep = { deep };
throws(() => stored(deep), /nests more than/);
throws(() => { for (let i = 0; i < 1000; i++) stored({ inner: molen.get('e', 'bag') }); }, /nests more than/);
