const heard = [];
const during = (f) => { heard.length = 0; f(); return heard; };
molen.on('note', (note) => { heard.push(note); note?.by?.push('first'); });
molen.on('note', (note) => heard.push(note));
molen.on('fail', (what) => { throw what.plain ?? new RangeError('too far'); });
for (const type of ['audio.play', 'audio.stop', 'audio.music']) molen.on(type, (p) => heard.push(p));
throws(() => molen.on('note'), /molen.on: .*function/);
throws(() => molen.on(() => {}), /molen.on: .*string/);
throws(() => molen.onCommand('honk', () => {}), /molen.onCommand: .*honk/);
same(during(() => molen.emit('note', 1)), []);

molen.on('tick', (payload, ctx) => {
  same([payload, Object.keys(ctx), ctx.tick, ctx.dt], [null, ['tick', 'dt', 'rng'], molen.tick, molen.dt]);
  same([ctx.rng.save().algo, ctx.rng.save().state.length, ctx.rng.int(1), ctx.rng.range(3, 3)], ['sfc32', 4, 0, 3]);

  const note = { by: [], odd: NaN };
  const [first, second] = during(() => molen.emit('note', note));
  same([first === second, first, note.by, Object.getPrototypeOf(first)], [true, { by: ['first'], odd: NaN }, [], null]);
  same(during(() => molen.emit('note')), [undefined, undefined]);
  same(during(() => molen.emit('note', null)), [null, null]);
  same(during(() => molen.emit('tick', 1)), []);

  const wrapped = throws(() => molen.emit('fail', {}), /too far/);
  same([wrapped.constructor === Error, wrapped.cause instanceof RangeError], [true, true]);
  same(throws(() => molen.emit('fail', { plain: 7 }), /threw 7/).cause, 7);

  const { play, stop, music } = molen.audio, at = `@${ctx.tick}#`;
  same(during(() => play('a', { loop: true, gain: 0.5, other: 1, bus: undefined })), [{ handle: `a${at}0`, sound: 'a', gain: 0.5, loop: true }]);
  throws(() => play(''), /molen.audio.play: /);
  same(play('b'), `b${at}1`);
  same(during(() => (stop('h'), stop({ entity: 'e' }, 2))), [{ handle: 'h' }, { entity: 'e', fadeS: 2 }]);
  same(during(() => (music('a'), music(null), music(['b'], { crossfadeS: 1 }))),
    [{ playlist: ['a'] }, { playlist: null }, { playlist: ['b'], crossfadeS: 1 }]);
});
