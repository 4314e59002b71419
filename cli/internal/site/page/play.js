// Plays game.json: alone, or in the room that room.json and the address's fragment name.

import { Drawing } from "./lib/draw.js";
import { Gamepads } from "./lib/gamepads.js";
import { listen } from "./lib/keys.js";
import { listenToMouse, nameOf } from "./lib/mouse.js";
import { start } from "./molen.js";

/** @import { JoinOptions, Match, Stage, View, World } from "./molen.js" */
/** @typedef {() => string} Pace runs the ticks that are due, and returns the status line */

const MAX_CATCH_UP = 5; // ticks in one frame

// The fragment is never sent to the web server, so it may hold a ticket.
const asked = new URLSearchParams(location.hash.slice(1));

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
 * @param {Partial<JoinOptions>} exported
 * @returns {JoinOptions | undefined}
 */
function chosenRoom(exported) {
  const relay = asked.get("relay") ?? exported.relay;
  const room = asked.get("room") ?? exported.room;
  if (!room) return undefined;
  if (!relay) throw new Error(`The room "${room}" needs a relay: export with --relay, or add &relay=URL to the address.`);
  const seats = asked.get("seat") ? asked.getAll("seat") : undefined;
  const token = asked.get("token") ?? "";
  return { ...exported, relay, room, seats, localPlayers: localPlayers(), token, spectator: asked.has("spectator") };
}

/**
 * @param {World} world
 * @returns {Pace}
 */
function alone(world) {
  let last = performance.now();
  return () => {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    last = now;
    return `tick ${world.advance(seconds, MAX_CATCH_UP)}`;
  };
}

/**
 * @param {Match} match
 * @returns {Pace}
 */
function together(match) {
  const budget = { maxTicks: Math.ceil(match.tickRate / 4) + 1 }; // a match drops no lag, so even slow frames must keep up
  const pace = () => {
    const s = match.advance(document.hidden ? undefined : budget);
    let state = `tick ${s.tick} · ${s.roundTripMs} ms`;
    if (!s.playing) state = `waiting for ${s.seats} players`;
    if (!s.connected) state = "reconnecting";
    if (s.disputed) state += " · the players' games differ";
    return `${s.seat ? match.players.map((player) => player.seat).join(", ") : "spectator"} · ${state}`;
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

/** @param {World} world */
function offerRecording(world) {
  const button = element("record");
  let recording = false;
  const toggle = () => {
    button.blur(); // or Space would press it again
    try {
      if (recording) {
        recording = false;
        download(world.stopRecording(), `${world.name}.mrec`);
      } else {
        world.record();
        recording = true;
      }
    } catch (error) {
      report(error);
    }
    button.textContent = recording ? "Stop and download" : "Record";
  };
  button.hidden = false;
  button.addEventListener("click", toggle);
  if (asked.has("record")) toggle();
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string} name
 */
function download(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
  // The first player has the keyboard and the mouse, so the first gamepad goes to the second.
  const gamepads = new Gamepads((pad) => view.players[(pad.index + 1) % view.players.length]);
  listen(view.bindings, view.key, () => {
    view.releaseAll();
    gamepads.forget();
  });
  Object.assign(globalThis, { world: view }); // for the browser's console
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const drawing = new Drawing(canvas);
  listenToMouse(canvas, drawing, () => view.pointerRules, view.point);
  view.addStage();
  for (let shown = ""; ; await new Promise(requestAnimationFrame)) {
    gamepads.poll();
    const status = pace();
    const frame = view.readFrame();
    drawing.renderFrame(frame, /** @type {Stage} */ (frame.stage));
    if (status !== shown) element("status").textContent = shown = status;
  }
}

/** Returns how many play at this machine, if the address says. */
function localPlayers() {
  const given = asked.get("local");
  if (given === null) return undefined;
  if (!/^[1-9]\d*$/.test(given)) throw new Error(`The address has local=${given}; expected a number of players, such as local=2.`);
  return Number(given);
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
    const world = molen.load(game, { localPlayers: localPlayers() });
    offerRecording(world);
    await play(world, alone(world));
  }
} catch (error) {
  report(error);
}
