// Puts the results of the queries in the hash.
molen.on('tick', (_, { tick }) => {
  molen.patchState({
    cast: molen.castCircle([0.1, 0, -3.3], 0.35, [Math.cos(tick), 0, Math.sin(tick)], 20),
    near: molen.overlapBox([0, 0, 0], [2.1, 1.7]),
  });
});
