// Keeps contacts in the state, so that every bit of them is hashed, and weighs the slab at the end.
molen.on('tick', () => {
  const slab = molen.physics.contactsOf('slab');
  molen.patchState({ slab, top: molen.physics.contactsOf('top') });
  if (molen.tick === 299) {
    const weight = slab.reduce((sum, contact) => sum + contact.force[1], 0);
    if (Math.abs(weight - 2 * 0.2 * 1.4 * 9.81) < 0.05) molen.emit('borne', { weight });
  }
});
