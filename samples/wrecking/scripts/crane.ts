// Hangs a ball from the hook by a chain, and lets the player swing it.

const { links, linkLength, ballRadius, force } = config as {
  links: number;
  linkLength: number;
  ballRadius: number;
  force: number;
};

const [x, top, z] = molen.get('hook', 'transform')!.pos;

// The last part hung: its id, its centre's height, and how far it reaches below that.
let above = { id: 'hook', y: top, reach: 0 };
for (let i = 1; i <= links; i++) above = hang('link', `link-${i}`, linkLength / 2);
hang('ball', 'ball', ballRadius);

// A force acts in every tick until it is changed.
molen.onCommand('swing', ({ dir }) => molen.set('ball', 'force', { linear: [dir[0] * force, 0, dir[1] * force] }));

function hang(prefab: 'link' | 'ball', id: string, reach: number): typeof above {
  const y = above.y - above.reach - reach;
  molen.spawn(prefab, {
    transform: { pos: [x, y, z] },
    // Each anchor is in its own body's frame: the first in the other's, the second in this one's.
    joint: { type: 'spherical', other: above.id, anchor1: [0, -above.reach, 0], anchor2: [0, reach, 0] },
  }, id);
  return { id, y, reach };
}
