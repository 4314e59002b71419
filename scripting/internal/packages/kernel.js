// The package @bendyline/molen-kernel.
import { defaults } from '$world';

export { isExperience } from '$world';

export const STATE_FORMAT = 1;
export const ENGINE_VERSION = '0.0.4';
export const dmath = __host.molen.math;

/** @param {string} name */
export const componentHandle = (name) => ({ name });

/** @param {string} name */
export const componentDefaults = (name) => defaults.get(name);

/** @param {string} name @param {{defaults?: () => object}} [options] */
export function defineComponent(name, options) {
  if (typeof name !== 'string' || name === '') throw new TypeError('defineComponent: expected a non-empty string as the name');
  const given = options?.defaults;
  if (given === undefined) return { name };
  if (typeof given !== 'function') throw new TypeError(`defineComponent: the defaults of "${name}" must be a function`);
  if ((defaults.get(name) ?? given) !== given) throw new Error(`defineComponent: "${name}" already has other defaults`);
  defaults.set(name, given);
  return { name, defaults: given };
}

export const Transform = defineComponent('transform', { defaults: defaults.get('transform') });
export const LocalTransform = componentHandle('localTransform');
export const Parent = componentHandle('parent');
export const Lifetime = componentHandle('lifetime');
export const Timer = componentHandle('timer');
export const Tween = componentHandle('tween');
export const Fsm = componentHandle('fsm');
export const Weather = componentHandle('weather');
export const AudioSource = componentHandle('audioSource');
export const AudioZone = componentHandle('audioZone');
export const AudioEnvironment = componentHandle('audioEnvironment');

export const quatMul = __host.pure.quatMul;
export const quatConjugate = __host.pure.quatConjugate;
export const quatNormalize = __host.pure.quatNormalize;
export const quatRotateVec3 = __host.pure.quatRotateVec3;
export const composeTransforms = __host.pure.composeTransforms;
export const transformPoint = __host.pure.transformPoint;
export const inverseTransformPoint = __host.pure.inverseTransformPoint;
export const quatFromAxisAngle = __host.pure.quatFromAxisAngle;
export const quatFromYaw = __host.pure.quatFromYaw;
export const quatFromEuler = __host.pure.quatFromEuler;
export const yawOf = __host.pure.yawOf;
export const quatSlerp = __host.pure.quatSlerp;
export const quatFromTo = __host.pure.quatFromTo;
export const lookRotation = __host.pure.lookRotation;
export const hashJson = __host.pure.hashJson;
export const cloneJson = __host.pure.cloneJson;

export const identityQuat = () => [0, 0, 0, 1];

/** @param {number[]} p @param {number[]} q */
export const quatDot = (p, q) => p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3];

/** @param {number} v @param {number} goal @param {number} most */
export const approach = (v, goal, most) => v + dmath.clamp(goal - v, -most, most);

/** @param {any} definition */
export function defineExperience(definition) {
  /** @param {any} world @param {object} manifest */
  const setup = (world, manifest) => {
    for (const [type, command] of Object.entries(definition.commands ?? {})) {
      if (typeof command === 'function') world.registerCommand(type, command);
      else world.registerCommand(type, command.handler, command);
    }
    for (const { fn, phase, name } of definition.systems ?? []) world.addSystem(fn, { phase, name });
    return definition.setup?.(world, manifest);
  };
  return { kind: 'molen-experience', setup };
}

/**
 * @param {any} world @param {Iterable<any>} items @param {(item: any, index: number) => object} f
 * @param {{idPrefix?: string}} [options]
 */
export function spawnFromData(world, items, f, options) {
  const prefix = options?.idPrefix;
  return [...items].map((item, i) => world.spawnRaw(f(item, i), prefix === undefined ? undefined : `${prefix}${i}`));
}

/** @param {string | number} seed */
export function seedToInt(seed) {
  if (typeof seed !== 'string') return seed >>> 0;
  let word = 0x811c9dc5;
  for (let i = 0; i < seed.length; i++) word = Math.imul(word ^ seed.charCodeAt(i), 0x01000193);
  return word >>> 0;
}

/** @param {string | number} seed */
export function createRng(seed) {
  const word = seedToInt(seed);
  const state = [1, 2, 3, 4].map((k) => {
    let x = (word + k * 0x9e3779b9) >>> 0;
    x = Math.imul(x ^ (x >>> 16), 0x21f0aaad);
    x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
    return x ^ (x >>> 15);
  });
  return rngFromState({ algo: 'sfc32', state });
}

/** The generator is in JavaScript so that its four words are variables. @param {{algo: string, state: number[]}} saved */
export function rngFromState(saved) {
  if (saved?.algo !== 'sfc32' || saved.state?.length !== 4) throw new TypeError("rngFromState: expected the result of a generator's save()");
  let [a, b, c, counter] = saved.state;
  const next = () => {
    counter = (counter + 1) >>> 0;
    const result = (a + b + counter) >>> 0;
    a = b ^ (b >>> 9);
    b = Math.imul(c, 9);
    c = (((c << 21) | (c >>> 11)) + result) >>> 0;
    return result / 4294967296;
  };
  return {
    next,
    int: (/** @type {number} */ n) => Math.floor(next() * n),
    range: (/** @type {number} */ lo, /** @type {number} */ hi) => lo + next() * (hi - lo),
    save: () => ({ algo: 'sfc32', state: [a >>> 0, b >>> 0, c >>> 0, counter >>> 0] }),
  };
}

const timerHost = '$timers';
const TimerSequence = componentHandle('timerSequence');

/**
 * @param {any} world @param {string | null} entity
 * @param {{ticks: number, event: string, payload?: unknown, repeatEvery?: number, id?: string}} timer
 */
export function scheduleTimer(world, entity, { ticks, event, payload, repeatEvery, id }) {
  const owner = entity ?? timerHost;
  let timerId = id;
  if (timerId === undefined) {
    if (!__host.taken(timerHost)) world.spawnRaw({}, timerHost);
    const count = world.get(timerHost, TimerSequence)?.next ?? 0;
    timerId = `t${count}_${world.tick}`;
    world.set(timerHost, TimerSequence, { next: count + 1 });
  }
  if (!__host.taken(owner)) world.spawnRaw({}, owner);
  const entry = { id: timerId, ticksLeft: Math.max(1, ticks), event, payload, repeatEvery };
  world.set(owner, Timer, { timers: [...(world.get(owner, Timer)?.timers ?? []), entry] });
  return timerId;
}

/** @param {unknown} _world @param {string | null} entity @param {string} timerId */
export const cancelTimer = (_world, entity, timerId) => __host.molen.cancelTimer(timerId, entity ?? timerHost);

/** @param {unknown} _world @param {string} id @param {object} entry */
export const startTween = (_world, id, entry) => __host.molen.tween(id, entry);

/** @param {unknown} _world @param {string} id @param {string} [tweenId] */
export const cancelTween = (_world, id, tweenId) => __host.molen.cancelTween(id, tweenId);

/** @param {unknown} _world @param {string} id @param {string} parentId */
export const setParent = (_world, id, parentId) => __host.molen.parent(id, parentId);

/** @param {unknown} _world @param {string} id */
export const unparent = (_world, id) => __host.molen.unparent(id);

/** @param {any} data */
export function deepFreeze(data) {
  if (typeof data !== 'object' || data === null) return data;
  for (const part of Object.values(data)) deepFreeze(part);
  return Object.isFrozen(data) ? data : Object.freeze(data);
}

/** @param {object} data @param {object} part */
export const patchJson = (data, part) => cloneJson({ ...data, ...part });
