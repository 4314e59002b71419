// Draws a game and its hud, and gives it the player's controls.

import { Drawing } from "../lib/draw.js";
import { Gamepads } from "../lib/gamepads.js";
import { Hud } from "../lib/hud.js";
import { listen } from "../lib/keys.js";
import { listenToMouse, nameOf } from "../lib/mouse.js";
import { Speaker } from "../lib/speaker.js";
import { element, hideNotice, showNotice, write } from "./notice.js";
import { Trouble } from "./trouble.js";

/** @import { Sound, Stage, View } from "../molen.js" */

export class Screen {
  /** What a world must be loaded with, to be shown here. */
  options = {};
  hud = new Hud(element("stage"), { onAgain: () => this.#end?.(true) });
  /** @type {Sound[]} */
  #sounds = [];
  /** @type {Speaker | undefined} */
  #speaker;
  /** @type {View | undefined} */
  #view;
  /** @type {((again: boolean) => void) | undefined} */
  #end;
  /** @type {Record<string, string>} */
  #bindings = {};
  /** @type {Gamepads | undefined} */
  #gamepads;
  #canvas = newCanvas();

  /** Fails without WebGL, so make it before taking a seat. */
  constructor() {
    const onBlur = () => {
      this.#view?.releaseAll();
      this.#gamepads?.forget();
    };
    listen(this.#bindings, (code, down) => this.#view?.key(code, down), onBlur);
  }

  /** @param {Sound[]} sounds of the game, before it is loaded */
  useSounds(sounds) {
    if (sounds.length === 0) return;
    this.#sounds = sounds;
    this.options = { frameEvents: ["audio.play", "audio.stop", "audio.music", ...sounds.flatMap((sound) => sound.on ?? [])] };
  }

  /** @param {View} view */
  askToStart(view) {
    this.hud.askToStart(view.name, controlsOf(view), view.tick > 0 ? "Continue" : "Start");
  }

  /**
   * Shows a game until the player asks for another, which gives true, or until stop().
   * @param {View} view
   * @param {() => void} advance runs the ticks that are due
   * @returns {Promise<boolean>}
   */
  async play(view, advance, { inBackground = false } = {}) {
    const draw = this.#open(view);
    let request = 0;
    let timer = 0;
    try {
      return await new Promise((resolve, reject) => {
        this.#end = resolve;
        const guarded = (/** @type {() => void} */ work) => () => {
          try {
            work();
          } catch (error) {
            reject(error);
          }
        };
        const frame = guarded(() => {
          this.#gamepads?.poll();
          advance();
          draw();
          request = requestAnimationFrame(frame);
        });
        request = requestAnimationFrame(frame);
        // A hidden tab gets no frames, and would hold up the others.
        if (inBackground) timer = setInterval(guarded(advance), 1000 / view.tickRate);
      });
    } finally {
      cancelAnimationFrame(request);
      clearInterval(timer);
      this.#speaker?.reset();
      this.#view = this.#end = undefined;
    }
  }

  stop() {
    this.#end?.(false);
  }

  /**
   * Sets up for a game, and returns what draws its next frame.
   * @param {View} view
   */
  #open(view) {
    if (this.#canvas.isConnected) { // a drawing belongs to one world
      discard(this.#canvas);
      this.#canvas = newCanvas();
    }
    element("stage").append(this.#canvas);
    const drawing = new Drawing(this.#canvas);
    this.#view = view;
    Object.assign(this.#bindings, view.bindings);
    // The first player has the keyboard and the mouse, so the first gamepad goes to the second.
    this.#gamepads = new Gamepads((pad) => view.players[(pad.index + 1) % view.players.length]);
    listenToMouse(this.#canvas, drawing, () => (this.#view === view ? view.pointerRules : []), view.point);
    Object.assign(globalThis, { world: view }); // for the browser's console
    document.title = view.name;
    write("name", view.name);
    if (this.#sounds.length > 0) this.#speaker ??= new Speaker(this.#sounds, view.tickRate, element("mute"));
    view.addStage();
    view.addHud();
    const plain = { title: view.name, goal: "", controls: controlsOf(view) };
    return () => {
      const frame = view.readFrame();
      drawing.renderFrame(frame, /** @type {Stage} */ (frame.stage));
      this.#speaker?.hear(frame, ({ position }) => (Array.isArray(position) ? drawing.across(position) : 0));
      if (frame.hud) this.hud.showFeed(frame, drawing);
      else this.hud.show(plain);
    };
  }
}

function newCanvas() {
  const canvas = document.createElement("canvas");
  if (!canvas.getContext("webgl2", { antialias: true, alpha: false })) {
    const advice = "It needs WebGL 2. Turn on graphics acceleration in the browser's settings, or try another browser.";
    throw new Trouble("This browser cannot draw the game", advice, ["retry"]);
  }
  canvas.addEventListener("webglcontextlost", () => {
    const advice = "The browser has taken the graphics away, and may give them back in a moment. Reloading keeps your place in the game.";
    if (canvas.isConnected) showNotice("The picture was lost", { advice, buttons: [["Reload", () => location.reload()]] });
  });
  canvas.addEventListener("webglcontextrestored", () => element("heading").textContent === "The picture was lost" && hideNotice());
  return canvas;
}

/** @param {HTMLCanvasElement} canvas */
function discard(canvas) {
  canvas.remove();
  canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext(); // a page may have only a few
}

/**
 * Lists the controls as the scene binds them, for one whose hud does not put them in words.
 * @param {View} view
 */
function controlsOf(view) {
  const bound = [...Object.entries(view.bindings), ...view.pointerRules.map((rule) => [nameOf(rule), rule.command])];
  return [...Map.groupBy(bound, ([, action]) => action)].map(([does, all]) => ({
    keys: all.map(([code]) => code.replace(/^(Key|Digit|Arrow)/, "")).join(" or "),
    does,
  }));
}
