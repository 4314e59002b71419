// Molen for a page, a worker or Node. molen.d.ts describes it.

/** @import * as api from "./molen.js" */
/** @typedef {(method: string, handle: number, argument?: unknown) => any} Call */

const RELEASE = "molen-browser/0.2.0;";
const host = /** @type {any} */ (globalThis);
let runtimes = 0;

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

  const call = caller(bridge, go);
  return {
    load: (game, options) => new World(call, call("load", 0, { game: pack(game), options })),
    join: (game, options) => join(call, game, options),
    replay: (files, fixture) => call("replay", 0, { files: packFiles(files), fixture }),
    selftest: () => call("selftest", 0),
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

/**
 * @param {(method: string, handle: number, json: string) => string | Error} bridge
 * @param {any} go
 * @returns {Call}
 */
function caller(bridge, go) {
  /** @type {Error | undefined} */
  let broken;
  return (method, handle, argument = null) => {
    if (broken && method === "free") return undefined;
    if (broken) throw broken;
    const json = JSON.stringify(argument, finite) ?? "null";
    let answer;
    try {
      answer = bridge(method, handle, json);
    } catch (cause) {
      // The engine unwound Go's frames behind its back, so none of its memory can be trusted.
      for (const timer of go._scheduledTimeouts.values()) clearTimeout(timer);
      go._resume = () => {};
      broken = new Error(`the JavaScript engine stopped molen (${cause}); call start() again`, { cause });
      throw broken;
    }
    if (typeof answer !== "string") throw new Error(answer?.message ?? "molen has ended; call start() again");
    return JSON.parse(answer);
  };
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

/** @implements {api.View} */
class View {
  /**
   * @param {Call} call
   * @param {number} handle
   */
  constructor(call, handle) {
    /** @type {(method: string, argument?: unknown) => any} */
    this.call = (method, argument) => call(method, handle, argument);
    const { name, tickRate, bindings = {}, pointerRules, identity } = this.call("about");
    this.name = name;
    this.tickRate = tickRate;
    this.bindings = bindings;
    this.pointerRules = pointerRules;
    this.identity = identity;
  }
  get tick() {
    return this.call("tick");
  }
  /** @type {api.View["key"]} */
  key = (code, down) => void this.call("key", { code, down });
  /** @type {api.View["point"]} */
  point = (gesture) => void this.call("point", gesture);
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

/** @implements {api.World} */
class World extends View {
  /** @type {api.World["submit"]} */
  submit = (command) => this.call("submit", command);
  step = (ticks = 1) => void this.call("step", ticks);
  /** @type {api.World["restore"]} */
  restore = (saved) => void this.call("restore", saved);
}

/** @implements {api.Match} */
class Match extends View {
  /** @type {api.Match["submit"]} */
  submit = (command) => this.call("submit", command);
  advance = () => this.call("advance");
}

/**
 * @param {Call} call
 * @param {api.Game} game
 * @param {api.JoinOptions} options
 */
async function join(call, game, options) {
  if (!host.WebSocket) throw new Error("this engine has no WebSocket; use Node 22, or Node 20 with --experimental-websocket");
  const patienceMs = 60_000;
  const handle = call("join", 0, { game: pack(game), options });
  try {
    for (const began = performance.now(); performance.now() - began < patienceMs; ) {
      if (call("advance", handle)) return new Match(call, handle);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    throw new Error(`the room named no terms within ${patienceMs / 1000} s`);
  } catch (error) {
    call("free", handle);
    throw error;
  }
}
