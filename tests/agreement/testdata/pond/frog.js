const HOP = 0.5;

// "hopping" is set and cleared within one tick, and "blinking" within three, so no snapshot shows either.
molen.onCommand('hop', () => molen.patch('frog', 'gait', { hopping: true }));

molen.on('tick', () => {
  const { speed, hopping } = molen.get('frog', 'gait');
  const [x, y, z] = molen.get('frog', 'transform').pos;
  molen.patch('frog', 'transform', { pos: [x + speed, hopping ? y + HOP : y, z] });
  molen.patch('frog', 'gait', { hopping: false, blinking: molen.tick % 25 > 21 });
});
