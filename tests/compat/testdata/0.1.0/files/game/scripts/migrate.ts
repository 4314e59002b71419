// Version 2 counts gold in hundredths.
for (const { components: { purse } } of save.entities) {
  if (purse) purse.gold *= 100;
}
save.entities.push({ id: 'gift', components: molen.type('yard.hen') });
save.states.yard.migratedAt = save.tick;
