// The world as a setup module sees it. Entities and components are Go's; this file keeps
// what the module has registered.

/** @typedef {(...args: any[]) => any} Callback */

/** @type {Map<string, () => object>} */
export const defaults = new Map([['transform', () => ({ pos: [0, 0, 0], rot: [0, 0, 0, 1] })]]);

/** @type {{name: string, remove: () => void}[]} in the order they were added */
const systems = [];
/** @type {Map<string, Map<Callback, () => void>>} what unsubscribes each listener, by type */
const listeners = new Map();
/** @type {Map<string, Callback | undefined>} the validator of each type declared here */
const commands = new Map();
/** @type {Map<string, {save: Callback, load: Callback}>} */
const providers = new Map();
/** @type {string[]} */
let commandOrder = [];
let settingUp = true;

/** @param {string} verb @param {unknown} f */
function needFunction(verb, f) {
  if (typeof f !== 'function') throw new TypeError(`world.${verb}: expected a function, got ${typeof f}`);
}

/** @param {string} verb @param {string} what */
function needSettingUp(verb, what) {
  if (!settingUp) throw new Error(`world.${verb}: ${what} only while setup runs, since a rollback could not undo it`);
}

/**
 * Registers a handler. Go keeps for good those that come while setup runs, so they are
 * turned off by a variable, which saves hold.
 * @param {Callback} register @param {string} type @param {Callback} handler
 */
function subscribe(register, type, handler) {
  if (!settingUp) return register(type, handler);
  let live = true;
  register(type, (/** @type {any} */ a, /** @type {any} */ b, /** @type {any} */ c) => {
    if (live) handler(a, b, c);
  });
  return () => {
    live = false;
  };
}

/** @param {string} type @param {Callback} f */
function on(type, f) {
  needFunction('on', f);
  const known = listeners.get(type) ?? new Map();
  if (!known.has(f)) {
    known.set(f, subscribe(__host.listen, type, (heard, payload, ctx) => f({ type: heard, payload }, ctx)));
    listeners.set(type, known);
  }
  return () => {
    known.get(f)?.();
    known.delete(f);
    if (known.size === 0 && listeners.get(type) === known) listeners.delete(type);
  };
}

/** @param {Callback} f @param {{phase?: string, priority?: number, name?: string}} [options] */
function addSystem(f, options) {
  needFunction('addSystem', f);
  const name = options?.name ?? f.name;
  let lastTick = Infinity;
  const stop = __host.addSystem(options?.phase ?? 'update', options?.priority ?? 0, name, (/** @type {any} */ ctx) => {
    if (ctx.tick <= lastTick) f(world, ctx);
  });
  const turnOff = () => {
    lastTick = __host.stepping() ? __host.molen.tick : -1;
  };
  systems.push({ name, remove: settingUp ? turnOff : stop });
}

/** @param {string} name */
function removeSystem(name) {
  const at = systems.findIndex((system) => system.name === name);
  if (at < 0) __host.refuseBuiltIn('removeSystem', name);
  else systems.splice(at, 1)[0].remove();
  return at >= 0;
}

/** @param {string} type @param {{validatePayload?: Callback}} [options] */
function declareCommand(type, options) {
  const validate = options?.validatePayload;
  const known = commandOrder.includes(type);
  if (validate === undefined ? known : validate === commands.get(type)) return;
  if (validate !== undefined) needFunction('declareCommand', validate);
  if (commands.get(type)) throw new Error(`world.declareCommand: the command "${type}" already has another validator`);
  needSettingUp('declareCommand', `"${type}" can be declared`);
  __host.declareCommand(type, validate);
  commands.set(type, validate);
  if (!known) commandOrder.push(type);
}

/** @param {string} type @param {Callback} f */
function onCommand(type, f) {
  needFunction('onCommand', f);
  if (type !== '$join' && type !== '$leave') declareCommand(type);
  return subscribe(__host.molen.onCommand, type, (_payload, ctx, command) => f(world, command, ctx));
}

const world = __host.newWorld({
  on,
  addSystem,
  removeSystem,
  declareCommand,
  onCommand,
  /** @param {string} type @param {Callback} f @param {{validatePayload?: Callback}} [options] */
  registerCommand(type, f, options) {
    if (options?.validatePayload) declareCommand(type, options);
    onCommand(type, f);
  },
  hasCommand: (/** @type {string} */ type) => commandOrder.includes(type),
  commandTypes: () => [...commandOrder],
  /** @param {string} name @param {Callback} save @param {Callback} load */
  registerSnapshotProvider(name, save, load) {
    needFunction('registerSnapshotProvider', save);
    needFunction('registerSnapshotProvider', load);
    needSettingUp('registerSnapshotProvider', 'a provider can be added');
    __host.refuseBuiltIn('registerSnapshotProvider', name);
    providers.set(name, { save, load });
  },
  /** @param {string} name */
  unregisterSnapshotProvider(name) {
    if (providers.has(name)) needSettingUp('unregisterSnapshotProvider', 'a provider can be removed');
    else __host.refuseBuiltIn('unregisterSnapshotProvider', name);
    return providers.delete(name);
  },
});

/** @param {any} candidate */
export const isExperience = (candidate) =>
  typeof candidate === 'object' && candidate?.kind === 'molen-experience' && typeof candidate.setup === 'function';

/** Runs after the module's top level, before the scene's entities exist. @param {any} exported */
export function load(exported) {
  const found = [exported.experience, exported.setup, exported.default].find(
    (candidate) => typeof candidate === 'function' || isExperience(candidate),
  );
  if (!found) throw new TypeError('a setup module must export a function or an experience as "experience", "setup" or its default');
  for (const [name, f] of defaults) if (name !== 'transform') __host.setDefaults(name, f);
  __host.setSetup((/** @type {object} */ manifest, /** @type {string[]} */ declared) => {
    commandOrder = declared;
    const result = isExperience(found) ? found.setup(world, manifest) : found(world, manifest);
    if (typeof result?.then === 'function') throw new TypeError('setup cannot return a promise');
    settingUp = false;
    for (const [name, provider] of providers) __host.addProvider(name, provider.save, provider.load);
  });
}
