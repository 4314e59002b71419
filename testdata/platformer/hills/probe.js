molen.tween('ferry', {component: 'transform', path: 'pos', to: [23.3, 4.1, 0], ticks: 70});
molen.on('tick', () => {
  const pos = molen.get('runner', 'transform').pos;
  molen.setState({
    ray: molen.platformer.raycast(pos, [0.7, -1, 0], 9),
    circle: molen.platformer.castCircle(pos, 0.2, [1, -0.1, 0], 9, {exclude: ['runner']}),
    box: molen.platformer.overlapBox(pos, [0.9, 0.6], {sensors: true}),
  });
});
