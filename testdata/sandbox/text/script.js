// Text that could show the host: stacks, names, key order, locales and Unicode tables.
const attempt = (f) => { try { return f(); } catch (e) { return e.message; } };

molen.on('tick', (_, { tick }) => {
  const word = ['Straße', 'ΟΔΟΣ', 'Ёж', 'İı', '\u10d0', '\ua7c0'][tick % 6];
  molen.setState({
    cases: ['toUpperCase', 'toLowerCase', 'toLocaleUpperCase', 'normalize'].map((method) => attempt(() => word[method]())),
    sorted: ['b', 'A', 'a', '_', '10', '9'].sort((a, b) => a.localeCompare(b)),
    locale: [attempt(() => word.localeCompare('z')), attempt(() => (1234.5).toLocaleString())],
    names: [molen.spawn, Math.sin, [].map, parseInt].map((f) => f.name + f),
    frames: [0].map(() => new Error(word).stack.replace(/\(\d+\)/g, ''))[0],
    keys: [Object.keys(Math), Object.keys(molen.state)],
    compiled: attempt(() => (() => {}).constructor('return 2 ** 0.3')()),
    converted: attempt(() => config + 1),
  });
});
