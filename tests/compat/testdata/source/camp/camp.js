const warm = by => molen.patch('fire', 'health', { hp: molen.get('fire', 'health').hp + by });

molen.on('tick', () => warm(-config.burn));
molen.onCommand('$join', (_, __, { source }) => molen.spawn({ tag: { name: 'camper' } }, source));
molen.onCommand('$leave', (_, __, { source }) => molen.destroy(source));
molen.onCommand('feed', ({ logs }) => warm(logs * 100));
molen.onCommand('tell', (story, _, { source }) => molen.patchState({ [source]: story.length + molen.rng() }));
molen.onCommand('trip', () => {
  throw new Error('tripped');
});
