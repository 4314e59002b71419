// Every answer goes into the script's state, and so into the hash.
export function survey() {
  const { physics, terrain, nav, vehicle, math } = molen;
  const down = [0, -1, 0] as const;
  const ball = { type: 'ball', radius: 0.3 };
  return {
    flat: [molen.raycast([-4, 0, 0], [1, 0, 0], 10), molen.overlapCircle([0, 0, 0], 2)],
    terrain: [terrain.heightAt(1, 2), terrain.normalAt(1, 2), terrain.slopeAt(1, 2), terrain.raycast([1, 9, 2], down, 20)],
    rigid: [
      physics.raycast([90, 9, 0], down, 20),
      physics.castShape(ball, [90, 9, 0], down, 20, { exclude: ['high'] }),
      physics.overlapSphere([90, 1, 0], 1),
      physics.overlapShape(ball, [90, 0.5, 0]),
      physics.velocityOf('swing'),
    ],
    nav: [
      nav.path([-3, 0], [3, 0]),
      nav.lineOfSight([-3, 0], [3, 0]),
      nav.costAt([0, 0]),
      nav.nearest('keeper', { with: ['health'] }, { count: 2 }),
      nav.scan({ with: ['purse'] }, { with: ['health'] }, { range: 20 }),
    ],
    vehicle: [vehicle.hash('car'), vehicle.snapshot('car'), vehicle.wheelRays('car'), vehicle.complete({ preset: 'kart' }).mass],
    maths: [math.sin(1), math.atan2(1, 2), math.pow(2, 0.3), math.lerp(1, 2, molen.dt), Math.hypot(3, 4), Math.wrapAngle(7)],
    world: [molen.exists('raider'), molen.has('hen', 'tag'), molen.query('tag').ids(), molen.query('rigidbody').count(), molen.match.seats],
  };
}
