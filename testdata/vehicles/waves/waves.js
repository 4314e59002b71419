// Sines of unrelated periods reach shifts, slides, locked wheels and reverse.
molen.on('tick', () => {
  ['kart', 'rally', 'truck'].forEach((id, i) => {
    const wave = (rate) => Math.sin(rate * molen.tick * molen.dt + i);
    molen.vehicle.drive(id, { steer: wave(0.9), throttle: 0.6 + wave(0.31), brake: 4 * wave(0.47) - 3, handbrake: 20 * wave(0.23) - 19 });
    const { speed } = molen.get(id, 'carState') ?? { speed: 0 };
    if (speed > 15 && !molen.state[id]) {
      molen.setState({ ...molen.state, [id]: true });
      molen.emit('fast', { id });
    }
  });
});
