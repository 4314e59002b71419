// Turns commands into the aircraft's input, which holds until it is changed.

molen.onCommand('stick', ({ dir }) => molen.patch('plane', 'planeInput', { roll: dir[0], pitch: dir[1] }));

molen.onCommand('power', ({ level }) => {
  molen.patch('plane', 'planeInput', { throttle: level, flaps: 1 - level, brake: 1 - level });
});
