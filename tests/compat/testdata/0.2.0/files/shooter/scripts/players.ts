// Players join, walk, get bitten, fall, help each other up and leave.

import { distance, ENEMIES, isStanding, playerOf, positionOf, presentPlayers, progress, standingPlayers } from './lib/game';

const { speed, safeTicks, colors } = config as { speed: number; safeTicks: number; colors: readonly string[] };
const BITE_RANGE = 0.35;
const HELP_RANGE = 1.2;
const HP_WHEN_HELPED = 2;

molen.onCommand('$join', (_, __, { source }) => join(source));

// The piece stays, with its health and kills, for when its player reconnects. Enemies ignore it meanwhile.
molen.onCommand('$leave', (_, __, { source }) => {
  const id = playerOf(source);
  if (!molen.has(id, 'player')) return;
  molen.patch(id, 'player', { away: true, move: [0, 0] });
  molen.patch(id, 'gun', { dir: [0, 0], point: null });
});

// Offline nobody sends $join, so a source joins with its first command.
if (molen.match.seats.length === 0) {
  for (const type of ['move', 'fire', 'fireAt'] as const) molen.onCommand(type, (_, __, { source }) => join(source));
}

// The source says whose piece moves. A payload never does, since a player could lie in it.
molen.onCommand('move', ({ dir }, _, { source }) => {
  if (molen.has(playerOf(source), 'player')) molen.patch(playerOf(source), 'player', { move: dir });
});

molen.on('tick', () => {
  for (const [id, { move, safeUntil, away }, { hp }, { pos }] of molen.query('player', 'health', 'transform')) {
    const pace = isStanding(id) ? speed / Math.max(1, Math.hypot(move[0], move[1])) : 0; // Diagonals are no faster.
    molen.patch(id, 'kinematicBody', { vel: [move[0] * pace, 0, move[1] * pace] });

    if (away || progress().phase === 'over') continue;
    if (hp === 0) {
      if (standingPlayers().some((friend) => distance(pos, positionOf(friend)) < HELP_RANGE)) helpUp(id);
    } else if (molen.tick >= safeUntil && molen.overlapCircle(pos, BITE_RANGE, ENEMIES).length > 0) {
      hurt(id, hp - 1);
    }
  }
});

molen.on('wave-cleared', () => {
  for (const id of presentPlayers()) if (!isStanding(id)) helpUp(id);
});

function join(seat: string): void {
  const id = playerOf(seat);
  const known = molen.get(id, 'player');
  if (known && !known.away) return;

  const safeUntil = molen.tick + 3 * safeTicks; // Time for a late joiner to look around.
  if (known) {
    molen.patch(id, 'player', { away: false, safeUntil });
  } else {
    const place = molen.state.joined ?? 0;
    if (place >= colors.length) return; // A fifth player only watches.
    const transform = { pos: positionOf(`start-${place + 1}`) };
    molen.spawn('player', { transform, player: { seat, color: colors[place], safeUntil } }, id);
    molen.setState({ joined: place + 1 });
  }
  molen.emit('player-joined', { entity: id });
}

function hurt(id: string, hp: number): void {
  molen.patch(id, 'health', { hp });
  molen.patch(id, 'player', { safeUntil: molen.tick + safeTicks });
  molen.audio.play(hp > 0 ? 'hurt' : 'down', { entity: id });
  molen.emit(hp > 0 ? 'player-hurt' : 'player-down', { entity: id });
}

function helpUp(id: string): void {
  molen.patch(id, 'health', { hp: HP_WHEN_HELPED });
  molen.patch(id, 'player', { safeUntil: molen.tick + 2 * safeTicks });
  molen.audio.play('up', { entity: id });
  molen.emit('player-up', { entity: id });
}
