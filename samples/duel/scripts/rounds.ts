// Downing a rival scores a point. Enough points win the round, and the next begins at once.
// Once a fighter has won the match, the score stands.

// The match's setup can change the rules, and is the same on every peer.
const pointsToWin: number = molen.match.game?.pointsToWin ?? config.pointsToWin;
const ROUNDS_TO_WIN = 3; // The hud's endings look for the same number.

molen.on('fighter-down', ({ by }) => {
  if ([...molen.query('fighter')].some(([, fighter]) => fighter.rounds >= ROUNDS_TO_WIN)) return;

  const { points, rounds } = molen.get(by, 'fighter')!;
  molen.patch(by, 'fighter', { points: points + 1 });
  if (points + 1 < pointsToWin) return;

  for (const id of molen.query('fighter').ids()) molen.patch(id, 'fighter', { points: 0 });
  molen.patch(by, 'fighter', { rounds: rounds + 1 });
  molen.emit('round-won', { winner: by });
});
