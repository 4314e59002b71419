molen.onCommand('pull', ({ side }) => {
  const rope = molen.get('rope', 'rope');
  const knot = rope.knot + (side === 'left' ? -molen.rng() : molen.rng());
  if (Math.abs(knot) < config.reach) {
    molen.patch('rope', 'rope', { knot });
  } else {
    molen.patch('rope', 'rope', { knot: 0, [side]: rope[side] + 1 });
  }
});
