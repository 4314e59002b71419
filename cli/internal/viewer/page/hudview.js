import { Hud } from "./lib/hud.js";

/**
 * @import { Drawing } from "./lib/draw.js"
 * @import { HudActions, HudView } from "./lib/hud.js"
 * @typedef {HudView & {positions: Record<string, number[]>}} PlacedHud
 */

/** The game's hud over the world. Its labels glide from frame to frame as their entities do. */
export class ViewerHud extends Hud {
  /** @type {Map<string, number[]>} */
  #from = new Map();
  /** @type {Map<string, number[]>} */
  #to = new Map();
  /** @type {number | undefined} */
  #tick;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Drawing} drawing
   * @param {HudActions} actions
   */
  constructor(canvas, drawing, actions) {
    super(canvas, actions);
    drawing.onRender = (fraction) =>
      this.place(drawing.view(), ({ id = "" }) => {
        const to = this.#to.get(id);
        const from = this.#from.get(id) ?? to;
        return to && from?.map((start, i) => start + (to[i] - start) * fraction);
      });
  }

  /** @param {{tick: number, hud?: PlacedHud}} frame */
  showFrame({ tick, hud }) {
    if (tick !== this.#tick) this.#from = this.#to;
    this.#tick = tick;
    this.#to = new Map(Object.entries(hud?.positions ?? {}));
    this.show(hud);
  }
}
