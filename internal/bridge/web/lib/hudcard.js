import { controlList, make, write } from "./huddom.js";

/**
 * @import { HudControl } from "./hud.js"
 * @typedef {{kind: string, heading: string, detail: string, controls: HudControl[], label: string, note: string}} Content
 */

// A player goes on pressing for a moment after the game ends. So for this long an ending ignores
// whatever may be a control of the game, and after that any press that is one of a quick series.
const graceMs = 1000;
const seriesMs = 400;
const padButtons = [0, 9]; // the lowest face button, and Start

/** The start screen or the ending, with its one button. */
export class Card {
  element = make("div", "hud-card");
  #heading = make("h2", "hud-heading");
  #detail = make("p", "hud-detail");
  #controls = make("div", "");
  #button = make("button", "hud-button");
  #hint = make("p", "hud-hint", "or press Enter");
  #note = make("p", "hud-note");
  #canvas;
  #act;
  /** @type {Content | undefined} */
  #content;
  #shownAt = 0;
  /** @type {Map<string, number>} when each control was last pressed */
  #pressedAt = new Map();
  #clickIsStray = false;
  #padPoll = 0;

  /**
   * @param {HTMLElement} canvas
   * @param {() => void} act
   */
  constructor(canvas, act) {
    this.#canvas = canvas;
    this.#act = act;
    Object.assign(this.element, { hidden: true, role: "alertdialog", tabIndex: -1 });
    this.#button.setAttribute("type", "button");
    this.#note.role = "status";
    this.element.append(this.#heading, this.#detail, this.#controls, this.#button, this.#hint, this.#note);
    addEventListener("keydown", (event) => this.#onKey(event), true);
    this.#button.addEventListener("keyup", (event) => event.preventDefault()); // Firefox clicks when Space comes up
    addEventListener(
      "pointerdown",
      (event) => {
        this.#clickIsStray = this.#isPlayArea(event.target) && !this.#isMeant("pointer");
      },
      true,
    );
    this.#button.addEventListener("click", (event) => {
      if (event.detail === 0 || !this.#clickIsStray) act(); // a screen reader's click has no pointer
    });
  }

  /** @param {Content | undefined} content */
  show(content) {
    const before = this.#content;
    if (JSON.stringify(content) === JSON.stringify(before)) return;
    const hadFocus = this.element.contains(document.activeElement);
    this.#content = content;
    this.element.hidden = !content;
    cancelAnimationFrame(this.#padPoll);
    if (!content) {
      delete this.element.dataset.kind;
      if (hadFocus) this.#canvas.focus();
      return;
    }
    Object.assign(this.element, { ariaLabel: content.heading, ariaDescription: content.detail });
    this.element.dataset.kind = content.kind;
    write(this.#heading, content.heading);
    write(this.#detail, content.detail);
    write(this.#button, content.label);
    write(this.#note, content.note);
    this.#controls.replaceChildren(controlList(content.controls));
    this.#button.hidden = this.#hint.hidden = !content.label;
    if (content.kind !== before?.kind) this.#shownAt = performance.now();
    if (!content.label) return;
    if (!before?.label && this.#isPlayArea(document.activeElement)) this.#button.focus({ preventScroll: true });
    this.#watchPads(true);
  }

  /** @param {EventTarget | null} target */
  #isPlayArea(target) {
    return !(target instanceof Element) || target === document.body || target === this.#canvas || this.element.contains(target);
  }

  /**
   * Notes a press, and reports whether it is meant for the button and not left over from play.
   * @param {string} control
   */
  #isMeant(control) {
    const now = performance.now();
    const last = this.#pressedAt.get(control) ?? -Infinity;
    this.#pressedAt.set(control, now);
    if (!this.#content?.label) return false;
    const usedInPlay = control === "Space" || control === "pad" || last > -Infinity;
    const meant = this.#content.kind === "start" || !usedInPlay || (now - this.#shownAt > graceMs && now - last > seriesMs);
    if (meant) this.#pressedAt.clear();
    return meant;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const control = event.key === "Enter" ? "Enter" : event.code;
    if ((control !== "Enter" && control !== "Space") || !this.#isPlayArea(event.target)) return;
    const onButton = event.target === this.#button;
    if (onButton) event.preventDefault();
    if (event.repeat || !this.#isMeant(control) || (control === "Space" && !onButton)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#act();
  }

  /** @param {boolean} wasDown true at first, so that a button which is held must come up */
  #watchPads(wasDown) {
    const down = isPadDown();
    this.#padPoll = requestAnimationFrame(() => this.#watchPads(down));
    if (down && !wasDown && this.#isMeant("pad")) this.#act();
  }
}

/** A page that is not secure may lack the call, and a frame may be forbidden it. */
function isPadDown() {
  try {
    return navigator.getGamepads().some((pad) => padButtons.some((i) => (pad?.buttons[i]?.value ?? 0) > 0.5));
  } catch {
    return false;
  }
}
