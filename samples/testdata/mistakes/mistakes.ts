// Mistakes that the arena's typings must catch: tsc fails on any marked line that it accepts.

// @ts-expect-error: no such component
molen.get('player', 'helth');
// @ts-expect-error: no such component
molen.query('transform', 'enemey');
// @ts-expect-error: no such field
console.log(molen.get('player', 'gun')?.amo);
// @ts-expect-error: the component may be absent
console.log(molen.get('player', 'gun').aim);
// @ts-expect-error: no such field
molen.patch('player', 'gun', { readyat: 1 });
// @ts-expect-error: a string for a number
molen.patch('player', 'gun', { readyAt: 'now' });
// @ts-expect-error: two numbers for three
molen.patch('player', 'transform', { pos: [0, 0] });
// @ts-expect-error: another component's data
molen.set('player', 'shot', { wave: 1, score: 0 });
// @ts-expect-error: a required field is missing
molen.set('player', 'shot', { damage: 1 });
// @ts-expect-error: not one of the choices
molen.set('player', 'rigidbody', { body: 'soft' });
// @ts-expect-error: no such prefab
molen.spawn('grnt');
// @ts-expect-error: a grunt has no shot to take the rest from
molen.spawn('grunt', { shot: { damage: 1 } });
molen.spawn('bullet', { shot: { damage: 1 } });
// @ts-expect-error: no such command
molen.onCommand('jump', () => {});
// @ts-expect-error: no such field in the payload
molen.onCommand('move', ({ direction }) => console.log(direction));
// @ts-expect-error: a plugin's verb takes a number here
molen.after('soon', 'rest-ended');
// @ts-expect-error: the ray may hit nothing
console.log(molen.raycast([0, 0, 0], [1, 0, 0], 5).id);
// @ts-expect-error: the scene has no terrain
molen.terrain.heightAt(0, 0);
// @ts-expect-error: no script has this in its config
console.log(config.sped);

for (const [id, transform, enemy] of molen.query('transform', 'enemy')) {
  // @ts-expect-error: what a script reads is frozen
  transform.pos[0] = enemy.speed;
  // @ts-expect-error: a field of the other component
  console.log(id, enemy.pos);
}
