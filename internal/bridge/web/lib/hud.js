import { Card } from "./hudcard.js";
import { controlList, make, write } from "./huddom.js";
import { hudStyle } from "./hudstyle.js";

/**
 * A HudView is the JSON of a hud.View.
 * @typedef {{name: string, at: string, label: string, text: string, color: string, bar: boolean, fill: number,
 *   mark: string, id?: string, entity?: number, above?: number}} HudPart
 * @typedef {{keys: string, does: string}} HudControl
 * @typedef {{name: string, result: string, text: string, detail: string}} HudEnding
 * @typedef {{title: string, goal: string, controls?: HudControl[], parts?: HudPart[], ending?: HudEnding}} HudView
 * @typedef {{onStart?: () => void, onAgain?: () => void}} HudActions
 * @typedef {{position: number[], target: number[], up: number[], fov: number, viewHeight: number, width: number, height: number}} Camera
 */

const places = ["top-left", "top", "top-right", "center", "bottom-left", "bottom", "bottom-right", "over"];

/** Shows a scene's hud over a canvas, with a start screen and the ending. Every value goes in as text. */
export class Hud {
  #root = make("div", "hud");
  #places = new Map(places.map((at) => [at, make("div", `hud-place hud-${at}`)]));
  #help = make("div", "hud-help");
  #card;
  #actions;
  /** @type {Map<string, PartElement>} */
  #parts = new Map();
  /** @type {HudView | undefined} */
  #view;
  #helpShown = "";
  /** @type {{title: string, controls: HudControl[], label: string} | undefined} */
  #start;
  #again = { label: "", note: "" };

  /**
   * @param {HTMLElement} canvas the hud fills its nearest positioned ancestor, or else the window
   * @param {HudActions} actions
   */
  constructor(canvas, actions = {}) {
    if (!document.adoptedStyleSheets.includes(hudStyle)) document.adoptedStyleSheets = [...document.adoptedStyleSheets, hudStyle];
    this.#actions = actions;
    this.#again.label = actions.onAgain ? "Play again" : "";
    this.#card = new Card(canvas, () => this.#act());
    Object.assign(this.#root, { role: "region", ariaLabel: "The game's status" });
    this.#places.get("center")?.setAttribute("role", "status");
    this.#places.get("over")?.setAttribute("aria-hidden", "true");
    this.#root.append(...this.#places.values(), this.#help, this.#card.element);
    canvas.after(this.#root);
  }

  /** Whether the start screen is up. */
  get waiting() {
    return this.#start !== undefined;
  }

  /** The ending that is shown, if there is one. */
  get ending() {
    return this.#view?.ending;
  }

  /**
   * Puts up the start screen, until the player starts. The scene's hud, if it has one, replaces the title and the controls.
   * @param {string} title
   * @param {HudControl[]} controls
   */
  askToStart(title, controls = [], label = "Start") {
    this.#start = { title, controls, label };
    this.#showCard();
  }

  /** Takes the start screen down, and calls nothing. */
  dismissStart() {
    this.#start = undefined;
    this.#showCard();
  }

  /**
   * Says what the ending offers.
   * @param {string} label of its button; "" for none
   * @param {string} note a line under it, such as whom the game is waiting for
   */
  offerAgain(label, note = "") {
    this.#again = { label, note };
    this.#showCard();
  }

  /** @param {HudView | undefined} view costs nothing if it is the object that was given last */
  show(view) {
    if (view === this.#view) return;
    this.#view = view;
    this.#showParts(view?.parts ?? []);
    const help = JSON.stringify([view?.goal, view?.controls]);
    if (help !== this.#helpShown) this.#help.replaceChildren(make("p", "hud-goal", view?.goal), controlList(view?.controls ?? []));
    this.#helpShown = help;
    this.#showCard();
  }

  /**
   * Moves the parts that are over entities.
   * @param {Camera} camera
   * @param {(part: HudPart) => ArrayLike<number> | undefined} locate gives the position of a part's entity
   */
  place(camera, locate) {
    for (const { part, element } of this.#parts.values()) {
      if (part?.at !== "over") continue;
      const position = locate(part);
      const point = position && project(camera, position, part.above ?? 0);
      element.style.visibility = point ? "visible" : "hidden";
      if (point) element.style.translate = `calc(${point[0].toFixed(1)}px - 50%) calc(${point[1].toFixed(1)}px - 100%)`;
    }
  }

  /**
   * Does both show and place, from a frame of the view feed.
   * @param {{hud?: HudView, entities: Float64Array, poses: Float32Array}} frame
   * @param {{view: () => Camera}} drawing which has just drawn it
   */
  showFeed({ hud, entities, poses }, drawing) {
    this.show(hud);
    if (!hud?.parts?.some((part) => part.entity)) return;
    const size = poses.length / entities.length;
    this.place(drawing.view(), ({ entity = 0 }) => {
      const start = entities.indexOf(entity) * size;
      const placed = poses[start + size - 1] & 1;
      return placed ? poses.subarray(start, start + 3) : undefined;
    });
  }

  /** @param {HudPart[]} parts */
  #showParts(parts) {
    const before = this.#parts;
    this.#parts = new Map();
    for (const [at, group] of Map.groupBy(parts, (part) => part.at)) {
      const place = this.#places.get(at);
      for (const [i, part] of group.entries()) {
        let key = JSON.stringify([at, part.name, part.id]);
        if (this.#parts.has(key)) key += i;
        const shown = before.get(key) ?? new PartElement();
        before.delete(key);
        this.#parts.set(key, shown);
        shown.show(part);
        if (place && place.children[i] !== shown.element) place.insertBefore(shown.element, place.children[i] ?? null);
      }
    }
    for (const { element } of before.values()) element.remove();
  }

  #showCard() {
    const { title, goal = "", controls, ending } = this.#view ?? {};
    if (this.#start) {
      const heading = title || this.#start.title;
      this.#card.show({ kind: "start", heading, detail: goal, controls: controls ?? this.#start.controls, label: this.#start.label, note: "" });
    } else {
      this.#card.show(ending && { kind: ending.result, heading: ending.text, detail: ending.detail, controls: [], ...this.#again });
    }
  }

  #act() {
    if (!this.#start) return this.#actions.onAgain?.();
    this.dismissStart();
    this.#actions.onStart?.();
  }
}

class PartElement {
  element = make("div", "hud-part");
  /** @type {HudPart | undefined} */
  part;
  #mark = make("span", "hud-mark");
  #label = make("span", "hud-label");
  #text = make("span", "hud-text");
  #bar = make("span", "hud-bar");

  constructor() {
    this.#bar.role = "meter";
    this.element.append(this.#mark, this.#label, this.#text, this.#bar);
  }

  /** @param {HudPart} part */
  show(part) {
    const before = this.part;
    this.part = part;
    write(this.#mark, part.mark);
    write(this.#label, part.label);
    write(this.#text, part.text);
    if (before?.color === part.color && before.bar === part.bar && before.fill === part.fill && before.label === part.label) return;
    this.element.dataset.part = part.name;
    this.element.classList.toggle("hud-tinted", part.color !== "");
    this.element.style.setProperty("--hud-color", part.color);
    this.#bar.style.setProperty("--hud-fill", `${100 * part.fill}%`);
    Object.assign(this.#bar, { hidden: !part.bar, ariaLabel: part.label || part.name, ariaValueNow: String(Math.round(100 * part.fill)) });
  }
}

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: number[], b: number[]) => number[]} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: number[]) => number[]} */
const unit = (a) => a.map((x) => x / Math.hypot(...a));

/**
 * Returns where a point is on the canvas, unless it is behind the camera.
 * @param {Camera} camera
 * @param {ArrayLike<number>} point
 * @param {number} above how far to move it up the screen, in the world's units
 */
function project({ position, target, up, fov, viewHeight, width, height }, point, above) {
  const forward = unit(target.map((x, i) => x - position[i]));
  const right = unit(cross(forward, up));
  const offset = position.map((x, i) => point[i] - x);
  const scale = height / (viewHeight || 2 * dot(offset, forward) * Math.tan((fov * Math.PI) / 360));
  if (!(scale > 0 && Number.isFinite(scale))) return undefined;
  return [width / 2 + dot(offset, right) * scale, height / 2 - (dot(offset, cross(right, forward)) + above) * scale];
}
