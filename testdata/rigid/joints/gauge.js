// Puts the joints' forces into the hash, and leans on the shelf until it breaks.
molen.on('tick', () => {
  for (const [id] of molen.query('joint')) molen.set(id, 'gauge', { up: molen.physics.jointForce(id).force[1] });
  if (molen.tick === 60) molen.set('shelf', 'force', { linear: [0, -10, 0] });
});
