// Molen for a page, a worker or Node. molen.d.ts describes it.

/** @import * as api from "./molen.js" */
/** @typedef {(method: string, argument?: unknown) => any} Call a call on one world */

const RELEASE = "molen-browser/0.2.0;";
const host = /** @type {any} */ (globalThis);
let runtimes = 0;

export const POSE_SIZE = 11;
export const JOINT_SIZE = 7;
export const PLACED = 1;
export const TELEPORTED = 2;
export const PREDICTED = 4;

/** @type {typeof api.start} */
export async function start({ wasm = new URL("molen.wasm", import.meta.url) } = {}) {
  if (!host.Go) await import(new URL("wasm_exec.js", import.meta.url).href);
  const go = new host.Go();
  const instance = await WebAssembly.instantiate(await compile(wasm), go.importObject);
  const name = `molenReady${runtimes++}-${Math.random()}`;
  go.env = { MOLEN_READY: name };
  const [release, bridge] = await new Promise((resolve, reject) => {
    host[name] = (/** @type {unknown[]} */ ...given) => resolve(given);
    go.run(instance).then(() => reject(new Error("the wasm file ended without calling browser.Main")), reject);
  }).finally(() => delete host[name]);
  if (release !== RELEASE) throw new Error(`molen.js is ${RELEASE} but the wasm file is ${release}`);

  const runtime = new Runtime(go, instance.exports, bridge);
  return {
    load: (game, options) => new World(runtime, runtime.call("load", 0, { game: pack(game), options })),
    join: (game, options) => join(runtime, game, options),
    replay: (files, fixture) => runtime.call("replay", 0, { files: packFiles(files), fixture }),
    selftest: () => runtime.call("selftest", 0),
  };
}

/**
 * @param {api.WasmSource} source
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source);
  if (host.process?.versions?.node && !/^https?:/.test(String(source))) {
    const files = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    return WebAssembly.compile(await (await import(files)).readFile(source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source}: the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer()); // unlike streaming, this takes any content type
}

/** The calls into one wasm instance. Most take and give JSON; those of every frame give numbers in its memory. */
class Runtime {
  #go;
  #exports;
  #bridge;
  /** @type {Error | undefined} */
  #broken;
  #memory = new Float64Array();
  #cursor = 0;

  /**
   * @param {any} go
   * @param {any} exports
   * @param {(method: string, handle: number, json: string) => string | Error} bridge
   */
  constructor(go, exports, bridge) {
    this.#go = go;
    this.#exports = exports;
    this.#bridge = bridge;
  }

  /**
   * @param {string} method
   * @param {number} handle
   * @param {unknown} argument
   */
  call(method, handle, argument = null) {
    if (this.#broken && method === "free") return undefined;
    if (this.#broken) throw this.#broken;
    const json = JSON.stringify(argument, finite) ?? "null";
    let answer;
    try {
      answer = this.#bridge(method, handle, json);
    } catch (cause) {
      throw this.#lose(cause);
    }
    if (typeof answer !== "string") throw new Error(answer?.message ?? "molen has ended; call start() again");
    return JSON.parse(answer);
  }

  /**
   * Calls an export, whose answer next() then gives number by number.
   * @param {"molenAdvance" | "molenReadFrame"} name
   * @param {number} handle
   */
  direct(name, handle, seconds = 0, maxTicks = 0) {
    if (this.#broken) throw this.#broken;
    if (this.#go.exited) throw new Error("molen has ended; call start() again");
    const first = Number(seconds); // out here, so that what fails to convert is not taken for the engine's failure
    const second = Number(maxTicks);
    try {
      this.#cursor = this.#exports[name](handle, first, second) >>> 3;
    } catch (cause) {
      throw this.#lose(cause);
    }
    if (this.#cursor === 0) this.call("failure", 0);
  }

  next() {
    return this.memory[this.#cursor++];
  }

  /** Growing the memory empties every view of it. */
  get memory() {
    if (this.#memory.length === 0) this.#memory = new Float64Array(this.#exports.mem.buffer);
    return this.#memory;
  }

  /** Runs what an export has left waiting: the socket's goroutines, timers and the collector. */
  resume() {
    try {
      this.#go._resume();
    } catch (cause) {
      throw this.#lose(cause);
    }
  }

  /**
   * The engine unwound Go's frames behind its back, so none of its memory can be trusted.
   * @param {unknown} cause
   */
  #lose(cause) {
    for (const timer of this.#go._scheduledTimeouts.values()) clearTimeout(timer);
    this.#go._resume = () => {};
    this.#broken = new Error(`the JavaScript engine stopped molen (${cause}); call start() again`, { cause });
    return this.#broken;
  }
}

/**
 * Refuses the numbers that JSON would quietly turn into null.
 * @param {string} key
 * @param {unknown} value
 */
function finite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new Error(`${key && `${key}: `}expected a finite number, received ${value}`);
  }
  return value;
}

/** @param {api.Game} game */
const pack = (game) => ({ ...game, files: packFiles(game?.files) });

/** @param {api.Files} files */
function packFiles(files) {
  const encode = (/** @type {Uint8Array} */ bytes) => btoa(Array.from(bytes, (b) => String.fromCharCode(b)).join(""));
  const entries = Object.entries(files ?? {});
  return Object.fromEntries(entries.map(([name, data]) => [name, data instanceof Uint8Array ? { base64: encode(data) } : data]));
}

/**
 * One array of a frame. It is a copy, since any call may grow the runtime's memory. Nothing is
 * allocated while its length stays the same.
 * @template {Float32Array | Float64Array | Int32Array} T
 */
class Column {
  #Type;
  #source;
  #store;
  #empty;
  #view;

  /** @param {new (from: any, offset?: number, length?: number) => T} Type */
  constructor(Type) {
    this.#Type = Type;
    this.#source = this.#store = this.#empty = this.#view = new Type(0);
  }

  /** @param {Runtime} runtime whose next numbers are an address and a length */
  read(runtime) {
    const address = runtime.next();
    const length = runtime.next();
    if (length === 0) return this.#empty;
    if (this.#source.length !== length || this.#source.byteOffset !== address) this.#source = new this.#Type(runtime.memory.buffer, address, length);
    if (this.#store.length < length) this.#store = new this.#Type(2 * length);
    if (this.#view.length !== length) this.#view = new this.#Type(this.#store.buffer, 0, length);
    this.#view.set(this.#source);
    return this.#view;
  }
}

const statuses = /** @type {const} */ (["predicted", "confirmed", "withdrawn"]);
const typesKept = 1024;
const noLooks = Object.freeze({ looks: Object.freeze([]), meshes: Object.freeze({}) });

/** @implements {api.FrameEvent} */
class FrameEvent {
  id = 0;
  tick = 0;
  entity = 0;
  /** @type {api.FrameEvent["status"]} */
  status = "confirmed";
  first = true;
  type = "";

  /**
   * @param {Call} call
   * @param {number} index
   */
  constructor(call, index) {
    this.payload = () => call("eventPayload", index).value;
  }
}

/** @implements {api.Frame} */
class Frame {
  tick = 0;
  fraction = 1;
  entities = new Float64Array();
  poses = new Float32Array();
  joints = new Float32Array();
  jointStarts = new Int32Array();
  /** @type {Float64Array[]} */
  fields = [];
  appeared = new Float64Array();
  gone = new Float64Array();
  /** @type {FrameEvent[]} */
  events = [];
  droppedEvents = 0;
  /** @type {api.Frame["stage"]} */
  stage;
  /** @type {api.Frame["hud"]} */
  hud;
  showsHud = false;

  #call;
  #entities = new Column(Float64Array);
  #appeared = new Column(Float64Array);
  #gone = new Column(Float64Array);
  #poses = new Column(Float32Array);
  #poseBits = new Uint32Array();
  #joints = new Column(Float32Array);
  #jointStarts = new Column(Int32Array);
  /** @type {Column<Float64Array<ArrayBuffer>>[]} */
  #fields = [];
  /** @type {FrameEvent[]} */
  #events = [];
  /** @type {Map<number, string>} */
  #types = new Map();

  /** @param {Call} call */
  constructor(call) {
    this.#call = call;
  }

  /** @type {api.Frame["find"]} */
  find = (id) => this.#call("find", id);
  /** @type {api.Frame["id"]} */
  id = (entity) => this.#call("id", [entity]);
  /** @type {api.Frame["jointNames"]} */
  jointNames = (entity) => this.#call("jointNames", [entity]);
  /** @type {api.Frame["get"]} */
  get = (entity, path = "") => this.#call("get", [entity, path]).value;

  /** @param {Runtime} runtime whose next numbers are a frame's */
  read(runtime) {
    this.tick = runtime.next();
    this.fraction = runtime.next();
    this.droppedEvents = runtime.next();
    this.entities = this.#entities.read(runtime);
    this.appeared = this.#appeared.read(runtime);
    this.gone = this.#gone.read(runtime);
    this.#readPoses(runtime);
    for (let i = 0, count = runtime.next(); i < count; i++) {
      this.#fields[i] ??= new Column(Float64Array);
      this.fields[i] = this.#fields[i].read(runtime);
    }
    this.joints = this.#joints.read(runtime);
    this.jointStarts = this.#jointStarts.read(runtime);
    this.#readEvents(runtime);
    if (this.showsHud && runtime.next() === 1) this.hud = this.#call("hud") ?? undefined;
    if (this.stage) this.#readStage(runtime, this.stage);
    return this;
  }

  /** @param {Runtime} runtime */
  #readPoses(runtime) {
    const poses = this.#poses.read(runtime);
    if (poses !== this.poses) this.#poseBits = new Uint32Array(poses.buffer);
    this.poses = poses;
    const bits = this.#poseBits;
    for (let flags = POSE_SIZE - 1; flags < poses.length; flags += POSE_SIZE) poses[flags] = bits[flags];
  }

  /** @param {Runtime} runtime */
  #readEvents(runtime) {
    const count = runtime.next();
    if (this.#types.size > typesKept) this.#types.clear();
    for (let i = 0; i < count; i++) {
      this.#events[i] ??= new FrameEvent(this.#call, i);
      const event = this.#events[i];
      event.id = runtime.next();
      event.tick = runtime.next();
      event.entity = runtime.next();
      event.status = statuses[runtime.next()];
      event.first = runtime.next() === 1;
      const key = runtime.next();
      event.type = this.#types.get(key) ?? this.#call("eventType", i);
      this.#types.set(key, event.type);
      this.events[i] = event;
    }
    this.events.length = count;
  }

  /**
   * @param {Runtime} runtime
   * @param {api.Stage} stage
   */
  #readStage(runtime, stage) {
    const { looks, meshes } = runtime.next() > 0 ? this.#call("looks") : noLooks;
    const { camera, bounds } = stage;
    stage.looks = looks;
    stage.meshes = meshes;
    readVector(runtime, camera.position);
    readVector(runtime, camera.target);
    readVector(runtime, camera.up);
    readVector(runtime, bounds.center);
    camera.fov = runtime.next();
    camera.viewHeight = runtime.next();
    bounds.radius = runtime.next();
  }
}

/**
 * @param {Runtime} runtime
 * @param {number[]} into
 */
function readVector(runtime, into) {
  for (let i = 0; i < 3; i++) into[i] = runtime.next();
}

/** @implements {api.Player} */
class Player {
  /**
   * @param {Call} call
   * @param {string} seat
   */
  constructor(call, seat) {
    this.seat = seat;
    /** @type {api.Player["key"]} */
    this.key = (code, down) => void call("key", { code, down });
    /** @type {api.Player["axis"]} */
    this.axis = (pad, number, value) => void call("axis", { id: pad?.id, index: pad?.index, number, value: value ?? undefined });
    /** @type {api.Player["button"]} */
    this.button = (pad, number, value) => void call("button", { id: pad?.id, index: pad?.index, number, value: value ?? undefined });
    /** @type {api.Player["point"]} */
    this.point = (gesture) => void call("point", gesture);
    /** @type {api.World["submit"]} */
    this.submit = (command) => call("submit", command);
  }
}

/** @implements {api.View} */
class View extends Player {
  /**
   * @param {Runtime} runtime
   * @param {number} handle
   */
  constructor(runtime, handle) {
    /** @type {Call} */
    const call = (method, argument) => runtime.call(method, handle, argument);
    const { name, tickRate, bindings = {}, pointerRules, identity, seats } = call("about");
    super(call, seats[0]);
    this.call = call;
    this.name = name;
    this.tickRate = tickRate;
    this.bindings = bindings;
    this.pointerRules = pointerRules;
    this.identity = identity;
    this.players = /** @type {string[]} */ (seats).map((seat, n) => new Player((method, argument) => call("player", [n, method, argument]), seat));

    const frame = new Frame(call);
    this.readFrame = () => {
      runtime.direct("molenReadFrame", handle);
      return frame.read(runtime);
    };
    this.addHud = () => {
      call("addHud");
      frame.showsHud = true;
    };
    this.addJoints = () => {
      call("addJoints");
    };
    this.addStage = () => {
      call("addStage");
      const camera = { position: origin(), target: origin(), up: origin(), fov: 0, viewHeight: 0 };
      frame.stage ??= { camera, bounds: { center: origin(), radius: 0 }, ...noLooks };
    };
  }
  get tick() {
    return this.call("tick");
  }
  /** @type {api.View["addField"]} */
  addField = (path) => this.call("addField", path);
  releaseAll = () => void this.call("releaseAll");
  hash = () => this.call("hash");
  /** @type {api.View["entity"]} */
  entity = (id) => this.call("entity", id) ?? undefined;
  events = () => this.call("events");
  keyframe = () => this.call("keyframe");
  delta = () => this.call("delta");
  /** @type {api.View["draw"]} */
  draw = (have = []) => this.call("draw", have);
  save = () => this.call("save");
  free = () => void this.call("free");
}

/** @returns {api.Vec3} */
const origin = () => [0, 0, 0];

/** @implements {api.World} */
class World extends View {
  /**
   * @param {Runtime} runtime
   * @param {number} handle
   */
  constructor(runtime, handle) {
    super(runtime, handle);
    let resumedAt = 0;
    /** @type {api.World["advance"]} */
    this.advance = (seconds, maxTicks = 8) => {
      runtime.direct("molenAdvance", handle, seconds ?? Number.NaN, maxTicks);
      const tick = runtime.next();
      if (tick !== resumedAt) runtime.resume();
      resumedAt = tick;
      return tick;
    };
  }
  step = (ticks = 1) => void this.call("step", ticks);
  /** @type {api.World["restore"]} */
  restore = (saved, options) => void this.call(options?.resync ? "restoreAndResync" : "restore", saved);
  record = () => void this.call("record");
  stopRecording = () => Uint8Array.from(atob(this.call("stopRecording")), (c) => c.charCodeAt(0));
}

/** @implements {api.Match} */
class Match extends View {
  /**
   * @param {Runtime} runtime
   * @param {number} handle
   * @param {boolean} spectator
   */
  constructor(runtime, handle, spectator) {
    super(runtime, handle);
    /** @type {api.Match["advance"]} */
    this.advance = (options) => {
      const status = /** @type {api.MatchStatus} */ (advanceMatch(runtime, handle, options?.maxTicks));
      if (!spectator && this.players.some(unseated)) { // the room chooses seats after it has named its terms
        const { seats } = this.call("about");
        for (const [n, player] of this.players.entries()) player.seat = seats[n];
      }
      status.seat = this.players[0].seat;
      return status;
    };
  }
  saveConfirmed = () => this.call("saveConfirmed");
  roster = () => this.call("roster");
  disconnect = () => void this.call("disconnect");
}

/** @param {Player} player */
const unseated = (player) => player.seat === "";

/**
 * Gives nothing until there is a world.
 * @param {Runtime} runtime
 * @param {number} handle
 * @returns {api.MatchStatus | undefined}
 */
function advanceMatch(runtime, handle, maxTicks = 32) {
  runtime.direct("molenAdvance", handle, 0, maxTicks);
  const tick = runtime.next();
  const ready = runtime.next() === 1;
  const status = {
    seat: "",
    seats: runtime.next(),
    tick,
    confirmed: runtime.next(),
    connected: runtime.next() === 1,
    playing: runtime.next() === 1,
    finished: runtime.next() === 1,
    disputed: runtime.next() === 1,
    heals: runtime.next(),
    rollbacks: runtime.next(),
    roundTripMs: runtime.next(),
  };
  runtime.resume();
  return ready ? status : undefined;
}

/**
 * @param {Runtime} runtime
 * @param {api.Game} game
 * @param {api.JoinOptions} options
 */
async function join(runtime, game, options) {
  if (!host.WebSocket) throw new Error("this engine has no WebSocket; use Node 22, or Node 20 with --experimental-websocket");
  const patienceMs = 60_000;
  const handle = runtime.call("join", 0, { game: pack(game), options });
  try {
    for (const began = performance.now(); performance.now() - began < patienceMs; ) {
      if (advanceMatch(runtime, handle)) return new Match(runtime, handle, Boolean(options.spectator));
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    throw new Error(`the room named no terms within ${patienceMs / 1000} s`);
  } catch (error) {
    runtime.call("free", handle);
    throw error;
  }
}
