// The ball breaks the pillar in the middle of the room.
molen.on('collision', ({ a, cell }) => {
  if (a === 'ball' && cell?.[0] === 3 && cell[1] === 2) {
    molen.tiles.clear('Walls', cell[0], cell[1]);
    molen.emit('broken');
  }
});
