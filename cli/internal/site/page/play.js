// Plays game.json: alone, or in the room that room.json and the address's fragment name.

import { Drawing } from "./lib/draw.js";
import { listen } from "./lib/keys.js";
import { listenToMouse, nameOf } from "./lib/mouse.js";
import { start } from "./molen.js";

/** @import { JoinOptions, Match, View, World } from "./molen.js" */
/** @typedef {() => {fraction: number, status: string}} Pace */

const MAX_CATCH_UP = 5;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {unknown} error */
function report(error) {
  element("problem").textContent = error instanceof Error ? error.message : String(error);
}

/** @param {string} name */
async function read(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
  return response.json();
}

/**
 * The fragment is never sent to the web server, so it may hold a ticket.
 * @param {Partial<JoinOptions>} exported
 * @returns {JoinOptions | undefined}
 */
function chosenRoom(exported) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const relay = asked.get("relay") ?? exported.relay;
  const room = asked.get("room") ?? exported.room;
  if (!room) return undefined;
  if (!relay) throw new Error(`The room "${room}" needs a relay: export with --relay, or add &relay=URL to the address.`);
  const [seat, token] = [asked.get("seat") ?? "", asked.get("token") ?? ""];
  return { ...exported, relay, room, seat, token, spectator: asked.has("spectator") };
}

/**
 * @param {World} world
 * @returns {Pace}
 */
function alone(world) {
  let last = performance.now();
  let due = 0;
  return () => {
    const now = performance.now();
    due = Math.min(due + ((now - last) * world.tickRate) / 1000, MAX_CATCH_UP);
    last = now;
    if (due >= 1) world.step(Math.floor(due));
    due %= 1;
    return { fraction: due, status: `tick ${world.tick}` };
  };
}

/**
 * @param {Match} match
 * @returns {Pace}
 */
function together(match) {
  let tick = match.tick;
  let steppedAt = 0;
  /** @type {Pace} */
  const pace = () => {
    const now = performance.now();
    const s = match.advance();
    if (s.tick !== tick) [tick, steppedAt] = [s.tick, now];
    let state = `tick ${s.tick} · ${s.roundTripMs} ms`;
    if (!s.playing) state = `waiting for ${s.seats} players`;
    if (!s.connected) state = "reconnecting";
    if (s.disputed) state += " · the players' games differ";
    return { fraction: Math.min(((now - steppedAt) * match.tickRate) / 1000, 1), status: `${s.seat || "spectator"} · ${state}` };
  };
  // A hidden tab gets no frames, and would hold up the others.
  const timer = setInterval(() => {
    try {
      pace();
    } catch (error) {
      clearInterval(timer);
      report(error);
    }
  }, 1000 / match.tickRate);
  return pace;
}

/** @param {string[][]} bindings each a control and what it does */
function showKeys(bindings) {
  /** @type {Map<string, HTMLElement>} */
  const actions = new Map();
  for (const [code, action] of bindings) {
    const entry = actions.get(action) ?? Object.assign(document.createElement("span"), { textContent: action });
    const key = Object.assign(document.createElement("kbd"), { textContent: code.replace(/^(Key|Digit|Arrow)/, "") });
    entry.insertBefore(key, entry.lastChild);
    actions.set(action, entry);
  }
  element("keys").append(...actions.values());
}

/**
 * @param {View} view
 * @param {Pace} pace
 */
async function play(view, pace) {
  document.title = element("name").textContent = view.name;
  showKeys([...Object.entries(view.bindings), ...view.pointerRules.map((rule) => [nameOf(rule), rule.command])]);
  listen(view.bindings, view.key, view.releaseAll);
  Object.assign(globalThis, { world: view }); // for the browser's console
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const drawing = new Drawing(canvas);
  listenToMouse(canvas, drawing, () => view.pointerRules, view.point);
  for (let shown = -1; ; await new Promise(requestAnimationFrame)) {
    const { fraction, status } = pace();
    if (view.tick !== shown) drawing.show(view.draw(drawing.meshKeys()));
    shown = view.tick;
    drawing.render(fraction);
    element("status").textContent = status;
  }
}

try {
  element("status").textContent = "Loading…";
  const [molen, game, exported] = await Promise.all([start(), read("game.json"), read("room.json")]);
  const room = chosenRoom(exported);
  if (room) {
    const match = await molen.join(game, room);
    addEventListener("pagehide", match.free);
    await play(match, together(match));
  } else {
    const world = molen.load(game);
    await play(world, alone(world));
  }
} catch (error) {
  report(error);
}
