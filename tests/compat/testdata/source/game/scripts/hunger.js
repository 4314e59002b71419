molen.on('tick', () => {
  if (config.type !== 'yard.hen') return;
  for (const [id, { hp }] of molen.query('health').without('purse')) molen.patch(id, 'health', { hp: hp - 1 });
});
