// Tints each player's sprite to show their state. No rule depends on this script.

molen.on('tick', () => {
  for (const [id, { color, safeUntil, away }, { hp }, look] of molen.query('player', 'health', 'renderable')) {
    const blinking = molen.tick < safeUntil && molen.tick % 6 < 3;
    const shade = away || hp === 0 ? '#69707d' : blinking ? '#ffffff' : color;
    if (look.color !== shade) molen.patch(id, 'renderable', { color: shade });
  }
});
