// The player fetches the lantern, and rides with it to the gate.

const ARMS_REACH = 1.5;
const GATE_REACH = 3;

// The player keeps the direction even in the saddle, so it lasts through mounting and dismounting.
molen.onCommand('move', ({ dir }) => molen.patch('player', 'moveIntent', { dir }));

molen.onCommand('use', () => {
  if (riding()) {
    molen.figures.dismount('player');
  } else if (!carrying() && distanceTo('lantern') < ARMS_REACH) {
    molen.figures.attach('lantern', 'player', 'hand.r');
    molen.emit('lantern-taken');
  } else {
    molen.figures.mount('player', 'horse'); // It does nothing if the saddle is out of reach.
  }
});

// What a rider holds trails a tick behind, so the horse carries the lantern.
molen.on('vehicle-mounted', () => {
  if (carrying()) molen.figures.attach('lantern', 'horse', 'withers', { pos: [-0.46, -0.15, -0.05] });
});

molen.on('vehicle-unmounted', () => {
  if (carrying()) molen.figures.attach('lantern', 'player', 'hand.r');
});

molen.on('tick', () => {
  const { result, darkAt } = molen.get('game', 'errand')!;
  const reins = riding() && result === 'open';
  molen.patch('horse', 'moveIntent', { dir: reins ? molen.get('player', 'moveIntent')!.dir : [0, 0] });

  if (result !== 'open') return;
  if (riding() && carrying() && distanceTo('gate') < GATE_REACH) molen.patch('game', 'errand', { result: 'won' });
  else if (molen.tick >= darkAt) molen.patch('game', 'errand', { result: 'lost' });
});

function riding(): boolean {
  return molen.has('player', 'mounted');
}

function carrying(): boolean {
  return molen.has('lantern', 'figureAttachment');
}

function distanceTo(id: string): number {
  const from = molen.get('player', 'transform')!.pos;
  const to = molen.get(id, 'transform')!.pos;
  return Math.hypot(to[0] - from[0], to[2] - from[2]);
}
