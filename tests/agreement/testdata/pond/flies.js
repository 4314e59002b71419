// A timer spawns the fly, so it comes to exist at the flush of the system "timers".
molen.on('hatch', () => {
  molen.spawn({ transform: { pos: [molen.tick / 8, 2, 1] }, renderable: { shape: 'sphere', color: '#202020' } }, 'fly');
  molen.after(20, 'eaten');
});

molen.on('eaten', () => {
  molen.destroy('fly');
  molen.after(6, 'hatch');
});

molen.after(8, 'hatch');
