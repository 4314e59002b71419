/**
 * @import { Drawing } from "./draw.js"
 * @typedef {{button: string, gesture: string, command: string}} PointerRule
 * @typedef {{button: "left" | "middle" | "right", pressed: number[], released: number[], held?: boolean, view: ReturnType<Drawing["view"]>}} Gesture
 */

const buttons = /** @type {const} */ (["left", "middle", "right"]);
const bits = [1, 4, 2]; // of each in PointerEvent.buttons
// As in package host, which decides what was a click.
export const longestClickPx = 4;
// A held button is reported on a timer, since the camera can move under a pointer that is still.
const holdEveryMs = 50;

/**
 * Reports each press and release of a button that has a rule, follows a hold, and draws the box of a drag.
 * @param {HTMLElement} canvas
 * @param {Drawing} drawing
 * @param {(event: MouseEvent) => PointerRule[]} rules those in force
 * @param {(gesture: Gesture) => void} onGesture
 */
export function listenToMouse(canvas, drawing, rules, onGesture) {
  const box = makeBox();
  /** @type {{press: PointerEvent, last: PointerEvent, boxes: boolean, timer?: number} | undefined} */
  let held;
  const drop = () => {
    clearInterval(held?.timer);
    held = undefined;
    box.hidden = true;
  };
  const pixel = (/** @type {PointerEvent} */ { x, y }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [x - left, y - top];
  };
  const report = (/** @type {boolean} */ stillDown) => {
    if (!held || !rules(held.press).length) return;
    const { press, last } = held;
    onGesture({ button: buttons[press.button], pressed: pixel(stillDown ? last : press), released: pixel(last), held: stillDown, view: drawing.view() });
  };
  const release = () => {
    report(false);
    drop();
  };
  const cancel = () => (held?.timer ? release() : drop()); // or the game would go on holding
  canvas.addEventListener("pointerdown", (press) => {
    const own = rules(press).filter((rule) => rule.button === buttons[press.button]);
    if (!own.length || !press.isPrimary) return;
    cancel();
    held = { press, last: press, boxes: own.some((rule) => rule.gesture === "box") };
    if (own.some((rule) => rule.gesture === "hold")) {
      held.timer = setInterval(() => report(true), holdEveryMs);
      report(true);
    }
    canvas.setPointerCapture(press.pointerId);
  });
  canvas.addEventListener("pointermove", (move) => {
    if (move.pointerId !== held?.press.pointerId) return;
    held.last = move;
    // While another button is down, a release comes as a move.
    if (!(move.buttons & bits[held.press.button])) return release();
    if (!held.boxes) return;
    const [{ press }, { x, y }] = [held, move];
    const [left, top, width, height] = [Math.min(x, press.x), Math.min(y, press.y), Math.abs(x - press.x), Math.abs(y - press.y)];
    box.hidden = Math.hypot(width, height) <= longestClickPx;
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  });
  canvas.addEventListener("pointerup", (up) => {
    if (up.pointerId !== held?.press.pointerId) return;
    held.last = up;
    release();
  });
  canvas.addEventListener("pointercancel", cancel);
  canvas.addEventListener("lostpointercapture", cancel);
  addEventListener("blur", drop); // the page then lets go of every control
  canvas.addEventListener("contextmenu", (event) => {
    // A menu would swallow the release of the button that is held.
    if (held || rules(event).some((rule) => rule.button === "right")) event.preventDefault();
  });
}

/** @param {PointerRule} rule */
export const nameOf = ({ button, gesture }) => `${button} ${gesture === "box" ? "drag" : gesture}`;

function makeBox() {
  const box = Object.assign(document.createElement("div"), { id: "selection-box", hidden: true });
  Object.assign(box.style, { position: "fixed", boxSizing: "border-box", border: "1px solid #8ee6a0", background: "#8ee6a026", pointerEvents: "none" });
  return document.body.appendChild(box);
}
