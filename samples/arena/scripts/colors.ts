// Shows the state of an fsm as a colour: a vent about to burn, a charger bracing, the player's shield.

molen.on('fsm-transition', ({ entity, to }) => {
  const color = molen.get(entity, 'stateColors')?.[to];
  if (color) molen.patch(entity, 'renderable', { color });
});
